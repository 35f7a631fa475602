package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.formats.internal.keys.AvroKeys;
import dev.kpart.formats.internal.keys.KeyEncoder;
import dev.kpart.internal.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how a typed key becomes bytes. */
final class KeyOptions {
  private static final int LARGEST_SCHEMA = 1 << 20;

  @Option(
      names = "--key-type",
      paramLabel = "TYPE",
      description =
          "How a key's text becomes bytes: string (default), int, long, uuid, hex, base64 or avro.")
  private @Nullable String type;

  @Option(
      names = "--key-schema",
      paramLabel = "FILE",
      description = "The key's Avro schema, for --key-type avro.")
  private @Nullable Path schema;

  @Option(
      names = "--schema-id",
      paramLabel = "N",
      description = "Put Confluent's wire-format header with this schema id before an Avro key.")
  private @Nullable Integer schemaId;

  private @Nullable KeyEncoder encoder;

  /** Returns the key's bytes. An Avro key has a header only if --schema-id was given. */
  Key encode(String text) {
    KeyEncoder given = encoder();
    return given == null ? Key.of(text) : Key.of(given.encode(text));
  }

  boolean isAvro() {
    return "avro".equalsIgnoreCase(type);
  }

  @Nullable Integer schemaId() {
    return schemaId;
  }

  /** Returns null without --key-type: a file's keys are then taken byte for byte. */
  @Nullable KeyEncoder encoder() {
    if (!isAvro() && (schema != null || schemaId != null)) {
      throw new BadInputException(
          "--key-schema and --schema-id are for Avro keys; add --key-type avro.");
    }
    if (encoder == null && type != null) {
      encoder = isAvro() ? avro() : plainType(type)::encode;
    }
    return encoder;
  }

  private static KeyType plainType(String name) {
    for (KeyType known : KeyType.values()) {
      if (known.name().equalsIgnoreCase(name)) {
        return known;
      }
    }
    throw new BadInputException(
        "Unknown key type "
            + Key.of(name).quoted()
            + "; use string, int, long, uuid, hex, base64 or avro.");
  }

  private KeyEncoder avro() {
    if (schema == null) {
      throw new BadInputException("--key-type avro needs the key's schema; add --key-schema FILE.");
    }
    if (schemaId != null && schemaId < 1) {
      throw new BadInputException("--schema-id must be at least 1, but is " + schemaId + ".");
    }
    try (InputStream in = InputOptions.open(schema)) {
      byte[] json = in.readNBytes(LARGEST_SCHEMA + 1);
      if (json.length > LARGEST_SCHEMA) {
        throw new BadInputException(
            schema + " is over 1 MB, too large for a key's schema; check --key-schema.");
      }
      return new AvroKeys(new String(json, UTF_8).replace("\ufeff", ""), schemaId);
    } catch (IOException e) {
      throw InputOptions.unreadable(schema, e);
    }
  }
}
