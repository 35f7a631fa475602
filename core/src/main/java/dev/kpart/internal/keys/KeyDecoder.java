package dev.kpart.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.keys.DecodedKey.Syntax;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads keys by a topic's schemas, or else by their bytes alone. Thread-safe. Two keys that decode
 * alike are only candidates for one logical key: the audit judges them by the rest of the topic.
 *
 * @param layout what wraps the application's own key, if anything does
 * @param swappedLength keys of this length are numbers that come in both byte orders; 0 for none
 */
public record KeyDecoder(
    JsonKeys json, TopicSchemas schemas, @Nullable StreamsKey layout, int swappedLength)
    implements Serializable {
  /** Reads keys by their bytes alone. */
  public KeyDecoder(JsonKeys json) {
    this(json, TopicSchemas.NONE, null);
  }

  public KeyDecoder(JsonKeys json, TopicSchemas schemas, @Nullable StreamsKey layout) {
    this(json, schemas, layout, 0);
  }

  public KeyDecoder with(TopicSchemas known) {
    return new KeyDecoder(json, known, layout, swappedLength);
  }

  public DecodedKey decode(Key key) {
    if (swappedLength > 0 && key.length() == swappedLength) {
      return DecodedKey.whole(null, key, Syntax.OPAQUE, OtherByteOrder.either(key));
    }
    byte[] own = ownKey(key.bytes());
    byte[] bytes = requireNonNullElse(WireFormat.inflated(own, 0, own.length), own);
    SchemaId id = WireFormat.prefix(bytes, 0, bytes.length);
    if (id != null
        && schemas.inHeaders()
        && schemas.withId(id) == null
        && schemas.ofBare(bytes, 0, bytes.length) != null) {
      // A bare body may start with a zero too.
      id = null;
    }
    int start = id == null ? 0 : id.prefixLength();
    Key body = Key.of(bytes, start, bytes.length - start);
    RegisteredSchema schema =
        id == null ? schemas.ofBare(bytes, 0, bytes.length) : schemas.withId(id);
    KeySchema.Value value =
        schema == null ? null : schema.schema().decode(bytes, start, body.length(), id != null);
    if (value == null
        && id != null
        && schema != null
        && schema.schema().format() == KeySchema.Format.PROTOBUF) {
      // Some serializers leave out the message's index.
      value = schema.schema().decode(bytes, start, body.length(), false);
    }
    JsonKeys.Parsed parsed = value == null ? null : json.parse(value.json());
    return parsed == null
        ? withoutSchema(id, body)
        : new DecodedKey(id, body, Syntax.BY_SCHEMA, fields(parsed), parsed, schema, value);
  }

  /**
   * Returns a hash that all spellings of a key share: the sum of its values' hashes, so that the
   * names, order and wrapping of fields do not count. Without schemas, plain keys, Avro and
   * Protobuf take no copy.
   *
   * @param scratch working space; a longer key takes the slow way
   */
  public long hash(byte[] array, int offset, int length, byte[] scratch) {
    if (swappedLength > 0 && length == swappedLength) {
      return TableHash.of(OtherByteOrder.either(Key.of(array, offset, length)).bytes(), 0, length);
    }
    if (!schemas.isEmpty()) {
      return hash(decode(Key.of(array, offset, length)), scratch);
    }
    SchemaId id = WireFormat.prefix(array, offset, length);
    byte[] inflated = id == null ? null : WireFormat.inflated(array, offset, length);
    if (inflated != null) {
      return hash(inflated, 0, inflated.length, scratch);
    }
    int start = offset + (id == null ? 0 : id.prefixLength());
    return hashBody(id != null, array, start, offset + length, scratch);
  }

  /** Returns the application's key within a stored one. */
  public byte[] ownKey(byte[] stored) {
    return layout == null
        ? stored
        : requireNonNullElse(layout.hashedPart(stored, 0, stored.length), stored);
  }

  private DecodedKey withoutSchema(@Nullable SchemaId id, Key body) {
    byte[] bytes = body.bytes();
    boolean isText = Utf8.isText(bytes, 0, bytes.length);
    int avroText = id == null && isText ? -1 : SchemalessBody.avroText(bytes, 0, bytes.length);
    DecodedKey text = isText ? text(id, body) : null;
    // JSON first: a quoted body of 18 bytes also reads as an Avro string.
    if (text != null && (id == null || text.syntax() == Syntax.JSON)) {
      return text;
    }
    if (avroText >= 0) {
      return DecodedKey.whole(
          id, body, Syntax.AVRO_STRING, Key.of(bytes, avroText, bytes.length - avroText));
    }
    int start =
        isText && !SchemalessBody.opensStringField(bytes, 0, bytes.length)
            ? -1
            : SchemalessBody.protobufFields(bytes, 0, bytes.length);
    if (start < 0) {
      return DecodedKey.opaque(id, body);
    }
    Map<Integer, ByteArrayOutputStream> byNumber = new HashMap<>();
    SchemalessBody.visitFields(
        bytes,
        start,
        bytes.length,
        (number, from, to) ->
            byNumber
                .computeIfAbsent(number, unused -> new ByteArrayOutputStream())
                .write(bytes, from, to - from));
    SortedMap<String, Key> fields = new TreeMap<>();
    byNumber.forEach((number, field) -> fields.put("#" + number, Key.of(field.toByteArray())));
    return new DecodedKey(id, body, Syntax.PROTOBUF, fields, null, null, null);
  }

  private DecodedKey text(@Nullable SchemaId id, Key body) {
    String text = body.text();
    JsonKeys.Parsed parsed =
        !text.isBlank()
                && JsonKeys.opensJson(text.strip().charAt(0))
                && JsonKeys.closesJson(text.charAt(text.length() - 1))
            ? json.parse(text)
            : null;
    if (parsed != null) {
      return new DecodedKey(id, body, Syntax.JSON, fields(parsed), parsed, null, null);
    }
    SortedMap<String, String> struct = ConnectStruct.fields(text);
    return struct == null
        ? DecodedKey.whole(id, body, Syntax.TEXT, body)
        : new DecodedKey(
            id, body, Syntax.CONNECT_STRUCT, withoutDefaults(struct), null, null, null);
  }

  private SortedMap<String, Key> fields(JsonKeys.Parsed parsed) {
    return withoutDefaults(
        parsed.texts().isEmpty() ? Map.of(DecodedKey.WHOLE, parsed.canonical()) : parsed.texts());
  }

  private SortedMap<String, Key> withoutDefaults(Map<String, String> texts) {
    SortedMap<String, Key> fields = new TreeMap<>();
    texts.forEach(
        (path, text) -> {
          if (!text.equals(schemas.defaults().get(path))) {
            fields.put(path, Key.of(text));
          }
        });
    return fields;
  }

  private long hash(DecodedKey key, byte[] scratch) {
    if (key.syntax() == Syntax.OPAQUE || key.syntax() == Syntax.PROTOBUF) {
      return hashBody(key.schemaId() != null, key.body().bytes(), 0, key.body().length(), scratch);
    }
    long sum = 0;
    for (Key text : key.fields().values()) {
      sum += hashText(text.bytes(), 0, text.length(), scratch);
    }
    return sum;
  }

  /** Takes the same steps as {@link #withoutSchema}. */
  private long hashBody(boolean prefixed, byte[] array, int start, int end, byte[] scratch) {
    int length = end - start;
    boolean mayBeStructured =
        length > 0
            && ((JsonKeys.opensJson(array[start]) && JsonKeys.closesJson(array[end - 1]))
                || array[start] <= ' '
                || ConnectStruct.mayBe(array, start, length));
    if (!prefixed && !mayBeStructured && lowerAscii(array, start, end, scratch)) {
      return TableHash.of(scratch, 0, length);
    }
    boolean isText = Utf8.isText(array, start, length);
    if (isText && mayBeStructured) {
      DecodedKey text = text(null, Key.of(array, start, length));
      if (!prefixed || text.syntax() == Syntax.JSON) {
        return hash(text, scratch);
      }
    }
    int avroText = !prefixed && isText ? -1 : SchemalessBody.avroText(array, start, end);
    boolean isBareMessage =
        prefixed
            && SchemalessBody.opensStringField(array, start, end)
            && SchemalessBody.protobufFields(array, start, end) >= 0;
    if (avroText >= 0 || (isText && !isBareMessage)) {
      return hashText(array, Math.max(start, avroText), end, scratch);
    }
    int fields = SchemalessBody.protobufFields(array, start, end);
    if (fields < 0) {
      return TableHash.of(array, start, length);
    }
    long[] sum = {0};
    SchemalessBody.visitFields(
        array, fields, end, (number, from, to) -> sum[0] += TableHash.of(array, from, to - from));
    return sum[0];
  }

  private static long hashText(byte[] array, int start, int end, byte[] scratch) {
    if (lowerAscii(array, start, end, scratch)) {
      return TableHash.of(scratch, 0, end - start);
    }
    byte[] folded =
        DecodedKey.trim(new String(array, start, end - start, UTF_8), true).getBytes(UTF_8);
    return TableHash.of(folded, 0, folded.length);
  }

  /**
   * Copies printable ASCII that needs no trimming, in lower case; returns false for anything else.
   */
  private static boolean lowerAscii(byte[] array, int start, int end, byte[] into) {
    if (start == end || end - start > into.length || array[start] == ' ' || array[end - 1] == ' ') {
      return false;
    }
    for (int i = start; i < end; i++) {
      int c = array[i];
      if (c < ' ') {
        return false;
      }
      into[i - start] = (byte) (c >= 'A' && c <= 'Z' ? c | 0x20 : c);
    }
    return true;
  }
}
