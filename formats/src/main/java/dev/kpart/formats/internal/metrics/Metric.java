package dev.kpart.formats.internal.metrics;

import java.util.List;
import java.util.Locale;

/** Every metric, once. Alert rules rely on them: never rename or remove one. */
public enum Metric {
  FINDING("1 while a finding holds that no baseline accepts.", "topic", "code", "severity"),
  PARTITIONS("The topic's partition count.", "topic"),

  // Only from watch
  RECORDS_TOTAL("Records read since the watch began.", "topic", "partition"),
  MISPLACED_RECORDS_TOTAL(
      "Records that were not where the expected partitioner puts their key.", "topic"),
  OUT_OF_ORDER_RECORDS_TOTAL(
      "Records whose sequence was below the highest that their key had had.", "topic"),
  REPEATED_RECORDS_TOTAL("Records whose sequence equalled that highest.", "topic"),
  WATCH_LAG_RECORDS("Records that the watch has yet to read.", "topic"),
  WATCH_SKIPPED_RECORDS_TOTAL(
      "Records that were gone or damaged before the watch could read them.", "topic"),
  WATCH_READ_TIMESTAMP_SECONDS("The time up to which every record has been read.", "topic"),
  WATCH_WRITER_KNOWN(
      "1 if the watch knows where the topic's keys belong, and otherwise 0.", "topic"),
  WATCH_TOPICS("How many topics are watched."),

  // Only from check
  ACCEPTED_FINDING("1 for a finding that the baseline accepts.", "topic", "code", "severity"),
  GROUP_FINDING(
      "1 for a finding of a consumer group that no baseline accepts.", "group", "code", "severity"),
  CHECK_TOPICS("How many topics got this verdict.", "verdict"),
  CHECK_COMPLETE("1 if every topic and the groups could be read, and otherwise 0."),
  CHECK_TIMESTAMP_SECONDS("When the check was made.");

  private final String help;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> labels;

  Metric(String help, String... labels) {
    this.help = help;
    this.labels = List.of(labels);
  }

  public String fullName() {
    return "kpart_" + name().toLowerCase(Locale.ROOT);
  }

  public String help() {
    return help;
  }

  public List<String> labels() {
    return labels;
  }

  boolean isCounter() {
    return name().endsWith("_TOTAL");
  }
}
