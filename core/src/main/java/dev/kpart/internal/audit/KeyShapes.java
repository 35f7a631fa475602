package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.Utf8;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.OffsetSpans;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.writers.TimeSpan;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;

/**
 * A pass that learns what kind of keys a topic has. One pair of keys cannot show whether their
 * difference is a spelling: two longs can differ just as two schema ids do, or as "a" and "A".
 */
public final class KeyShapes implements Summary<KeyShapes> {
  private static final int MOST_SCHEMA_IDS = 64;

  /** When and where the keys with one schema id were written. */
  private static final class SchemaUse implements Serializable {
    final TimeSpan span = new TimeSpan();
    final OffsetSpans offsets = new OffsetSpans();

    void merge(SchemaUse other) {
      span.merge(other.span);
      offsets.merge(other.offsets);
    }
  }

  private final TreeMap<Integer, SchemaUse> schemas = new TreeMap<>();
  private long zeroFirst;
  private long plainBodies;
  private long unlikeNumbers;
  private long text;
  private long opaqueText;
  private long numberSized;
  private long binaryNumberSized;

  @Override
  public void add(KeyRows key) {
    byte[] array = key.array();
    int offset = key.offset();
    int length = key.length();
    boolean isText = Utf8.isText(array, offset, length);
    if (isNumberSized(length)) {
      numberSized++;
      binaryNumberSized += isText ? 0 : 1;
    }
    if (isText) {
      text++;
      opaqueText += PlainKeys.looksLikeBase64(array, offset, length) ? 1 : 0;
    } else if (array[offset] == 0) {
      zeroFirst++;
      int id = WireFormat.schemaId(array, offset, length);
      if (id > 0) {
        boolean plain = WireFormat.hasPlainBody(array, offset, length);
        plainBodies += plain ? 1 : 0;
        unlikeNumbers += plain || length % Integer.BYTES != 0 ? 1 : 0;
        addSchemaUse(schemas.computeIfAbsent(id, unused -> new SchemaUse()), key);
        trimSchemas();
      }
    }
  }

  @Override
  public void merge(KeyShapes other) {
    other.schemas.forEach(
        (id, use) -> schemas.computeIfAbsent(id, unused -> new SchemaUse()).merge(use));
    trimSchemas();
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

  /** A small int and then text reads as a header too, whose last byte is the text's first. */
  private boolean idsRepeatTheirLastByte() {
    return 2 * schemas.keySet().stream().map(Integer::byteValue).distinct().count()
        <= schemas.size();
  }

  public List<Integer> schemaIds() {
    return List.copyOf(schemas.keySet());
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

  /** Returns whether one schema id took over from the other, give or take a rolling deployment. */
  boolean succeeded(int earlierId, int laterId) {
    SchemaUse earlier = requireNonNull(schemas.get(earlierId));
    SchemaUse later = requireNonNull(schemas.get(laterId));
    if (earlier.span.isKnown()
        && later.span.isKnown()
        && earlier.span.from < later.span.from
        && earlier.span.to < later.span.to
        && 10 * (earlier.span.to - later.span.from) <= later.span.to - earlier.span.from) {
      return true;
    }
    int[] both = earlier.offsets.partitions().filter(p -> later.offsets.end(p) > 0).toArray();
    return both.length >= 2
        && Arrays.stream(both).allMatch(p -> earlier.offsets.end(p) <= later.offsets.start(p));
  }

  private static void addSchemaUse(SchemaUse use, KeyRows key) {
    for (int row = 0; row < key.size(); row++) {
      use.span.add(key, row);
      use.offsets.add(key, row);
    }
  }

  /** One more than the limit is enough to know that these are not schema ids. */
  private void trimSchemas() {
    while (schemas.size() > MOST_SCHEMA_IDS + 1) {
      schemas.pollLastEntry();
    }
  }

  private static boolean isNumberSized(int length) {
    return length == Integer.BYTES || length == Long.BYTES;
  }
}
