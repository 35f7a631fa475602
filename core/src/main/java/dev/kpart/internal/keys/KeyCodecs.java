package dev.kpart.internal.keys;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.hash.TableHash;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The one list of codecs. Thread-safe. Two keys that decode alike are only candidates for one
 * logical key: the audit judges them by the rest of the topic.
 *
 * @param decoders the first that knows a key decodes it
 */
public record KeyCodecs(List<KeyCodec> decoders) implements Serializable {
  /** The forms of key that are hashed only in part. */
  public static final List<KeyLayout> LAYOUTS =
      Stream.<KeyLayout>concat(Stream.of(StreamsKey.values()), Stream.of(MaxwellKey.values()))
          .toList();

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
    this(List.of(WireFormat.CODEC, json));
  }

  public DecodedKey decode(Key key) {
    for (KeyCodec codec : decoders) {
      DecodedKey decoded = codec.decode(key);
      if (decoded != null) {
        return decoded;
      }
    }
    return PlainKeys.CODEC.decode(key);
  }

  /**
   * Returns a hash that all spellings of a key share. Plain ASCII keys take no allocation.
   *
   * @param scratch working space; a longer key takes the slow way
   */
  public long hash(byte[] array, int offset, int length, byte[] scratch) {
    if (length > 0
        && length <= scratch.length
        && !JsonKeys.opensJson(array[offset])
        && array[offset] != ' '
        && array[offset + length - 1] != ' ') {
      int i = 0;
      for (; i < length && array[offset + i] >= ' '; i++) {
        int c = array[offset + i];
        scratch[i] = (byte) (c >= 'A' && c <= 'Z' ? c | 0x20 : c);
      }
      if (i == length) {
        return TableHash.of(scratch, 0, length);
      }
    }
    byte[] folded = decode(Key.of(array, offset, length)).folded().bytes();
    return TableHash.of(folded, 0, folded.length);
  }
}
