package dev.kpart.formats.internal.input.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.internal.BadInputException;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One JSON object. What is nested in it stays text, as a tree of it could fill the heap. */
public final class JsonRecord {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(BlockSource.LONGEST_LINE).build())
          .build();

  private static final int MOST_FIELDS = 16_384;

  /** A string's content, or anything else as compact JSON. */
  public record Field(JsonToken token, String text) {
    static final Field ABSENT = new Field(JsonToken.NOT_AVAILABLE, "");

    boolean isAbsent() {
      return token == JsonToken.NOT_AVAILABLE;
    }

    boolean isNull() {
      return isAbsent() || token == JsonToken.VALUE_NULL;
    }

    boolean isString() {
      return token == JsonToken.VALUE_STRING;
    }

    boolean isTrue() {
      return token == JsonToken.VALUE_TRUE;
    }

    /** Returns a whole number from 0 up, quoted or not, or else {@link RecordOutput#ABSENT}. */
    long number() {
      // pandas writes whole numbers with a point.
      String digits = text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
      return !digits.isEmpty()
              && digits.length() <= 18
              && digits.chars().allMatch(c -> c >= '0' && c <= '9')
          ? Long.parseLong(digits)
          : RecordOutput.ABSENT;
    }

    /** Returns the strings, numbers and nulls in this array. */
    List<Field> scalars() {
      List<Field> scalars = new ArrayList<>();
      try (JsonParser json = JSON.createParser(text)) {
        while (json.nextToken() != null && scalars.size() < MOST_FIELDS) {
          if (json.currentToken().isScalarValue()) {
            scalars.add(new Field(json.currentToken(), json.getText()));
          }
        }
        return scalars;
      } catch (IOException e) {
        throw damaged(e);
      }
    }

    /** Returns the object that this is, or the objects in this array. */
    List<JsonRecord> objects() {
      List<JsonRecord> objects = new ArrayList<>();
      try (JsonParser json = JSON.createParser(token.isStructStart() ? text : "")) {
        while (json.nextToken() != null && objects.size() < MOST_FIELDS) {
          if (json.hasToken(JsonToken.START_OBJECT)) {
            objects.add(read(json));
          }
        }
        return objects;
      } catch (IOException e) {
        throw damaged(e);
      }
    }

    private static BadInputException damaged(IOException e) {
      return new BadInputException(
          "Nested JSON is damaged, or has over 16,384 fields; check that this is a dump.", e);
    }
  }

  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final Map<String, List<JsonRecord>> opened = new HashMap<>();
  private final long line;

  private JsonRecord(long line) {
    this.line = line;
  }

  /** Returns the next object, whether it is in an array or not, or null at the end. */
  static @Nullable JsonRecord next(JsonParser json) throws IOException {
    JsonToken token = json.nextToken();
    while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
      token = json.nextToken();
    }
    if (token != null && token != JsonToken.START_OBJECT) {
      throw new JsonParseException(json, "not an object");
    }
    return token == null ? null : read(json);
  }

  private static JsonRecord read(JsonParser json) throws IOException {
    JsonRecord record = new JsonRecord(json.currentTokenLocation().getLineNr());
    int room = BlockSource.LONGEST_LINE;
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      String text = token.isStructStart() ? compact(json, room) : json.getText();
      room -= name.length() + text.length();
      record.fields.put(name, new Field(token, text));
      if (room < 0 || record.fields.size() > MOST_FIELDS) {
        throw new StreamConstraintsException("too large");
      }
    }
    return record;
  }

  /** Stops early once the text is past the room that is left. */
  private static String compact(JsonParser json, int room) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = JSON.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = json.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (token.isNumeric()) {
          copy.writeNumber(json.getText());
        } else {
          copy.copyCurrentEvent(json);
        }
      } while (depth > 0 && text.getBuffer().length() <= room && json.nextToken() != null);
    }
    return text.toString();
  }

  /** Returns the line that it starts on, counted from the start of the JSON. */
  long line() {
    return line;
  }

  public Set<String> names() {
    return fields.keySet();
  }

  boolean hasAll(List<String> names) {
    return fields.keySet().containsAll(names);
  }

  Field field(String name) {
    return fields.getOrDefault(name, Field.ABSENT);
  }

  /** Returns a field by its name, or by "outer/inner". */
  Field get(String path) {
    int slash = path.indexOf('/');
    if (slash < 0) {
      return field(path);
    }
    List<JsonRecord> outer =
        opened.computeIfAbsent(path.substring(0, slash), name -> field(name).objects());
    return outer.isEmpty() ? Field.ABSENT : outer.get(0).field(path.substring(slash + 1));
  }
}
