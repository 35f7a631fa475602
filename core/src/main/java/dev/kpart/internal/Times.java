package dev.kpart.internal;

import dev.kpart.Key;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations and times as flags take them. */
public final class Times {
  /** An ISO time, whose zone can be Z, +01, +0100 or +01:00, or be left out. */
  public static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendPattern("[XXXXX][XX][X]['['VV']']")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private static final Pattern DURATION = Pattern.compile("(\\d{1,9})(ms|s|m|h|d|)");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  private Times() {}

  /** "500ms", "15s", "5m", "24h" or "7d". A bare number is seconds. */
  private static Optional<Duration> duration(String text) {
    Matcher matcher = DURATION.matcher(text);
    if (!matcher.matches()) {
      return Optional.empty();
    }
    long amount = Long.parseLong(matcher.group(1));
    return Optional.of(
        switch (matcher.group(2)) {
          case "ms" -> Duration.ofMillis(amount);
          case "s", "" -> Duration.ofSeconds(amount);
          case "m" -> Duration.ofMinutes(amount);
          case "h" -> Duration.ofHours(amount);
          default -> Duration.ofDays(amount);
        });
  }

  /** A flag's time within limits. */
  public static Duration duration(String flag, String text, String least, String most) {
    return duration(text)
        .filter(
            time ->
                time.compareTo(duration(least).orElseThrow()) >= 0
                    && time.compareTo(duration(most).orElseThrow()) <= 0)
        .orElseThrow(
            () ->
                new BadInputException(
                    "%s takes a time from %s to %s, such as 15s or 2m, not %s."
                        .formatted(flag, least, most, Key.of(text).quoted())));
  }

  /** An age, or an ISO date or time. Without an offset it is UTC, like every time kpart prints. */
  public static Instant instant(String flag, String text, Instant now) {
    try {
      // A bare number may as well be a year, a date or seconds since 1970, so an age needs its
      // unit.
      return duration(text)
          .filter(age -> !text.matches("\\d+"))
          .map(now::minus)
          .orElseGet(() -> iso(text));
    } catch (DateTimeParseException e) {
      throw new BadInputException(
          flag
              + " takes a time such as 2026-12-19T11:22:40Z or an age such as 24h, not "
              + Key.of(text).quoted()
              + ".",
          e);
    }
  }

  private static Instant iso(String text) {
    if (!DATE.matcher(text).lookingAt() || DATE.matcher(text).matches()) {
      return LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
    }
    TemporalAccessor time =
        DateTimeFormatter.ISO_DATE_TIME.parseBest(
            text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
    return time instanceof LocalDateTime local
        ? local.toInstant(ZoneOffset.UTC)
        : Instant.from(time);
  }
}
