package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.Words;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Shortens two keys so that the place where they differ stays in sight. */
public final class Contrast {
  private static final String CUT = "...";

  private Contrast() {}

  /** Returns all of what {@link Key#toString} shortens. */
  public static String text(Key key) {
    if (key.decoded() != null) {
      return key.decoded();
    }
    String text = key.text();
    if (text.indexOf(0) >= 0) {
      return "0x" + key.hex();
    }
    return text.isEmpty() || text.startsWith(" ") || text.endsWith(" ") ? '"' + text + '"' : text;
  }

  /** Returns both, escaped, in about so many characters each. */
  public static List<String> of(String first, String second, int limit) {
    int[] a = Words.escape(first).codePoints().toArray();
    int[] b = Words.escape(second).codePoints().toArray();
    int differs = Arrays.mismatch(a, b);
    if (differs < 0) {
      return Collections.nCopies(2, Words.shorten(Words.escape(first), limit));
    }
    int start = Math.min(differs - limit / 3, Math.max(a.length, b.length) - limit + CUT.length());
    return List.of(window(a, start, limit), window(b, start, limit));
  }

  private static String window(int[] text, int start, int limit) {
    int from = start <= CUT.length() || text.length <= limit ? 0 : start;
    int room = limit - (from > 0 ? CUT.length() : 0);
    boolean fits = text.length - from <= room;
    return (from > 0 ? CUT : "")
        + new String(text, from, fits ? text.length - from : room - CUT.length())
        + (fits ? "" : CUT);
  }
}
