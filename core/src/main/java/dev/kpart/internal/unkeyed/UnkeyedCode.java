package dev.kpart.internal.unkeyed;

import dev.kpart.internal.report.FindingCode;

/** What unkeyed can find. */
public enum UnkeyedCode implements FindingCode {
  SWITCHING_RULE("This is when the producer moves on to another partition."),
  FEW_RUNS("The records fall into too few runs to spread evenly."),
  ROUND_ROBIN_SKIPS("Some releases' round-robin partitioner skips every second partition."),
  ASSUMED_RATE("The speed of a burst was assumed."),
  SHARED_REQUESTS("Unfinished batches go out early with a full one for the same broker.");

  private final String meaning;

  UnkeyedCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
