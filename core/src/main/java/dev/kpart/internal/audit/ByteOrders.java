package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.keys.OtherByteOrder;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.writers.KeyCount;
import dev.kpart.internal.writers.TableTotals;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells whether a topic has binary numbers or UUIDs that are there in both byte orders. */
final class ByteOrders {
  private static final int SAMPLED = 1_000;
  private static final int FEWEST_TWINS = 3;
  private static final int TIMES_LUCK = 20;
  private static final int MANY_BYTE_VALUES = 128;

  private ByteOrders() {}

  /** Returns the length of such keys, or 0 if there are none. Text keys cost no pass. */
  static int lengthInBoth(Shards shards, TableTotals totals) {
    List<byte[]> sample = totals.sample.items().stream().map(pair -> pair.key().bytes()).toList();
    for (int length : OtherByteOrder.LENGTHS) {
      List<byte[]> alike =
          sample.stream()
              .filter(key -> key.length == length && !Utf8.isText(key, 0, length))
              .toList();
      if (2 * alike.size() > sample.size() && looksLikeNumbers(alike)) {
        Candidates candidates = shards.summarize(() -> new Candidates(length));
        Set<Key> twins =
            Stream.of(candidates.zeroFirst, candidates.others)
                .flatMap(some -> some.items().stream())
                .map(key -> OtherByteOrder.of(key.bytes(), 0, length))
                .collect(Collectors.toSet());
        double luck = twins.size() * (double) totals.keys / Math.pow(256, length);
        long present =
            KeyCount.of(shards, key -> key.length() == length && twins.contains(key.key()));
        return present >= 2 * FEWEST_TWINS + TIMES_LUCK * luck ? length : 0;
      }
    }
    return 0;
  }

  /** Tuples of small values are each other's reverses all the time. */
  private static boolean looksLikeNumbers(List<byte[]> keys) {
    BitSet values = new BitSet();
    keys.forEach(key -> IntStream.range(0, key.length).forEach(i -> values.set(key[i] & 0xff)));
    return values.cardinality() >= MANY_BYTE_VALUES
        || 20 * keys.stream().filter(key -> key[0] == 0 || key[key.length - 1] == 0).count()
            >= 19L * keys.size();
  }

  /** A pass that samples the keys of each end, since those in the other order may be few. */
  private static final class Candidates implements Summary<Candidates> {
    final Smallest<Key> zeroFirst = new Smallest<>(SAMPLED);
    final Smallest<Key> others = new Smallest<>(SAMPLED);
    private final int length;

    Candidates(int length) {
      this.length = length;
    }

    @Override
    public void add(KeyRows key) {
      if (key.length() == length && OtherByteOrder.isTelling(key.array(), key.offset(), length)) {
        Smallest<Key> side = key.array()[key.offset()] == 0 ? zeroFirst : others;
        if (side.wants(key.canonicalHash())
            && !OtherByteOrder.of(key.array(), key.offset(), length).equals(key.key())) {
          side.add(key.canonicalHash(), key.key());
        }
      }
    }

    @Override
    public void merge(Candidates other) {
      zeroFirst.merge(other.zeroFirst);
      others.merge(other.others);
    }
  }
}
