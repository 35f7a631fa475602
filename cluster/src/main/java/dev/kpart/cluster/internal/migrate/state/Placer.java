package dev.kpart.cluster.internal.migrate.state;

import dev.kpart.Scheme;
import dev.kpart.internal.records.RecordView;

/** A scheme at one partition count, and the part of each key that it hashes. */
public record Placer(Scheme scheme, int partitions, HashedPart part) {

  /**
   * Returns where a record is copied to. One that may go anywhere follows its partition's number.
   */
  public int partition(RecordView record) {
    int partition =
        record.keyLength < 0
            ? Scheme.RANDOM
            : partition(record.keyArray, record.keyOffset, record.keyLength);
    return partition == Scheme.RANDOM ? record.partition % partitions : partition;
  }

  /** Returns whether a record with a key lies where that key goes. */
  public boolean isHome(RecordView record) {
    return partition(record.keyArray, record.keyOffset, record.keyLength) == record.partition;
  }

  public int partition(byte[] array, int offset, int length) {
    return part.partition(scheme, array, offset, length, partitions);
  }
}
