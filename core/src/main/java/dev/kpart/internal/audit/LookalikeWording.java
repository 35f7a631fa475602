package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.SchemaId;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Words how the spellings of one key differ, and what stops that. */
public final class LookalikeWording {
  /** What is left of 80 columns beside the label and the example's indent. */
  private static final int EXAMPLE_WIDTH = 72;

  private static final int LEAST_OF_A_KEY = 30;

  private LookalikeWording() {}

  /** Returns a line for each spelling. They never read the same. */
  public static String examples(
      Key a, DecodedKey readA, String whereA, Key b, DecodedKey readB, String whereB) {
    boolean sameId = Objects.equals(readA.schemaId(), readB.schemaId());
    String afterA = "  " + whereA + (sameId ? "" : idLabel(readA));
    String afterB = "  " + whereB + (sameId ? "" : idLabel(readB));
    boolean needsBytes = sameId && Contrast.text(a).equals(Contrast.text(b));
    List<String> keys =
        Contrast.of(
            needsBytes ? "0x" + a.hex() : Contrast.text(a),
            needsBytes ? "0x" + b.hex() : Contrast.text(b),
            Math.max(LEAST_OF_A_KEY, EXAMPLE_WIDTH - Math.max(afterA.length(), afterB.length())));
    return "\n  " + keys.get(0) + afterA + "\n  " + keys.get(1) + afterB;
  }

  public static String explanation(
      KeyDifference difference, DecodedKey a, DecodedKey b, List<SchemaId> ids) {
    String hashed = ". The id is hashed with the key, so a new key schema moves keys";
    // A schema that was given for every id cannot say how theirs differ.
    boolean hasBoth =
        Stream.of(a, b).allMatch(key -> key.schema() != null && !key.schema().id().isForeign());
    return switch (difference) {
      case SCHEMA_CHANGED ->
          hasBoth
              ? SchemaWording.change(a, b) + (a.schemaId() == null ? "" : hashed)
              : SchemaWording.framing(ids) + ", one after the other" + hashed;
      case SCHEMAS_SIDE_BY_SIDE ->
          (hasBoth ? SchemaWording.change(a, b) + ". Both are" : SchemaWording.framing(ids))
              + " in use side by side. They may be different entity types that share ids";
      case SCHEMA_PREFIX ->
          "one starts with %s, and the other has the id in a header or not at all. A prefix is hashed, and a header is not"
              .formatted(SchemaWording.name(a.schemaId() != null ? a : b));
      case SERIALIZER, CONNECT_STRUCT -> serialization(a) + " against " + serialization(b);
      case PROTOBUF_FIELD_ORDER ->
          "Protobuf with the same fields in another order. Protobuf does not fix the order of a"
              + " message's bytes";
      case ID_LENGTH ->
          "one has a schema id of eight bytes, as Apicurio 2 writes it, and the other one of four,"
              + " as Apicurio 3 and Confluent do. The id is hashed with the key";
      case PROTOBUF_MESSAGE_INDEX ->
          "Protobuf with and without the message's index after the schema id, which is hashed too";
      case BYTE_ORDER ->
          a.body().length() > Long.BYTES
              ? "a UUID's bytes in their standard order, and in that of .NET's Guid.ToByteArray"
              : "a binary "
                  + (a.body().length() == Long.BYTES ? "long" : "int")
                  + " in big-endian and in little-endian order";
      case JSON_ENVELOPE -> "the Connect schema/payload envelope is missing from one";
      case ENVELOPE_SCHEMA ->
          envelopeName(a).equals(envelopeName(b))
              ? "the schema within Connect's envelope differs, and it is hashed with the key"
              : "the schema's name within Connect's envelope changed from %s to %s, and it is hashed with the key"
                  .formatted(envelopeName(a), envelopeName(b));
      case ENVELOPES_SIDE_BY_SIDE ->
          "Connect envelopes with the schema names %s and %s are in use side by side. They may be different tables that share ids"
              .formatted(envelopeName(a), envelopeName(b));
      case WRAPPED_VALUE -> "a JSON object of one field against that field's value alone";
      case OMITTED_FIELD ->
          "JSON that leaves out a field which the other has as null or with its default";
      case JSON_FIELD_ORDER -> "JSON with the fields in another order";
      case JSON_SPACING -> "JSON with other spacing or escapes";
      case QUOTES -> "a quoted JSON string against the bare string";
      case SPACES -> "they differ only in surrounding spaces, which may be meant";
      case CASE -> "they differ only in letter case, which is fine if these ids are case-sensitive";
    };
  }

