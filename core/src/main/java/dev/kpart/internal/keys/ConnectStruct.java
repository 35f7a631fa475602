package dev.kpart.internal.keys;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A struct as Connect's StringConverter prints it, such as {@code Struct{id=7,site=a}}. It escapes
 * nothing, so a value that holds ",name=" is taken for two fields.
 */
public final class ConnectStruct {
  private static final String OPENING = "Struct{";
  private static final int LONGEST = 1 << 16;
  private static final Pattern NAME = Pattern.compile("([^=,{}]{1,256}+)=");

  private ConnectStruct() {}

  /** A quick test, which every struct passes. */
  public static boolean mayBe(byte[] array, int offset, int length) {
    return length > OPENING.length() && array[offset] == 'S' && array[offset + length - 1] == '}';
  }

  /** Returns each leaf's text by its dotted path, or null if this is no struct. */
  static @Nullable SortedMap<String, String> fields(String text) {
    if (!text.startsWith(OPENING) || !text.endsWith("}") || text.length() > LONGEST) {
      return null;
    }
    SortedMap<String, String> fields = new TreeMap<>();
    List<String> parents = new ArrayList<>();
    int end = text.length() - 1;
    Matcher name = NAME.matcher(text);
    for (int at = OPENING.length(); at < end; ) {
      if (!name.region(at, end).lookingAt()) {
        return null;
      }
      String field = name.group(1);
      int value = name.end();
      if (text.startsWith(OPENING, value) && parents.size() < KeySchema.DEEPEST) {
        parents.add(field + ".");
        at = value + OPENING.length();
        continue;
      }
      int next = text.indexOf(',', value);
      while (next >= 0 && !name.region(next + 1, end).lookingAt()) {
        next = text.indexOf(',', next + 1);
      }
      next = next < 0 ? end : next;
      String path = String.join("", parents) + field;
      int valueEnd = next;
      while (!parents.isEmpty() && valueEnd > value && text.charAt(valueEnd - 1) == '}') {
        parents.remove(parents.size() - 1);
        valueEnd--;
      }
      if (fields.put(path, text.substring(value, valueEnd)) != null) {
        return null;
      }
      at = next + 1;
    }
    return fields.isEmpty() || !parents.isEmpty() ? null : fields;
  }
}
