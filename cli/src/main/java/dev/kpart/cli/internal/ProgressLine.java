package dev.kpart.cli.internal;

import dev.kpart.internal.Progress;
import dev.kpart.internal.Words;
import java.io.PrintWriter;

/** One line on the terminal, redrawn in place, with the rate and the time left. */
final class ProgressLine implements Progress {
  static final String ERASE = "\r\033[K";

  private static final long REDRAW_NANOS = 200_000_000;

  private final PrintWriter err;
  private String phase = "";
  private String unit = "";
  private long total;
  private long done;
  private long started;
  private long drawn;

  ProgressLine(PrintWriter err) {
    this.err = err;
  }

  @Override
  public synchronized void start(String phase, long total, String unit) {
    this.phase = Words.escape(Words.shorten(phase, 28));
    this.total = total;
    this.unit = unit;
    done = 0;
    started = System.nanoTime();
    drawn = started;
  }

  @Override
  public synchronized void advance(long units) {
    done += units;
    long now = System.nanoTime();
    if (now - drawn < REDRAW_NANOS || done == 0) {
      return;
    }
    drawn = now;
    double perSecond = done * 1e9 / (now - started);
    String rate = amount(Math.round(perSecond)) + "/s";
    String state =
        total < done
            ? amount(done) + ", " + rate
            : 100 * done / total
                + "%, "
                + rate
                + ", "
                + Words.duration(1000 * (long) Math.ceil((total - done) / perSecond))
                + " left";
    err.print(ERASE + phase + ": " + state);
    err.flush();
  }

  @Override
  public synchronized void finish() {
    err.print(ERASE);
    err.flush();
  }

  private String amount(long units) {
    return unit.equals("bytes") ? Words.bytes(units) : Words.number(units) + " " + unit;
  }
}
