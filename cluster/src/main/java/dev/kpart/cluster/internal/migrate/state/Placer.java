package dev.kpart.cluster.internal.migrate.state;

import dev.kpart.Scheme;
import dev.kpart.internal.keys.StreamsWindow;
import org.jspecify.annotations.Nullable;

/** A scheme at one partition count, which hashes all of a key but its window suffix. */
public record Placer(Scheme scheme, int partitions, int windowSuffix) {

  /** Returns the key's partition, or {@link Scheme#RANDOM} if any will do. */
  public int partition(byte @Nullable [] key) {
    return key == null ? Scheme.RANDOM : partition(key, 0, key.length);
  }

  public int partition(byte[] array, int offset, int length) {
    return scheme.partition(
        array, offset, StreamsWindow.hashedLength(length, windowSuffix), partitions);
  }
}
