package dev.kpart.cluster.internal.migrate.order;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.migrate.spill.Codec;
import dev.kpart.cluster.internal.migrate.spill.Scratch;
import dev.kpart.cluster.internal.migrate.spill.Sorter;
import dev.kpart.internal.migrate.Doubt;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges one key's partitions by time, never reordering within a partition.
 *
 * <p>Taking the earliest head again and again is the same as sorting by the highest timestamp so
 * far in the record's own partition: 1, 9, 3 beside 5, 6 gives 1, 5, 6, 9, 3. As a sort it can
 * spill, so a key may have any number of records.
 */
final class KeyHistory {
  private record Ranked(long highestTime, Sighting sighting) {}

  /** In a tie, the record that an earlier partition count placed goes first. */
  private static final Comparator<Ranked> ORDER =
      Comparator.comparingLong(Ranked::highestTime)
          .thenComparing(ranked -> ranked.sighting.atHome())
          .thenComparingInt(ranked -> ranked.sighting.partition())
          .thenComparingLong(ranked -> ranked.sighting.offset());

  private static final Codec<Ranked> CODEC =
      new Codec<>() {
        @Override
        public int size(Ranked item) {
          return Long.BYTES + Sighting.CODEC.size(item.sighting);
        }

        @Override
        public void write(Ranked item, ByteBuffer to) {
          Sighting.CODEC.write(item.sighting, to.putLong(item.highestTime));
        }

        @Override
        public Ranked read(ByteBuffer from) {
          return new Ranked(from.getLong(), Sighting.CODEC.read(from));
        }
      };

  private final Sorter<Ranked> byTime;
  private final long latestPossibleTime;
  private final Consumer<Wait> waits;
  private final Consumer<Doubt> doubts;

  private @Nullable Ranked lastAdded;
  private @Nullable Ranked lastMerged;
  private long highestTimeElsewhere;
  private boolean split;
  private Doubt.@Nullable Reason doubt;

  KeyHistory(
      Scratch scratch, long latestPossibleTime, Consumer<Wait> waits, Consumer<Doubt> doubts) {
    this.byTime = new Sorter<>(scratch, CODEC, ORDER);
    this.latestPossibleTime = latestPossibleTime;
    this.waits = waits;
    this.doubts = doubts;
  }

  /** Takes sightings in order of key, partition and offset. A new key finishes the one before. */
  void add(Sighting next) {
    if (lastAdded != null && !lastAdded.sighting.key().equals(next.key())) {
      finishKey();
    }
    long highestTime = next.time();
    if (lastAdded != null && lastAdded.sighting.partition() == next.partition()) {
      highestTime = Math.max(highestTime, lastAdded.highestTime);
    }
    lastAdded = new Ranked(highestTime, next);
    byTime.add(lastAdded);
  }

  void finishKey() {
    highestTimeElsewhere = Long.MIN_VALUE;
    byTime.drain(this::merge);
    if (split && doubt != null) {
      doubts.accept(new Doubt(requireNonNull(lastAdded).sighting.key(), doubt));
    }
    lastAdded = null;
    lastMerged = null;
    split = false;
    doubt = null;
  }

  private void merge(Ranked ranked) {
    Sighting next = ranked.sighting;
    if (lastMerged != null && lastMerged.sighting.partition() != next.partition()) {
      split = true;
      highestTimeElsewhere = lastMerged.highestTime;
      waits.accept(Wait.between(lastMerged.sighting, next));
    }
    if (next.time() < 0 || next.time() > latestPossibleTime) {
      doubt = Doubt.Reason.IMPOSSIBLE_TIME;
    } else if (doubt == null && next.time() <= highestTimeElsewhere) {
      boolean tie = next.time() == highestTimeElsewhere;
      doubt = tie ? Doubt.Reason.SAME_TIME : Doubt.Reason.TIME_RUNS_BACKWARDS;
    }
    lastMerged = ranked;
  }
}
