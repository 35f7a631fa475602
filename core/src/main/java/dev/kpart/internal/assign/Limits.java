package dev.kpart.internal.assign;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.Map;
import java.util.regex.Pattern;

/** The sizes that Kafka's assignors settle within seconds. Anything larger is refused up front. */
final class Limits {
  private static final int MAX_MEMBERS = 1_000;
  private static final int MAX_PARTITIONS = 10_000;

  /** Steps times (members + partitions): every step lists every owner. */
  private static final int MAX_LISTED = 250_000;

  /** Steps times members times topics: the assignors walk every member's subscription. */
  private static final int MAX_SUBSCRIPTIONS = 1_000_000;

  /** Steps times members times partitions, where the sticky assignors need their slow algorithm. */
  private static final int MAX_UNEQUAL = 200_000;

  /** That algorithm's time also grows with the square of the partitions. */
  private static final int MAX_UNEQUAL_PARTITIONS = 2_000;

  private static final Pattern TOPIC_NAME = Pattern.compile("[a-zA-Z0-9._-]{1,249}");

  private Limits() {}

  static void checkMembers(long members) {
    check("members", members, MAX_MEMBERS, "");
  }

  static void checkTopics(Map<String, Integer> topics) {
    if (topics.isEmpty()) {
      throw new BadInputException("At least one topic is needed, such as orders:12.");
    }
    topics.forEach(
        (topic, count) -> {
          if (!TOPIC_NAME.matcher(topic).matches()) {
            throw new BadInputException(
                Key.of(topic).quoted()
                    + " is not a topic name; use letters, digits, '.', '_' and '-'.");
          }
          if (count < 1) {
            throw new BadInputException(
                "Topic " + topic + " must have at least 1 partition, but has " + count + ".");
          }
        });
    check("partitions over all topics", partitions(topics), MAX_PARTITIONS, "");
  }

  /** The start counts as one step. */
  static void checkWork(long steps, long members, Map<String, Integer> topics, boolean unequal) {
    checkMembers(members);
    String next =
        " Use a smaller group or a shorter scenario, such as restart for rolling-restart.";
    check(
        "steps x (members + partitions)", steps * (members + partitions(topics)), MAX_LISTED, next);
    check("steps x members x topics", steps * members * topics.size(), MAX_SUBSCRIPTIONS, next);
    if (unequal) {
      check(
          "partitions with unequal subscriptions", partitions(topics), MAX_UNEQUAL_PARTITIONS, "");
      check(
          "steps x members x partitions with unequal subscriptions",
          steps * members * partitions(topics),
          MAX_UNEQUAL,
          next);
    }
  }

  static boolean allowsUnequal(long members, Map<String, Integer> topics) {
    return partitions(topics) <= MAX_UNEQUAL_PARTITIONS
        && members * partitions(topics) <= MAX_UNEQUAL;
  }

  private static long partitions(Map<String, Integer> topics) {
    return topics.values().stream().mapToLong(count -> count).sum();
  }

  private static void check(String what, long value, long limit, String next) {
    if (value > limit) {
      throw new BadInputException(
          "The simulation takes at most %s %s, but this makes %s.%s"
              .formatted(Words.number(limit), what, Words.number(value), next));
    }
  }
}
