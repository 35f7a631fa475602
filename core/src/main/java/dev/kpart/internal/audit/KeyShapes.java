package dev.kpart.internal.audit;

import dev.kpart.internal.Utf8;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemalessBody;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Summary;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pass that learns what kind of keys a topic has. One pair of keys cannot show whether their
 * difference is a spelling: two longs can differ just as two schema ids do, or as "a" and "A".
 */
public final class KeyShapes implements Summary<KeyShapes> {
  public static final int MOST_SCHEMA_IDS = 64;

  private final KeyDecoder decoder;
  private final TreeMap<SchemaId, SpellingUse> schemas = new TreeMap<>();
  private final TreeMap<String, SpellingUse> envelopes = new TreeMap<>();
  private long keys;
  private long prefixed;
  private long zeroFirst;
  private long plainBodies;
  private long unlikeNumbers;
  private long text;
  private long opaqueText;
  private long numberSized;
  private long binaryNumberSized;

  public KeyShapes(KeyDecoder decoder) {
    this.decoder = decoder;
  }

  @Override
  public void add(KeyRows key) {
    if (decoder.layout() == null) {
      add(key, key.array(), key.offset(), key.length());
    } else {
      byte[] own = decoder.ownKey(key.key().bytes());
      add(key, own, 0, own.length);
    }
  }

  /** Only a name that shares keys with another matters, so the other keys need no parsing. */
  @Override
  public void addSpellings(List<KeyRows> candidates) {
    for (KeyRows key : candidates) {
      JsonKeys.Envelope envelope =
          key.length() > 0 && key.array()[key.offset()] == '{'
              ? decoder.decode(key.key()).envelope()
              : null;
      if (envelope != null) {
        use(envelopes, String.valueOf(envelope.name())).add(key);
      }
    }
  }

  @Override
  public void merge(KeyShapes other) {
    other.schemas.forEach((id, theirs) -> use(schemas, id).merge(theirs));
    other.envelopes.forEach((name, theirs) -> use(envelopes, name).merge(theirs));
    keys += other.keys;
    prefixed += other.prefixed;
    zeroFirst += other.zeroFirst;
    plainBodies += other.plainBodies;
    unlikeNumbers += other.unlikeNumbers;
    text += other.text;
    opaqueText += other.opaqueText;
    numberSized += other.numberSized;
    binaryNumberSized += other.binaryNumberSized;
  }

  /** One random long in eight ends like an Avro number, so most keys must be well formed. */
  public boolean isWireFormat() {
    long wellFormed = idsRepeatTheirLastByte() ? plainBodies : unlikeNumbers;
    return 3 * wellFormed > 2 * zeroFirst && schemas.size() <= MOST_SCHEMA_IDS;
  }

  /** Returns whether a registry could have given out the ids, whatever follows them. */
  boolean hasPlausibleIds() {
    return 3 * prefixed > 2 * zeroFirst
        && schemas.size() <= MOST_SCHEMA_IDS
        && schemas.keySet().stream().allMatch(SchemaId::isPlausible);
  }

  /** Returns whether most bodies are well formed, and yet there are too many ids to follow. */
  boolean hasTooManyIds() {
    return schemas.size() > MOST_SCHEMA_IDS
        && 10 * plainBodies > 9 * keys
        && schemas.keySet().stream().allMatch(SchemaId::isPlausible);
  }

  public List<SchemaId> schemaIds() {
    return List.copyOf(schemas.keySet());
  }

  long prefixedKeys() {
    return prefixed;
  }

  /** Leaves out the empty key. */
  long unprefixedKeys() {
    return keys - prefixed;
  }

  /** Returns whether letter case carries information, as in Base64. */
  public boolean isCaseSensitive() {
    return 4 * opaqueText > text;
  }

  /**
   * Returns whether text of this length is more likely an int or long that happens to be printable.
   */
  public boolean isBinaryLength(int length) {
    return isNumberSized(length) && 10 * binaryNumberSized > numberSized;
  }

  /** Returns whether the bodies behind this id, or behind any id if it is null, have the syntax. */
  boolean shows(DecodedKey.Syntax syntax, @Nullable SchemaId id) {
    if (id == null) {
      return schemas.values().stream().anyMatch(use -> use.allHave(syntax));
    }
    SpellingUse use = schemas.get(id);
    return use == null || use.allHave(syntax);
  }

  /** Returns the use of the key's schema id, or else of its envelope's name, if it has either. */
  @Nullable SpellingUse useOf(DecodedKey key) {
    JsonKeys.Envelope envelope = key.envelope();
    return key.schemaId() != null
        ? schemas.get(key.schemaId())
        : envelope == null ? null : envelopes.get(String.valueOf(envelope.name()));
  }

  private void add(KeyRows key, byte[] array, int offset, int length) {
    keys += length > 0 ? 1 : 0;
    boolean isText = Utf8.isText(array, offset, length);
    if (isNumberSized(length)) {
      numberSized++;
      binaryNumberSized += isText ? 0 : 1;
    }
    if (isText) {
      addText(array, offset, offset + length);
      return;
    }
    SchemaId id = WireFormat.prefix(array, offset, length);
    zeroFirst += id != null || array[offset] == 0 ? 1 : 0;
    if (id == null) {
      return;
    }
    int body = offset + id.prefixLength();
    int end = offset + length;
    SpellingUse use = use(schemas, id);
    use.add(key);
    prefixed++;
    int avroText = SchemalessBody.avroText(array, body, end);
    if (avroText >= 0) {
      use.avroStrings++;
      addText(array, avroText, end);
    }
    int fields = SchemalessBody.protobufFields(array, body, end);
    use.protobufs += fields >= 0 ? 1 : 0;
    boolean plain =
        fields > body
            || (fields == body && SchemalessBody.opensStringField(array, body, end))
            || id.kind() == SchemaId.Kind.GLUE
            || WireFormat.hasPlainBody(array, body, end);
    plainBodies += plain ? 1 : 0;
    // Apicurio's prefix is also how any small long starts.
    unlikeNumbers += plain || (length % Integer.BYTES != 0 && id.number() != null) ? 1 : 0;
  }

  private void addText(byte[] array, int start, int end) {
    text++;
    opaqueText += PlainKeys.looksLikeBase64(array, start, end - start) ? 1 : 0;
  }

  /** A small int and then text reads as a prefix too, whose last byte is the text's first. */
  private boolean idsRepeatTheirLastByte() {
    return 2 * schemas.keySet().stream().map(id -> (byte) id.low()).distinct().count()
        <= schemas.size();
  }

  /** Keeps the lowest. One more than the limit is enough to know that these are not schema ids. */
  private static <K> SpellingUse use(NavigableMap<K, SpellingUse> uses, K name) {
    SpellingUse use = uses.computeIfAbsent(name, unused -> new SpellingUse());
    if (uses.size() > MOST_SCHEMA_IDS + 1) {
      uses.pollLastEntry();
    }
    return use;
  }

  private static boolean isNumberSized(int length) {
    return length == Integer.BYTES || length == Long.BYTES;
  }
}
