package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.writers.Binomial;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.Odds;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.UnexplainedRows;
import dev.kpart.internal.writers.WriterInference;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Keys that a known hash puts on one partition are all on another one.
 *
 * @param mapping from the partition that the hash gives to the one that is used, where they differ
 */
record PermutedPartitions(
    Scheme scheme, SortedMap<Integer, Integer> mapping, long keys, boolean harmful)
    implements Fact {
  private static final double NEARLY_ALL = 0.95;

  static Optional<Fact> find(WriterInference writers, boolean harmful) {
    UnexplainedRows unexplained = writers.attribution.unexplained;
    return find(writers, unexplained.sample.items(), unexplained.keys, harmful);
  }

  /** Some orders put half of the keys where half the count would, which is then no growth. */
  static Optional<Fact> behindLowerCount(Shards shards, WriterInference writers) {
    int count = writers.leastPartitions();
    if (writers.sure().stream().noneMatch(writer -> writer.partitions() < count)
        || !(find(writers, true).orElse(null) instanceof PermutedPartitions some)) {
      return Optional.empty();
    }
    Misfits misfits =
        shards.summarize(() -> new Misfits(new Hashed(some.scheme, count, PlainKeys.CODEC)));
    return find(writers, misfits.sample.items(), misfits.keys, writers.splitKeys() > 0);
  }

  private static Optional<Fact> find(
      WriterInference writers, List<KeyOnPartition> sample, long keys, boolean harmful) {
    int count = writers.leastPartitions();
    // Of two partitions, a key that is not on its own is always on the other.
    if (count < 3) {
      return Optional.empty();
    }
    for (Scheme scheme : Odds.COMMON) {
      Hashed rule = new Hashed(scheme, count, PlainKeys.CODEC);
      Map<Integer, Map<Integer, Integer>> seen = new TreeMap<>();
      for (KeyOnPartition pair : sample) {
        seen.computeIfAbsent(rule.place(pair.key()), unused -> new TreeMap<>())
            .merge(pair.partition(), 1, Integer::sum);
      }
      SortedMap<Integer, Integer> mapping = new TreeMap<>();
      int fitting = 0;
      for (Map.Entry<Integer, Map<Integer, Integer>> from : seen.entrySet()) {
        Map.Entry<Integer, Integer> to =
            Collections.max(from.getValue().entrySet(), Map.Entry.comparingByValue());
        mapping.put(from.getKey(), to.getKey());
        fitting += to.getValue();
      }
      // The first key of each partition only says where it goes.
      double evidence =
          -Math.log(
              Binomial.tail(
                  fitting - mapping.size(), sample.size() - mapping.size(), 1.0 / (count - 1)));
      boolean isOneToOne = Set.copyOf(mapping.values()).size() == mapping.size();
      mapping.entrySet().removeIf(pair -> pair.getKey().equals(pair.getValue()));
      if (isOneToOne
          && mapping.size() > 1
          && fitting >= NEARLY_ALL * sample.size()
          && evidence > 2 * Odds.SURE
          && !writers.someSchemeFits(sample, count)) {
        return Optional.of(new PermutedPartitions(scheme, mapping, keys, harmful));
      }
    }
    return Optional.empty();
  }

  @Override
  public Finding finding() {
    return AuditCode.PERMUTED_PARTITIONS
        .errorIf(
            harmful,
            "A producer hashes with %s, but takes the partitions in another order, which has put %s elsewhere: %s."
                .formatted(
                    scheme,
                    Words.count(keys, "key"),
                    Words.list(
                        mapping.entrySet().stream()
                            .map(pair -> "p" + pair.getKey() + " -> p" + pair.getValue())
                            .toList(),
                        24)),
            "Its partitioner most likely uses the hash as an index into the list of partitions from"
                + " the metadata, which is not sorted. Use the result as the partition's number, or"
                + " sort the list. That moves its keys: let consumers catch up first.")
        .about(scheme);
  }
}
