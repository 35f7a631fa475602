package dev.kpart.internal.audit;

import dev.kpart.internal.audit.Attribution.Share;
import dev.kpart.internal.audit.Rule.Hashed;
import dev.kpart.internal.audit.Rule.Pinned;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells from the times of their records which rules came first and which are still in use. */
final class Timeline {
  /**
   * A running producer notices new partitions within metadata.max.age.ms, five minutes by default.
   */
  private static final long REFRESH_MILLIS = Duration.ofMinutes(6).toMillis();

  /** Another service can be quiet for a good while and still be deployed. */
  private static final long QUIET_MILLIS = Duration.ofHours(1).toMillis();

  /** A silence counts only if it is this many times a writer's usual pause. */
  private static final int PAUSES = 20;

  private final List<Share> shares;
  private final TimeSpan topic;
  private final boolean hasOffsets;

  Timeline(List<Share> shares, TimeSpan topic, boolean hasOffsets) {
    this.shares = shares;
    this.topic = topic;
    this.hasOffsets = hasOffsets;
  }

  /** Returns whether these are the records of a time when the topic had only partition 0. */
  boolean predatesGrowth(Share share) {
    Share next = firstHashed();
    if (!share.rule().equals(new Pinned(0))
        || next == null
        || !share.span.isKnown()
        || !next.span.isKnown()) {
      return false;
    }
    long lead = next.span.from - share.span.from;
    long overlap = share.span.to - next.span.from;
    return lead > 0 && overlap <= Math.min(REFRESH_MILLIS, lead / 10);
  }

  @Nullable Share firstHashed() {
    return shares.stream()
        .filter(share -> share.rule() instanceof Hashed)
        .min(Comparator.comparingLong(share -> share.span.from))
        .orElse(null);
  }

  boolean isActive(Share share) {
    Share next =
        shares.stream()
            .filter(other -> outgrows(other, share))
            .min(Comparator.comparingLong(other -> other.span.from))
            .orElse(null);
    if (predatesGrowth(share)) {
      return false;
    }
    if (next == null) {
      // Whatever the timestamps say, a count is not over while the one before it seems in use.
      return !hasFallenSilent(lastWrite(share), share.span, share.records, QUIET_MILLIS)
          || shares.stream().anyMatch(earlier -> outgrows(share, earlier) && isActive(earlier));
    }
    if (!share.span.isKnown() || !next.span.isKnown()) {
      // Counts only ever rise, so without times the lower one is taken to be the past.
      return false;
    }
    long overlap = share.span.to - next.span.from;
    return overlap > 0
        && !hasFallenSilent(
            share.span.to, share.span, share.records, Math.min(overlap, REFRESH_MILLIS));
  }

  boolean isActive(Residue residue) {
    return !hasFallenSilent(
        residue.span.to, residue.span, residue.recordsByPartition.total(), QUIET_MILLIS);
  }

  /** Timestamps may be those of old events, but no record was written before those it follows. */
  private long lastWrite(Share share) {
    long time = share.span.to;
    int partitions = hasOffsets ? share.endOffsets.size() : 0;
    for (Share other : shares) {
      for (int p = 0; p < partitions; p++) {
        if (other.endOffsets.get(p) < share.endOffsets.get(p)) {
          time = Math.max(time, other.latestTimes.get(p));
        }
      }
    }
    return time;
  }

  private boolean hasFallenSilent(long lastWrite, TimeSpan span, long records, long leastMillis) {
    long usualPause = (span.to - span.from) / Math.max(1, records - 1);
    // A record stamped in the future must not make every other writer look long gone.
    long newest = Math.min(topic.to, System.currentTimeMillis());
    return span.isKnown() && newest - lastWrite > Math.max(leastMillis, PAUSES * usualPause);
  }

  private static boolean outgrows(Share later, Share earlier) {
    return isSameProducer(earlier.rule(), later.rule())
        && later.rule().partitions() > earlier.rule().partitions();
  }

  private static boolean isSameProducer(Rule a, Rule b) {
    return a instanceof Hashed hashed
        ? b instanceof Hashed other && hashed.hashesLike(other)
        : a instanceof Rule.IdModulo && b instanceof Rule.IdModulo;
  }
}
