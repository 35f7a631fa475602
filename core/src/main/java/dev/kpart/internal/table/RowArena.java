package dev.kpart.internal.table;

import static dev.kpart.internal.hash.LittleEndian.getLong;
import static dev.kpart.internal.hash.LittleEndian.putLong;

import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * One lane's running totals: a hash table from (key, partition) to a row, with the rows and their
 * key bytes packed into large byte arrays.
 */
final class RowArena {
  private static final int IDENTITY = 0;
  private static final int RECORDS = 8;
  private static final int BYTES = 16;
  private static final int FIRST_OFFSET = 24;
  private static final int FIRST_TIME = 32;
  private static final int LAST_OFFSET = 40;
  private static final int LAST_TIME = 48;
  private static final int LATE = 56;
  private static final int GROUPS = 64;

  /** An address is a chunk's number and, in its low bits, a position in units of eight bytes. */
  private static final int POSITION_BITS = 17;

  private static final int CHUNK_BYTES = 8 << POSITION_BITS;

  /** By group and partition. */
  private final long[][] committed;

  private final int keyAt;
  private final long[] likelySlots = new long[Batch.RECORDS];

  /** The hash in the high half, the row's address plus one in the low half; 0 is free. */
  private long[] slots = new long[1024];

  private byte[][] chunks = new byte[16][];
  private int[] chunkEnds = new int[16];
  private int chunk = -1;
  private int rows;
  private long rowBytes;

  RowArena(long[][] committed) {
    this.committed = committed;
    this.keyAt = GROUPS + 2 * Long.BYTES * committed.length;
  }

  long bytesUsed() {
    return rowBytes + (long) Long.BYTES * slots.length;
  }

