package dev.kpart.internal.copartition;

import dev.kpart.Key;
import dev.kpart.internal.audit.Spellings;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import java.io.Serializable;
import java.util.List;

/** A pass over two topics side by side: the second one's partitions start at {@code shift}. */
public final class SharedKeys implements Summary<SharedKeys> {
  /**
   * A shared key and its partitions in each topic.
   *
   * @param first its partitions in the first topic
   * @param second its partitions in the second
   */
  public record Example(Key key, List<Integer> first, List<Integer> second)
      implements Comparable<Example>, Serializable {
    @Override
    public int compareTo(Example other) {
      return key.compareTo(other.key);
    }
  }

  /** One logical key as each topic spells it. */
  public record TwoSpellings(Key first, Key second)
      implements Comparable<TwoSpellings>, Serializable {
    @Override
    public int compareTo(TwoSpellings other) {
      return first.compareTo(other.first);
    }
  }

  private final int shift;
  private final Spellings spellings;
  private final boolean scattersEmptyKey;

  public final Smallest<Example> example = new Smallest<>(1);
  public final Smallest<TwoSpellings> spelledExample = new Smallest<>(1);
  public long shared;
  public long mismatched;
  public long spelledDifferently;

  SharedKeys(int shift, Spellings spellings, boolean scattersEmptyKey) {
    this.shift = shift;
    this.scattersEmptyKey = scattersEmptyKey;
    this.spellings = spellings;
  }

  @Override
  public void add(KeyRows key) {
    if (!inFirst(key) || !inSecond(key) || (key.length() == 0 && scattersEmptyKey)) {
      return;
    }
    shared++;
    if (key.size() > 2 || key.partition(0) != key.partition(1) - shift) {
      mismatched++;
      if (example.wants(key.canonicalHash())) {
        List<Integer> all = key.partitions();
        example.add(
            key.canonicalHash(),
            new Example(
                key.key(),
                all.stream().filter(p -> p < shift).toList(),
                all.stream().filter(p -> p >= shift).map(p -> p - shift).toList()));
      }
    }
  }

  @Override
  public void addSpellings(List<KeyRows> keys) {
    for (List<Spellings.Spelling> spelled : spellings.logicalKeys(keys)) {
      List<KeyRows> logical = spelled.stream().map(Spellings.Spelling::rows).toList();
      KeyRows first = logical.stream().filter(this::inFirst).findFirst().orElse(null);
      KeyRows second = logical.stream().filter(this::inSecond).findFirst().orElse(null);
      if (first != null
          && second != null
          && logical.stream().noneMatch(key -> inFirst(key) && inSecond(key))) {
        spelledDifferently++;
        if (spelledExample.wants(first.canonicalHash())) {
          spelledExample.add(first.canonicalHash(), new TwoSpellings(first.key(), second.key()));
        }
      }
    }
  }

  @Override
  public void merge(SharedKeys other) {
    example.merge(other.example);
    spelledExample.merge(other.spelledExample);
    shared += other.shared;
    mismatched += other.mismatched;
    spelledDifferently += other.spelledDifferently;
  }

  private boolean inFirst(KeyRows key) {
    return key.partition(0) < shift;
  }

  private boolean inSecond(KeyRows key) {
    return key.partition(key.size() - 1) >= shift;
  }
}
