package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Lines across a plot at round times, each with its time in UTC below it. */
final class TimeAxis {
  /** As many labels as fit a phone. */
  private static final int MOST_STEPS = 6;

  private static final long MINUTE = Duration.ofMinutes(1).toMillis();
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final List<Long> STEPS =
      Stream.of("1S 2S 5S 10S 15S 30S 1M 2M 5M 10M 15M 30M 1H 2H 3H 6H 12H 24H".split(" "))
          .map(step -> Duration.parse("PT" + step).toMillis())
          .toList();

  private TimeAxis() {}

  static Element of(Instant start, Instant end) {
    long from = start.toEpochMilli();
    long span = end.toEpochMilli() - from;
    long step =
        STEPS.stream()
            .filter(one -> one * MOST_STEPS >= span)
            .findFirst()
            .orElse((span / MOST_STEPS / DAY + 1) * DAY);
    Element axis = el("svg.times");
    for (long after = step - Math.floorMod(from, step); after > 0 && after < span; after += step) {
      long time = from + after;
      String at = Charts.along((double) after, (double) span);
      String pattern =
          span > 365 * DAY
              ? "yyyy-MM"
              : time % DAY == 0 ? "d MMM" : step < MINUTE ? "HH:mm:ss" : "HH:mm";
      axis.add(
          el("line").with("x1", at).with("x2", at).with("y2", "100%"),
          el(
                  "text",
                  DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
                      .format(Instant.ofEpochMilli(time).atOffset(ZoneOffset.UTC)))
              .with("x", at)
              .with("y", "100%")
              .with("dy", 13));
    }
    return axis;
  }
}
