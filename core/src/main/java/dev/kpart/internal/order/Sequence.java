package dev.kpart.internal.order;

import dev.kpart.Key;
import dev.kpart.internal.Times;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value of the field that should rise: a number, or a time in seconds.
 *
 * @param nanos the fraction, in billionths
 */
public record Sequence(long whole, int nanos, Kind kind) implements Comparable<Sequence> {
  private static final int MOST_DIGITS = 18;
  private static final int LONGEST = 64;
  private static final Pattern DECIMAL = Pattern.compile("[+-]?\\d+(\\.\\d+)?([eE][+-]?\\d{1,2})?");
  private static final Pattern POSTGRES_LSN =
      Pattern.compile("(\\p{XDigit}{1,7})/(\\p{XDigit}{1,8})");

  /** Values of two kinds are not compared. */
  public enum Kind {
    NUMBER,
    TIME
  }

  public static Sequence of(long number) {
    return new Sequence(number, 0, Kind.NUMBER);
  }

  static Sequence of(Instant time) {
    return new Sequence(time.getEpochSecond(), time.getNano(), Kind.TIME);
  }

  /** Reads digits, an ISO time, PostgreSQL's "16/B374D848", or a binary int or long; else null. */
  public static @Nullable Sequence parse(Key value) {
    byte[] bytes = value.bytes();
    long number = 0;
    int digits = 0;
    while (digits < Math.min(bytes.length, MOST_DIGITS)
        && bytes[digits] >= '0'
        && bytes[digits] <= '9') {
      number = 10 * number + bytes[digits++] - '0';
    }
    if (digits == bytes.length) {
      return digits == 0 ? null : of(number);
    }
    // A counter in the other byte order starts with no zero, and would seem to jump about.
    if (bytes[0] == 0 && (bytes.length == Integer.BYTES || bytes.length == Long.BYTES)) {
      ByteBuffer binary = ByteBuffer.wrap(bytes);
      return of(bytes.length == Long.BYTES ? binary.getLong() : binary.getInt());
    }
    try {
      return bytes.length > LONGEST ? null : parse(value.text().strip());
    } catch (ArithmeticException | DateTimeException neither) {
      return null;
    }
  }

  @Override
  public int compareTo(Sequence other) {
    return whole != other.whole
        ? Long.compare(whole, other.whole)
        : Integer.compare(nanos, other.nanos);
  }

  boolean isWhole() {
    return kind == Kind.NUMBER && nanos == 0;
  }

  @Override
  public String toString() {
    return kind == Kind.TIME
        ? Instant.ofEpochSecond(whole, nanos).toString()
        : BigDecimal.valueOf(whole)
            .add(BigDecimal.valueOf(nanos, 9))
            .stripTrailingZeros()
            .toPlainString();
  }

  private static Sequence parse(String text) {
    if (DECIMAL.matcher(text).matches()) {
      BigDecimal number = new BigDecimal(text);
      BigDecimal whole = number.setScale(0, RoundingMode.FLOOR);
      return new Sequence(
          whole.longValueExact(), number.subtract(whole).movePointRight(9).intValue(), Kind.NUMBER);
    }
    Matcher lsn = POSTGRES_LSN.matcher(text);
    if (lsn.matches()) {
      return of(Long.parseLong(lsn.group(1), 16) << 32 | Long.parseLong(lsn.group(2), 16));
    }
    // Databases print a space for the T.
    TemporalAccessor time =
        Times.ISO.parseBest(text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
    return of(
        time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : Instant.from(time));
  }
}
