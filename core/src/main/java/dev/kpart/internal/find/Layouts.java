package dev.kpart.internal.find;

import dev.kpart.Key;
import dev.kpart.internal.keys.ConnectStruct;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyVisitor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Notices a key that is laid out unlike the one sought: JSON with other spacing, field order or
 * envelope, or quoted against bare. The sought key's bytes in that layout cannot be foreseen.
 */
final class Layouts implements KeyVisitor {
  private static final Pattern TOKEN =
      Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"(\\s*:)?|[\\w.+-]+");

  private final String sought;
  private boolean differ;

  Layouts(Key sought) {
    this.sought = layout(sought);
  }

  @Override
  public void add(KeyRows key) {
    differ = differ || !layout(key.key()).equals(sought);
  }

  boolean differ() {
    return differ;
  }

  /**
   * Blanks the values: {"id": 7, "name": "x"} is {"id": 0, "name": ""}. Bare text has no layout.
   */
  private static String layout(Key key) {
    String text = key.text();
    if (ConnectStruct.mayBe(key.bytes(), 0, key.length())) {
      return "Struct";
    }
    if (text.isEmpty() || !JsonKeys.opensJson(text.charAt(0))) {
      return "";
    }
    return TOKEN
        .matcher(text)
        .replaceAll(
            token ->
                token.group(1) != null
                    ? Matcher.quoteReplacement(token.group())
                    : token.group().startsWith("\"") ? "\"\"" : "0");
  }
}
