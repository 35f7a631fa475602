package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.writers.KeyOnPartition;
import org.jspecify.annotations.Nullable;

/** Words what can be said about the records that no rule explains. */
final class UnexplainedFindings {
  private static final String HASH_THE_KEY =
      """
      Have that producer hash the key:
        partitioner.ignore.keys=false, and no partitioner.class  (Java)
        Balancer: kafka.Murmur2Balancer{}  (kafka-go)
        partitioner=murmur2_random  (librdkafka)
      Each key then settles on one partition; its earlier records stay spread.\
      """;

  private UnexplainedFindings() {}

  static @Nullable Finding of(Fact fact, KeyDisplay display) {
    if (fact instanceof Fact.KeysIgnored ignored) {
      String evidence =
          ignored.wandering() > 0
              ? Words.number(ignored.wandering()) + " of them wander between partitions."
              : "they are spread more evenly than any hash would.";
      return AuditCode.KEYS_IGNORED.error(
          "A producer ignores keys (round-robin or sticky): no hash explains %s, and %s"
                  .formatted(keys(ignored.keys()), evidence)
              + (ignored.mayBeUntimedGrowths()
                  ? " Without timestamps, a custom partitioner on a topic that was grown can look"
                      + " the same."
                  : "")
              + (ignored.mayBeTwoRules()
                  ? " No key is in more than two partitions, so two producers with different rules"
                      + " can look the same."
                  : ""),
          HASH_THE_KEY);
    }
    if (fact instanceof Fact.UnknownRule rule) {
      return AuditCode.CUSTOM_PLACEMENT
          .errorIf(
              rule.harmful(),
              "No known scheme explains %s, yet each keeps to its partition: a custom partitioner, or a partition chosen from the value."
                      .formatted(keys(rule.keys()))
                  + (rule.dealtEvenly()
                      ? " They are spread so evenly that it may be round-robin over keys that"
                          + " always come in one order."
                      : ""),
              "Order holds only while every producer uses that rule and the count stays the same.")
          .about("unknown");
    }
    if (fact instanceof Fact.TooLittleEvidence little) {
      return AuditCode.TOO_LITTLE_EVIDENCE.info(
          "There is too little here to name a writer: %s could fit a hash by luck."
                  .formatted(keys(little.keys()))
              + (little.fitting() == null
                  ? ""
                  : " %s would fit at %s partitions."
                      .formatted(little.fitting(), Words.list(little.counts(), 6))),
          "Read more of the topic.");
    }
    return fact instanceof Fact.Unexplained unexplained ? unexplained(unexplained, display) : null;
  }

  private static Finding unexplained(Fact.Unexplained fact, KeyDisplay display) {
    KeyOnPartition example = fact.example();
    String message =
        "No known scheme explains %s%s. %s"
            .formatted(
                keys(fact.keys()),
                example == null
                    ? ": the empty key"
                    : ", such as " + display.of(example.key()) + " on p" + example.partition(),
                fact.mayBePrinted()
                    ? "The dump may show keys as a deserializer printed them, so the bytes that"
                        + " were hashed may be lost."
                    : fact.few()
                        ? "They are too few to name their writer."
                        : "Their records do not show whether a rule places them or keys are"
                            + " ignored.");
    return AuditCode.UNEXPLAINED_KEYS.errorIf(
        fact.harmful(),
        message,
        fact.mayBePrinted()
            ? "Pass --key-type if you know it, or keep the bytes with:\n  kcat -C -e -q -J -t TOPIC"
            : null);
  }

  private static String keys(long count) {
    return Words.count(count, "key");
  }
}
