package dev.kpart.codecs.internal.schemas;

import dev.kpart.internal.keys.KeySchema;
import java.util.LinkedHashSet;
import java.util.Map;

/** Parses schemas. Each format's library is loaded only when a schema of that format turns up. */
public final class KeySchemas {
  private KeySchemas() {}

  /**
   * Throws a {@link BadInputException} whose message completes "The schema is".
   *
   * @param references by name, each after those that it refers to itself
   */
  public static KeySchema parse(
      KeySchema.Format format, String text, Map<String, String> references) {
    return switch (format) {
      case AVRO -> new AvroSchema(text, new LinkedHashSet<>(references.values()));
      case PROTOBUF -> new ProtobufSchema(text, references);
      case JSON_SCHEMA -> new JsonSchema(text, references);
    };
  }
}
