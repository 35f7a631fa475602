package dev.kpart.codecs.internal.schemas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.keys.KeySchema;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Turns Avro's binary encoding into plain JSON. Avro's own datum reader allocates whatever a length
 * in the data claims and has no limit on nesting, so this walks the schema over Avro's decoder.
 */
final class AvroReader {
  private static final ThreadLocal<AvroReader> OF_THREAD = ThreadLocal.withInitial(AvroReader::new);

  /** Writing out a longer number takes quadratic time. */
  private static final int LONGEST_DECIMAL = 64;

  private static final class Damaged extends IOException {
    private static final long serialVersionUID = 1;

    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }

  private BinaryDecoder in = DecoderFactory.get().binaryDecoder(new byte[0], null);
  private byte[] content = new byte[256];
  private int length;
  private int values;

  /** Null while a key is only checked, which then takes no allocation for its values. */
  private @Nullable JsonGenerator out;

  static boolean decodes(Schema schema, byte[] array, int offset, int length) {
    return OF_THREAD.get().readWhole(schema, array, offset, length, null) != null;
  }

  static KeySchema.@Nullable Value decode(Schema schema, byte[] array, int offset, int length) {
    StringWriter json = new StringWriter();
    Schema type;
    try (JsonGenerator out = TypedJson.JSON.getFactory().createGenerator(json)) {
      type = OF_THREAD.get().readWhole(schema, array, offset, length, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return type == null
        ? null
        : new KeySchema.Value(
            type.getType() == Schema.Type.RECORD ? type.getFullName() : null, json.toString());
  }

  /** Returns the key's type, which is a branch if the schema is a union; null if it is no value. */
  private @Nullable Schema readWhole(
      Schema schema, byte[] array, int offset, int size, @Nullable JsonGenerator json) {
    in = DecoderFactory.get().binaryDecoder(array, offset, size, in);
    out = json;
    length = size;
    values = 0;
    try {
      Schema type = schema.isUnion() ? schema.getTypes().get(in.readIndex()) : schema;
      read(type, 0);
      return size <= KeySchema.LARGEST && in.isEnd() ? type : null;
    } catch (IOException
        | AvroRuntimeException
        | IndexOutOfBoundsException
        | UnsupportedOperationException damaged) {
      return null;
    }
  }

  private void read(Schema type, int depth) throws IOException {
    if (depth > KeySchema.DEEPEST || ++values > KeySchema.LARGEST) {
      throw new Damaged();
    }
    switch (type.getType()) {
      case RECORD -> readRecord(type, depth);
      case UNION -> readUnion(type, depth);
      case ARRAY -> readArray(type, depth);
      case MAP -> readMap(type, depth);
      case STRING -> readText();
      case BYTES -> readBytes(type, in.readLong());
      case FIXED -> readBytes(type, type.getFixedSize());
      case ENUM -> write(type.getEnumSymbols().get(in.readEnum()));
      case INT -> writeNumber(in.readInt());
      case LONG -> writeNumber(in.readLong());
      case FLOAT -> write(in.readFloat());
      case DOUBLE -> write(in.readDouble());
      case BOOLEAN -> {
        fill(1);
        if ((content[0] & ~1) != 0) {
          throw new Damaged();
        }
        write(content[0] == 1);
      }
      case NULL -> write(null);
    }
  }

  private void readRecord(Schema type, int depth) throws IOException {
    if (out != null) {
      out.writeStartObject();
    }
    for (Schema.Field field : type.getFields()) {
      if (out != null) {
        out.writeFieldName(field.name());
      }
      read(field.schema(), depth + 1);
    }
    endObject();
  }

  /** A branch is named only where there is a choice beyond null. */
  private void readUnion(Schema type, int depth) throws IOException {
    Schema branch = type.getTypes().get(in.readIndex());
    if (out == null || branch.isNullable() || AvroSchema.branches(type).size() == 1) {
      read(branch, depth);
      return;
    }
    out.writeStartObject();
    out.writeFieldName(branch.getFullName());
    read(branch, depth);
    endObject();
  }

  private void readArray(Schema type, int depth) throws IOException {
    if (out != null) {
      out.writeStartArray();
    }
    for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
      for (long i = 0; i < block; i++) {
        read(type.getElementType(), depth + 1);
      }
    }
    if (out != null) {
      out.writeEndArray();
    }
  }

  private void readMap(Schema type, int depth) throws IOException {
    if (out != null) {
      out.writeStartObject();
    }
    Set<String> names = new HashSet<>();
    for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
      for (long i = 0; i < block; i++) {
        int size = fillText();
        String name = new String(content, 0, size, UTF_8);
        if (!names.add(name)) {
          throw new Damaged();
        }
        if (out != null) {
          out.writeFieldName(name);
        }
        read(type.getValueType(), depth + 1);
      }
    }
    endObject();
  }

  private void readText() throws IOException {
    int size = fillText();
    if (out != null) {
      out.writeString(new String(content, 0, size, UTF_8));
    }
  }

  /** Bytes are a character each, as in Avro's JSON encoding, unless they are a decimal. */
  private void readBytes(Schema type, long claimed) throws IOException {
    int size = fill(claimed);
    if (out != null
        && type.getLogicalType() instanceof LogicalTypes.Decimal decimal
        && size > 0
        && size <= LONGEST_DECIMAL
        && decimal.getScale() <= 3 * LONGEST_DECIMAL) {
      out.writeNumber(
          new BigDecimal(new BigInteger(content, 0, size), decimal.getScale()).toPlainString());
    } else if (out != null) {
      out.writeString(new String(content, 0, size, ISO_8859_1));
    }
  }

  /** Two keys that are not UTF-8 could become one text. */
  private int fillText() throws IOException {
    int size = fill(in.readLong());
    if (!Utf8.isText(content, 0, size) && !Utf8.isValid(content, 0, size)) {
      throw new Damaged();
    }
    return size;
  }

  private int fill(long size) throws IOException {
    if (size < 0 || size > Math.min(length, KeySchema.LARGEST)) {
      throw new Damaged();
    }
    if (size > content.length) {
      content = new byte[(int) size];
    }
    in.readFixed(content, 0, (int) size);
    return (int) size;
  }

  private void writeNumber(long number) throws IOException {
    if (out != null) {
      out.writeNumber(number);
    }
  }

  private void write(@Nullable Object scalar) throws IOException {
    if (out != null) {
      out.writePOJO(scalar);
    }
  }

  private void endObject() throws IOException {
    if (out != null) {
      out.writeEndObject();
    }
  }
}
