package dev.kpart.formats.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.WireFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Encodes keys with Apache Avro. A key is written in Avro's JSON encoding, or bare where the schema
 * leaves no doubt: {@code 4242} for a long, a nullable long, or a record of one such field.
 */
public final class AvroKeys implements KeyEncoder {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final Schema schema;
  private final @Nullable Integer schemaId;

  /**
   * Parses the schema.
   *
   * @param schemaId puts Confluent's header with this id in front; null gives the Avro bytes alone
   */
  public AvroKeys(String schemaJson, @Nullable Integer schemaId) {
    try {
      this.schema = new Schema.Parser().parse(schemaJson);
    } catch (RuntimeException e) {
      throw new BadInputException(
          "The key schema is not an Avro schema ("
              + cause(e)
              + "); give the .avsc file that the producer uses.",
          e);
    }
    this.schemaId = schemaId;
  }

  @Override
  public byte[] encode(String text) {
    try {
      byte[] body = binary(datum(json(schema, text, true)));
      return schemaId == null ? body : WireFormat.frame(schemaId, body);
    } catch (IOException | RuntimeException e) {
      throw new BadInputException(
          "Key "
              + Key.of(text).quoted()
              + " does not fit the Avro schema ("
              + cause(e)
              + "); write it as kafka-avro-console-consumer prints it.",
          e);
    }
  }

  /** Spells a bare value out in Avro's JSON encoding. */
  private static JsonNode json(Schema type, String text, boolean isWholeKey) throws IOException {
    boolean isObject = text.stripLeading().startsWith("{");
    return switch (type.getType()) {
      case STRING, ENUM, BYTES, FIXED -> TextNode.valueOf(text);
      case RECORD -> {
        if (isObject || !isWholeKey || type.getFields().size() != 1) {
          yield JSON.readTree(text);
        }
        Schema.Field field = type.getFields().get(0);
        yield JSON.createObjectNode().set(field.name(), json(field.schema(), text, false));
      }
      case UNION -> {
        List<Schema> branches = type.getTypes().stream().filter(t -> !t.isNullable()).toList();
        yield isObject || branches.size() != 1
            ? JSON.readTree(text)
            : JSON.createObjectNode()
                .set(branches.get(0).getFullName(), json(branches.get(0), text, false));
      }
      default -> JSON.readTree(text);
    };
  }

  /** Avro drops unknown fields and rounds numbers, so the datum must print as it was given. */
  private Object datum(JsonNode given) throws IOException {
    Object datum =
        new GenericDatumReader<>(schema)
            .read(null, DecoderFactory.get().jsonDecoder(schema, given.toString()));
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    write(datum, EncoderFactory.get().jsonEncoder(schema, printed));
    if (!given.equals(AvroKeys::compareLeaves, JSON.readTree(printed.toByteArray()))) {
      throw new IOException("it would become " + printed.toString(UTF_8));
    }
    return datum;
  }

  private static int compareLeaves(JsonNode a, JsonNode b) {
    if (a.isNumber() && b.isNumber()) {
      return a.decimalValue().compareTo(b.decimalValue());
    }
    return a.equals(b) ? 0 : 1;
  }

  private byte[] binary(Object datum) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if (schemaId != null && datum instanceof ByteBuffer raw) {
      // Confluent's serializer writes a schema of plain bytes without Avro's length in front.
      bytes.write(raw.array(), raw.arrayOffset() + raw.position(), raw.remaining());
    } else {
      write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
    }
    return bytes.toByteArray();
  }

  private void write(Object datum, Encoder encoder) throws IOException {
    new GenericDatumWriter<>(schema).write(datum, encoder);
    encoder.flush();
  }

  private static String cause(Exception e) {
    return Words.shorten(String.valueOf(e.getMessage()).split("\n|: was expecting", -1)[0], 120);
  }
}
