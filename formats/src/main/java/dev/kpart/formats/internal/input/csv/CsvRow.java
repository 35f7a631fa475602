package dev.kpart.formats.internal.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.Bytes;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import java.util.Arrays;

/**
 * Splits rows as {@link CsvSample}'s library does, but in place: making a string of each cell would
 * cost more than all the rest of an audit.
 */
final class CsvRow {
  private static final int MOST_CELLS = 16_384;

  private final byte delimiter;
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private int count;
  private int lines;
  byte[] bytes = {};

  CsvRow(char delimiter) {
    this.delimiter = (byte) delimiter;
  }

  /** A line feed ends a row unless it is in a quoted cell. See {@link BlockSource.Boundary}. */
  int lastRowStart(byte[] text, int end) {
    int last = 0;
    int unquoted = 0;
    while (true) {
      int quote = Bytes.find(text, unquoted, end, (byte) '"');
      // Only a cell's first quote opens it, or the second of a doubled one.
      while (quote < end && quote > unquoted && !endsCell(text[quote - 1])) {
        quote = Bytes.find(text, quote + 1, end, (byte) '"');
      }
      for (int at = quote; at > unquoted && at > last; at--) {
        if (text[at - 1] == '\n') {
          last = at;
        }
      }
      unquoted = Bytes.find(text, quote + 1, end, (byte) '"') + 1;
      if (unquoted > end) {
        return last;
      }
    }
  }

  /** Takes the row at {@code start}, overwriting its quotes, and returns where the next starts. */
  int read(byte[] text, int start, int end) {
    bytes = text;
    count = 0;
    lines = 1;
    int at = start;
    while (true) {
      if (count == starts.length) {
        grow();
      }
      if (at < end && text[at] == '"') {
        at = readQuoted(at + 1, end);
      } else {
        starts[count] = at;
        at = Bytes.findOrLineEnd(text, at, end, delimiter);
        ends[count] = at;
      }
      count++;
      if (at == end || text[at] != delimiter) {
        return at + (at + 1 < end && text[at] == '\r' && text[at + 1] == '\n' ? 2 : 1);
      }
      at++;
    }
  }

  int count() {
    return count;
  }

  /** Returns the number of cells up to the last one that has anything in it. */
  int width() {
    int width = count;
    while (width > 0 && starts[width - 1] == ends[width - 1]) {
      width--;
    }
    return width;
  }

  int firstFilled() {
    int column = 0;
    while (column < count && starts[column] == ends[column]) {
      column++;
    }
    return column;
  }

  int lines() {
    return lines;
  }

  /** A column past the row's end is an empty cell. */
  int start(int column) {
    return column < count ? starts[column] : 0;
  }

  int end(int column) {
    return column < count ? ends[column] : 0;
  }

  boolean is(int column, byte[] text) {
    return Bytes.equal(bytes, start(column), end(column), text);
  }

  /** Returns the cell as Latin-1 text, as in {@link Head}. */
  String text(int column) {
    return new String(bytes, start(column), end(column) - start(column), ISO_8859_1);
  }

  /** Returns a cell of nothing but digits as a number, and any other as -1. */
  long digits(int column) {
    int start = start(column);
    int end = end(column);
    return Bytes.wholeNumber(bytes, start, end);
  }

  private boolean endsCell(byte b) {
    return b == delimiter || b == '\n' || b == '\r';
  }

  private int readQuoted(int start, int end) {
    int to = start;
    int at = start;
    for (; ; at++) {
      if (at == end) {
        throw new BadInputException(
            "A quote is opened and never closed; close it, or double it inside a quoted cell.");
      }
      byte b = bytes[at];
      if (b == '"' && (++at == end || bytes[at] != '"')) {
        break;
      }
      if (b == '\n' || (b == '\r' && at + 1 < end && bytes[at + 1] != '\n')) {
        lines++;
      }
      bytes[to++] = b;
    }
    if (at < end && !endsCell(bytes[at])) {
      throw new BadInputException(
          Prose.of(
              "This is not valid CSV, since text follows a closing quote; look for a stray or"
                  + " unclosed quote. If each whole line is one key, %s.",
              Flag.INPUT_FORMAT.add("keys")));
    }
    starts[count] = start;
    ends[count] = to;
    return at;
  }

  private void grow() {
    if (count == MOST_CELLS) {
      throw new BadInputException(
          Prose.of(
              "The row has over 16,384 cells. If each whole line is one key, %s.",
              Flag.INPUT_FORMAT.add("keys")));
    }
    starts = Arrays.copyOf(starts, 2 * count);
    ends = Arrays.copyOf(ends, 2 * count);
  }
}
