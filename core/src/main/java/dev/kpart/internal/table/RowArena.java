package dev.kpart.internal.table;

import java.util.Arrays;

/**
 * Running totals: a hash table from (key, partition) to a row, with the rows and their keys packed
 * into large arrays.
 */
final class RowArena {
  private static final int RECORDS = 0;
  private static final int BYTES = 1;
  private static final int FIRST_OFFSET = 2;
  private static final int FIRST_TIME = 3;
  private static final int LAST_OFFSET = 4;
  private static final int LAST_TIME = 5;
  private static final int LATE = 6;

  /** Two fields for each group. After those come the identity and key, as in a {@link Batch}. */
  private static final int GROUPS = 7;

  /** An address is a chunk's number and, in its low bits, a position. */
  private static final int POSITION_BITS = 17;

  private static final int CHUNK_LONGS = 1 << POSITION_BITS;
  private static final int FEWEST_SLOTS = 256;

  /** By group and partition. */
  private final long[][] committed;

  private final int identityAt;
  private final int[] likelyRows = new int[Batch.RECORDS];

  /** The hash in the high half, the row's address in the low half; 0 is free. */
  private long[] slots = new long[FEWEST_SLOTS];

  /** No row is in the first, so that a free slot's address can be read like any other. */
  private long[][] chunks = {new long[1]};

  private int[] chunkEnds = {1};
  private int chunk;
  private int rows;
  private long chunkBytes;

  @SuppressWarnings(
      "UnusedVariable") // Written so that the JIT keeps the loads that warm the cache.
  private long touched;

  RowArena(long[][] committed) {
    this.committed = committed;
    this.identityAt = GROUPS + 2 * committed.length;
  }

  long bytesUsed() {
    return chunkBytes + (long) Long.BYTES * slots.length;
  }

  void add(Batch batch) {
    touch(batch);
    for (int i = 0; i < batch.size; i++) {
      int entry = batch.starts[i];
      int address = likelyRows[i];
      if (address == 0
          || !holds(address, batch.entries, entry + Batch.IDENTITY, batch.starts[i + 1])) {
        address = find(batch.hashes[i], batch.entries, entry + Batch.IDENTITY, batch.starts[i + 1]);
      }
      add(batch.entries, entry, chunks[address >>> POSITION_BITS], address & (CHUNK_LONGS - 1));
    }
  }

  /** Hands over every row, and keeps the memory for about as many again. */
  void moveTo(ShardWriter writer) {
    long[] fields = new long[Rows.GROUPS + 2 * committed.length];
    byte[] key = new byte[Long.BYTES];
    for (int c = 1; c <= chunk; c++) {
      long[] row = chunks[c];
      for (int at = 0; at < chunkEnds[c]; ) {
        int keyLength = (int) (row[at + identityAt] >> 32);
        key = key.length < keyLength ? new byte[2 * keyLength] : key;
        read(row, at, fields, key);
        writer.write(fields, 0, fields.length, key, 0);
        at += identityAt + 1 + Batch.words(keyLength);
      }
    }
    if (rows < slots.length / 8) {
      slots = new long[FEWEST_SLOTS];
    }
    Arrays.fill(slots, 0);
    chunk = 0;
    rows = 0;
  }

  /** Reads the likely slots and then their rows, in loops whose loads can overlap. */
  private void touch(Batch batch) {
    int mask = slots.length - 1;
    long sum = 0;
    for (int i = 0; i < batch.size; i++) {
      sum += slots[batch.hashes[i] & mask];
    }
    // Probing mispredicts branches, so it is kept out of the loops whose loads must overlap.
    for (int i = 0; i < batch.size; i++) {
      int at = batch.hashes[i] & mask;
      while (slots[at] != 0 && (int) (slots[at] >>> 32) != batch.hashes[i]) {
        at = (at + 1) & mask;
      }
      likelyRows[i] = (int) slots[at];
    }
    for (int i = 0; i < batch.size; i++) {
      long[] row = chunks[likelyRows[i] >>> POSITION_BITS];
      int at = likelyRows[i] & (CHUNK_LONGS - 1);
      int last = at + identityAt + batch.starts[i + 1] - batch.starts[i] - Batch.IDENTITY - 1;
      last = Math.min(last, row.length - 1);
      sum += row[at] + row[(at + last) >>> 1] + row[last];
    }
    touched = sum;
  }

