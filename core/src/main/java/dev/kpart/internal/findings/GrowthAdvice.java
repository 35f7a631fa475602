package dev.kpart.internal.findings;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The risks of a change of count that need no look at the cluster, and the way to make it. */
final class GrowthAdvice {
  private final boolean compacted;
  private final String topic;
  private final String copy;
  private final int from;
  private final int to;

  GrowthAdvice(Source source, int from, int to) {
    boolean live = source.kind() == Source.Kind.TOPIC;
    this.compacted = Boolean.TRUE.equals(source.compacted());
    this.topic = live ? Words.shellWord(source.name()) : "TOPIC";
    this.copy = live ? Words.shellWord(source.name() + "-" + to) : "NEW_TOPIC";
    this.from = from;
    this.to = to;
  }

  List<Finding> risks() {
    if (to == from) {
      return List.of(
          FindingCode.SAME_COUNT.info("The count is " + from + " already: nothing changes.", null));
    }
    List<Finding> risks = new ArrayList<>();
    if (to < from) {
      risks.add(
          FindingCode.CANNOT_SHRINK.warning(
              "Kafka cannot take partitions away from a topic.",
              "Copy it to a smaller one with 'kpart migrate'."));
    } else {
      risks.add(
          FindingCode.ORDER.warning(
              "Kafka leaves a moved key's old records where they are, so a consumer that is behind"
                  + " can read its new records first.",
              null));
      if (compacted) {
        risks.add(
            FindingCode.COMPACTED.warning(
                "The topic is compacted, one partition at a time. A moved key's last value stays in"
                    + " its old partition for ever: an update does not replace it and a tombstone"
                    + " does not delete it.",
                "Do not grow it in place; use 'kpart migrate'."));
      }
    }
    risks.add(
        FindingCode.STATEFUL_PROCESSORS.warning(
            "A stateful processor (Kafka Streams, ksqlDB, any consumer with state by partition)"
                + " keeps a moved key's state in the old task, and starts the key afresh in the new"
                + " one.",
            "Rebuild that state from a migrated topic, or keep the count."));
    return risks;
  }

  /** Takes the scheme for the command that copies, or null if the user must choose it. */
  List<String> steps(@Nullable Scheme sure) {
    if (to == from) {
      return List.of();
    }
    String migrate =
        "\n  kpart migrate -b BROKER -t %s --to-topic %s -n %d".formatted(topic, copy, to)
            + " \\\n    --scheme "
            + Objects.toString(sure, "SCHEME");
    if (to < from || compacted) {
      return List.of(
          "Plan a copy to a new topic, with --group for each consumer group:" + migrate,
          "Stop the producers and consumers, and run it again with --execute.",
          "Start them on the new topic.");
    }
    return List.of(
        "Set auto.offset.reset=earliest in every consumer.",
        "Stop the producers, and wait until no group has lag.",
        "Add the partitions, here and in every topic that is joined with this one:"
            + "\n  kafka-topics --bootstrap-server BROKER --alter \\\n    --topic %s --partitions %d"
                .formatted(topic, to),
        "Restart the consumers, then the producers, so that all see the new count.",
        "If anything re-reads old records in order or keeps state by key, copy the topic instead:"
            + migrate);
  }
}
