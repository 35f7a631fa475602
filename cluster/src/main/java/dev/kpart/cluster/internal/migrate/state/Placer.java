package dev.kpart.cluster.internal.migrate.state;

import dev.kpart.Scheme;
import dev.kpart.internal.records.RecordView;
import org.jspecify.annotations.Nullable;

/** A scheme at one partition count, and the part of each key that it hashes. */
public record Placer(Scheme scheme, int partitions, HashedPart part) {

  /** Returns the key's partition, or {@link Scheme#RANDOM} if any will do. */
  public int partition(byte @Nullable [] key) {
    return key == null ? Scheme.RANDOM : partition(key, 0, key.length);
  }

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

  public int partition(byte[] array, int offset, int length) {
    return part.partition(scheme, array, offset, length, partitions);
  }
}
