package dev.kpart.formats.internal.json;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Writes a report record as JSON: its components under their own names, enums as "at-risk", times
 * as ISO text, schemes by name, and a {@link Key} component {@code x} as {@code x} and {@code
 * xHex}, with {@code decodedX} if it was decoded.
 */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .addMixIn(Finding.class, WithoutSteps.class)
          .addModule(
              new SimpleModule()
                  .addSerializer(Instant.class, ToStringSerializer.instance)
                  .addSerializer(Prose.class, ToStringSerializer.instance)
                  .addSerializer(NextStep.class, ToStringSerializer.instance)
                  .addSerializer(Scheme.class, ToStringSerializer.instance)
                  .addSerializer(Enum.class, new EnumSerializer())
                  .addSerializer(Key.class, new KeySerializer()))
          .build();

  record Stamped(@JsonUnwrapped ClusterStamp stamp, @JsonUnwrapped Object report) {}

  /** The message and the fix spell them out. */
  @JsonIgnoreProperties("steps")
  private interface WithoutSteps {}

  private Json() {}

  public static void write(Object report, Writer out) {
    try {
      try (JsonGenerator generator = JsonOutput.open(out)) {
        MAPPER.writeValue(generator, report);
      }
      out.write('\n');
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a report after the fields that name its cluster, if it has one. */
  public static void write(@Nullable ClusterStamp stamp, Object report, Writer out) {
    write(stamp == null ? report : new Stamped(stamp, report), out);
  }

  /** Writes a report on one line. */
  public static void writeLine(Object report, Writer out) {
    try {
      out.write(
          MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(report)
              + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String toString(Object report) {
    StringWriter out = new StringWriter();
    write(report, out);
    return out.toString();
  }

  private static final class EnumSerializer extends JsonSerializer<Object> {
    @Override
    public void serialize(Object constant, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      json.writeString(Words.of((Enum<?>) constant));
    }
  }

  private static final class KeySerializer extends JsonSerializer<Key> {
    @Override
    public void serialize(Key key, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      boolean inList = !json.getOutputContext().inObject();
      if (inList) {
        json.writeStartObject();
        json.writeFieldName("key");
      }
      String name = json.getOutputContext().getCurrentName();
      json.writeString(key.text());
      json.writeStringField(name + "Hex", key.hex());
      if (key.decoded() != null) {
        json.writeStringField(
            "decoded" + Character.toUpperCase(name.charAt(0)) + name.substring(1), key.decoded());
      }
      if (inList) {
        json.writeEndObject();
      }
    }
  }
}