  /**
   * Reads the slots of these hashes and then both ends of their rows, only to have them in the
   * cache.
   */
  long touch(int[] hashes, int[] keyLengths, int count) {
    int mask = slots.length - 1;
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += slots[hashes[i] & mask];
    }
    // Probing mispredicts branches, so it is kept out of the loops whose loads must overlap.
    for (int i = 0; i < count; i++) {
      int at = hashes[i] & mask;
      while (slots[at] != 0 && (int) (slots[at] >>> 32) != hashes[i]) {
        at = (at + 1) & mask;
      }
      likelySlots[i] = slots[at];
    }
    for (int i = 0; i < count; i++) {
      if (likelySlots[i] != 0) {
        byte[] row = chunks[chunkOf(likelySlots[i])];
        int start = positionOf(likelySlots[i]);
        sum += row[start] + row[Math.min(start + keyAt + keyLengths[i], row.length - 1)];
      }
    }
    return sum;
  }

  /** Adds records to their row. {@code lastOffset} is as in {@link Rows#LAST_OFFSET}. */
  void add(
      int hash,
      byte[] key,
      int keyOffset,
      int keyLength,
      int partition,
      long records,
      long bytes,
      long lastOffset,
      long time) {
    long slot = find(hash, key, keyOffset, keyLength, partition);
    byte[] row = chunks[chunkOf(slot)];
    int at = positionOf(slot);
    long offset = lastOffset >> 1;
    putLong(row, at + RECORDS, getLong(row, at + RECORDS) + records);
    putLong(row, at + BYTES, getLong(row, at + BYTES) + bytes);
    long late = getLong(row, at + LATE);
    long last = getLong(row, at + LAST_OFFSET);
    if (offset > last >> 1) {
      if (late != 0 || time < getLong(row, at + LAST_TIME)) {
        putLong(row, at + LATE, LateTimes.append(late, getLong(row, at + LAST_TIME), time));
      }
    } else {
      putLong(
          row,
          at + LATE,
          LateTimes.insert(
              late, offset < getLong(row, at + FIRST_OFFSET), getLong(row, at + FIRST_TIME), time));
    }
    if (offset < getLong(row, at + FIRST_OFFSET)) {
      putLong(row, at + FIRST_OFFSET, offset);
      putLong(row, at + FIRST_TIME, time);
    }
    if (lastOffset > last) {
      putLong(row, at + LAST_OFFSET, lastOffset);
      putLong(row, at + LAST_TIME, time);
    }
    for (int group = 0; group < committed.length; group++) {
      int lastRead = at + GROUPS + 2 * Long.BYTES * group;
      int firstUnread = lastRead + Long.BYTES;
      int number = partition & ~KeyRows.REPAIR;
      if (number < committed[group].length && offset < committed[group][number]) {
        putLong(row, lastRead, Math.max(time, getLong(row, lastRead)));
      } else if (time != KeyRows.NO_TIME) {
        putLong(row, firstUnread, Math.min(time, getLong(row, firstUnread)));
      }
    }
  }

  /** Hands over every row, as the fields of {@link Rows} but for the hash. */
  void forEach(BiConsumer<long[], byte[]> sink) {
    long[] fields = new long[Rows.GROUPS + 2 * committed.length];
    for (int c = 0; c <= chunk; c++) {
      byte[] row = chunks[c];
      for (int at = 0; at < chunkEnds[c]; at += sizeOfRow((int) fields[Rows.KEY_LENGTH])) {
        fields[Rows.KEY_OFFSET] = (long) at + keyAt;
        fields[Rows.KEY_LENGTH] = getLong(row, at + IDENTITY) >> 32;
        fields[Rows.PARTITION] = (int) getLong(row, at + IDENTITY);
        fields[Rows.RECORDS] = getLong(row, at + RECORDS);
        fields[Rows.BYTES] = getLong(row, at + BYTES);
        fields[Rows.FIRST_OFFSET] = getLong(row, at + FIRST_OFFSET);
        fields[Rows.FIRST_TIME] = getLong(row, at + FIRST_TIME);
        fields[Rows.LAST_OFFSET] = getLong(row, at + LAST_OFFSET);
        fields[Rows.LAST_TIME] = getLong(row, at + LAST_TIME);
        fields[Rows.LATE] = getLong(row, at + LATE);
        for (int i = 0; i < 2 * committed.length; i++) {
          fields[Rows.GROUPS + i] = getLong(row, at + GROUPS + Long.BYTES * i);
        }
        sink.accept(fields, row);
      }
    }
  }

  private long find(int hash, byte[] key, int keyOffset, int keyLength, int partition) {
    long identity = (long) keyLength << 32 | partition;
    int length = Math.max(0, keyLength);
    int mask = slots.length - 1;
    for (int i = hash & mask; ; i = (i + 1) & mask) {
      long slot = slots[i];
      if (slot == 0) {
        slot = (long) hash << 32 | (newRow(identity, key, keyOffset, length) + 1);
        slots[i] = slot;
        if (++rows > slots.length / 2) {
          growSlots();
        }
        return slot;
      }
      if ((int) (slot >>> 32) == hash) {
        byte[] row = chunks[chunkOf(slot)];
        int at = positionOf(slot);
        if (getLong(row, at + IDENTITY) == identity
            && Arrays.equals(
                row, at + keyAt, at + keyAt + length, key, keyOffset, keyOffset + length)) {
          return slot;
        }
      }
    }
  }

  private int newRow(long identity, byte[] key, int keyOffset, int length) {
    int size = sizeOfRow(length);
    if (chunk < 0 || chunkEnds[chunk] + size > Math.min(CHUNK_BYTES, chunks[chunk].length)) {
      nextChunk(size);
    }
    byte[] row = chunks[chunk];
    int at = chunkEnds[chunk];
    chunkEnds[chunk] += size;
    rowBytes += size;
    putLong(row, at + IDENTITY, identity);

    putLong(row, at + FIRST_OFFSET, Long.MAX_VALUE);
    putLong(row, at + LAST_OFFSET, -1);
    putLong(row, at + LAST_TIME, KeyRows.NO_TIME);
    for (int field = GROUPS; field < keyAt; field += 2 * Long.BYTES) {
      putLong(row, at + field, KeyRows.NO_TIME);
      putLong(row, at + field + Long.BYTES, Long.MAX_VALUE);
    }
    System.arraycopy(key, keyOffset, row, at + keyAt, length);
    return chunk << POSITION_BITS | at >> 3;
  }

  private void nextChunk(int rowSize) {
    if (++chunk == chunks.length) {
      chunks = Arrays.copyOf(chunks, 2 * chunk);
      chunkEnds = Arrays.copyOf(chunkEnds, 2 * chunk);
    }
    // The first chunks are small, as most tables are; a huge key gets a chunk to itself.
    chunks[chunk] = new byte[Math.max(rowSize, CHUNK_BYTES >> Math.max(0, 6 - chunk))];
  }

  private void growSlots() {
    long[] old = slots;
    slots = new long[2 * old.length];
    int mask = slots.length - 1;
    for (long slot : old) {
      if (slot != 0) {
        int i = (int) (slot >>> 32) & mask;
        while (slots[i] != 0) {
          i = (i + 1) & mask;
        }
        slots[i] = slot;
      }
    }
  }

  private int sizeOfRow(int keyLength) {
    return (keyAt + Math.max(0, keyLength) + 7) & ~7;
  }

  private static int chunkOf(long slot) {
    return ((int) slot - 1) >>> POSITION_BITS;
  }

  private static int positionOf(long slot) {
    return (((int) slot - 1) & ((1 << POSITION_BITS) - 1)) << 3;
  }
}
