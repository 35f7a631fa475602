package dev.kpart.cluster.internal.migrate.rekey;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemalessBody;
import dev.kpart.internal.keys.WireFormat;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.ByteUtils;
import org.jspecify.annotations.Nullable;

/** Writes one key's values in the spelling of another key, the example. */
final class KeyTemplate {
  /** Where the example's text has the value of a field. */
  private record Slot(String path, int from, int to, boolean quoted) {}

  private final DecodedKey example;
  private final Map<String, String> defaults;
  private final String text;
  private final List<Slot> slots;

  KeyTemplate(DecodedKey example, Map<String, String> defaults) {
    this.example = example;
    this.defaults = defaults;
    KeySchema.Value value = example.value();
    text = value == null || SpellingStyle.isJson(example) ? example.body().text() : value.json();
    slots =
        example.fields().entrySet().stream()
            .flatMap(field -> slot(field.getKey(), field.getValue().text()).stream())
            .sorted(Comparator.comparingInt(Slot::from))
            .toList();
  }

  /** Returns the example's prefix before the key's own body. */
  Key withBodyOf(DecodedKey key) {
    return framed(key.body().bytes());
  }

  /**
   * Returns null if the key's values do not fit. The caller checks that they are still the same.
   */
  @Nullable Key withValuesOf(DecodedKey key) {
    byte[] body =
        switch (example.syntax()) {
          case OPAQUE -> key.body().bytes();
          case AVRO_STRING -> avroString(valueOf(DecodedKey.WHOLE, key));
          case PROTOBUF -> protobufFields(key);
          case TEXT, JSON, CONNECT_STRUCT, BY_SCHEMA -> encoded(filled(key));
        };
    return body == null ? null : framed(body);
  }

  private Key framed(byte[] body) {
    SchemaId id = example.schemaId();
    return Key.of(id == null ? body : WireFormat.frame(id, body));
  }

  private Optional<Slot> slot(String path, String value) {
    boolean isJson = example.json() != null;
    String name = Pattern.quote(path.substring(path.lastIndexOf('.') + 1));
    // An envelope's lone value is its payload.
    String before =
        !path.isEmpty()
            ? (isJson ? "\"" + name + "\"\\s*:\\s*" : "\\b" + name + "=")
            : example.envelope() != null ? "\"payload\"\\s*:\\s*" : "^\\s*";
    String after = isJson ? "\\1\\s*(?=[,}]|$)" : "(?=[,}]|$)";
    return Pattern.compile(
            before + (isJson ? "(\"?)" : "()") + "(" + Pattern.quote(value) + ")" + after)
        .matcher(text)
        .results()
        .reduce((first, second) -> second)
        .map(found -> new Slot(path, found.start(2), found.end(2), !found.group(1).isEmpty()));
  }

  private @Nullable String filled(DecodedKey key) {
    StringBuilder filled = new StringBuilder();
    int at = 0;
    for (Slot slot : slots) {
      String value = valueOf(slot.path(), key);
      if (value == null || slot.from() < at) {
        return null;
      }
      filled
          .append(text, at, slot.from())
          .append(
              slot.quoted()
                  ? new String(JsonStringEncoder.getInstance().quoteAsString(value))
                  : value);
      at = slot.to();
    }
    return filled.append(text, at, text.length()).toString();
  }

  /** A lone value stands for an object's only field, and the reverse. */
  private @Nullable String valueOf(String path, DecodedKey key) {
    SortedMap<String, Key> fields = key.fields();
    boolean standsIn =
        fields.size() == 1
            && example.fields().size() == 1
            && (key.isLoneValue() || example.isLoneValue());
    Key value = fields.get(standsIn ? fields.firstKey() : path);
    return value == null ? defaults.get(path) : value.text();
  }

  private byte @Nullable [] encoded(@Nullable String filled) {
    RegisteredSchema schema = example.schema();
    if (filled == null || schema == null || SpellingStyle.isJson(example)) {
      return filled == null ? null : filled.getBytes(UTF_8);
    }
    try {
      return schema.schema().encode(filled, defaults, example.schemaId() != null).stream()
          .filter(body -> Objects.equals(body.type(), example.type()))
          .findFirst()
          .map(body -> body.bytes().bytes())
          .orElse(null);
    } catch (BadInputException doesNotFit) {
      return null;
    }
  }

  private byte @Nullable [] avroString(@Nullable String value) {
    if (value == null) {
      return null;
    }
    int exampleLength = requireNonNull(example.fields().get(DecodedKey.WHOLE)).length();
    int branch = example.body().length() - exampleLength - ByteUtils.sizeOfVarint(exampleLength);
    byte[] bytes = value.getBytes(UTF_8);
    byte[] body = new byte[branch + ByteUtils.sizeOfVarint(bytes.length) + bytes.length];
    ByteBuffer buffer = ByteBuffer.wrap(body).put(example.body().bytes(), 0, branch);
    ByteUtils.writeVarint(bytes.length, buffer);
    buffer.put(bytes);
    return body;
  }

  /** The example's message indexes, and then the key's fields in the example's order. */
  private byte[] protobufFields(DecodedKey key) {
    byte[] body = example.body().bytes();
    List<Integer> order = SchemalessBody.fieldNumbers(body);
    boolean rises = order.equals(order.stream().sorted().toList());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(body, 0, SchemalessBody.protobufFields(body, 0, body.length));
    SchemalessBody.fieldNumbers(key.body().bytes()).stream()
        .distinct()
        .sorted(Comparator.comparingInt(number -> rises ? number : order.indexOf(number)))
        .forEach(
            number ->
                Optional.ofNullable(key.fields().get("#" + number))
                    .ifPresent(field -> out.writeBytes(field.bytes())));
    return out.toByteArray();
  }
}
