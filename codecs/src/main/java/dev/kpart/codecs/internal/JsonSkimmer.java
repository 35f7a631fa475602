package dev.kpart.codecs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import dev.kpart.Key;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a whole number or a simple string by its path of names. A check of order asks that of every
 * record, and making a parser for each would cost more than all the rest of an audit.
 */
final class JsonSkimmer {
  private static final int UNSURE = -1;

  private final List<byte[]> path = new ArrayList<>();

  JsonSkimmer(JsonPointer pointer) {
    for (JsonPointer rest = pointer; !rest.matches(); rest = rest.tail()) {
      path.add(rest.getMatchingProperty().getBytes(UTF_8));
    }
  }

  /** Returns null for anything else, such as an escape or an array on the way: a parser decides. */
  @Nullable Key find(byte[] json, int start, int end) {
    int at = afterSpaces(json, start, end);
    for (int i = 0; i < path.size() && at != UNSURE; i++) {
      at = member(json, at, end, path.get(i));
    }
    if (at == UNSURE || at >= end) {
      return null;
    }
    if (json[at] == '"') {
      int close = plainStringEnd(json, at + 1, end);
      return close == UNSURE ? null : Key.of(json, at + 1, close - at - 1);
    }
    int after = at;
    while (after < end && json[after] >= '0' && json[after] <= '9') {
      after++;
    }
    boolean isWhole =
        after > at
            && after < end
            && (json[after] == ',' || json[after] == '}')
            && (json[at] != '0' || after == at + 1);
    return isWhole ? Key.of(json, at, after - at) : null;
  }

  /** Returns where the value of the object's first member with this name starts. */
  private static int member(byte[] json, int object, int end, byte[] name) {
    for (int at = object, opener = '{'; at < end && json[at] == opener; opener = ',') {
      int quote = afterSpaces(json, at + 1, end);
      int close = quote < end && json[quote] == '"' ? plainStringEnd(json, quote + 1, end) : UNSURE;
      int colon = close == UNSURE ? end : afterSpaces(json, close + 1, end);
      if (colon == end || json[colon] != ':') {
        return UNSURE;
      }
      if (Arrays.equals(json, quote + 1, close, name, 0, name.length)) {
        return afterSpaces(json, colon + 1, end);
      }
      at = afterValue(json, colon + 1, end);
    }
    return UNSURE;
  }

  private static int afterValue(byte[] json, int start, int end) {
    int depth = 0;
    for (int at = start; at < end; at++) {
      byte b = json[at];
      if (b == '"') {
        for (at++; at < end && json[at] != '"'; at++) {
          at += json[at] == '\\' ? 1 : 0;
        }
      } else if (b == '{' || b == '[') {
        depth++;
      } else if (b == ',' ? depth == 0 : (b == '}' || b == ']') && depth-- == 0) {
        return at;
      }
    }
    return end;
  }

  private static int plainStringEnd(byte[] json, int start, int end) {
    int at = start;
    while (at < end && json[at] >= ' ' && json[at] != '"' && json[at] != '\\') {
      at++;
    }
    return at < end && json[at] == '"' ? at : UNSURE;
  }

  private static int afterSpaces(byte[] json, int start, int end) {
    int at = start;
    while (at < end && (json[at] == ' ' || json[at] == '\n')) {
      at++;
    }
    return at;
  }
}
