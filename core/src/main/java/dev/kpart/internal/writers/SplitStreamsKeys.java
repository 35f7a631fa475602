package dev.kpart.internal.writers;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.StreamsKey;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.writers.Rule.Hashed;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the application keys that Kafka Streams has in several partitions. The table keeps each
 * window as a key of its own, so no row shows this. A split key has a row where the main rule would
 * not put it: one pass lists such keys, and a second finds all their partitions.
 */
public final class SplitStreamsKeys implements Summary<SplitStreamsKeys> {
  /** No more keys than this are followed, so the count is then too low. */
  private static final int MOST_KEYS = 100_000;

  /** A key's records on one partition, over all its windows. */
  public record Place(long firstOffset, long records, Key firstStoredKey) implements Serializable {
    private Place plus(Place other) {
      Place first = firstOffset <= other.firstOffset ? this : other;
      return new Place(first.firstOffset, records + other.records, first.firstStoredKey);
    }
  }

  /** The first pass. */
  private static final class Misplaced implements Summary<Misplaced> {
    private final Hashed rule;
    private final Smallest<Key> keys = new Smallest<>(MOST_KEYS);

    Misplaced(Hashed rule) {
      this.rule = rule;
    }

    @Override
    public void add(KeyRows key) {
      int placed = rule.place(key);
      if (placed >= 0 && (key.size() > 1 || key.partition(0) != placed)) {
        Key inner = requireNonNull(innerKey(rule, key));
        keys.add(inner.hashCode(), inner);
      }
    }

    @Override
    public void merge(Misplaced other) {
      keys.merge(other.keys);
    }
  }

  public final Hashed rule;
  private final Set<Key> followed;
  private final SortedMap<Key, SortedMap<Integer, Place>> places = new TreeMap<>();

  private SplitStreamsKeys(Hashed rule, Set<Key> followed) {
    this.rule = rule;
    this.followed = followed;
  }

  /** Returns null unless the first rule is for Streams' keys, and leaves some row unexplained. */
  static @Nullable SplitStreamsKeys of(Shards shards, Attribution attribution) {
    List<Rule> rules = RuleSelection.rules(attribution);
    if (rules.isEmpty()
        || !(rules.get(0) instanceof Hashed rule && rule.codec() instanceof StreamsKey)
        || (rules.size() == 1 && attribution.unexplained.pairs == 0)) {
      return null;
    }
    Set<Key> followed = Set.copyOf(shards.summarize(() -> new Misplaced(rule)).keys.items());
    return shards.summarize(() -> new SplitStreamsKeys(rule, followed));
  }

  @Override
  public void add(KeyRows key) {
    Key inner = innerKey(rule, key);
    for (int row = 0; inner != null && followed.contains(inner) && row < key.size(); row++) {
      add(inner, key.partition(row), new Place(key.firstOffset(row), key.records(row), key.key()));
    }
  }

  @Override
  public void merge(SplitStreamsKeys other) {
    other.places.forEach(
        (key, its) -> its.forEach((partition, place) -> add(key, partition, place)));
  }

  /**
   * Returns the places, by partition, of each key that has a row where the rule would not put it.
   */
  public SortedMap<Key, SortedMap<Integer, Place>> places() {
    return places;
  }

  long count() {
    return places.values().stream().filter(its -> its.size() > 1).count();
  }

  /** Returns whether the application key within this one is in several partitions. */
  public boolean isSplit(KeyRows key) {
    Key inner = innerKey(rule, key);
    return inner != null && places.getOrDefault(inner, Collections.emptySortedMap()).size() > 1;
  }

  private void add(Key key, int partition, Place place) {
    places.computeIfAbsent(key, unused -> new TreeMap<>()).merge(partition, place, Place::plus);
  }

  private static @Nullable Key innerKey(Hashed rule, KeyRows key) {
    byte[] part = ((KeyLayout) rule.codec()).hashedPart(key.array(), key.offset(), key.length());
    return part == null ? null : Key.of(part);
  }
}
