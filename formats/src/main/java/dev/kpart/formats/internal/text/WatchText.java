package dev.kpart.formats.internal.text;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.watch.WatchEvent;

/** Prints a watch's events as a log. */
public final class WatchText {
  private WatchText() {}

  public static void print(WatchEvent event, Page page) {
    String start = Words.time(event.time()) + " " + event.event() + " " + event.topic() + ": ";
    Finding finding = event.finding();
    if (finding == null) {
      page.line(
          start
              + (event.writer() == null
                  ? Words.count(event.partitions(), "partition") + ", writer not yet known"
                  : event.writer()));
      return;
    }
    page.line(
        start + finding.code() + (finding.subject() == null ? "" : " (" + finding.subject() + ")"));
    if (event.event() == WatchEvent.Kind.RAISED) {
      page.finding(finding);
    }
  }
}
