package dev.kpart.internal.audit;

import dev.kpart.KeyType;
import dev.kpart.Scheme;
import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scheme at one partition count that is seen to have written to the topic.
 *
 * @param alsoFits other schemes that would have placed these keys the same way
 * @param keys keys with a record that only this writer explains
 * @param records records that only this writer explains
 * @param from the earliest of those, if the source has times
 * @param active whether it may still be writing
 * @param tentative whether it is a minority on a topic with much else unexplained
 * @param windowSuffix how many bytes at the key's end are a Streams window, which is not hashed
 * @param printedAs the type that the keys had before a dump printed them as digits, if so
 */
public record Writer(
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
    @Nullable KeyType printedAs)
    implements Serializable {

  /** Returns where this writer puts the key; negative if that is random or undefined. */
  public int place(KeyRows key) {
    return rule().place(key);
  }

  /** Returns the part of each key that this writer hashes. */
  public KeyView view() {
    return Arrays.stream(KeyView.values())
        .filter(v -> v.suffix == windowSuffix && v.printedType == printedAs)
        .findFirst()
        .orElseThrow();
  }

  Rule.Hashed rule() {
    return new Rule.Hashed(scheme, partitions, view());
  }
}
