package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.table.Tally;
import dev.kpart.internal.writers.Binomial;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.Odds;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.TimeSpan;
import dev.kpart.internal.writers.WriterInference;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** For a while some partitions got nothing, and a producer hashed its keys over the others. */
record AvailablePartitions(
    Scheme scheme,
    List<Integer> down,
    int partitions,
    long records,
    @Nullable Instant from,
    @Nullable Instant to)
    implements Fact {
  private static final double NEARLY_ALL = 0.95;

  static Optional<Fact> find(Shards shards, WriterInference writers) {
    int count = requireNonNullElse(writers.partitions(), writers.partitionsSeen());
    Hashed rule =
        writers.sure().stream()
            .filter(writer -> writer.partitions() == count)
            .map(Hashed::of)
            .findFirst()
            .orElse(null);
    boolean hasLowerCount =
        rule != null
            && writers.list().stream()
                .anyMatch(
                    writer -> writer.partitions() < count && Hashed.of(writer).hashesLike(rule));
    if (rule == null || count < 3 || (!hasLowerCount && writers.unexplainedKeys() == 0)) {
      return Optional.empty();
    }
    Misfits misfits = shards.summarize(() -> new Misfits(rule));
    List<KeyOnPartition> sample = misfits.sample.items();
    List<Integer> spared =
        IntStream.range(0, count).filter(p -> misfits.records.get(p) == 0).boxed().toList();
    // The highest first, since a growth leaves the same and must not be missed.
    Stream<List<Integer>> choices =
        Stream.concat(
            Stream.of(spared),
            spared.stream()
                .sorted(Comparator.reverseOrder())
                .limit(count > 64 ? 0 : count)
                .map(List::of));
    List<Integer> down =
        choices
            .filter(some -> !some.isEmpty() && some.size() < count - 1 && fits(rule, some, sample))
            .findFirst()
            .orElse(null);
    if (down == null || writers.someSchemeFits(sample, count)) {
      return Optional.empty();
    }
    boolean areTheHighest = down.get(0) == count - down.size();
    if (areTheHighest) {
      long from = misfits.span.from;
      long to = misfits.span.to;
      Around around = shards.summarize(() -> new Around(down, from, to));
      // Partitions that a growth added have nothing from before.
      if (!misfits.span.isKnown() || around.during > 0 || around.before == 0 || around.after == 0) {
        return Optional.empty();
      }
    }
    return Optional.of(
        new AvailablePartitions(
            rule.scheme(),
            down,
            count,
            misfits.records.total(),
            misfits.span.start(),
            misfits.span.end()));
  }

  @Override
  public Finding finding() {
    boolean areTheHighest = down.get(0) == partitions - down.size();
    return AuditCode.AVAILABLE_PARTITIONS
        .error(
            "A producer hashed with %s over only %s of the %s partitions, leaving out %s, which misplaced %s%s. It does so while a partition has no leader.%s"
                .formatted(
                    scheme,
                    partitions - down.size(),
                    partitions,
                    Words.list(down.stream().map(p -> "p" + p).toList(), 8),
                    Words.count(records, "record"),
                    from == null || to == null
                        ? ""
                        : " from " + Words.time(from) + " to " + Words.time(to),
                    areTheHighest
                        ? " A job with a fixed count of "
                            + down.get(0)
                            + " that ran alone then would look the same."
                        : ""),
            "Have it hash over all partitions, and wait for a leader: use partitionsForTopic and"
                + " not availablePartitionsForTopic in a Java partitioner, and reachable_only:"
                + " false in Beats.")
        .about(down.stream().map(String::valueOf).collect(Collectors.joining(",")));
  }

  private static boolean fits(Hashed rule, List<Integer> down, List<KeyOnPartition> sample) {
    Set<Integer> without = Set.copyOf(down);
    int[] available =
        IntStream.range(0, rule.partitions()).filter(p -> !without.contains(p)).toArray();
    Hashed narrow = new Hashed(rule.scheme(), available.length, rule.codec());
    long fitting =
        sample.stream()
            .filter(
                pair -> {
                  int index = narrow.place(pair.key().bytes(), 0, pair.key().length());
                  return index >= 0 && available[index] == pair.partition();
                })
            .count();
    return fitting >= NEARLY_ALL * sample.size()
        && -Math.log(Binomial.tail(fitting, sample.size(), 1 / Math.max(1.5, available.length - 1)))
            > 2 * Odds.SURE;
  }

  /** A pass over the rows that a rule does not explain. */
  private static final class Misfits implements Summary<Misfits> {
    final Smallest<KeyOnPartition> sample = KeyOnPartition.newSample();
    final Tally records = new Tally();
    final TimeSpan span = new TimeSpan();
    private final Hashed rule;

    Misfits(Hashed rule) {
      this.rule = rule;
    }

    @Override
    public void add(KeyRows key) {
      int placed = rule.place(key);
      for (int row = 0; row < key.size(); row++) {
        if (!rule.allows(placed, key.partition(row))) {
          KeyOnPartition.offer(sample, key, row);
          records.add(key.partition(row), key.records(row));
          span.add(key, row);
        }
      }
    }

    @Override
    public void merge(Misfits other) {
      sample.merge(other.sample);
      records.addAll(other.records);
      span.merge(other.span);
    }
  }

  /** A pass that counts what some partitions are known to have got around a period. */
  private static final class Around implements Summary<Around> {
    private final Set<Integer> partitions;
    private final long from;
    private final long to;
    long before;
    long during;
    long after;

    Around(List<Integer> partitions, long from, long to) {
      this.partitions = Set.copyOf(partitions);
      this.from = from;
      this.to = to;
    }

    @Override
    public void add(KeyRows key) {
      for (int row = 0; row < key.size(); row++) {
        if (partitions.contains(key.partition(row))) {
          add(key.firstTime(row));
          add(key.lastTime(row));
        }
      }
    }

    private void add(long time) {
      before += time >= 0 && time < from ? 1 : 0;
      during += time > from && time < to ? 1 : 0;
      after += time > to ? 1 : 0;
    }

    @Override
    public void merge(Around other) {
      before += other.before;
      during += other.during;
      after += other.after;
    }
  }
}
