package dev.kpart.internal.keys;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import java.io.Serializable;

/**
 * Gives a topic's keys the form in which people think of them: JSON for what a schema decodes, and
 * key and window for Kafka Streams' keys.
 *
 * @param hasPrefixes whether the topic's keys are known to start with schema ids
 */
public record KeyDisplay(KeyDecoder decoder, boolean hasPrefixes) implements Serializable {
  /** Shows every key as its bytes. */
  public static final KeyDisplay BYTES = new KeyDisplay(new KeyDecoder(JsonKeys.NONE), false);

  /** Returns the same key, with its {@link Key#decoded} form if it has one. */
  public Key of(Key stored) {
    StreamsKey layout = decoder.layout();
    byte[] bytes = stored.bytes();
    byte[] own = layout == null ? null : layout.hashedPart(bytes, 0, bytes.length);
    if (layout == null || own == null) {
      return ofOwnKey(stored);
    }
    return stored.decodedAs(layout.describe(bytes, part -> readable(ofOwnKey(Key.of(part)))));
  }

  /** The same for an application's key that has been taken out of a stored one. */
  public Key ofOwnKey(Key key) {
    if (!hasPrefixes && decoder.schemas().isEmpty()) {
      return key;
    }
    DecodedKey decoded = new KeyDecoder(decoder.json(), decoder.schemas(), null).decode(key);
    if (decoded.value() != null) {
      return key.decodedAs(decoded.value().json());
    }
    return decoded.schemaId() != null && decoded.syntax() == DecodedKey.Syntax.JSON
        ? key.decodedAs(decoded.body().text())
        : key;
  }

  private static String readable(Key key) {
    String decoded = key.decoded();
    if (decoded != null) {
      return decoded;
    }
    return Utf8.isText(key) ? key.text() : "0x" + key.hex();
  }
}
