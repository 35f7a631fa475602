package dev.kpart;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Places keys as Kafka's Java producer does by default. Stateless and thread-safe. */
public final class MurmurPartitioner implements Partitioner {
  /** Creates the partitioner. */
  public MurmurPartitioner() {}

  /** Hashes the key's UTF-8 bytes, as a producer with {@code StringSerializer} does. */
  @Override
  public int partition(@Nullable String key, int numPartitions) {
    return partition(key == null ? null : key.getBytes(UTF_8), numPartitions);
  }

  /**
   * Returns the partition of an already serialized key. An empty key is hashed like any other.
   *
   * @throws IllegalArgumentException if the key is null or the count is below 1
   */
  public int partition(byte @Nullable [] key, int numPartitions) {
    if (key == null) {
      throw new IllegalArgumentException("The key is null, and Kafka does not hash a null key.");
    }
    return Schemes.MURMUR2.partition(key, numPartitions);
  }
}
