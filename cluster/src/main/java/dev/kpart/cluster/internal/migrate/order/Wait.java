package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.Key;
import dev.kpart.internal.spill.Codec;
import java.nio.ByteBuffer;
import java.util.Comparator;

/**
 * A partition may not be copied from {@code offset} on until another is copied past {@code
 * onOffset}, which holds the key's previous record.
 *
 * @param shaky whether the timestamps behind this wait tie, or disagree with their neighbours'
 * @param gapMillis how far apart the two timestamps are
 */
public record Wait(
    int partition,
    long offset,
    int onPartition,
    long onOffset,
    boolean shaky,
    long gapMillis,
    Key key) {

  static final Comparator<Wait> BY_PLACE =
      Comparator.comparingInt(Wait::partition).thenComparingLong(Wait::offset);

  /**
   * Of waits that cannot all be met, the greatest is given up. A wildly wrong timestamp shows as a
   * shaky wait or as a wide gap, so its own key pays for it and not a bystander.
   */
  static final Comparator<Wait> BY_SUSPICION =
      Comparator.comparing(Wait::shaky).thenComparingLong(Wait::gapMillis).thenComparing(BY_PLACE);

  static final Codec<Wait> CODEC =
      new Codec<>() {
        @Override
        public int size(Wait item) {
          return 2 * Integer.BYTES + 3 * Long.BYTES + 1 + item.key.length();
        }

        @Override
        public void write(Wait item, ByteBuffer to) {
          to.putInt(item.partition).putLong(item.offset);
          to.putInt(item.onPartition).putLong(item.onOffset);
          to.put((byte) (item.shaky ? 1 : 0)).putLong(item.gapMillis).put(item.key.bytes());
        }

        @Override
        public Wait read(ByteBuffer from) {
          return new Wait(
              from.getInt(),
              from.getLong(),
              from.getInt(),
              from.getLong(),
              from.get() == 1,
              from.getLong(),
              Codec.restAsKey(from));
        }
      };

  static Wait between(SplitKeyRecord earlier, SplitKeyRecord later) {
    return new Wait(
        later.partition(),
        later.offset(),
        earlier.partition(),
        earlier.offset(),
        later.time() <= earlier.time() || later.likelyTime() < earlier.likelyTime(),
        later.time() - earlier.time(),
        later.key());
  }
}
