package dev.kpart.formats.internal.input.read;

/** One record's place in a block. A thread moves one span along instead of making many. */
public final class Span {
  public byte[] bytes = {};
  public int start;

  /** Where the first line's line feed is. */
  public int lineEnd;

  /** Where the last line's line feed is: further on if lines follow that start no record. */
  public int end;

  /** A number that rises through the input. */
  public long position;

  /** Returns the end of the first line, without a carriage return. */
  public int textEnd() {
    return Bytes.beforeReturn(bytes, start, lineEnd);
  }

  /** Returns the end of the lines that can be part of the record: a tool's message cannot. */
  public int recordEnd() {
    int at = lineEnd;
    while (at < end && !ToolMessages.startsAt(bytes, at + 1, end)) {
      at = Bytes.lineEnd(bytes, at + 1, end);
    }
    return at;
  }

  /** Counts the lines after the line feed at {@code from} as no records, unless they are blank. */
  public void skipLinesAfter(int from, RecordOutput out) {
    for (int at = from; at < end; ) {
      int next = Bytes.lineEnd(bytes, at + 1, end);
      if (Bytes.beforeReturn(bytes, at + 1, next) > at + 1) {
        out.seen().add(Oddity.NOT_A_RECORD, out.line() + Bytes.countLineEnds(bytes, start, at + 1));
      }
      at = next;
    }
  }

  /** Returns whether more than blank lines and tools' messages follow the first line. */
  public boolean continues() {
    int last = recordEnd();
    for (int at = lineEnd; at < last; at++) {
      if (bytes[at] != '\n' && bytes[at] != '\r') {
        return true;
      }
    }
    return false;
  }
}
