package dev.kpart.internal.copartition;

import dev.kpart.internal.report.FindingCode;

/** What copartition can find. */
public enum CopartitionCode implements FindingCode {
  PARTITION_COUNTS_DIFFER("The two topics have different partition counts."),
  KEY_ENCODINGS_DIFFER("The two topics serialize their keys differently."),
  MISMATCHED_KEYS("Shared keys are on different partitions, though no check failed."),
  NO_SHARED_KEYS("The two topics have no key in common.");

  private final String meaning;

  CopartitionCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
