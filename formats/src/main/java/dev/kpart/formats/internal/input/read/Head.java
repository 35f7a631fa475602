package dev.kpart.formats.internal.input.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The first lines of an input, from which its format and layout are told. They are Latin-1 text,
 * one character for each byte, so that binary keys survive.
 *
 * @param lines without their line feeds; carriage returns are kept
 */
public record Head(List<String> lines) {
  /** How many lines of titles and messages may come before the first record. */
  public static final int TITLE_LINES = 20;

  private static final int MOST_LINES = 1000;
  private static final int FEW_LINES = 4;

  /** Takes whole lines, and a part of one only if there is little else. */
  static Head of(byte[] bytes, int length, boolean isWholeInput) {
    List<String> lines = new ArrayList<>();
    for (int start = 0; start < length && lines.size() < MOST_LINES; ) {
      int end = Bytes.lineEnd(bytes, start, length);
      if (end < length || isWholeInput || lines.size() < FEW_LINES) {
        lines.add(new String(bytes, start, end - start, ISO_8859_1));
      }
      start = end + 1;
    }
    return new Head(lines);
  }

  /** Returns the lines that are neither blank nor a tool's own message, without their ends. */
  public List<String> content() {
    List<String> content = new ArrayList<>();
    for (String line : lines) {
      byte[] bytes = line.getBytes(ISO_8859_1);
      int end = Bytes.beforeReturn(bytes, 0, bytes.length);
      if (end > 0 && !ToolMessages.startsAt(bytes, 0, end)) {
        content.add(line.substring(0, end));
      }
    }
    return content;
  }

  /** Returns whether lines end in CRLF throughout, which no run of keys does by chance. */
  public boolean isCrlf() {
    return mostly(lines, line -> line.endsWith("\r")) && lines.get(0).endsWith("\r");
  }

  public static boolean mostly(List<String> texts, Predicate<String> test) {
    return 2 * texts.stream().filter(test).count() > texts.size();
  }

  public static boolean isBinary(String text) {
    return Bytes.isBinary(text.getBytes(ISO_8859_1), 0, text.length());
  }

  /** Returns ordinary text in the form that lines have here. */
  public static String raw(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  /** Returns the bytes of part of a line. */
  public static Key key(String raw) {
    return Key.of(raw.getBytes(ISO_8859_1));
  }

  /** Returns part of a line as ordinary text. */
  public static String text(String raw) {
    return new String(raw.getBytes(ISO_8859_1), UTF_8);
  }
}
