package dev.kpart.internal.capacity;

import dev.kpart.internal.report.FindingCode;

/** What the choice of a partition count can find. */
public enum CapacityCode implements FindingCode {
  RECOMMENDED_COUNT("The partition count that the peak needs, with its arithmetic."),
  RATE_LOWER_BOUND("A group that keeps up shows only the least that its consumers can do."),
  NO_COUNT_ENOUGH("At every count that was tried, one partition gets more than a consumer should.");

  private final String meaning;

  CapacityCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
