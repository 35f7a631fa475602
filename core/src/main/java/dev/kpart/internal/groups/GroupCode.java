package dev.kpart.internal.groups;

import dev.kpart.internal.report.FindingCode;

/** What any command that looks at groups can find. */
public enum GroupCode implements FindingCode {
  STREAMS_APPLICATION(
      "A Kafka Streams application reads the topic, and its state does not fit a new count."),
  NO_GROUPS("No group is seen to read the topic."),
  GROUP_SKIPPED("A group has no offsets on the topic, or may not be described."),
  NO_OFFSETS("A group has no offset on some partitions, so all their records count as lag."),
  OFFSETS_PENDING(
      "A group's offsets are pending in an open transaction, so its earlier ones are used."),
  MIXED_SUBSCRIPTIONS("Members subscribe to different topics, and some partitions go unread."),
  UNOWNED_PARTITIONS("No member owns some partitions."),
  TOPICS_FROM_OFFSETS("Topics are known only by the group's offsets, and it may have left them.");

  private final String meaning;

  GroupCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