  public static String fix(KeyDifference difference, DecodedKey a, DecodedKey b) {
    return switch (difference) {
      case SCHEMA_CHANGED -> SchemaWording.freeze(a, b);
      case SCHEMAS_SIDE_BY_SIDE -> "If they are one entity, have all producers use one key schema.";
      case SCHEMA_PREFIX ->
          "Put the id in one place on every producer: the same key.schema.id.serializer with"
              + " Confluent's serializers, or the same apicurio.registry.headers.enabled with"
              + " Apicurio's.";
      case SERIALIZER ->
          "Use one key.serializer on every producer, and one key.converter on every connector. REST"
              + " Proxy v2 writes the key in the value's format.";
      case PROTOBUF_FIELD_ORDER ->
          "Use a plain string key, or have one Protobuf library write all keys.";
      case ID_LENGTH ->
          "Give every Apicurio serializer the same apicurio.registry.id-handler:"
              + " Legacy4ByteIdHandler in version 2 writes four bytes, and Legacy8ByteIdHandler in"
              + " version 3 eight.";
      case PROTOBUF_MESSAGE_INDEX ->
          "Have every producer write the index, as Confluent's serializers do, or use a plain"
              + " string key.";
      case BYTE_ORDER ->
          a.body().length() > Long.BYTES
              ? "In .NET 8 and later, write the key with Guid.ToByteArray(bigEndian: true), or send"
                  + " the UUID as text everywhere."
              : "Write it big-endian everywhere, as Kafka's serializers do. BitConverter.GetBytes"
                  + " and Python's struct.pack without > are little-endian.";
      case JSON_ENVELOPE ->
          "Give every connector the same key.converter.schemas.enable, or use the plain id as the"
              + " key.";
      case ENVELOPE_SCHEMA ->
          "Keep the schema out of the key with key.converter.schemas.enable=false"
              + (envelopeName(a).equals(envelopeName(b))
                  ? "."
                  : ", or fix its name with the transform SetSchemaMetadata$Key.");
      case ENVELOPES_SIDE_BY_SIDE ->
          "If they are one table, give the key's schema one name with the transform"
              + " SetSchemaMetadata$Key.";
      case CONNECT_STRUCT, WRAPPED_VALUE ->
          a.isLoneValue() || b.isLoneValue()
              ? "Make the field itself the key everywhere: in a connector, with the transform ExtractField$Key and field=%s."
                  .formatted(Key.of((a.isLoneValue() ? b : a).fields().firstKey()))
              : "Give every connector the same key.converter.";
      case OMITTED_FIELD, JSON_FIELD_ORDER, JSON_SPACING ->
          "Use the plain id as the key, or serialize it one way everywhere: sorted fields, no"
              + " spaces.";
      case QUOTES -> "Serialize the key with a string serializer everywhere, not a JSON one.";
      case SPACES, CASE -> "If they are one entity, normalise the key before sending.";
    };
  }

  private static String serialization(DecodedKey key) {
    String behind = key.schemaId() == null ? "" : " behind " + SchemaWording.name(key);
    return switch (key.syntax()) {
      case TEXT -> "plain text";
      case JSON -> (key.envelope() == null ? "JSON" : "JSON in Connect's envelope") + behind;
      case CONNECT_STRUCT -> "a struct as Connect's StringConverter prints it";
      case BY_SCHEMA -> requireNonNull(key.schema()).schema().format().title + behind;
      case AVRO_STRING -> "an Avro string" + behind;
      case PROTOBUF -> "Protobuf" + behind;
      case OPAQUE -> "bytes" + behind;
    };
  }

  private static String idLabel(DecodedKey key) {
    return key.schemaId() == null
        ? ", no prefix"
        : ", schema id " + Words.shorten(key.schemaId().toString(), 16);
  }

  private static String envelopeName(DecodedKey key) {
    JsonKeys.Envelope envelope = key.envelope();
    return envelope == null || envelope.name() == null
        ? "none"
        : '"' + Words.escape(Words.shorten(envelope.name(), 200)) + '"';
  }
}
