package dev.kpart.internal.unkeyed;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.List;

/** Says why the records fell as they did, and which setting changes that. */
final class UnkeyedAdvice {
  /** The busiest partition's load, against the ideal, from which the spread is called uneven. */
  private static final double UNEVEN = 1.5;

  private UnkeyedAdvice() {}

  static List<Finding> findings(
      Traffic traffic, Runs runs, double busiestShare, boolean batchesFill) {
    List<Finding> findings = new ArrayList<>();
    findings.add(UnkeyedCode.SWITCHING_RULE.info(rule(traffic), null));
    if (runs.median() > 1 && busiestShare * traffic.partitions() >= UNEVEN) {
      findings.add(
          UnkeyedCode.FEW_RUNS.info(
              Words.count(runs.count(), "run", "is", "are")
                  + " too few to cover "
                  + traffic.partitions()
                  + " partitions evenly. The load evens out as more records are sent.",
              "If a few slow records must reach many consumers, give each a random key, or set\n  "
                  + spreadingSetting(traffic.producer())
                  + "\nat the price of smaller batches."));
    }
    if (traffic.producer() == ProducerKind.ROUND_ROBIN) {
      findings.add(
          UnkeyedCode.ROUND_ROBIN_SKIPS.warning(
              "From 2.4 to 3.9.1, RoundRobinPartitioner is asked twice for a record that opens a"
                  + " batch, so slow traffic reaches only every second partition of an even count."
                  + " This model is of 3.9.2 and later.",
              null));
    }
    if (traffic.producer() == ProducerKind.LIBRDKAFKA && traffic.rate() == null) {
      findings.add(
          UnkeyedCode.ASSUMED_RATE.info(
              "The burst is taken as "
                  + Words.number(Traffic.LIBRDKAFKA_BURST_RATE)
                  + " records a second. Runs grow with the real speed, so give the rate if you know"
                  + " it.",
              null));
    }
    if (batchesFill && runs.longest() > 1 && traffic.producer() != ProducerKind.LIBRDKAFKA) {
      findings.add(UnkeyedCode.SHARED_REQUESTS.info(earlyBatches(traffic), null));
    }
    return findings;
  }

  private static String earlyBatches(Traffic traffic) {
    return "A full batch takes its broker's unfinished ones along, which ends runs early. "
        + (traffic.rate() == null
            ? "A burst is taken to outrun that, so some real runs are shorter."
            : "This is with "
                + Words.count(traffic.brokers(), "broker")
                + "; with more, it happens less often.");
  }

  private static String rule(Traffic traffic) {
    return switch (traffic.producer()) {
      case JAVA ->
          "Java 3.3 and later stays on a partition until it has sent batch.size ("
              + Words.number(traffic.batchSize())
              + ") bytes there and the open batch is done, then draws again, perhaps the same one."
              + " Time alone never makes it switch.";
      case JAVA_2_4 ->
          "Java 2.4 to 3.2 moves to another partition whenever a batch is full or has been sent, so"
              + " linger.ms ("
              + traffic.lingerMs()
              + ") and the rate decide.";
      case JAVA_2_3 -> "Java 2.3 and earlier sends each record to the next partition.";
      case LIBRDKAFKA ->
          "librdkafka draws a partition every sticky.partitioning.linger.ms, by default twice"
              + " linger.ms (here "
              + traffic.stickyLingerMs()
              + " ms), perhaps the same one.";
      case ROUND_ROBIN ->
          "RoundRobinPartitioner sends each record to the next partition, and ignores keys too.";
    };
  }

  private static String spreadingSetting(ProducerKind producer) {
    return producer == ProducerKind.LIBRDKAFKA ? "sticky.partitioning.linger.ms=0" : "batch.size=0";
  }
}
