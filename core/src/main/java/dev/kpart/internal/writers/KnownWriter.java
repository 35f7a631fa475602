package dev.kpart.internal.writers;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.writers.Rule.Hashed;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A way of placing keys, as a baseline keeps it.
 *
 * @param scheme null for whatever is no known scheme, such as a custom partitioner
 * @param partitions the count that it hashes over; null without a scheme
 * @param keyLayout the name of the keys' layout, if only a part of each is hashed
 */
public record KnownWriter(
    @Nullable Scheme scheme, @Nullable Integer partitions, @Nullable String keyLayout)
    implements Serializable {
  public static final KnownWriter OTHER = new KnownWriter(null, null, null);

  public static KnownWriter of(InferredWriter writer) {
    return new KnownWriter(writer.scheme(), writer.partitions(), writer.keyLayout());
  }

  public static KnownWriter of(Hashed rule) {
    return new KnownWriter(
        rule.scheme(),
        rule.partitions(),
        rule.codec() instanceof KeyLayout layout ? layout.id() : null);
  }

  /** Returns null if it is no known scheme. */
  public @Nullable Hashed rule() {
    return scheme == null || partitions == null
        ? null
        : new Hashed(
            scheme, partitions, keyLayout == null ? PlainKeys.CODEC : KeyCodecs.layout(keyLayout));
  }

  /** "murmur2 at 12 partitions and crc32 at 12 partitions". */
  public static String names(List<KnownWriter> writers) {
    return Words.list(writers.stream().map(KnownWriter::name).toList());
  }

  public String name() {
    return scheme == null
        ? "something other than a known scheme"
        : scheme
            + (keyLayout == null ? "" : " of a part of the key (" + keyLayout + ")")
            + " at "
            + Words.count(requireNonNull(partitions), "partition");
  }

  public boolean couldBe(InferredWriter writer) {
    return scheme != null
        && writer.fits(scheme)
        && Objects.equals(partitions, writer.partitions())
        && Objects.equals(keyLayout, writer.keyLayout());
  }
}
