package dev.kpart.internal.writers;

import dev.kpart.internal.writers.Attribution.Matches;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.Rule.Pinned;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells from the times of their records which rules came first and which are still in use. */
final class WriterActivity {
  /**
   * A running producer notices new partitions within metadata.max.age.ms, five minutes by default.
   */
  private static final long REFRESH_MILLIS = Duration.ofMinutes(6).toMillis();

  /** Another service can be quiet for a good while and still be deployed. */
  private static final long QUIET_MILLIS = Duration.ofHours(1).toMillis();

  /** A silence counts only if it is this many times a writer's usual pause. */
  private static final int PAUSES = 20;

  private final List<Matches> byRule;
  private final long newest;
  private final boolean hasOffsets;

  WriterActivity(List<Matches> byRule, TimeSpan topic, boolean hasOffsets, Clock clock) {
    this.byRule = byRule;
    // A record stamped in the future must not make every other writer look long gone.
    this.newest = Math.min(topic.to, clock.millis());
    this.hasOffsets = hasOffsets;
  }

  /** Returns whether these are the records of a time when the topic had only partition 0. */
  boolean predatesGrowth(Matches matches) {
    Matches next = firstHashed();
    if (!matches.rule().equals(new Pinned(0))
        || next == null
        || !matches.span.isKnown()
        || !next.span.isKnown()) {
      return false;
    }
    long lead = next.span.from - matches.span.from;
    long overlap = matches.span.to - next.span.from;
    return lead > 0 && overlap <= Math.min(REFRESH_MILLIS, lead / 10);
  }

  @Nullable Matches firstHashed() {
    return byRule.stream()
        .filter(matches -> matches.rule() instanceof Hashed)
        .min(Comparator.comparingLong(matches -> matches.span.from))
        .orElse(null);
  }

  boolean isActive(Matches matches) {
    Matches next =
        byRule.stream()
            .filter(other -> outgrows(other, matches))
            .min(Comparator.comparingLong(other -> other.span.from))
            .orElse(null);
    if (predatesGrowth(matches)) {
      return false;
    }
    if (next == null) {
      // Whatever the timestamps say, a count is not over while the one before it seems in use.
      return !hasFallenSilent(
              lastWrite(matches), matches.span, matches.records, quietMillis(matches.pauses))
          || byRule.stream().anyMatch(earlier -> outgrows(matches, earlier) && isActive(earlier));
    }
    if (!matches.span.isKnown() || !next.span.isKnown()) {
      // Counts only ever rise, so without times the lower one is taken to be the past.
      return false;
    }
    long overlap = matches.span.to - next.span.from;
    return overlap > 0
        && !hasFallenSilent(
            matches.span.to, matches.span, matches.records, Math.min(overlap, REFRESH_MILLIS));
  }

  boolean isActive(UnexplainedRows unexplained) {
    return !hasFallenSilent(
        unexplained.span.to,
        unexplained.span,
        unexplained.recordsByPartition.total(),
        quietMillis(unexplained.pauses));
  }

  /** Timestamps may be those of old events, but no record was written before those it follows. */
  private long lastWrite(Matches matches) {
    long time = matches.span.to;
    int[] partitions = hasOffsets ? matches.offsets.partitions().toArray() : new int[0];
    for (Matches other : byRule) {
      for (int p : partitions) {
        if (other.offsets.end(p) < matches.offsets.end(p)) {
          time = Math.max(time, other.latestTimes.get(p));
        }
      }
    }
    return time;
  }

  private boolean hasFallenSilent(long lastWrite, TimeSpan span, long records, long leastMillis) {
    long usualPause = (span.to - span.from) / Math.max(1, records - 1);

    return span.isKnown() && newest - lastWrite > Math.max(leastMillis, PAUSES * usualPause);
  }

  /** A job that runs now and then may be half its pause late. */
  private static long quietMillis(Pauses pauses) {
    return Math.max(QUIET_MILLIS, pauses.longestMillis() * 3 / 2);
  }

  private static boolean outgrows(Matches later, Matches earlier) {
    return isSameProducer(earlier.rule(), later.rule())
        && later.rule().partitions() > earlier.rule().partitions();
  }

  static boolean isSameProducer(Rule a, Rule b) {
    return a instanceof Hashed hashed
        ? b instanceof Hashed other && hashed.hashesLike(other)
        : a instanceof Rule.IdModulo && b instanceof Rule.IdModulo;
  }
}
