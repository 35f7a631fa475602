package dev.kpart.internal.forecast;

import dev.kpart.internal.report.FindingCode;

/** What a forecast of skew or growth can find. */
public enum ForecastCode implements FindingCode {
  SCHEME_INFERRED("The forecast is for the scheme that fits the records, which is not Java's."),
  SCHEME_ASSUMED("Java's scheme is assumed, since no other was named or seen."),
  SCHEME_AMBIGUOUS("Several schemes fit today's count, but part at another."),
  SCHEME_DIFFERS("The scheme that was named is not what placed the records."),
  COUNT_INFERRED("A dump's partition count was worked out from its keys."),
  COUNT_UNKNOWN("Skew cannot tell a dump's partition count, and takes the lowest possible.");

  private final String meaning;

  ForecastCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
