package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;

/** A producer deals records round or in batches, whatever their keys. */
public record KeysIgnored(
    long keys, long wandering, boolean mayBeUntimedGrowths, boolean mayBeTwoRules) implements Fact {
  private static final String HASH_THE_KEY =
      """
      Have that producer hash the key:
        partitioner.ignore.keys=false, and no partitioner.class  (Java)
        Balancer: kafka.Murmur2Balancer{}  (kafka-go)
        partitioner=murmur2_random  (librdkafka)
      Each key then settles on one partition; its earlier records stay spread.\
      """;

  @Override
  public Finding finding() {
    String evidence =
        wandering > 0
            ? Words.number(wandering)
                + " of them wander between partitions. A hash that each process salts anew, as"
                + " Python's hash() is, can look the same."
            : "they are spread more evenly than any hash would.";
    return AuditCode.KEYS_IGNORED.error(
        "A producer ignores keys (round-robin or sticky): no hash explains %s, and %s"
                .formatted(Words.count(keys, "key"), evidence)
            + (mayBeUntimedGrowths
                ? " Without timestamps, a custom partitioner on a topic that was grown can look"
                    + " the same."
                : "")
            + (mayBeTwoRules
                ? " No key is in more than two partitions, so two producers with different rules"
                    + " can look the same."
                : ""),
        HASH_THE_KEY);
  }
}
