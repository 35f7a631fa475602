package dev.kpart.codecs.internal.schemas;

import static dev.kpart.codecs.internal.schemas.TypedJson.child;
import static dev.kpart.codecs.internal.schemas.TypedJson.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeySchema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.internal.Accessor;

/**
 * Turns JSON into Avro's binary encoding. Avro's own JSON decoder drops unknown fields, fills in no
 * defaults and wants every union's branch named, so this walks the schema over Avro's encoder.
 *
 * @param defaults what fields that the schema lacks may hold, by dotted path
 */
record AvroWriter(Map<String, String> defaults) {
  byte[] encode(Schema type, JsonNode value) {
    return encode("", type, value, 0);
  }

  static byte[] latin1(String path, JsonNode value) {
    require(
        value.isTextual() && value.textValue().chars().allMatch(c -> c <= 0xff),
        path,
        "a string of one character for each byte");
    return value.textValue().getBytes(ISO_8859_1);
  }

  private byte[] encode(String path, Schema type, JsonNode value, int depth) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      write(path, type, value, EncoderFactory.get().directBinaryEncoder(bytes, null), depth);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private void write(String path, Schema type, JsonNode value, Encoder out, int depth)
      throws IOException {
    require(depth <= KeySchema.DEEPEST, path, "within " + KeySchema.DEEPEST + " levels");
    switch (type.getType()) {
      case RECORD -> writeRecord(path, type, value, out, depth);
      case UNION -> writeUnion(path, type, value, out, depth);
      case ARRAY -> {
        require(value.isArray(), path, "an array");
        out.setItemCount(value.size());
        for (JsonNode element : value) {
          write(path, type.getElementType(), element, out, depth + 1);
        }
        out.writeArrayEnd();
      }
      case MAP -> {
        require(value.isObject(), path, "an object");
        out.setItemCount(value.size());
        for (Map.Entry<String, JsonNode> entry : value.properties()) {
          out.writeString(entry.getKey());
          write(child(path, entry.getKey()), type.getValueType(), entry.getValue(), out, depth + 1);
        }
        out.writeMapEnd();
      }
      case STRING -> {
        require(value.isTextual(), path, "a string");
        out.writeString(value.textValue());
      }
      case BYTES -> out.writeBytes(bytes(path, type, value));
      case FIXED -> {
        byte[] bytes = bytes(path, type, value);
        require(bytes.length == type.getFixedSize(), path, type.getFixedSize() + " bytes long");
        out.writeFixed(bytes);
      }
      case ENUM -> {
        require(
            value.isTextual() && type.hasEnumSymbol(value.textValue()),
            path,
            "one of " + Words.list(type.getEnumSymbols(), 5));
        out.writeEnum(type.getEnumOrdinal(value.textValue()));
      }
      case INT -> out.writeInt(TypedJson.whole(path, value, Integer.SIZE, true).intValue());
      case LONG -> out.writeLong(TypedJson.whole(path, value, Long.SIZE, true).longValue());
      case FLOAT -> {
        require(
            value.isNumber() && isExactly(value, Float.toString(value.floatValue())),
            path,
            "a float");
        out.writeFloat(value.floatValue());
      }
      case DOUBLE -> {
        require(value.isNumber() && Double.isFinite(value.doubleValue()), path, "a double");
        out.writeDouble(value.doubleValue());
      }
      case BOOLEAN -> {
        require(value.isBoolean(), path, "true or false");
        out.writeBoolean(value.booleanValue());
      }
      case NULL -> require(value.isNull(), path, "null");
    }
  }

  private void writeRecord(String path, Schema type, JsonNode value, Encoder out, int depth)
      throws IOException {
    require(value.isObject(), path, "a JSON object");
    for (Map.Entry<String, JsonNode> given : value.properties()) {
      if (type.getField(given.getKey()) == null) {
        TypedJson.requireOmissible(child(path, given.getKey()), given.getValue(), defaults);
      }
    }
    for (Schema.Field field : type.getFields()) {
      JsonNode given =
          value.has(field.name()) ? value.get(field.name()) : Accessor.defaultValue(field);
      if (given == null) {
        throw new TypedJson.Misfit(child(path, field.name()), "is missing");
      }
      write(child(path, field.name()), field.schema(), given, out, depth + 1);
    }
  }

  /** Takes the branch that is named, or else the first that the value fits. */
  private void writeUnion(String path, Schema type, JsonNode value, Encoder out, int depth)
      throws IOException {
    Integer named =
        value.isObject() && value.size() == 1
            ? type.getIndexNamed(value.fieldNames().next())
            : null;
    if (named != null) {
      out.writeIndex(named);
      write(path, type.getTypes().get(named), value.elements().next(), out, depth);
      return;
    }
    TypedJson.Misfit misfit = new TypedJson.Misfit(path, "cannot be null");
    for (int index = 0; index < type.getTypes().size(); index++) {
      Schema branch = type.getTypes().get(index);
      try {
        if (branch.isNullable() == value.isNull()) {
          byte[] bytes = encode(path, branch, value, depth);
          out.writeIndex(index);
          out.writeFixed(bytes);
          return;
        }
      } catch (TypedJson.Misfit e) {
        misfit = e;
      }
    }
    throw misfit;
  }

  private static byte[] bytes(String path, Schema type, JsonNode value) {
    if (!value.isNumber() || !(type.getLogicalType() instanceof LogicalTypes.Decimal decimal)) {
      return latin1(path, value);
    }
    try {
      require(Math.abs(value.decimalValue().scale()) < 1_000, path, "a decimal of this precision");
      Conversions.DecimalConversion conversion = new Conversions.DecimalConversion();
      return type.getType() == Schema.Type.FIXED
          ? conversion.toFixed(value.decimalValue(), type, decimal).bytes()
          : conversion.toBytes(value.decimalValue(), type, decimal).array();
    } catch (AvroRuntimeException e) {
      throw new TypedJson.Misfit(path, "is not a decimal of this precision and scale");
    }
  }

  private static boolean isExactly(JsonNode number, String printed) {
    return !printed.endsWith("Infinity")
        && new BigDecimal(printed).compareTo(number.decimalValue()) == 0;
  }
}
