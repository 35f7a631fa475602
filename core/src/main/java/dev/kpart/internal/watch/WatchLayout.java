package dev.kpart.internal.watch;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Layout;

/** Lays out a watch's events as a log. */
public final class WatchLayout {

  private WatchLayout() {}

  public static Layout of(WatchEvent event) {
    String start = Words.time(event.time()) + " " + event.event() + " " + event.topic() + ": ";
    Finding finding = event.finding();
    if (finding == null) {
      return new Layout()
          .line(
              start
                  + (event.writer() == null
                      ? Words.count(event.partitions(), "partition") + ", partitioner not yet known"
                      : event.writer()));
    }
    Layout out =
        new Layout()
            .line(
                start
                    + finding.code()
                    + (finding.subject() == null ? "" : " (" + finding.subject() + ")")
                    + (event.owner() == null ? "" : "; owner " + event.owner()));
    return event.event() == WatchEvent.Kind.RAISED ? out.finding(finding) : out;
  }
}
