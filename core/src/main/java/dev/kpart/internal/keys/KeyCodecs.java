package dev.kpart.internal.keys;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one list of codecs, and what a run has to decode keys with. Thread-safe.
 *
 * @param registry null if none was named
 * @param given null if no schema's file was named
 */
public record KeyCodecs(
    JsonKeys json, @Nullable SchemaRegistry registry, @Nullable GivenSchema given) {
  /** The forms of key that are hashed only in part. */
  public static final List<KeyLayout> LAYOUTS =
      Stream.<KeyLayout[]>of(StreamsKey.values(), MaxwellKey.values()).flatMap(Stream::of).toList();

  /** Each way in which the bytes that were hashed can follow from a key, the plainest first. */
  public static final List<KeyCodec> HASHED_FORMS =
      Stream.of(List.of(PlainKeys.CODEC), LAYOUTS, List.of(PrintedNumber.values()))
          .<KeyCodec>flatMap(List::stream)
          .toList();

  /** Returns the layout with this {@link KeyLayout#id}. */
  public static KeyLayout layout(String id) {
    return LAYOUTS.stream()
        .filter(layout -> layout.id().equals(id))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "There is no key layout %s; the layouts are %s."
                        .formatted(
                            Key.of(id).quoted(),
                            Words.list(
                                LAYOUTS.stream().map(KeyLayout::id).toList(), LAYOUTS.size()))));
  }

  public KeyCodecs(JsonKeys json) {
    this(json, null);
  }

  public KeyCodecs(JsonKeys json, @Nullable SchemaRegistry registry) {
    this(json, registry, null);
  }

  public boolean hasSchemas() {
    return registry != null || given != null;
  }

  /** Returns the decoder for a topic whose schemas are not known. */
  public KeyDecoder byBytes() {
    return new KeyDecoder(json);
  }

  /** Returns the same, where a registry that fails costs only a warning. */
  public KeyCodecs withOptionalRegistry() {
    return registry == null ? this : new KeyCodecs(json, registry.optional(), given);
  }
}
