package dev.kpart.formats.internal.input.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.formats.internal.input.read.Bytes;
import dev.kpart.formats.internal.input.read.RecordOutput;
import java.util.stream.Stream;

/** Reads the labelled columns at the start of a console consumer's record. */
final class ConsoleLabels {
  private static final byte[][] NAMES =
      Stream.of(
              "Partition:",
              "Offset:",
              "CreateTime:",
              "LogAppendTime:",
              "NO_TIMESTAMP",
              "Delivery:",
              "Epoch:")
          .map(name -> name.getBytes(UTF_8))
          .toArray(byte[][]::new);

  private final int count;
  private final byte[] separator;

  long partition;
  long offset;
  long time;

  ConsoleLabels(int count, byte[] separator) {
    this.count = count;
    this.separator = separator;
  }

  /** Returns whether the bytes start with a label. */
  static boolean startAt(byte[] bytes, int start, int end) {
    return nameAt(bytes, start, end) >= 0;
  }

  /** Returns where the first unlabelled column starts, or -1 if the labels are not all there. */
  int read(byte[] bytes, int start, int end) {
    partition = RecordOutput.ABSENT;
    offset = RecordOutput.ABSENT;
    time = RecordOutput.ABSENT;
    int at = start;
    for (int i = 0; i < count; i++) {
      int name = nameAt(bytes, at, end);
      if (name < 0) {
        return -1;
      }
      int value = at + NAMES[name].length;
      int digitsEnd = Bytes.digitsEnd(bytes, value, end);
      long number = digitsEnd > value ? Bytes.number(bytes, value, digitsEnd) : RecordOutput.ABSENT;
      switch (NAMES[name][0]) {
        case 'P' -> partition = number;
        case 'O' -> offset = number;
        case 'C', 'L' -> time = number;
        default -> {}
      }
      at = Bytes.find(bytes, digitsEnd, end, separator);
      if (at == end) {
        return -1;
      }
      at += separator.length;
    }
    return at;
  }

  private static int nameAt(byte[] bytes, int start, int end) {
    for (int name = 0; name < NAMES.length && start < end; name++) {
      if (bytes[start] == NAMES[name][0] && Bytes.startsWith(bytes, start, end, NAMES[name])) {
        return name;
      }
    }
    return -1;
  }
}
