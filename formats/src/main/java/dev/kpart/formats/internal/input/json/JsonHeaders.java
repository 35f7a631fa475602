package dev.kpart.formats.internal.input.json;

import com.fasterxml.jackson.core.JsonToken;
import dev.kpart.Key;
import dev.kpart.formats.internal.input.json.JsonRecord.Field;
import dev.kpart.formats.internal.input.read.DumpRecord;
import dev.kpart.formats.internal.input.read.Export;
import dev.kpart.formats.internal.input.read.Export.Trait;
import dev.kpart.formats.internal.input.read.KeyReading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Headers as tools give them in JSON: an object, a list of pairs, or names and values in turn. */
public final class JsonHeaders {
  private JsonHeaders() {}

  public static void read(Field headers, Export export, DumpRecord record) {
    if (headers.token() == JsonToken.START_OBJECT) {
      for (JsonRecord all : headers.objects()) {
        all.names().forEach(name -> record.header(Key.of(name), value(all.field(name), export)));
      }
    } else if (headers.text().startsWith("[\"")) {
      List<Field> flat = headers.scalars();
      for (int i = 1; i < flat.size(); i += 2) {
        record.header(Key.of(flat.get(i - 1).text()), value(flat.get(i), export));
      }
    } else {
      for (JsonRecord pair : headers.objects()) {
        if (pair.field("Key").isString()) {
          // Go writes Sarama's headers so, with both parts in Base64.
          Field value = pair.field("Value");
          record.header(
              base64(pair.field("Key").text()), value.isNull() ? null : base64(value.text()));
        } else {
          record.header(Key.of(pair.field("key").text()), value(pair.field("value"), export));
        }
      }
    }
  }

  private static @Nullable Key value(Field value, Export export) {
    if (value.token() == JsonToken.START_OBJECT) {
      JsonRecord wrapped = value.objects().get(0);
      Field payload = wrapped.field("payload");
      if (!payload.isAbsent()) {
        // Redpanda Console wraps each value, and puts text in a second pair of quotes.
        return wrapped.field("isPayloadNull").isTrue()
            ? null
            : Key.of(payload.text().replaceFirst("(?s)^\"(.*)\"$", "$1"));
      }
    }
    return value.isNull() ? null : bytes(value.text(), export);
  }

  private static Key bytes(String text, Export export) {
    return export.is(Trait.HEX)
        ? orText(KeyReading.hex(text), text)
        : export.is(Trait.BASE64_HEADERS) ? base64(text) : Key.of(text);
  }

  private static Key base64(String text) {
    return orText(KeyReading.base64(text), text);
  }

  private static Key orText(byte @Nullable [] decoded, String text) {
    return decoded == null ? Key.of(text) : Key.of(decoded);
  }
}
