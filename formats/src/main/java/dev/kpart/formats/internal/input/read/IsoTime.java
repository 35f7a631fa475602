package dev.kpart.formats.internal.input.read;

import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Locale;

/** Reads ISO times with a zone, which cannot be misread. */
public final class IsoTime {
  /** The zone can be Z, +01, +0100 or +01:00. */
  private static final DateTimeFormatter FORMAT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendPattern("[XXXXX][XX][X]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private IsoTime() {}

  /** Returns milliseconds since 1970, or {@link RecordOutput#ABSENT} for any other text. */
  public static long millis(String text) {
    try {
      return text.isEmpty()
          ? RecordOutput.ABSENT
          : OffsetDateTime.parse(text.replace(' ', 'T'), FORMAT).toInstant().toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      return RecordOutput.ABSENT;
    }
  }
}
