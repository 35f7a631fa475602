package dev.kpart.codecs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.records.RecordView;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives a record's key or value as JSON, through the registry if it has a schema. Thread-safe. */
final class PayloadJson {
  static final JsonFactory JSON = new JsonFactory();
  private static final int MOST_REMEMBERED = 100_000;

  private final @Nullable SchemaRegistry registry;
  private final Set<Map.Entry<String, SchemaId>> missing = ConcurrentHashMap.newKeySet();
  private volatile @Nullable CharSequence problem;

  PayloadJson(@Nullable SchemaRegistry registry) {
    this.registry = registry;
  }

  /** Returns a parser of the key or the value, which has no token if that is null. */
  JsonParser open(RecordView view, boolean ofKey) throws IOException {
    RecordView record = view.asWritten();
    byte[] array = ofKey ? record.keyArray : record.valueArray;
    int offset = ofKey ? record.keyOffset : record.valueOffset;
    int length = Math.max(0, ofKey ? record.keyLength : record.valueLength);
    if (length == 0 || (registry == null && WireFormat.prefix(array, offset, length) == null)) {
      return length == 0 ? JSON.createParser("") : JSON.createParser(array, offset, length);
    }
    return JSON.createParser(
        of(
            Arrays.copyOfRange(array, offset, offset + length),
            ofKey
                ? SchemaRegistry.keySubject(record.topic)
                : SchemaRegistry.valueSubject(record.topic),
            () -> record.headerSchemaId(ofKey ? SchemaId.Headers.KEY : SchemaId.Headers.VALUE)));
  }

  /** Returns the bytes themselves, less any schema id, if they cannot be decoded. */
  private byte[] of(byte[] bytes, String subject, Supplier<@Nullable SchemaId> headerId) {
    SchemaId inHeader = registry == null ? null : headerId.get();
    SchemaId id = inHeader != null ? inHeader : WireFormat.prefix(bytes, 0, bytes.length);
    if (id == null) {
      return bytes;
    }
    int start = inHeader != null ? 0 : id.prefixLength();
    KeySchema schema = schema(id, subject);
    if (schema != null && schema.format() != KeySchema.Format.JSON_SCHEMA) {
      KeySchema.Value value = schema.decode(bytes, start, bytes.length - start, inHeader == null);
      if (value != null) {
        return value.json().getBytes(UTF_8);
      }
      problem =
          "Some records are not values of their schema, id " + id + ", or are past kpart's limits.";
    }
    return Arrays.copyOfRange(bytes, start, bytes.length);
  }

  /** Returns why some records were not decoded, if any was not. */
  @Nullable CharSequence problem() {
    return problem;
  }

  private @Nullable KeySchema schema(SchemaId id, String subject) {
    if (registry == null || !id.isPlausible() || missing.contains(Map.entry(subject, id))) {
      return null;
    }
    try {
      return registry.schema(id, subject).schema();
    } catch (SchemaRegistry.NoSchema | SchemaRegistry.Unavailable e) {
      if (e instanceof SchemaRegistry.Unavailable && registry.isRequired()) {
        throw e;
      }
      if (missing.size() < MOST_REMEMBERED) {
        missing.add(Map.entry(subject, id));
      }
      problem = Prose.from(e);
      return null;
    }
  }
}
