package dev.kpart.internal.repair;

import dev.kpart.internal.report.FindingCode;

/** What a repair can find. */
public enum RepairCode implements FindingCode {
  RECREATED_KEYS("Keys were written again during a repair.");

  private final String meaning;

  RepairCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
