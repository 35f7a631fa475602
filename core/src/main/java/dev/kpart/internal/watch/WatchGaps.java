package dev.kpart.internal.watch;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.check.CheckCode;
import dev.kpart.internal.report.ReadCode;

/** Words what keeps a watch from seeing a topic. */
final class WatchGaps {
  private WatchGaps() {}

  static Finding behind(long records, long millis) {
    return WatchCode.WATCH_BEHIND.warning(
        "The watch is %s and %s behind, so its findings are late."
            .formatted(Words.count(records, "record"), Words.duration(millis)),
        Prose.of(
            "Give it more processor time or a higher %s, or share the topics among several"
                + " watches.",
            Flag.MAX_RATE));
  }

  static Finding unreadable(String reason) {
    return ReadCode.UNREADABLE.warning("The topic is not being watched. " + reason, null);
  }

  static Finding truncated(int partition, long from, long to) {
    return WatchCode.WATCH_GAP.warning(
        "p%s was truncated from offset %s to %s, as by an unclean leader election. Records were lost, and the watch goes on from there."
            .formatted(partition, from, to),
        null);
  }

  static Finding recreated() {
    return CheckCode.TOPIC_GONE.warning("The topic was deleted and created again.", null);
  }

  static Finding gap(String reason) {
    return WatchCode.WATCH_GAP.warning("Some records were never judged: " + reason + ".", null);
  }
}
