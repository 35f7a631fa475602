package dev.kpart.internal.assign;

import dev.kpart.internal.report.FindingCode;

/** What assign can find. */
public enum AssignCode implements FindingCode {
  IDLE_MEMBERS("Some members have no partition."),
  FLOOR("No assignor can do better than this."),
  BETTER_ASSIGNOR("Another assignor would share the load more evenly."),
  BEST_ASSIGNOR("No other assignor would do better."),
  LAG_FOLLOWS_MEMBER(
      "One member has much of the lag without having more partitions, so no assignor is advised."),
  CUSTOM_ASSIGNOR("The group's assignor is not one of Kafka's, and is not simulated."),
  KAFKA_STREAMS("The group is a Kafka Streams application, which assigns its own tasks."),
  DYNAMIC_RESTARTS("Each restart of a member rebalances the group twice."),
  STATIC_MEMBERS("Nobody reads a stopped static member's partitions until its session times out."),
  KEYS_MOVE("Adding partitions also moves keys, which assign does not count."),
  RANDOM_OWNERS("The owners shown depend on random ids or on the order of joining."),
  UNREAD_TOPICS("No member subscribes to some topics."),
  ASSUMED_SUBSCRIPTIONS("Every member is taken to subscribe to every topic."),
  UNEQUAL_SUBSCRIPTIONS(
      "The members' loads are not those of equal subscriptions, and the reason is not known.");

  private final String meaning;

  AssignCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