  private void add(long[] entries, int entry, long[] row, int at) {
    long lastOffset = entries[entry + Batch.LAST_OFFSET];
    long offset = lastOffset >> 1;
    long time = entries[entry + Batch.TIME];
    row[at + RECORDS] += entries[entry + Batch.COUNT];
    row[at + BYTES] += entries[entry + Batch.BYTES];
    long late = row[at + LATE];
    long last = row[at + LAST_OFFSET];
    if (offset <= last >> 1) {
      row[at + LATE] =
          LateTimes.insert(late, offset < row[at + FIRST_OFFSET], row[at + FIRST_TIME], time);
    } else if (late != 0 || time < row[at + LAST_TIME]) {
      row[at + LATE] = LateTimes.append(late, row[at + LAST_TIME], time);
    }
    if (offset < row[at + FIRST_OFFSET]) {
      row[at + FIRST_OFFSET] = offset;
      row[at + FIRST_TIME] = time;
    }
    if (lastOffset > last) {
      row[at + LAST_OFFSET] = lastOffset;
      row[at + LAST_TIME] = time;
    }
    if (identityAt > GROUPS) {
      addToGroups((int) entries[entry + Batch.IDENTITY] & ~KeyRows.REPAIR, offset, time, row, at);
    }
  }

  private void addToGroups(int partition, long offset, long time, long[] row, int at) {
    for (int group = 0; group < committed.length; group++) {
      int lastRead = at + GROUPS + 2 * group;
      if (partition < committed[group].length && offset < committed[group][partition]) {
        row[lastRead] = Math.max(time, row[lastRead]);
      } else if (time != KeyRows.NO_TIME) {
        row[lastRead + 1] = Math.min(time, row[lastRead + 1]);
      }
    }
  }

  /** Gives a row as the fields of {@link Rows}, but for the hash. */
  private void read(long[] row, int at, long[] fields, byte[] key) {
    long identity = row[at + identityAt];
    fields[Rows.KEY_LENGTH] = identity >> 32;
    fields[Rows.PARTITION] = (int) identity;
    fields[Rows.RECORDS] = row[at + RECORDS];
    fields[Rows.BYTES] = row[at + BYTES];
    fields[Rows.FIRST_OFFSET] = row[at + FIRST_OFFSET];
    fields[Rows.FIRST_TIME] = row[at + FIRST_TIME];
    fields[Rows.LAST_OFFSET] = row[at + LAST_OFFSET];
    fields[Rows.LAST_TIME] = row[at + LAST_TIME];
    fields[Rows.LATE] = row[at + LATE];
    for (int i = 0; i < 2 * committed.length; i++) {
      fields[Rows.GROUPS + i] = row[at + GROUPS + i];
    }
    Batch.unpack(row, at + identityAt + 1, (int) (identity >> 32), key);
  }

  /** Returns the address of the row whose identity and key are these longs. */
  private int find(int hash, long[] entries, int from, int to) {
    int mask = slots.length - 1;
    for (int i = hash & mask; ; i = (i + 1) & mask) {
      long slot = slots[i];
      if (slot == 0) {
        int address = newRow(entries, from, to);
        slots[i] = (long) hash << 32 | address;
        if (++rows > slots.length / 2) {
          growSlots();
        }
        return address;
      }
      if ((int) (slot >>> 32) == hash && holds((int) slot, entries, from, to)) {
        return (int) slot;
      }
    }
  }

  private boolean holds(int address, long[] entries, int from, int to) {
    long[] row = chunks[address >>> POSITION_BITS];
    int at = (address & (CHUNK_LONGS - 1)) + identityAt;
    int word = from;
    // The identity comes first, so a shorter key's row is never read past its end.
    while (word < to && entries[word] == row[at++]) {
      word++;
    }
    return word == to;
  }

  private int newRow(long[] entries, int from, int to) {
    int size = identityAt + to - from;
    if (chunkEnds[chunk] + size > Math.min(CHUNK_LONGS, chunks[chunk].length)) {
      nextChunk(size);
    }
    long[] row = chunks[chunk];
    int at = chunkEnds[chunk];
    chunkEnds[chunk] += size;
    row[at + RECORDS] = 0;
    row[at + BYTES] = 0;
    row[at + FIRST_OFFSET] = Long.MAX_VALUE;
    row[at + LAST_OFFSET] = -1;
    row[at + LAST_TIME] = KeyRows.NO_TIME;
    row[at + LATE] = 0;
    for (int field = GROUPS; field < identityAt; field += 2) {
      row[at + field] = KeyRows.NO_TIME;
      row[at + field + 1] = Long.MAX_VALUE;
    }
    for (int word = from; word < to; word++) {
      row[at + identityAt + word - from] = entries[word];
    }
    return chunk << POSITION_BITS | at;
  }

  private void nextChunk(int rowSize) {
    if (++chunk == chunks.length) {
      chunks = Arrays.copyOf(chunks, 2 * chunk);
      chunkEnds = Arrays.copyOf(chunkEnds, 2 * chunk);
    }
    chunkEnds[chunk] = 0;
    int spare = chunks[chunk] == null ? 0 : chunks[chunk].length;
    if (spare < rowSize) {
      // The first chunks are small, as most tables are; a huge key gets a chunk to itself.
      chunks[chunk] = new long[Math.max(rowSize, CHUNK_LONGS >> Math.max(0, 9 - chunk))];
      chunkBytes += (long) Long.BYTES * (chunks[chunk].length - spare);
    }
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
}
