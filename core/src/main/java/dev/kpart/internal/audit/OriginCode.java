package dev.kpart.internal.audit;

import dev.kpart.internal.report.FindingCode;

/** What the search for who misplaced records can find. */
public enum OriginCode implements FindingCode {
  TELLTALE(
      "Every misplaced record has one header value or value schema id, which marks its producer."),
  MISPLACING_ORIGIN(
      "The producer, or the value of a field, that most misplaced records come from."),
  ORIGINS_UNREAD(
      "The records could not be read a second time, so who misplaced them is not known.");

  private final String meaning;

  OriginCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
