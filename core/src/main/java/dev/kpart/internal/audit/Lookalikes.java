package dev.kpart.internal.audit;

import dev.kpart.internal.audit.Spellings.Lookalike;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.writers.KeyOnPartition;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A pass that counts lookalike keys by cause, with an example pair of each. */
final class Lookalikes implements Summary<Lookalikes> {
  private record Example(KeyOnPartition first, KeyOnPartition second)
      implements Comparable<Example>, Serializable {
    @Override
    public int compareTo(Example other) {
      return first.compareTo(other.first);
    }
  }

  private final Spellings spellings;
  private final Map<KeyDifference, Long> counts = new EnumMap<>(KeyDifference.class);
  private final Map<KeyDifference, Smallest<Example>> examples = new EnumMap<>(KeyDifference.class);

  Lookalikes(Spellings spellings) {
    this.spellings = spellings;
  }

  @Override
  public void add(KeyRows key) {}

  @Override
  public void addSpellings(List<KeyRows> keys) {
    for (Lookalike lookalike : spellings.lookalikes(keys)) {
      counts.merge(lookalike.difference(), 1L, Long::sum);
      KeyRows first = lookalike.first();
      KeyRows second = lookalike.second();
      if (examplesOf(lookalike.difference()).wants(first.canonicalHash())) {
        // The first row of one and the last of the other, or the reverse, are different partitions.
        boolean reverse = first.partition(0) == second.partition(second.size() - 1);
        KeyOnPartition a =
            new KeyOnPartition(first.key(), first.partition(reverse ? first.size() - 1 : 0));
        KeyOnPartition b =
            new KeyOnPartition(second.key(), second.partition(reverse ? 0 : second.size() - 1));
        examplesOf(lookalike.difference()).add(first.canonicalHash(), new Example(a, b));
      }
    }
  }

  @Override
  public void merge(Lookalikes other) {
    other.counts.forEach((difference, count) -> counts.merge(difference, count, Long::sum));
    other.examples.forEach((difference, theirs) -> examplesOf(difference).merge(theirs));
  }

  List<Fact> facts() {
    List<Fact> facts = new ArrayList<>();
    counts.forEach(
        (difference, keys) -> {
          Example example = examplesOf(difference).items().get(0);
          facts.add(
              new Fact.LookalikeKeys(
                  difference,
                  keys,
                  example.first(),
                  example.second(),
                  spellings.shapes().schemaIds()));
        });
    return facts;
  }

  private Smallest<Example> examplesOf(KeyDifference difference) {
    return examples.computeIfAbsent(difference, unused -> new Smallest<>(1));
  }
}
