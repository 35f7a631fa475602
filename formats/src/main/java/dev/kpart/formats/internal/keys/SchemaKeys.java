package dev.kpart.formats.internal.keys;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.codecs.internal.schemas.KeySchemas;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.TopicSchemas;
import dev.kpart.internal.keys.WireFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Encodes keys by a schema.
 *
 * @param schemaId puts Confluent's prefix with this id in front; null gives the body alone
 */
public record SchemaKeys(KeySchema schema, @Nullable Integer schemaId) implements KeyEncoder {
  /** Parses a schema as a user gave it, with the files that it imports. */
  public static SchemaKeys parse(
      KeySchema.Format format,
      String text,
      Map<String, String> imports,
      @Nullable Integer schemaId) {
    try {
      return new SchemaKeys(KeySchemas.parse(format, text, imports), schemaId);
    } catch (BadInputException e) {
      String file =
          switch (format) {
            case AVRO -> ".avsc";
            case PROTOBUF -> ".proto";
            case JSON_SCHEMA -> ".json";
          };
      throw new BadInputException(
          "The key schema is "
              + e.getMessage()
              + "; give the "
              + file
              + " file that the producer uses.",
          e);
    }
  }

  public static SchemaKeys avro(String text, @Nullable Integer schemaId) {
    return parse(KeySchema.Format.AVRO, text, Map.of(), schemaId);
  }

  @Override
  public byte[] encode(String text) {
    List<KeySchema.Body> bodies = schema.encode(text, Map.of(), schemaId != null);
    if (bodies.stream().map(KeySchema.Body::bytes).distinct().count() > 1) {
      throw new BadInputException(
          "Key %s fits the messages %s alike, and their bytes differ; 'kpart locate' with %s shows each."
              .formatted(
                  Key.of(text).quoted(),
                  Words.list(bodies.stream().map(KeySchema.Body::type).toList(), 4),
                  Flag.SCHEMA_REGISTRY));
    }
    byte[] body = bodies.get(0).bytes().bytes();
    return schemaId == null ? body : WireFormat.frame(schemaId, body);
  }

  /** Returns what turns this encoder's bytes back into JSON. */
  public KeyDisplay display() {
    RegisteredSchema only =
        new RegisteredSchema(SchemaId.of(requireNonNullElse(schemaId, 0)), schema, List.of());
    TopicSchemas schemas =
        new TopicSchemas(List.of(only), schemaId == null, Map.of(), new TreeMap<>(), null);
    return new KeyDisplay(new KeyDecoder(JacksonKeys.INSTANCE).with(schemas), schemaId != null);
  }
}
