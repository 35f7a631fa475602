package dev.kpart.internal.find;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.StreamsKey;
import dev.kpart.internal.keys.WireFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells whether a record's key is the one sought, in its own bytes or in others. Thread-safe. */
public final class KeyMatcher {
  private final byte[] sought;
  private final byte @Nullable [] body;
  private final @Nullable DecodedKey text;
  private final long textHash;
  private final boolean exhaustive;
  private final KeyTraits traits;
  private final List<KeyLayout> layouts;
  private final KeyCodecs codecs;

  KeyMatcher(Query query, KeyTraits traits, List<KeyLayout> layouts, KeyCodecs codecs) {
    this.traits = traits;
    this.layouts = layouts;
    this.codecs = codecs;
    sought = query.key().bytes();
    exhaustive = query.exhaustive();
    // A long also starts with a zero byte, so only the user or the topic can vouch for a header.
    boolean framed =
        query.encoding() == Query.Encoding.FRAMED_AVRO
            || (traits.shapes().isWireFormat()
                && WireFormat.schemaId(sought, 0, sought.length) > 0);
    body =
        query.encoding() == Query.Encoding.AVRO
            ? sought
            : framed ? Arrays.copyOfRange(sought, WireFormat.HEADER, sought.length) : null;
    boolean number =
        traits.shapes().isBinaryLength(Long.BYTES)
            && (sought.length == Integer.BYTES || sought.length == Long.BYTES);
    text =
        body == null && !number && Utf8.isText(sought, 0, sought.length)
            ? codecs.decode(query.key())
            : null;
    textHash = codecs.hash(sought, 0, sought.length, new byte[0]);
  }

  /**
   * Returns null for any other key.
   *
   * @param scratch the calling thread's working space
   */
  public @Nullable Match match(byte[] array, int offset, int length, byte[] scratch) {
    if (equals(sought, array, offset, length)) {
      return Match.EXACT;
    }
    if (body != null
        && WireFormat.schemaId(array, offset, length) > 0
        && equals(body, array, offset + WireFormat.HEADER, length - WireFormat.HEADER)) {
      return Match.ENCODING;
    }
    for (KeyLayout layout : layouts) {
      if (layout instanceof StreamsKey
          && Arrays.equals(sought, layout.hashedPart(array, offset, length))) {
        return Match.WINDOW;
      }
    }
    return text == null ? null : matchText(text, array, offset, length, scratch);
  }

  private @Nullable Match matchText(
      DecodedKey forms, byte[] array, int offset, int length, byte[] scratch) {
    boolean mayBeEncoded =
        forms.json() != null || (length > 0 && JsonKeys.opensJson(array[offset]));
    if (!(exhaustive || mayBeEncoded) || codecs.hash(array, offset, length, scratch) != textHash) {
      return null;
    }
    DecodedKey other = codecs.decode(Key.of(array, offset, length));
    if (other.decoded().equals(forms.decoded())) {
      return Match.ENCODING;
    }
    boolean alike =
        traits.shapes().isCaseSensitive()
            ? other.trimmed().equals(forms.trimmed())
            : other.folded().equals(forms.folded());
    return exhaustive && alike ? Match.CASE_OR_SPACES : null;
  }

  /** The bytes that can be foreseen: the key itself, and its body behind each schema id seen. */
  List<byte[]> spellings() {
    List<byte[]> spellings = new ArrayList<>();
    if (!Arrays.equals(body, sought) || !traits.shapes().isWireFormat()) {
      spellings.add(sought);
    }
    if (body != null) {
      for (int id : traits.shapes().schemaIds()) {
        spellings.add(WireFormat.frame(id, body));
      }
    }
    return spellings;
  }

  boolean isText() {
    return text != null;
  }

  @Nullable Integer schemaId(Key found) {
    int id = WireFormat.schemaId(found.bytes(), 0, found.length());
    return body != null && id > 0 ? id : null;
  }

  private static boolean equals(byte[] whole, byte[] array, int offset, int length) {
    return Arrays.equals(whole, 0, whole.length, array, offset, offset + length);
  }
}
