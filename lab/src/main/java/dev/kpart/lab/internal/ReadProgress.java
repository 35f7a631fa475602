package dev.kpart.lab.internal;

import dev.kpart.internal.Progress;
import dev.kpart.internal.Words;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** How far one read of the cluster has come. Once it is cancelled, its next step throws. */
final class ReadProgress implements Progress {
  private String phase = "";
  private String unit = "";
  private long total = -1;
  private long done;
  private boolean cancelled;

  @Override
  public synchronized void start(String name, long units, String unitName) {
    phase = name;
    total = units;
    unit = unitName;
    done = 0;
    advance(0);
  }

  @Override
  public synchronized void advance(long units) {
    if (cancelled) {
      throw new CancellationException();
    }
    done += units;
  }

  @Override
  public synchronized void finish() {
    phase = "working";
    total = -1;
  }

  synchronized void cancel() {
    cancelled = true;
  }

  /** The share is negative where the total is not known. */
  synchronized Map<String, ?> line() {
    return Map.of(
        "progress",
        total <= 0
            ? phase
            : "%s: %s of %s %s".formatted(phase, Words.number(done), Words.number(total), unit),
        "share",
        total <= 0 ? -1 : (double) done / total);
  }
}
