package dev.kpart.internal.lag;

import dev.kpart.internal.Words;
import dev.kpart.internal.lag.LagReport.Cause;
import dev.kpart.internal.lag.LagReport.State;
import java.util.List;
import java.util.Optional;

/** Committed offsets that lie outside their partition's log. */
final class OffsetFaults {
  private OffsetFaults() {}

  static Optional<Fault> outOfRange(ObservedGroup group, KafkaTools tools) {
    List<ObservedPartition> past =
        group.partitions().stream().filter(ObservedPartition::isPastEnd).toList();
    if (past.isEmpty()) {
      return Optional.empty();
    }
    String message =
        "Group %s has committed past the end of %s, as after a topic is re-created, truncated or restored from another cluster.%s"
            .formatted(
                group.shown(),
                Fault.names(past),
                Fault.lines(
                    past,
                    p ->
                        "%s stands at offset %d, and its log %s at %d."
                            .formatted(
                                p.id,
                                p.last().committed(),
                                p.last().committed() > p.last().end() ? "ends" : "ended",
                                (p.last().committed() > p.last().end() ? p.last() : p.first())
                                    .end())));
    return Optional.of(
        new Fault(
            Cause.OFFSET_OUT_OF_RANGE,
            State.OUT_OF_RANGE,
            past,
            LagCode.OFFSET_OUT_OF_RANGE.error(
                message,
                "A consumer that fetches there follows its auto.offset.reset: latest, the default,"
                    + " skips all that the partition holds; earliest reads all of it; by_duration"
                    + " reads the recent part; none (error in librdkafka) fails. If the log first"
                    + " grows past the offset, there is no reset, and all below it is skipped in"
                    + " silence. To read from the start, stop every member and run:"
                    + tools.reset(group, past, "--to-earliest"))));
  }

  static Optional<Fault> expired(ObservedGroup group, KafkaTools tools) {
    List<ObservedPartition> overtaken =
        group.partitions().stream().filter(p -> lost(group, p) > 0).toList();
    if (overtaken.isEmpty()) {
      return Optional.empty();
    }
    List<ObservedPartition> standing =
        overtaken.stream().filter(p -> p.commits().isEmpty()).toList();
    String message =
        "Up to %s deleted before group %s had read them, by retention or on request.%s%s"
            .formatted(
                Words.count(lost(group), "record", "was", "were"),
                group.shown(),
                group.after().hasMembers() ? "" : " It has no members.",
                Fault.lines(
                    overtaken,
                    p ->
                        "%s %s at offset %d, and its log starts at %d."
                            .formatted(
                                p.id,
                                p.commits().isEmpty() ? "stands" : "stood",
                                p.mostOvertaken().committed(),
                                p.mostOvertaken().start())));
    String fix =
        "Kafka cannot bring them back: have their producer send them again, and raise retention.ms"
            + " or retention.bytes.";
    if (!standing.isEmpty() && !group.isShared()) {
      fix +=
          " A consumer that fetches there follows its auto.offset.reset: latest, the default, also"
              + " skips all that is left; earliest reads it; none (error in librdkafka) fails. To"
              + " read what is left, stop every member and run:"
              + tools.reset(group, standing, "--to-earliest");
    }
    return Optional.of(
        new Fault(
            Cause.RECORDS_EXPIRED,
            State.EXPIRED,
            standing,
            LagCode.RECORDS_EXPIRED.error(message, fix)));
  }

  static long lost(ObservedGroup group) {
    return group.partitions().stream().mapToLong(p -> lost(group, p)).sum();
  }

  static long lost(ObservedGroup group, ObservedPartition p) {
    ObservedPartition.Sample worst = p.mostOvertaken();
    // A member may have read them since its last commit, if they are all that recent.
    boolean mayBeRead =
        group.isTimed()
            && group.owner(p) != null
            && worst.end() - worst.committed() <= p.inRate() * WatchLength.LONGEST_INTERVAL_SECONDS
            && (!p.commits().isEmpty() || group.seconds() < WatchLength.LONGEST_INTERVAL_SECONDS);
    return mayBeRead || worst.deleted() <= ObservedPartition.HARMLESS_LAG ? 0 : worst.deleted();
  }
}
