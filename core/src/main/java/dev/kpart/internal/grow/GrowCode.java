package dev.kpart.internal.grow;

import dev.kpart.internal.report.FindingCode;

/** What grow can find. */
public enum GrowCode implements FindingCode {
  ORDER("A consumer that is behind can read a moved key's new records first."),
  STATEFUL_PROCESSORS("A moved key's state stays in its old task."),
  ALREADY_DISPLACED("Some keys are outside their partition even today."),
  CHEAPER_COUNT("A count nearby moves fewer keys."),
  GROWTH_POINTLESS("One key has so many of the records that more partitions will hardly help."),
  SAME_COUNT("The topic has that count already."),
  CANNOT_SHRINK("Kafka cannot take partitions away from a topic."),
  INTERNAL_TOPIC("The topic is one of Kafka's own."),
  GROUP_LAG("A group is behind."),
  NO_LAG("No group is behind."),
  GROUP_MAY_SKIP("A group could skip the first records of the new partitions."),
  COPARTITIONED_TOPICS("A group also reads a topic of the same count, and may join the two."),
  OTHER_TOPICS("A group also reads topics of other counts."),
  PRODUCERS_KEEP_OLD_COUNT("Running producers use the old count for up to five minutes."),
  PRODUCERS_SKIPPED("The brokers would not list the topic's producers."),
  HANDOVER("Producers carry the handover plug-in: for how long sends would be held, or why not."),
  HANDOVER_SKIPPED("What a handover needs could not be read."),
  HANDED_OVER("Running producers were held, and then released at the new count or scheme."),
  HANDOVER_UNCONFIRMED("A producer did not confirm that it follows a handover."),
  RECORDS_IN_HAND("A running group may have committed records that it was still handling."),
  GROWTH_NOT_RECORDED("The growth could not be recorded for later checks."),
  OFFSETS_GIVEN("Groups were given an offset on the partitions where they had none."),
  WRITTEN_DURING_GROWTH("A producer wrote while the partitions were being added."),
  UNREAD_MOVED_KEYS("A group has yet to read records that are not where their keys go now.");

  private final String meaning;

  GrowCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
