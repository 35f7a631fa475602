package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.writers.UnexplainedRows;
import dev.kpart.internal.writers.WriterInference;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keys hold still while a producer runs, and all move at once at each of these times. */
record UnstableHash(long keys, List<Instant> moves) implements Fact {
  private static final int SAMPLED_KEYS = 500;
  private static final int FEWEST_MOVES = 20;
  private static final int MOVES_AT_A_START = 10;
  private static final double MOST = 0.85;

  /** Where one key was from one time to another. */
  private record Stay(int partition, long from, long to, boolean held) implements Serializable {}

  private record Stays(Key key, List<Stay> inTurn) implements Comparable<Stays>, Serializable {
    @Override
    public int compareTo(Stays other) {
      return key.compareTo(other.key);
    }
  }

  private record Move(Stay from, Stay to) {
    boolean spans(long time) {
      return from.to < time && time <= to.from;
    }
  }

  static Optional<Fact> find(Shards shards, WriterInference writers) {
    UnexplainedRows unexplained = writers.attribution.unexplained;
    if (!writers.source.has(Source.Column.TIME)
        || unexplained.scattered < FEWEST_MOVES
        || !writers.sure().isEmpty()
        || writers.unexplainedPattern() == UnexplainedRows.Pattern.CONSISTENT) {
      return Optional.empty();
    }
    List<Stays> sample = shards.summarize(Wanderers::new).sample.items();
    List<Stay> stays = sample.stream().flatMap(key -> key.inTurn.stream()).toList();
    List<Move> moves = new ArrayList<>();
    for (Stays key : sample) {
      for (int i = 1; i < key.inTurn.size(); i++) {
        // A key that has come back to a partition hides when it left.
        if (key.inTurn.get(i - 1).to < key.inTurn.get(i).from) {
          moves.add(new Move(key.inTurn.get(i - 1), key.inTurn.get(i)));
        }
      }
    }
    int all = moves.size();
    int count = writers.partitionsSeen();
    List<Instant> times = new ArrayList<>();
    while (!moves.isEmpty()) {
      long time = busiestTime(moves);
      List<Move> atOnce = moves.stream().filter(move -> move.spans(time)).toList();
      if (atOnce.size() < MOVES_AT_A_START || !isRehash(atOnce, count)) {
        break;
      }
      times.add(Instant.ofEpochMilli(time));
      moves.removeIf(move -> move.spans(time));
    }
    boolean holdStill = 2 * stays.stream().filter(Stay::held).count() > stays.size();
    boolean moveInTurn = 2 * all > stays.size() - sample.size();
    return holdStill && moveInTurn && all >= FEWEST_MOVES && all - moves.size() >= MOST * all
        ? Optional.of(new UnstableHash(writers.splitKeys(), times.stream().sorted().toList()))
        : Optional.empty();
  }

  @Override
  public Finding finding() {
    return AuditCode.UNSTABLE_HASH.error(
        "Keys hold still for a while, and then all move at once: by %s. That has split %s. A hash that each process salts anew does this at every start.%s"
            .formatted(
                Words.list(moves.stream().map(Words::time).toList(), 4),
                Words.count(keys, "key"),
                moves.size() == 1 ? " So would one change of a custom partitioner." : ""),
        "Leave the partition to the client, and do not compute it with Python's hash(), Ruby's"
            + " hash, .NET's GetHashCode or Java's hashCode of an enum or an array. That moves keys"
            + " once more: let consumers catch up first.");
  }

  /** Returns the time that most moves span. */
  private static long busiestTime(List<Move> moves) {
    long[] lefts = moves.stream().mapToLong(move -> move.from.to).sorted().toArray();
    long[] arrivals = moves.stream().mapToLong(move -> move.to.from).sorted().toArray();
    int most = 0;
    long busiest = arrivals[0];
    for (int arrived = 0, left = 0; arrived < arrivals.length; arrived++) {
      while (left < lefts.length && lefts[left] < arrivals[arrived]) {
        left++;
      }
      if (left - arrived > most) {
        most = left - arrived;
        busiest = arrivals[arrived];
      }
    }
    return busiest;
  }

  /** A sticky batch takes all keys to one partition, and a growth to some that were not there. */
  private static boolean isRehash(List<Move> atOnce, int count) {
    Map<Integer, Long> from =
        atOnce.stream()
            .collect(Collectors.groupingBy(move -> move.from.partition, Collectors.counting()));
    Map<Integer, Long> to =
        atOnce.stream()
            .collect(Collectors.groupingBy(move -> move.to.partition, Collectors.counting()));
    int highestBefore = Collections.max(from.keySet());
    boolean mayHaveGrown = Math.pow((highestBefore + 1.0) / count, atOnce.size()) < 0.01;
    return !mayHaveGrown
        && Stream.of(from, to)
            .allMatch(
                side ->
                    Collections.max(side.values())
                        <= 0.4 * atOnce.size() + (double) atOnce.size() / count * 0.8);
  }

  /** A pass that samples the keys which are in several partitions. */
  private static final class Wanderers implements Summary<Wanderers> {
    final Smallest<Stays> sample = new Smallest<>(SAMPLED_KEYS);

    @Override
    public void add(KeyRows key) {
      if (key.size() > 1 && key.length() > 0 && sample.wants(key.canonicalHash())) {
        sample.add(
            key.canonicalHash(),
            new Stays(
                key.key(),
                IntStream.range(0, key.size())
                    // Only other records in between show that a key keeps to its partition.
                    .mapToObj(
                        row ->
                            new Stay(
                                key.partition(row),
                                key.firstTime(row),
                                key.lastTime(row),
                                key.lastOffset(row) - key.firstOffset(row) >= key.records(row)))
                    .sorted(Comparator.comparingLong(Stay::from))
                    .toList()));
      }
    }

    @Override
    public void merge(Wanderers other) {
      sample.merge(other.sample);
    }
  }
}
