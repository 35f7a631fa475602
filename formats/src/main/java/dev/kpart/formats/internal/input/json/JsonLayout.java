package dev.kpart.formats.internal.input.json;

import static dev.kpart.formats.internal.input.read.Export.Trait.BASE64;
import static dev.kpart.formats.internal.input.read.Export.Trait.BASE64_HEADERS;
import static dev.kpart.formats.internal.input.read.Export.Trait.EMPTY_KEY_IS_NULL;
import static dev.kpart.formats.internal.input.read.Export.Trait.HEX;
import static dev.kpart.formats.internal.input.read.Export.Trait.NO_TOMBSTONES;
import static dev.kpart.formats.internal.input.read.Export.Trait.ROUNDS_NUMBERS;

import dev.kpart.formats.internal.input.read.Export;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names that one tool gives a record's parts in JSON. A slash leads into an object.
 *
 * @param marks the fields that each of its records has, and by which it is known
 * @param renamed the parts that do not have their usual names
 */
public record JsonLayout(Export export, List<String> marks, Map<Part, List<String>> renamed) {
  enum Part {
    TOPIC,
    PARTITION,
    OFFSET,
    TIMESTAMP,
    HEADERS,
    KEY,
    /** The exact bytes in Base64, where the key itself is decoded. */
    KEY_BYTES,
    KEY_IS_NULL,
    KEY_SCHEMA_ID,
    VALUE,
    VALUE_SIZE,
    VALUE_IS_NULL,
    /** Where the tool has decoded the value. */
    VALUE_SCHEMA_ID;

    private final String usualName = name().toLowerCase(Locale.ROOT);
  }

  /** Reads kcat's records once they are no longer one a line. */
  public static final JsonLayout KCAT =
      row(Export.of("kcat -J, reformatted", ""), "partition key", "TIMESTAMP=ts VALUE=payload");

  /** The first that fits is taken. */
  private static final List<JsonLayout> ALL =
      List.of(
          row(
              Export.of("records in hex", "", HEX),
              "partition keyHex",
              "KEY=keyHex VALUE=valueHex"),
          row(
              Export.of("Redpanda Console", "", ROUNDS_NUMBERS),
              "partitionID offset",
              "PARTITION=partitionID KEY=key/payload KEY_BYTES=key/rawPayload"
                  + " KEY_IS_NULL=key/isPayloadNull KEY_SCHEMA_ID=key/schemaId VALUE=value/payload"
                  + " VALUE_SIZE=value/size VALUE_IS_NULL=value/isPayloadNull"
                  + " VALUE_SCHEMA_ID=value/schemaId"),
          row(
              Export.of("kafkactl or kafbat UI", ""),
              "Partition Offset",
              "PARTITION=Partition OFFSET=Offset TIMESTAMP=Timestamp HEADERS=Headers KEY=Key"
                  + " KEY_SCHEMA_ID=keySchemaId VALUE=Value,Content VALUE_SCHEMA_ID=valueSchemaId"),
          row(
              Export.of("AKHQ", ""),
              "partition offset keySchemaId",
              "KEY_SCHEMA_ID=keySchemaId VALUE_SCHEMA_ID=valueSchemaId"),
          row(
              Export.of("Spark's Kafka source", "", BASE64, BASE64_HEADERS),
              "partition offset timestampType",
              ""),
          row(
              Export.of(
                  "kaf",
                  "It rewrites JSON keys with their fields sorted.",
                  EMPTY_KEY_IS_NULL,
                  NO_TOMBSTONES,
                  ROUNDS_NUMBERS),
              "partition offset timestamp key payload",
              "VALUE=payload"),
          row(
              Export.of(
                  "rpk",
                  "An empty key counts as null, and a record without a value as a tombstone."),
              "topic partition offset timestamp",
              ""),
          row(Export.of("REST Proxy", "", BASE64), "topic partition offset key value", ""),
          row(Export.of("plain JSON records", ""), "partition offset value", ""),
          row(Export.of("plain JSON records", ""), "partition key value", ""),
          row(Export.of("plain JSON records", ""), "partition key timestamp", ""),
          KCAT);

  /** Goes by the names alone, so that a damaged record is refused and not taken for a key. */
  static Optional<JsonLayout> of(JsonRecord record) {
    return ALL.stream().filter(layout -> record.hasAll(layout.marks)).findFirst();
  }

  public boolean fits(JsonRecord record) {
    return record.hasAll(marks) && get(record, Part.PARTITION).number() >= 0;
  }

  JsonRecord.Field get(JsonRecord record, Part part) {
    List<String> names = renamed.get(part);
    if (names == null) {
      return record.get(part.usualName);
    }
    JsonRecord.Field field = record.get(names.get(0));
    return field.isAbsent() ? record.get(names.get(names.size() - 1)) : field;
  }

  /** After a comma comes the name that older releases of the tool gave the part. */
  private static JsonLayout row(Export export, String marks, String renamed) {
    return new JsonLayout(
        export,
        List.of(marks.split(" ")),
        Stream.of(renamed.split(" "))
            .filter(pair -> !pair.isEmpty())
            .map(pair -> pair.split("=", 2))
            .collect(
                Collectors.toMap(
                    pair -> Part.valueOf(pair[0]), pair -> List.of(pair[1].split(",")))));
  }
}
