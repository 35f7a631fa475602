package dev.kpart.codecs.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.records.FieldFilter;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.ValueSchemaId;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** Reads the one syntax for a part of a record: header:NAME, value:/POINTER or key:/POINTER. */
public final class RecordFields {
  private static final String KEY = "key:";
  private static final String VALUE = "value:";
  private static final JsonFactory JSON = new JsonFactory();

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
    return new JsonField(
        text,
        text.startsWith(KEY),
        JsonPointer.compile(text.substring(text.indexOf('/'))),
        new PayloadJson(registry));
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
  private record JsonField(String label, boolean inKey, JsonPointer pointer, PayloadJson json)
      implements RecordField {
    @Override
    public @Nullable String whyUndecoded() {
      return json.problem();
    }

    @Override
    public @Nullable Key of(RecordView record) {
      Key part = inKey ? record.key() : record.value();
      if (part == null) {
        return null;
      }
      byte[] bytes =
          json.of(
              part.bytes(),
              inKey
                  ? SchemaRegistry.keySubject(record.topic)
                  : SchemaRegistry.valueSubject(record.topic),
              () -> record.headerSchemaId(inKey ? SchemaId.Headers.KEY : SchemaId.Headers.VALUE));
      try (JsonParser parser =
          new FilteringParserDelegate(
              JSON.createParser(bytes),
              new JsonPointerBasedFilter(pointer),
              TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
              false)) {
        JsonToken token = parser.nextToken();
        if (token == null || token == JsonToken.VALUE_NULL) {
          return null;
        }
        return Key.of(token.isScalarValue() ? parser.getText() : compact(parser));
      } catch (IOException notJson) {
        return null;
      }
    }

    private static String compact(JsonParser parser) throws IOException {
      StringWriter text = new StringWriter();
      try (JsonGenerator out = JSON.createGenerator(text)) {
        out.copyCurrentStructure(parser);
      }
      return text.toString();
    }
  }
}
