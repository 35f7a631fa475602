package dev.kpart.internal.audit;

import dev.kpart.internal.audit.Spellings.Lookalike;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.TimeSpan;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A pass that counts lookalike keys by cause, with an example pair of each. */
final class Lookalikes implements Summary<Lookalikes> {
  private record Example(KeyOnPartition first, KeyOnPartition second)
      implements Comparable<Example>, Serializable {
    @Override
    public int compareTo(Example other) {
      return first.compareTo(other.first);
    }
  }

  private static final class Cause implements Serializable {
    final Smallest<Example> example = new Smallest<>(1);
    long keys;

    /** The earliest time at which a key got its second spelling. */
    long since = Long.MAX_VALUE;

    /** When the shorter or lower of each key's two spellings was written, and the other. */
    final TimeSpan lesser = new TimeSpan();

    final TimeSpan greater = new TimeSpan();
  }

  private final Spellings spellings;
  private final Map<KeyDifference, Cause> causes = new EnumMap<>(KeyDifference.class);

  Lookalikes(Spellings spellings) {
    this.spellings = spellings;
  }

  @Override
  public void add(KeyRows key) {}

  @Override
  public void addSpellings(List<KeyRows> keys) {
    for (Lookalike lookalike : spellings.lookalikes(keys)) {
      boolean inOrder = firstTime(lookalike.first().rows()) <= firstTime(lookalike.second().rows());
      KeyRows first = (inOrder ? lookalike.first() : lookalike.second()).rows();
      KeyRows second = (inOrder ? lookalike.second() : lookalike.first()).rows();
      Cause cause = cause(lookalike.difference());
      cause.keys++;
      boolean isLesser =
          first.length() != second.length()
              ? first.length() < second.length()
              : first.key().compareTo(second.key()) < 0;
      addTimes(cause.lesser, isLesser ? first : second);
      addTimes(cause.greater, isLesser ? second : first);
      cause.since = Math.min(cause.since, firstTime(second));
      if (cause.example.wants(first.canonicalHash())) {
        // The first row of one and the last of the other, or the reverse, are different partitions.
        boolean reverse = first.partition(0) == second.partition(second.size() - 1);
        KeyOnPartition a =
            new KeyOnPartition(first.key(), first.partition(reverse ? first.size() - 1 : 0));
        KeyOnPartition b =
            new KeyOnPartition(second.key(), second.partition(reverse ? 0 : second.size() - 1));
        cause.example.add(first.canonicalHash(), new Example(a, b));
      }
    }
  }

  @Override
  public void merge(Lookalikes other) {
    other.causes.forEach(
        (difference, theirs) -> {
          Cause cause = cause(difference);
          cause.keys += theirs.keys;
          cause.lesser.merge(theirs.lesser);
          cause.greater.merge(theirs.greater);
          cause.since = Math.min(cause.since, theirs.since);
          cause.example.merge(theirs.example);
        });
  }

  List<Fact> facts() {
    List<Fact> facts = new ArrayList<>();
    causes.forEach(
        (difference, cause) -> {
          Example example = cause.example.items().get(0);
          facts.add(
              new LookalikeKeys(
                  difference,
                  cause.keys,
                  spelled(example.first()),
                  spelled(example.second()),
                  spellings.topic().prefixIds(),
                  cause.since == Long.MAX_VALUE ? null : Instant.ofEpochMilli(cause.since),
                  Math.min(cause.lesser.to, cause.greater.to),
                  Math.max(cause.lesser.to, cause.greater.to)));
        });
    return facts;
  }

  private LookalikeKeys.Spelled spelled(KeyOnPartition pair) {
    DecodedKey decoded = spellings.read(pair.key());
    SpellingUse use = decoded.schemaId() == null ? null : spellings.topic().shapes().useOf(decoded);
    return new LookalikeKeys.Spelled(
        spellings.topic().display().of(pair.key()),
        pair.partition(),
        decoded,
        use == null ? null : use.span.start());
  }

  private Cause cause(KeyDifference difference) {
    return causes.computeIfAbsent(difference, unused -> new Cause());
  }

  private static long firstTime(KeyRows key) {
    return IntStream.range(0, key.size())
        .mapToLong(key::firstTime)
        .filter(time -> time >= 0)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private static void addTimes(TimeSpan times, KeyRows key) {
    for (int row = 0; row < key.size(); row++) {
      times.add(key, row);
    }
  }
}
