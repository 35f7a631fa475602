package dev.kpart.cluster.internal.grow;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.OffsetRange;
import dev.kpart.cluster.internal.scan.RangeReader;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * How often a topic was written lately. Two quiet seconds do not show that a producer has stopped
 * if it writes every ten.
 *
 * @param usualGap the median time between the newest records' timestamps; zero if there are too few
 */
record WritePace(Duration usualGap, Instant newest) {

  private static final int RECORDS = 50;
  private static final int LEAST_GAPS = 3;
  private static final int GAPS_OF_SILENCE = 3;
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

  /**
   * Records this close together are one burst, and the gaps that count are those between bursts.
   */
  private static final long BURST_MILLIS = 100;

  static WritePace of(Connection connection, Observation seen) {
    List<OffsetRange> tails =
        OffsetRange.between(seen.topic(), seen.starts(), seen.written()).stream()
            .map(range -> range.newest(RECORDS))
            .toList();
    NavigableSet<Long> times = new TreeSet<>();
    new RangeReader(connection)
        .threads(1)
        .uncommitted()
        .read(seen.topic(), tails, () -> record -> times.add(record.timestamp()));
    List<Long> newest =
        times.descendingSet().stream().filter(time -> time >= 0).limit(RECORDS).toList();
    long[] gaps =
        IntStream.range(1, newest.size())
            .mapToLong(i -> newest.get(i - 1) - newest.get(i))
            .filter(gap -> gap > BURST_MILLIS)
            .sorted()
            .toArray();
    return gaps.length < LEAST_GAPS
        ? new WritePace(Duration.ZERO, Instant.EPOCH)
        : new WritePace(
            Duration.ofMillis(gaps[gaps.length / 2]), Instant.ofEpochMilli(newest.get(0)));
  }

  /**
   * Takes how long the ends were seen to stand still, which holds even if a producer's clock is
   * fast.
   */
  boolean hasStopped(Duration seenQuiet) {
    Duration needed =
        Collections.min(List.of(usualGap.multipliedBy(GAPS_OF_SILENCE), LONGEST_SILENCE));
    return seenQuiet.compareTo(needed) >= 0 || newest.plus(needed).isBefore(Instant.now());
  }
}
