package dev.kpart.internal;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Numbers, times and users' text as every message shows them, whatever the locale. */
public final class Words {
  private static final Pattern SHELL_SAFE = Pattern.compile("[\\w.,:/@%+=-]+");

  private Words() {}

  /** "21,000". */
  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** "1 key", "2,200 keys". */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /** "1 key is", "2 keys are": the count followed by the verb form that agrees with it. */
  public static String count(long value, String noun, String singularVerb, String pluralVerb) {
    return count(value, noun) + " " + (value == 1 ? singularVerb : pluralVerb);
  }

  /** "1 partition", "3 and 6 partitions": the counts that a topic had, or may have. */
  public static String partitionCounts(List<Integer> counts) {
    return partitionCounts(counts, counts.size());
  }

  /** The same, shortened as by {@link #list(List, int)}. */
  public static String partitionCounts(List<Integer> counts, int limit) {
    return list(counts, limit) + (counts.equals(List.of(1)) ? " partition" : " partitions");
  }

  /** "31.1%" for 0.311. */
  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", share * 100);
  }

  /** The same, but "0.14%" and "0.075%": on a large topic every partition's share is small. */
  public static String finePercent(double share) {
    return share == 0 || share >= 0.01
        ? percent(share)
        : String.format(Locale.ROOT, share >= 0.001 ? "%.2f%%" : "%.3f%%", share * 100);
  }

  /** "2026-12-19T11:22:40Z", which --since and --until accept. */
  public static String time(Instant time) {
    return Instant.ofEpochSecond(time.getEpochSecond()).toString();
  }

  /** "2026-12-19T11:22:40.050Z". */
  public static String exactTime(Instant time) {
    return ExactTime.FORMAT.format(time);
  }

  /** Apart, since a formatter takes time to load and most commands need none. */
  private static final class ExactTime {
    static final DateTimeFormatter FORMAT =
        DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);
  }

  /** "340 ms", "18 s", "5 min", "26 h", "7 days". */
  public static String duration(long millis) {
    if (millis < 1_000) {
      return millis + " ms";
    }
    long seconds = Math.round(millis / 1000.0);
    if (seconds < 120) {
      return seconds + " s";
    }
    if (seconds < 7_200) {
      return Math.round(seconds / 60.0) + " min";
    }
    return seconds < 172_800
        ? Math.round(seconds / 3600.0) + " h"
        : Math.round(seconds / 86_400.0) + " days";
  }

  /** "1,250", but "2.5" and "0.04" where a whole number would hide too much. */
  public static String rate(double perSecond) {
    return perSecond == 0 || perSecond >= 10
        ? number(Math.round(perSecond))
        : String.format(Locale.ROOT, perSecond >= 0.1 ? "%.1f" : "%.2f", perSecond);
  }

  /** "512 B", "1.5 MB". */
  public static String bytes(long bytes) {
    int power = bytes < 1000 ? 0 : (int) (Math.log10((double) bytes) / 3);
    return power == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %cB", bytes / Math.pow(1000, power), "kMGTPE".charAt(power - 1));
  }

  /** "a", "a and b", "a, b and c". */
  public static String list(List<?> items) {
    List<String> words = items.stream().map(String::valueOf).toList();
    int last = words.size() - 1;
    return last < 1
        ? String.join("", words)
        : String.join(", ", words.subList(0, last)) + " and " + words.get(last);
  }

  /** The same, but past the limit "a, b and 7 more". */
  public static String list(List<?> items, int limit) {
    if (items.size() <= limit) {
      return list(items);
    }
    List<Object> shown = new ArrayList<>(items.subList(0, limit));
    shown.add(number(items.size() - limit) + " more");
    return list(shown);
  }

  /** "p0, p3 and 7 more". */
  public static String partitions(Collection<Integer> numbers, int limit) {
    return list(numbers.stream().map(p -> "p" + p).toList(), limit);
  }

  /** Returns the constant that {@link #of} spells so. */
  public static <E extends Enum<E>> Optional<E> named(E[] constants, String spelling) {
    return Stream.of(constants).filter(constant -> of(constant).equals(spelling)).findFirst();
  }

  /** "at-risk" for AT_RISK. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Cuts the middle out of long text, since keys often differ only at one end. */
  public static String shorten(String text, int limit) {
    return shorten(text, limit, "...");
  }

  /** The same, with a checksum of the whole text in the gap: "tenant...#3fa9c2...order". */
  public static String shortenDistinctly(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    CRC32 checksum = new CRC32();
    checksum.update(text.getBytes(StandardCharsets.UTF_8));
    return shorten(text, limit, "...#%06x...".formatted(checksum.getValue() & 0xffffff));
  }

  private static String shorten(String text, int limit, String gap) {
    if (text.length() <= limit || text.codePointCount(0, text.length()) <= limit) {
      return text;
    }
    int kept = Math.max(0, limit - gap.length());
    return text.substring(0, text.offsetByCodePoints(0, kept - kept / 2))
        + gap
        + text.substring(text.offsetByCodePoints(text.length(), -(kept / 2)));
  }

  /** Spells out every character that a terminal would obey or hide. */
  public static String escape(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      if (!isInvisible(c)) {
        escaped.appendCodePoint(c);
      } else {
        escaped.append(
            switch (c) {
              case '\t' -> "\\t";
              case '\n' -> "\\n";
              case '\r' -> "\\r";
              default -> String.format(c < 0x80 ? "\\x%02x" : "\\u%04x", c);
            });
      }
    }
    return escaped.toString();
  }

  public static boolean isInvisible(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      case Character.SPACE_SEPARATOR -> codePoint != ' ';
      default -> false;
    };
  }

  /** Makes text one word of a suggested shell command. */
  public static String shellWord(String text) {
    if (text.codePoints().noneMatch(Words::isInvisible)) {
      return SHELL_SAFE.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
    }
    // Bash and zsh turn these escapes back into bytes, and a terminal shows them as they are.
    StringBuilder word = new StringBuilder("$'");
    for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
      boolean plain = b >= ' ' && b < 0x7f && b != '\\' && b != '\'' && b != '!';
      word.append(plain ? String.valueOf((char) b) : "\\x%02x".formatted(b));
    }
    return word + "'";
  }

  /** Makes a sentence of a phrase. */
  public static String sentence(String phrase) {
    return Character.toUpperCase(phrase.charAt(0)) + phrase.substring(1) + ".";
  }
}
