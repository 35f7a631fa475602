package dev.kpart.codecs.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.records.FieldFilter;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.ValueSchemaId;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the one syntax for a part of a record: header:NAME, value:/POINTER or key:/POINTER. */
public final class RecordFields {
  private static final String KEY = "key:";
  private static final String VALUE = "value:";

  private RecordFields() {}

  /** With a registry, a pointer reaches into Avro and Protobuf too. */
  public static RecordField parse(String text, @Nullable SchemaRegistry registry) {
    if (text.startsWith(HeaderField.PREFIX) && text.length() > HeaderField.PREFIX.length()) {
      return new HeaderField(Key.of(text.substring(HeaderField.PREFIX.length())));
    }
    if (text.equals(ValueSchemaId.FIELD.label())) {
      return ValueSchemaId.FIELD;
    }
    if (!text.startsWith(KEY + "/") && !text.startsWith(VALUE + "/")) {
      throw new BadInputException(
          Key.of(text).quoted()
              + " names no field; write header:NAME, value:/json/pointer, key:/json/pointer or"
              + " value:schema-id.");
    }
    JsonPointer pointer = JsonPointer.compile(text.substring(text.indexOf('/')));
    return new JsonField(
        text, text.startsWith(KEY), pointer, new JsonSkimmer(pointer), new PayloadJson(registry));
  }

  /** The same for a field whose values a report shows, which must hold no secret. */
  public static RecordField parseShown(String text, @Nullable SchemaRegistry registry) {
    RecordField field = parse(text, registry);
    FieldFindings.requireShowable(field);
    return field;
  }

  /** Returns a function that gives a record's headers and the scalars in its value, by label. */
  public static Function<RecordView, Map<String, Key>> all(@Nullable SchemaRegistry registry) {
    PayloadJson json = new PayloadJson(registry);
    return record -> {
      Map<String, Key> fields = new HashMap<>();
      for (RecordView.Header header : record.headers()) {
        HeaderField field = new HeaderField(header.name());
        if (header.value() != null && !field.isSecret()) {
          fields.put(field.label(), header.value());
        }
      }
      try (JsonParser parser = json.open(record, false)) {
        for (JsonToken token; (token = parser.nextValue()) != null; ) {
          if (token.isScalarValue() && !parser.getParsingContext().inRoot()) {
            fields.put(
                VALUE + parser.getParsingContext().pathAsPointer(), Key.of(parser.getText()));
          }
        }
      } catch (IOException | IncompleteException undecoded) {
        // Nobody has asked for the value, so a registry that refuses its schema ends nothing.
      }
      return fields;
    };
  }

  /** Reads FIELD=VALUE, where the field ends at the first equals sign. */
  public static FieldFilter parseFilter(String text, @Nullable SchemaRegistry registry) {
    int equals = text.indexOf('=');
    if (equals < 0) {
      throw new BadInputException(
          Prose.of(
              "%s takes FIELD=VALUE, such as header:tenant=acme or value:/customer/id=42.",
              Flag.WHERE));
    }
    return new FieldFilter(
        parse(text.substring(0, equals), registry), Key.of(text.substring(equals + 1)));
  }

  /** A string stands for its text, and anything else for its JSON. Null is no value. */
  private record JsonField(
      String label, boolean inKey, JsonPointer pointer, JsonSkimmer skimmer, PayloadJson json)
      implements RecordField {
    @Override
    public @Nullable CharSequence whyUndecoded() {
      return json.problem();
    }

    @Override
    public @Nullable Key of(RecordView record) {
      Key simple =
          inKey
              ? null
              : skimmer.find(
                  record.valueArray, record.valueOffset, record.valueOffset + record.valueLength);
      if (simple != null) {
        return simple;
      }
      try (JsonParser parser = json.open(record, inKey)) {
        JsonToken token = seek(parser);
        if (token == null || token == JsonToken.VALUE_NULL) {
          return null;
        }
        return Key.of(token.isScalarValue() ? parser.getText() : compact(parser));
      } catch (IOException notJson) {
        return null;
      }
    }

    /** Moves to the value that is pointed to, and parses no more than that takes. */
    private @Nullable JsonToken seek(JsonParser parser) throws IOException {
      JsonToken token = parser.nextToken();
      for (JsonPointer rest = pointer; !rest.matches(); rest = rest.tail()) {
        boolean inArray = token == JsonToken.START_ARRAY;
        if (!inArray && token != JsonToken.START_OBJECT) {
          return null;
        }
        for (int index = 0; ; index++) {
          token = parser.nextValue();
          if (token == null || token.isStructEnd()) {
            return null;
          }
          if (inArray ? rest.matchesElement(index) : rest.matchesProperty(parser.currentName())) {
            break;
          }
          parser.skipChildren();
        }
      }
      return token;
    }

    private static String compact(JsonParser parser) throws IOException {
      StringWriter text = new StringWriter();
      try (JsonGenerator out = PayloadJson.JSON.createGenerator(text)) {
        out.copyCurrentStructure(parser);
      }
      return text.toString();
    }
  }
}
