package dev.kpart.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.hash.TableHash;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a key to the form that all its spellings share, in three steps: without its encoding
 * (schema id, JSON layout, envelope, quotes), without surrounding spaces, and in lower case.
 * Thread-safe. Two keys with one form are only candidates: the audit judges them by the topic.
 */
public record Canonicalizer(JsonKeys json) implements Serializable {

  /** A key after each step; a later form is equal wherever an earlier one is. */
  public record Forms(Key decoded, Key trimmed, Key folded, JsonKeys.@Nullable Parsed json) {}

  public Forms forms(Key key) {
    byte[] bytes = key.bytes();
    if (WireFormat.schemaId(bytes, 0, bytes.length) > 0) {
      Arrays.fill(bytes, 1, WireFormat.HEADER, (byte) 0xff);
      Key body = Key.of(bytes);
      return new Forms(body, body, body, null);
    }
    if (!Utf8.isText(bytes, 0, bytes.length)) {
      return new Forms(key, key, key, null);
    }
    String text = new String(bytes, UTF_8);
    String stripped = text.strip();
    JsonKeys.Parsed parsed =
        !stripped.isEmpty() && opensJson(stripped.charAt(0)) ? json.parse(text) : null;
    String decoded = parsed == null ? text : parsed.canonical();
    // A blank key is not a spelling of the empty key.
    String trimmed = decoded.isBlank() ? decoded : decoded.strip();
    return new Forms(
        Key.of(decoded), Key.of(trimmed), Key.of(trimmed.toLowerCase(Locale.ROOT)), parsed);
  }

  /**
   * Returns a hash of the last form. Plain ASCII keys take no allocation.
   *
   * @param scratch working space; a longer key takes the slow way
   */
  public long hash(byte[] array, int offset, int length, byte[] scratch) {
    if (length > 0
        && length <= scratch.length
        && !opensJson(array[offset])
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
    byte[] folded = forms(Key.of(array, offset, length)).folded().bytes();
    return TableHash.of(folded, 0, folded.length);
  }

  /** Returns whether a key that starts with this character may be JSON. */
  public static boolean opensJson(int c) {
    return c == '{' || c == '[' || c == '"';
  }
}
