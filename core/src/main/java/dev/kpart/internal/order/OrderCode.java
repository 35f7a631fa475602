package dev.kpart.internal.order;

import dev.kpart.internal.report.FindingCode;

/** What a check of order can find. */
public enum OrderCode implements FindingCode {
  OUT_OF_SEQUENCE("A key's records are out of order within their partition, or repeated."),
  MISSING_RECORDS("A field counts by one within each key, and some numbers never came."),
  ORDER_NOT_CHECKED("The source does not show whether each key's records are in order."),
  SEQUENCE_FOUND(
      "A field rises within nearly every key of a sample, so order can be checked by it.");

  private final String meaning;

  OrderCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
