package dev.kpart.internal.table;

import dev.kpart.internal.keys.SchemaId;

/**
 * Where one thread's records go, whether they come from a topic, a file, Spark or a library call.
 */
public interface RecordSink extends AutoCloseable {
  /**
   * Adds one record. The key's bytes are copied.
   *
   * @param keyLength -1 for a null key
   * @param partition with {@link KeyRows#REPAIR} set for a tombstone of kpart repair
   * @param offset at least 0
   * @param time the timestamp, or {@link KeyRows#NO_TIME}
   * @param valueLength -1 for a tombstone
   */
  void add(
      byte[] key,
      int keyOffset,
      int keyLength,
      int partition,
      long offset,
      long time,
      int valueLength);

  /** Adds any number of records of one key, as a line of a weighted key list gives them. */
  void addWeighted(byte[] key, int keyOffset, int keyLength, int partition, long records);

  /** Says that a record names its key's schema in a header. */
  default void addHeaderId(SchemaId id) {}

  /**
   * Says that the records up to {@link #caughtUp} are this block of an input that several threads
   * read, counted from 0. A key's records then count in the order of the input.
   */
  default void startBlock(long number) {}

  /** Says that the next record may be long in coming. */
  default void caughtUp() {}

  /** Says that no more of a partition's records will come. */
  default void endPartition(int partition) {}

  /** Records count only after this. */
  @Override
  default void close() {}
}
