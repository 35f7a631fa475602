package dev.kpart.codecs.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.kpart.internal.keys.JsonKeys;
import java.io.IOException;
import java.util.Collections;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Parses JSON keys with Jackson. Numbers keep their written form, so 1 and 1.0 stay two keys. */
public enum JacksonKeys implements JsonKeys {
  INSTANCE;

  /** A holder, so that a run with no JSON key never loads Jackson. */
  private static final class Parsers {
    static final JsonFactory FACTORY =
        new JsonFactory().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
  }

  /** A value in both layouts, with its fields if it is an object and its content if a string. */
  private record Value(
      String sorted, String compact, SortedMap<String, Value> fields, @Nullable String content) {
    static Value scalar(String json, @Nullable String content) {
      return new Value(json, json, Collections.emptySortedMap(), content);
    }
  }

  @Override
  public @Nullable Parsed parse(String text) {
    try (JsonParser parser = Parsers.FACTORY.createParser(text)) {
      if (parser.nextToken() == null) {
        return null;
      }
      Value whole = read(parser);
      if (parser.nextToken() != null) {
        return null;
      }
      Value payload =
          whole.fields().size() == 2 && whole.fields().containsKey("schema")
              ? whole.fields().get("payload")
              : null;
      Value value = payload == null ? whole : payload;
      SortedMap<String, String> leaves = new TreeMap<>();
      SortedMap<String, String> texts = new TreeMap<>();
      collectLeaves("", value, leaves, texts);
      String content = value.content();
      return new Parsed(
          content == null ? value.sorted() : content,
          content == null ? value.compact() : content,
          payload == null ? null : envelope(requireNonNull(whole.fields().get("schema"))),
          leaves,
          texts);
    } catch (IOException notJson) {
      return null;
    }
  }

  private static Envelope envelope(Value schema) {
    Value name = schema.fields().get("name");
    return new Envelope(schema.sorted(), name == null ? null : name.content());
  }

  private static Value read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      return readObject(parser);
    }
    if (token == JsonToken.START_ARRAY) {
      StringJoiner sorted = new StringJoiner(",", "[", "]");
      StringJoiner compact = new StringJoiner(",", "[", "]");
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        Value element = read(parser);
        sorted.add(element.sorted());
        compact.add(element.compact());
      }
      return new Value(sorted.toString(), compact.toString(), Collections.emptySortedMap(), null);
    }
    String text = parser.getText();
    return token == JsonToken.VALUE_STRING
        ? Value.scalar(quote(text), text)
        : Value.scalar(text, null);
  }

  private static Value readObject(JsonParser parser) throws IOException {
    SortedMap<String, Value> fields = new TreeMap<>();
    StringJoiner compact = new StringJoiner(",", "{", "}");
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = parser.currentName();
      parser.nextToken();
      Value value = read(parser);
      fields.put(name, value);
      compact.add(quote(name) + ":" + value.compact());
    }
    StringJoiner sorted = new StringJoiner(",", "{", "}");
    fields.forEach((name, value) -> sorted.add(quote(name) + ":" + value.sorted()));
    return new Value(sorted.toString(), compact.toString(), fields, null);
  }

  private static void collectLeaves(
      String prefix,
      Value object,
      SortedMap<String, String> leaves,
      SortedMap<String, String> texts) {
    object
        .fields()
        .forEach(
            (name, value) -> {
              if (value.fields().isEmpty()) {
                leaves.put(prefix + name, value.sorted());
                if (!value.sorted().equals("null")) {
                  texts.put(prefix + name, requireNonNullElse(value.content(), value.sorted()));
                }
              } else {
                collectLeaves(prefix + name + ".", value, leaves, texts);
              }
            });
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, quoted);
    return quoted.append('"').toString();
  }
}
