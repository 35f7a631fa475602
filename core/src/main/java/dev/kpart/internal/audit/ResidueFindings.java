package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;
import java.util.List;
import java.util.stream.IntStream;

/** Says what can be said about the records that no rule explains. */
final class ResidueFindings {
  /** With fewer pairs than this, even a common scheme might not stand out from luck. */
  private static final int ENOUGH_PAIRS = 30;

  private ResidueFindings() {}

  /** Returns whether keys stay put by a rule that is not known, and the dump is not to blame. */
  static boolean isCustom(Writers writers) {
    return writers.residuePattern() == Residue.Pattern.CONSISTENT
        && writers.source.keyBytes() == Source.KeyBytes.EXACT;
  }

  static List<Finding> list(Writers writers) {
    Residue residue = writers.attribution.residue;
    if (residue.pairs == 0) {
      return List.of();
    }
    Finding.Severity severity =
        residue.splitKeys > 0 && writers.splitKeys() > 0
            ? Finding.Severity.ERROR
            : Finding.Severity.WARNING;
    String keys = Words.count(residue.keys, "key");
    if (writers.residuePattern() == Residue.Pattern.KEYS_IGNORED) {
      return List.of(
          Finding.error(
              "keys-ignored",
              "A producer ignores keys (round-robin or sticky): no hash explains "
                  + keys
                  + ", and "
                  + (residue.scattered > 0
                      ? Words.number(residue.scattered) + " of them wander between partitions."
                      : "they are spread more evenly than any hash would.")
                  + (residue.mayBeUntimedGrowths()
                      ? " Without timestamps, a custom partitioner on a topic that was grown can"
                          + " look the same."
                      : ""),
"""
Have that producer hash the key:
  partitioner.ignore.keys=false, and no partitioner.class  (Java)
  Balancer: kafka.Murmur2Balancer{}  (kafka-go)
  partitioner=murmur2_random  (librdkafka)
Each key then settles on one partition; its earlier records stay spread.\
"""));
    }
    if (isCustom(writers)) {
      return List.of(
          new Finding(
              "custom-placement",
              severity,
              "No known scheme explains "
                  + keys
                  + ", yet each keeps to its partition: a custom partitioner, or a partition chosen"
                  + " from the value.",
              "Order holds only while every producer uses that rule and the count stays the"
                  + " same."));
    }
    if (writers.rules().isEmpty() && residue.pairs < ENOUGH_PAIRS) {
      return List.of(
          Finding.info(
              "too-little-evidence",
              "There is too little here to name a writer: "
                  + keys
                  + " could fit a hash by luck."
                  + hint(writers),
              "Read more of the topic."));
    }
    String example =
        residue.sample.items().stream()
            .findFirst()
            .map(pair -> ", such as " + pair.key() + " on p" + pair.partition())
            .orElse(": the empty key");
    String message =
        "No known scheme explains "
            + keys
            + example
            + ". "
            + (residue.pairs < ENOUGH_PAIRS
                ? "They are too few to name their writer."
                : "Their records do not show whether a rule places them or keys are ignored.");
    boolean mayBePrinted =
        writers.source.keyBytes() == Source.KeyBytes.PRINTED && writers.leavesTooMuch();
    return List.of(
        new Finding(
            "unexplained-keys",
            severity,
            message
                + (mayBePrinted
                    ? " The dump may also show keys as a deserializer printed them, not as they"
                        + " were hashed."
                    : ""),
            mayBePrinted
                ? "Pass --key-type if you know it, or keep the bytes with:\n  kcat -C -e -q -J -t"
                    + " TOPIC"
                : null));
  }

  /** Mentions a common scheme that would fit, without claiming it. */
  private static String hint(Writers writers) {
    List<Pair> pairs = writers.census.sample.items();
    Integer known = writers.source.partitions();
    for (Scheme scheme : RuleSearch.COMMON) {
      List<Integer> counts =
          (known != null
                  ? IntStream.of(known)
                  : IntStream.rangeClosed(1, Inference.countBound(writers.census)))
              .filter(
                  count ->
                      pairs.stream().allMatch(new Rule.Hashed(scheme, count, KeyView.WHOLE)::fits))
              .boxed()
              .toList();
      if (!pairs.isEmpty() && !counts.isEmpty()) {
        return " " + scheme + " would fit at " + Words.list(counts, 6) + " partitions.";
      }
    }
    return "";
  }
}
