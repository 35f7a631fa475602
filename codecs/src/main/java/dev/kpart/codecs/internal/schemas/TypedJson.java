package dev.kpart.codecs.internal.schemas;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeySchema;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Map;

/** A key as someone typed it, and what all three encoders do with it. */
final class TypedJson {
  /** The key is no value of the schema. The message says why, in a few words. */
  static final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    Misfit(String path, String problem) {
      super((path.isEmpty() ? "it" : Key.of(path).quoted()) + " " + problem, null, false, false);
    }
  }

  static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

  private TypedJson() {}

  static JsonNode parse(String text) {
    try {
      JsonNode node = JSON.readTree(text);
      if (!node.isMissingNode()) {
        return node;
      }
    } catch (IOException | NumberFormatException notJson) {
      // Reported below, as an empty text is.
    }
    throw new Misfit("", "is not JSON");
  }

  static boolean isObject(String text) {
    return text.stripLeading().startsWith("{");
  }

  static String child(String path, String name) {
    return path.isEmpty() ? name : path + "." + name;
  }

  /** As {@link JsonKeys.Parsed#texts} gives a leaf. */
  static String text(JsonNode leaf) {
    return leaf.isTextual() ? leaf.textValue() : leaf.toString();
  }

  /** A field that this schema lacks may be given only with what another schema would fill in. */
  static void requireOmissible(String path, JsonNode value, Map<String, String> defaults) {
    if (defaults.containsKey(path) && (value.isNull() || text(value).equals(defaults.get(path)))) {
      return;
    }
    if (value.isObject() && !value.isEmpty()) {
      value
          .properties()
          .forEach(
              field -> requireOmissible(child(path, field.getKey()), field.getValue(), defaults));
    } else if (!value.isNull()) {
      throw new Misfit(path, "is not one of its fields");
    }
  }

  /** Takes a whole number only as it is, since a rounded one would be another key. */
  static BigInteger whole(String path, JsonNode value, int bits, boolean signed) {
    try {
      // The scale is looked at first: 1e999999999 must not be written out.
      if (value.isNumber() && Math.abs(value.decimalValue().scale()) < 100) {
        BigInteger number = value.decimalValue().toBigIntegerExact();
        if (signed
            ? number.bitLength() < bits
            : number.signum() >= 0 && number.bitLength() <= bits) {
          return number;
        }
      }
    } catch (ArithmeticException notWhole) {
      // Reported below.
    }
    throw new Misfit(path, "is not a whole number that fits " + bits + " bits");
  }

  static void require(boolean holds, String path, String expected) {
    if (!holds) {
      throw new Misfit(path, "is not " + expected);
    }
  }

  static BadInputException refusal(
      String text, KeySchema.Format format, Misfit cause, String next) {
    return new BadInputException(
        "Key %s does not fit the %s (%s); %s."
            .formatted(
                Key.of(text).quoted(),
                format == KeySchema.Format.JSON_SCHEMA ? format.title : format.title + " schema",
                cause.getMessage(),
                next),
        cause);
  }

  /** Returns the start of a library's message. */
  static String cause(Throwable e) {
    // Jackson's own words name its classes and settings.
    if ((e.getCause() instanceof JsonProcessingException ? e.getCause() : e)
        instanceof JsonProcessingException json) {
      JsonLocation at = json.getLocation();
      return "it is not valid JSON"
          + (at == null ? "" : ", at line " + at.getLineNr() + ", column " + at.getColumnNr());
    }
    return Words.shorten(String.valueOf(e.getMessage()).lines().findFirst().orElse(""), 120);
  }
}
