package dev.kpart.internal.skew;

import dev.kpart.internal.report.FindingCode;

/** What skew can find. */
public enum SkewCode implements FindingCode {
  EVEN("The load is even, or uneven by luck or by too little to matter."),
  FEW_KEYS("Too few keys carry the traffic for it to average out."),
  FEW_KEYS_SEEN("The load is even so far, but its few keys are spread unevenly and will stay so."),
  EMPTY_KEY("The empty key is hashed like any other, and gathers on one partition."),
  PINNED("Skew found a partition with far more keys than their hash would send there."),
  COLLIDING_KEYS("The hash itself gathers these keys on one partition."),
  BETTER_COUNT("A larger partition count would spread the load clearly better."),
  NO_BETTER_COUNT("None of the counts that were tried is much better."),
  COUNT_WILL_NOT_HELP("More partitions cannot mend this skew."),
  UNEVEN_LEADERS("One broker leads clearly more of the topic's partitions than it must."),
  PEAK_UNSURE("The busiest minute cannot be told, or may have been busier than the records show."),
  NO_KEYS_SEEN("Offsets and sizes show no keys, and so no cause."),
  PARTITIONS_MISSING("A tool's output leaves out some partitions.");

  private final String meaning;

  SkewCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
