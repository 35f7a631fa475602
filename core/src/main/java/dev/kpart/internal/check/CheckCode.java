package dev.kpart.internal.check;

import dev.kpart.internal.report.FindingCode;

/** What a check can find. */
public enum CheckCode implements FindingCode {
  PLACEMENT_CHANGED("A partitioner in use is not one that the baseline has."),
  KEYS_CHANGED("Keys arrive in a form that the topic did not have, such as UUIDs in place of ids."),
  SKEWED("One partition has at least three times as many offsets as the others have on average."),
  NOT_COPARTITIONED(
      "A Kafka Streams application reads two topics that cannot be joined as they are."),
  TOPIC_GONE("A topic of the baseline, or one that was being watched, is no longer listed.");

  private final String meaning;

  CheckCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
