package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How much a topic keeps. Either limit is infinite where there is none, or it is not known.
 *
 * @param offsets about how many fit in a partition's retention.bytes
 */
public record Retention(double seconds, double offsets) {
  private static final double DAY_SECONDS = 86_400;

  /** When the oldest unread record of a partition may go, and by which setting. */
  record Deadline(ObservedPartition partition, double seconds, String setting) {}

  /** Returns the deadline at today's rates, if it is within a day or half of the room is used. */
  Optional<Deadline> deadline(ObservedPartition p, double age, double outRate, boolean ratesKnown) {
    // The backlog came in at lag / age, so reading at that pace keeps its age as it is.
    double ageing = 1 - outRate * age / p.lag();
    return Stream.of(
            deadline(p, "retention.ms", age, seconds, ageing, ratesKnown),
            deadline(
                p, "retention.bytes", (double) p.lag(), offsets, p.inRate() - outRate, ratesKnown))
        .flatMap(Optional::stream)
        .min(Comparator.comparingDouble(Deadline::seconds));
  }

  private static Optional<Deadline> deadline(
      ObservedPartition p, String setting, double used, double room, double pace, boolean known) {
    double left = Math.max(0, room - used) / pace;
    return pace > 0 && (used > room / 2 || (known && left < DAY_SECONDS))
        ? Optional.of(new Deadline(p, left, setting))
        : Optional.empty();
  }

  static Finding warning(ObservedGroup group, Deadline first) {
    long millis = Math.round(first.seconds() * 1000);
    return LagCode.RETENTION_NEAR.warning(
        "At this pace, %s will overtake group %s on %s %s. Unread records can be deleted from then on."
            .formatted(
                first.setting(),
                group.shown(),
                first.partition().id,
                millis < 1000
                    ? "at any moment"
                    : "in about %s, at %s"
                        .formatted(
                            Words.duration(millis),
                            Words.time(Instant.ofEpochMilli(group.now() + millis)))),
        "Raise %s on %s until the group has caught up."
            .formatted(first.setting(), first.partition().id.topic()));
  }
}
