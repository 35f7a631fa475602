package dev.kpart.internal.lag;

import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupSnapshot;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Command lines for Kafka's own tools, each on a line of its own. */
public record KafkaTools(String bootstrapServers) {
  /** Returns the steps that show, save and skip the record at a partition's position. */
  String setAside(ObservedGroup group, Stall stall) {
    ObservedPartition p = stall.partition();
    long offset = stall.next() == null ? p.position() : stall.next().offset();
    String read =
        "\n  kafka-console-consumer%s --topic %s --partition %d --offset %d --max-messages 1"
            .formatted(server(), Words.shellWord(p.id.topic()), p.id.partition(), offset);
    return "To see the record, and to save its value:"
        + read
        + " --property print.key=true --property print.headers=true"
        + read
        + " > "
        + Words.shellWord("./" + p.id + "-" + offset + ".value")
        + (group.isShared()
            ? "\nA share group sets a record aside by itself, after its last delivery attempt."
            : "\nTo skip it, stop every member, run this, and start them again:"
                + reset(group, List.of(p), "--to-offset " + (offset + 1)));
  }

  /** Returns the command that moves a group that has no members. */
  String reset(ObservedGroup group, List<ObservedPartition> partitions, String to) {
    GroupSnapshot.Kind kind = group.after().kind();
    StringBuilder line =
        new StringBuilder(
            "\n  kafka-%s-groups%s --group%s%s"
                .formatted(
                    kind.isConsumerGroup() ? "consumer" : Words.of(kind),
                    server(),
                    group.name().startsWith("-") ? "=" : " ",
                    Words.shellWord(group.name())));
    partitions.stream()
        .collect(
            Collectors.groupingBy(
                p -> p.id.topic(),
                TreeMap::new,
                Collectors.mapping(p -> String.valueOf(p.id.partition()), Collectors.joining(","))))
        .forEach(
            (topic, numbers) ->
                line.append(kind == GroupSnapshot.Kind.STREAMS ? " --input-topic " : " --topic ")
                    .append(Words.shellWord(topic + ":" + numbers)));
    return line + " --reset-offsets " + to + " --execute";
  }

  private String server() {
    return " --bootstrap-server " + Words.shellWord(bootstrapServers);
  }
}
