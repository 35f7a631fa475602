package dev.kpart.audit;

import dev.kpart.KeyType;
import dev.kpart.Scheme;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scheme at one partition count that is seen to have written to the topic.
 *
 * @param scheme how it hashes
 * @param partitions the count that it hashes over
 * @param alsoFits other schemes that would have placed these keys the same way
 * @param keys keys with a record that only this partitioner explains
 * @param records records that only this partitioner explains
 * @param from the earliest of those, if the source has times
 * @param to the latest of those
 * @param active whether it may still be writing
 * @param tentative whether it fits, but not surely enough to act on
 * @param windowSuffix how many bytes at the key's end are a Streams window, which is not hashed
 * @param keyLayout the name of the keys' layout, if only a part of each is hashed
 * @param printedAs the type that the keys had before a dump printed them as digits, if so
 */
public record InferredWriter(
    Scheme scheme,
    int partitions,
    List<Scheme> alsoFits,
    long keys,
    long records,
    @Nullable Instant from,
    @Nullable Instant to,
    boolean active,
    boolean tentative,
    int windowSuffix,
    @Nullable String keyLayout,
    @Nullable KeyType printedAs)
    implements Serializable {

  /** Returns whether this is that scheme, or cannot be told from it. */
  public boolean fits(Scheme other) {
    return scheme.equals(other) || alsoFits.contains(other);
  }
}
