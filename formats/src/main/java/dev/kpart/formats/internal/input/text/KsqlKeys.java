package dev.kpart.formats.internal.input.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kpart.KeyType;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.internal.BadInputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Undoes ksqlDB's guess at a key's type. It prints a key in the first format that all keys so far
 * allow, so text of 4 or 8 bytes comes out as a number, and longer text as a windowed key. Keys are
 * Latin-1 text, as in {@link Head}.
 */
final class KsqlKeys {
  private static final Pattern WINDOWED =
      Pattern.compile("\\[(.*)@(-?\\d{1,19})/(-|-?\\d{1,19})]", Pattern.DOTALL);
  private static final Pattern ESCAPE = Pattern.compile("\\\\x([0-9A-F]{2})");

  private KsqlKeys() {}

  /** Returns the key's bytes, given the first word after "Key format:". */
  static String undo(String format, String key) {
    Matcher windowed = WINDOWED.matcher(key);
    if (format.endsWith(")") && windowed.matches()) {
      String inner = format.substring(format.indexOf('(') + 1, format.length() - 1);
      return undo(inner, windowed.group(1))
          + (windowed.group(3).equals("-") ? "" : number(KeyType.LONG, windowed.group(3)))
          + number(KeyType.LONG, windowed.group(2));
    }
    return switch (format) {
      case "KAFKA_INT" -> number(KeyType.INT, key);
      case "KAFKA_BIGINT" -> number(KeyType.LONG, key);
      // "does not match any supported format": Kafka's Bytes.toString prints the key.
      case "does", "Does" ->
          ESCAPE
              .matcher(key)
              .replaceAll(
                  escape ->
                      Matcher.quoteReplacement(
                          Character.toString(Integer.parseInt(escape.group(1), 16))));
      default -> key;
    };
  }

  private static String number(KeyType type, String digits) {
    try {
      return new String(type.encode(digits), ISO_8859_1);
    } catch (BadInputException notANumber) {
      return digits;
    }
  }
}
