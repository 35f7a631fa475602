package dev.kpart.cluster.internal.migrate.state;

import dev.kpart.Scheme;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A scheme at one partition count, and the part of each key that it hashes. */
public record Placer(Scheme scheme, int partitions, HashedPart part) {

  /** Returns the key's partition, or {@link Scheme#RANDOM} if any will do. */
  public int partition(byte @Nullable [] key) {
    return key == null ? Scheme.RANDOM : partition(key, 0, key.length);
  }

  /** The same, where a record that may go anywhere follows its partition's number. */
  public int partition(ConsumerRecord<byte[], byte[]> record) {
    int partition = partition(record.key());
    return partition == Scheme.RANDOM ? record.partition() % partitions : partition;
  }

  public int partition(byte[] array, int offset, int length) {
    return part.partition(scheme, array, offset, length, partitions);
  }
}
