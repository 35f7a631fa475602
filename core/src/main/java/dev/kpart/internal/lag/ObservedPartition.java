package dev.kpart.internal.lag;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.offsets.TopicOffsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One group's committed offset on one partition, and the partition's end, at each sample. */
public final class ObservedPartition {
  static final long NO_COMMIT = -1;

  /**
   * A transaction's marker leaves a lag of one for good, as does committing the last offset read.
   */
  static final long HARMLESS_LAG = 1;

  public record Sample(double seconds, long start, long committed, long end) {
    /** The offsets that are gone, though the commit had not reached them. */
    long deleted() {
      return committed == NO_COMMIT ? 0 : Math.max(0, start - committed);
    }
  }

  public final PartitionId id;
  private final List<Sample> samples = new ArrayList<>();
  private final List<Integer> commits;
  private final @Nullable Long brokersLag;
  private final long firstStableEnd;
  private final long stableEnd;

  /** Takes the samples, all of which have the group and the topic. */
  ObservedPartition(PartitionId id, String group, List<LagSample> taken) {
    this.id = id;
    int p = id.partition();
    List<TopicOffsets> offsets =
        taken.stream().map(sample -> requireNonNull(sample.topics().get(id.topic()))).toList();
    firstStableEnd = offsets.get(0).committed()[p];
    stableEnd = offsets.get(offsets.size() - 1).committed()[p];
    GroupCommits.Commit commit = null;
    for (int i = 0; i < taken.size(); i++) {
      commit = requireNonNull(taken.get(i).groups().get(group)).commits().offsets().get(id);
      samples.add(
          new Sample(
              (taken.get(i).millis() - taken.get(0).millis()) / 1e3,
              offsets.get(i).starts()[p],
              commit == null ? NO_COMMIT : commit.offset(),
              offsets.get(i).written()[p]));
    }
    brokersLag = commit == null ? null : commit.lag();
    commits =
        IntStream.range(1, samples.size())
            .filter(i -> samples.get(i).committed() != samples.get(i - 1).committed())
            .boxed()
            .toList();
  }

  /** Returns where the first open transaction starts, or else the end. */
  public long stableEnd() {
    return stableEnd;
  }

  public Sample first() {
    return samples.get(0);
  }

  public Sample last() {
    return samples.get(samples.size() - 1);
  }

  Sample sample(int index) {
    return samples.get(index);
  }

  boolean hasCommit() {
    return last().committed() != NO_COMMIT;
  }

  /** The first offset that the group has yet to read, and that the partition still holds. */
  public long position() {
    return position(last());
  }

  long position(Sample sample) {
    return Math.max(sample.start(), sample.committed());
  }

  public long lag() {
    long offsets = Math.max(0, last().end() - position());
    return brokersLag == null ? offsets : Math.min(offsets, brokersLag);
  }

  /** Returns whether more than a marker is unread. */
  boolean lags() {
    return lag() > HARMLESS_LAG;
  }

  /** The samples at which the committed offset was another than before. */
  List<Integer> commits() {
    return commits;
  }

  /** The offsets that the commit seen at this sample covered. */
  long step(int sample) {
    return position(samples.get(sample)) - position(samples.get(sample - 1));
  }

  boolean wentBack() {
    return commits().stream().anyMatch(sample -> step(sample) < 0);
  }

  /** It stays so when the log grows past the offset, since nobody has read what lies below. */
  boolean isPastEnd() {
    return last().committed() > (commits.isEmpty() ? first() : last()).end();
  }

  Sample mostOvertaken() {
    return Collections.max(samples, Comparator.comparingLong(Sample::deleted));
  }

  /**
   * Returns whether its one commit caught up and covered a usual interval, and no more has come in
   * since than it covered.
   */
  boolean isBetweenRareCommits() {
    if (commits.size() != 1 || !passedFirstEnd()) {
      return false;
    }
    long step = step(commits.get(0));
    return lag() <= step && step <= 2 * inRate() * WatchLength.LONGEST_INTERVAL_SECONDS;
  }

  /** Returns whether records could be read all along, and the committed offset never moved. */
  boolean isWaiting() {
    return Math.min(lag(), firstStableEnd - position()) > HARMLESS_LAG && commits().isEmpty();
  }

  /** Returns whether the group stands at a transaction that was open all along. */
  boolean isHeldByTransaction() {
    return stableEnd == firstStableEnd
        && stableEnd < first().end()
        && Math.abs(stableEnd - position()) <= HARMLESS_LAG;
  }

  /** Returns whether the group has read all that was there at the start. */
  boolean passedFirstEnd() {
    return position() >= first().end();
  }

  /** Returns whether the group has read records that were written after the start. */
  boolean readNewRecords() {
    return position() > first().end();
  }

  boolean grewInFirstHalf() {
    return samples.get(middle()).end() > first().end();
  }

  /** Returns whether records waited through the second half, in which there was no commit. */
  boolean stoodInSecondHalf() {
    return sample(middle()).end() - position() > HARMLESS_LAG
        && sample(middle()).committed() == last().committed();
  }

  /** The sample that is halfway in time. */
  int middle() {
    double halfway = (first().seconds() + last().seconds()) / 2;
    return (int) samples.stream().filter(sample -> sample.seconds() <= halfway).count() - 1;
  }

  double seconds() {
    return last().seconds() - first().seconds();
  }

  long arrivals() {
    return Math.max(0, last().end() - first().end());
  }

  /** Offsets written in a second. */
  double inRate() {
    return perSecond(arrivals(), first(), last());
  }

  /** Offsets committed in a second, between two samples. */
  double outRate(Sample from, Sample to) {
    // A first commit may lie anywhere, since the consumer may have started at the end.
    Sample start =
        from.committed() != NO_COMMIT || commits().isEmpty() ? from : samples.get(commits().get(0));
    return perSecond(Math.max(0, position(to) - position(start)), start, to);
  }

  private static double perSecond(long offsets, Sample from, Sample to) {
    return to.seconds() > from.seconds() ? offsets / (to.seconds() - from.seconds()) : 0;
  }
}
