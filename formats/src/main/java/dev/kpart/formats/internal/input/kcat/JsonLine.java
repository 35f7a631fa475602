package dev.kpart.formats.internal.input.kcat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.Bytes;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.internal.BadInputException;

/**
 * Walks one line of JSON as bytes. kcat writes a key's bytes above 127 raw, whether or not they are
 * UTF-8, so a JSON library would reject the line or change the key.
 */
final class JsonLine {
  private static final byte[] NULL = "null".getBytes(UTF_8);

  private byte[] bytes = {};
  private int at;
  private int end;

  /** The last value read: a string's content, unescaped in place, or the text of anything else. */
  int valueStart;

  int valueEnd;
  boolean isString;

  void open(byte[] line, int start, int lineEnd) {
    bytes = line;
    at = start;
    end = lineEnd;
  }

  /** Moves past the character if it comes next. */
  boolean take(char wanted) {
    if (atEnd() || bytes[at] != wanted) {
      return false;
    }
    at++;
    return true;
  }

  void expect(char wanted) {
    if (!take(wanted)) {
      throw broken();
    }
  }

  boolean atEnd() {
    while (at < end && (bytes[at] == ' ' || bytes[at] == '\t')) {
      at++;
    }
    return at == end;
  }

  void readValue() {
    isString = take('"');
    valueStart = at;
    if (isString) {
      unescape();
      return;
    }
    int depth = 0;
    while (at < end && (depth > 0 || ",} \t".indexOf(bytes[at]) < 0)) {
      switch (bytes[at++]) {
        case '{', '[' -> depth++;
        case '}', ']' -> depth--;
        case '"' -> skipString();
        default -> {}
      }
    }
    valueEnd = at;
    if (depth != 0 || valueEnd == valueStart) {
      throw broken();
    }
  }

  boolean valueIs(byte[] text) {
    return Bytes.equal(bytes, valueStart, valueEnd, text);
  }

  Key key() {
    return Key.of(bytes, valueStart, valueEnd - valueStart);
  }

  boolean isNull() {
    return !isString && valueIs(NULL);
  }

  /** Returns the value if it is a whole number from 0 up, else {@link RecordOutput#ABSENT}. */
  long number() {
    return valueEnd > valueStart && Bytes.digitsEnd(bytes, valueStart, valueEnd) == valueEnd
        ? Bytes.number(bytes, valueStart, valueEnd)
        : RecordOutput.ABSENT;
  }

  BadInputException broken() {
    return new BadInputException(
        (at >= end ? "The JSON is cut off" : "The JSON is damaged")
            + "; take the dump again, or delete this line to read the rest.");
  }

  private void skipString() {
    for (byte b = next(); b != '"'; b = next()) {
      if (b == '\\') {
        next();
      }
    }
  }

  private void unescape() {
    int to = at;
    for (byte b = next(); b != '"'; b = next()) {
      if (b != '\\') {
        bytes[to++] = b;
        continue;
      }
      int c = escaped();
      if (c < 0x80) {
        bytes[to++] = (byte) c;
      } else {
        byte[] encoded = Character.toString(c).getBytes(UTF_8);
        System.arraycopy(encoded, 0, bytes, to, encoded.length);
        to += encoded.length;
      }
    }
    valueEnd = to;
  }

  private int escaped() {
    byte b = next();
    if (b != 'u') {
      int known = "\"\\/bfnrt".indexOf(b);
      if (known < 0) {
        throw broken();
      }
      return "\"\\/\b\f\n\r\t".charAt(known);
    }
    char unit = hexUnit();
    if (Character.isHighSurrogate(unit)
        && at + 1 < end
        && bytes[at] == '\\'
        && bytes[at + 1] == 'u') {
      at += 2;
      char low = hexUnit();
      return Character.isLowSurrogate(low) ? Character.toCodePoint(unit, low) : 0xfffd;
    }
    return Character.isSurrogate(unit) ? 0xfffd : unit;
  }

  private char hexUnit() {
    int unit = 0;
    for (int i = 0; i < 4; i++) {
      int digit = Character.digit(next(), 16);
      if (digit < 0) {
        throw broken();
      }
      unit = 16 * unit + digit;
    }
    return (char) unit;
  }

  private byte next() {
    if (at == end) {
      throw broken();
    }
    return bytes[at++];
  }
}
