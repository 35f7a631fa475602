package dev.kpart.formats.internal.input.read;

import dev.kpart.internal.Times;
import java.time.DateTimeException;
import java.time.OffsetDateTime;

/** Reads ISO times with a zone, which cannot be misread. */
public final class IsoTime {

  private IsoTime() {}

  /** Returns milliseconds since 1970, or {@link RecordOutput#ABSENT} for any other text. */
  public static long millis(String text) {
    try {
      return text.isEmpty()
          ? RecordOutput.ABSENT
          : OffsetDateTime.parse(text.replace(' ', 'T'), Times.ISO).toInstant().toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      return RecordOutput.ABSENT;
    }
  }
}
