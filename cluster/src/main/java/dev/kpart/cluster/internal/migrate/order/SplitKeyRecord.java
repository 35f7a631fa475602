package dev.kpart.cluster.internal.migrate.order;

import dev.kpart.Key;
import dev.kpart.internal.spill.Codec;
import java.nio.ByteBuffer;
import java.util.Comparator;

/**
 * One record of a key that may be split.
 *
 * @param keyHash only there to make sorting by key quick
 * @param likelyTime the median of this timestamp and its two neighbours' in the partition
 * @param inOwnPartition whether the source's present writer puts the key in this partition
 */
record SplitKeyRecord(
    int keyHash,
    Key key,
    int partition,
    long offset,
    long time,
    long likelyTime,
    boolean inOwnPartition) {

  static final Comparator<SplitKeyRecord> BY_KEY_AND_PLACE =
      (a, b) -> {
        int order = Integer.compare(a.keyHash, b.keyHash);
        order = order != 0 ? order : a.key.compareTo(b.key);
        order = order != 0 ? order : Integer.compare(a.partition, b.partition);
        return order != 0 ? order : Long.compare(a.offset, b.offset);
      };

  static final Codec<SplitKeyRecord> CODEC =
      new Codec<>() {
        @Override
        public int size(SplitKeyRecord item) {
          return 2 * Integer.BYTES + 3 * Long.BYTES + 1 + item.key.length();
        }

        @Override
        public void write(SplitKeyRecord item, ByteBuffer to) {
          to.putInt(item.keyHash).putInt(item.partition);
          to.putLong(item.offset).putLong(item.time).putLong(item.likelyTime);
          to.put((byte) (item.inOwnPartition ? 1 : 0)).put(item.key.bytes());
        }

        @Override
        public SplitKeyRecord read(ByteBuffer from) {
          int keyHash = from.getInt();
          int partition = from.getInt();
          long offset = from.getLong();
          long time = from.getLong();
          long likelyTime = from.getLong();
          boolean inOwnPartition = from.get() == 1;
          return new SplitKeyRecord(
              keyHash, Codec.restAsKey(from), partition, offset, time, likelyTime, inOwnPartition);
        }
      };

  SplitKeyRecord withLikelyTime(long likely) {
    return new SplitKeyRecord(keyHash, key, partition, offset, time, likely, inOwnPartition);
  }
}
