package dev.kpart.formats.internal.text;

import dev.kpart.internal.Words;
import dev.kpart.plan.GrowthReport;

/** How text and HTML put a growth's verdict. */
public final class GrowthVerdicts {

  private GrowthVerdicts() {}

  public static String sentence(GrowthReport report) {
    String count = Words.count(report.to(), "partition");
    return switch (report.verdict()) {
      case IN_PLACE -> "It can grow in place, with its clients stopped for a moment.";
      case NOT_IN_PLACE -> "Do not change its count in place.";
      case CANNOT_TELL -> "Whether it can grow in place cannot be told.";
      case UNCHANGED -> "It has " + count + " already, and nothing was changed.";
      case GROWN -> "It has " + count + " now, and order was kept.";
      case AT_RISK -> "It has " + count + " now, but order is at risk. Do not start the producers.";
    };
  }

  public static String label(GrowthReport report) {
    return switch (report.verdict()) {
      case GROWN -> "Done";
      case AT_RISK -> "Fail";
      default -> report.to() < report.from() ? "Shrink" : "Grow";
    };
  }
}
