package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.formats.internal.keys.KeyEncoder;
import dev.kpart.formats.internal.keys.SchemaKeys;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.GivenSchema;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say how a typed key becomes bytes. */
@Needs(
    flags = {"--key-type", "--schema-id", "--key-subject"},
    anyOf = {"--input", "KEY", "--key-schema"})
final class KeyOptions {
  @Option(
      names = "--key-type",
      paramLabel = "TYPE",
      description =
          "How a key's text becomes bytes: string (default), int, long, uuid, hex, base64, avro,"
              + " protobuf or json-schema.")
  private @Nullable String type;

  @Option(
      names = "--key-schema",
      paramLabel = "FILE",
      description =
          "The key's schema, for --key-type avro, protobuf or json-schema. Alone, an .avsc or"
              + " .proto file decodes keys that have AWS Glue's prefix or Apicurio's 8-byte id.")
  private @Nullable Path schema;

  @Option(
      names = "--schema-id",
      paramLabel = "N",
      description =
          "Put Confluent's prefix with this schema id before the key. Without --key-schema, the"
              + " registry gives the schema.")
  private @Nullable Integer schemaId;

  @Option(
      names = "--key-subject",
      paramLabel = "SUBJECT",
      description = "The registry's subject for the key's schema (default: TOPIC-key).")
  private @Nullable String subject;

  @Mixin RegistryOption registryOption;

  private @Nullable SchemaRegistry registry;
  private @Nullable KeyEncoder encoder;
  private @Nullable GivenSchema inFile;

  /** Opens the registry, which the other methods then use. */
  KeyCodecs codecs(ClusterOptions cluster) {
    KeyCodecs codecs = registryOption.codecs(cluster);
    registry = codecs.registry();
    KeySchema.Format format = type != null ? format() : formatOfFile();
    if (inFile == null && schema != null && format != null) {
      inFile = new GivenSchema(SchemaFiles.read(format, schema, null).schema(), type != null);
    }
    return new KeyCodecs(codecs.json(), registry, inFile);
  }

  /** Returns whether the schema's file has neither encoded a key nor decoded one. */
  boolean hasUnusedSchema() {
    return schema != null && encoder == null && (inFile == null || !inFile.hasStoodIn());
  }

  /** Returns whether the schema is only for keys that are bytes already. */
  boolean onlyDecodes() {
    return type == null && schema != null && schemaId == null && subject == null;
  }

  private KeySchema.@Nullable Format formatOfFile() {
    if (!onlyDecodes()) {
      return null;
    }
    if (!String.valueOf(schema).matches(".*\\.(avsc|proto)")) {
      throw new BadInputException(
          "--key-schema alone takes an .avsc or a .proto file; add --key-type for any other.");
    }
    return String.valueOf(schema).endsWith(".proto")
        ? KeySchema.Format.PROTOBUF
        : KeySchema.Format.AVRO;
  }

  @Nullable SchemaRegistry registry() {
    return registry;
  }

  /**
   * Returns the key's bytes. With a schema file, they have a prefix only if --schema-id was given.
   */
  Key encode(String text) {
    KeyEncoder given = encoder();
    return given == null ? Key.of(text) : Key.of(given.encode(text));
  }

  /** Returns whether the flags leave the key's schema to the registry. */
  boolean asksRegistry() {
    return schema == null
        && (format() != null || (type == null && (schemaId != null || subject != null)));
  }

  boolean namesSchema() {
    return schema != null || schemaId != null || subject != null;
  }

  boolean hasType() {
    return type != null;
  }

  KeySchema.@Nullable Format format() {
    return type == null
        ? null
        : Words.named(KeySchema.Format.values(), type.toLowerCase(Locale.ROOT)).orElse(null);
  }

  @Nullable Integer schemaId() {
    return schemaId;
  }

  /** Returns null without a type or schema: a file's keys are then taken byte for byte. */
  @Nullable KeyEncoder encoder() {
    if (encoder == null && asksRegistry()) {
      encodeBy(registered(null).get(0));
    }
    if (encoder != null) {
      return encoder;
    }
    KeySchema.Format format = format();
    if (format == null && namesSchema()) {
      throw new BadInputException(
          "--key-schema, --schema-id and --key-subject are for keys with a schema; add --key-type"
              + " avro, protobuf or json-schema.");
    }
    if (format != null) {
      if (subject != null) {
        throw new BadInputException("Give --key-schema or --key-subject, not both.");
      }
      encoder =
          inFile != null
              ? new SchemaKeys(inFile.schema(), checkedId())
              : SchemaFiles.read(format, requireNonNull(schema), checkedId());
    } else if (type != null) {
      encoder = plainType(type)::encode;
    }
    return encoder;
  }

  /**
   * Returns the schemas that the flags or the topic name, the latest first. There is at least one.
   */
  List<RegisteredSchema> registered(@Nullable String topic) {
    if (registry == null) {
      throw new BadInputException(
          type == null
              ? "--schema-id and --key-subject need a registry; add -r URL, or --key-type avro and"
                  + " --key-schema FILE."
              : "--key-type "
                  + Key.of(type)
                  + " needs the key's schema; add --key-schema FILE, or -r URL.");
    }
    List<RegisteredSchema> schemas = RegisteredSchemas.named(registry, checkedId(), subject, topic);
    KeySchema.Format found = schemas.get(0).schema().format();
    if (format() != null && format() != found) {
      throw new BadInputException(
          "Schema id " + schemas.get(0).id() + " is " + found.title + "; leave out --key-type.");
    }
    return schemas;
  }

  void encodeBy(RegisteredSchema registered) {
    encoder = new SchemaKeys(registered.schema(), registered.id().number());
  }

  /** Returns what shows keys again as they were typed, if a schema has encoded them. */
  @Nullable KeyDisplay display() {
    return encoder() instanceof SchemaKeys keys ? keys.display() : null;
  }

  private @Nullable Integer checkedId() {
    if (schemaId != null && schemaId < 1) {
      throw new BadInputException("--schema-id must be at least 1, but is " + schemaId + ".");
    }
    return schemaId;
  }

  private static KeyType plainType(String name) {
    return Words.named(KeyType.values(), name.toLowerCase(Locale.ROOT))
        .orElseThrow(
            () ->
                new BadInputException(
                    "Unknown key type "
                        + Key.of(name).quoted()
                        + "; use string, int, long, uuid, hex, base64, avro, protobuf or"
                        + " json-schema."));
  }
}
