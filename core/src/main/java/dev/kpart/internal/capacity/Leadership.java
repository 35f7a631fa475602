package dev.kpart.internal.capacity;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.skew.SkewCode;
import dev.kpart.plan.Load;
import dev.kpart.plan.SkewReport;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which broker leads each partition of a topic.
 *
 * @param brokers those that are up
 * @param leaders by partition; -1 for none
 * @param preferred each partition's first replica
 */
public record Leadership(
    String topic,
    String bootstrapServers,
    List<Integer> brokers,
    List<Integer> leaders,
    List<Integer> preferred) {
  private static final double UNEVEN = 1.25;

  /** Sums the partitions' load by leader. A broker that leads none is listed too. */
  List<SkewReport.Broker> load(List<Load> partitions) {
    double total = Math.max(1.0, (double) partitions.stream().mapToLong(Load::records).sum());
    return Stream.concat(brokers.stream(), leaders.stream().filter(id -> id >= 0))
        .distinct()
        .sorted()
        .map(
            id -> {
              List<Load> led =
                  partitions.stream().filter(p -> leaders.get(p.partition()).equals(id)).toList();
              long records = led.stream().mapToLong(Load::records).sum();
              return new SkewReport.Broker(
                  id,
                  led.size(),
                  records,
                  led.stream().mapToLong(Load::bytes).sum(),
                  records / total);
            })
        .toList();
  }

  /** Warns if one broker leads clearly more partitions than it must. */
  Optional<Finding> finding(List<SkewReport.Broker> load, boolean partitionsAreEven) {
    if (!isUneven(leaders)) {
      return Optional.empty();
    }
    SkewReport.Broker most =
        Collections.max(load, Comparator.comparingInt(SkewReport.Broker::partitions));
    return Optional.of(
        SkewCode.UNEVEN_LEADERS
            .warning(
                "%s broker %s leads %s of the %s and takes %s of the records; among %s, %s would be even."
                    .formatted(
                        partitionsAreEven
                            ? "The partitions are even, but their leaders are not:"
                            : "The leaders are uneven:",
                        most.broker(),
                        most.partitions(),
                        leaders.size(),
                        Words.percent(most.share()),
                        Words.count(brokers.size(), "broker"),
                        fair()),
                fix())
            .about(most.broker()));
  }

  private String fix() {
    List<Integer> down =
        preferred.stream().filter(id -> !brokers.contains(id)).distinct().sorted().toList();
    String server = Words.shellWord(bootstrapServers);
    String elect =
        "\n  kafka-leader-election --bootstrap-server %s --election-type preferred --all-topic-partitions"
            .formatted(server);
    if (!down.isEmpty()) {
      return "Start broker "
          + Words.list(down)
          + " again, and then give every topic's partitions back to their preferred leaders:"
          + elect;
    }
    if (!isUneven(preferred)) {
      return "Give every topic's partitions back to their preferred leaders, which moves no data:"
          + elect;
    }
    return "The replicas were assigned that way, so an election alone will not help. Have Kafka"
        + " propose another assignment, and apply it with the same tool, which copies data:"
        + "\n  echo '{\"version\":1,\"topics\":[{\"topic\":\"%s\"}]}' > topics.json"
            .formatted(topic)
        + "\n  kafka-reassign-partitions --bootstrap-server %s --topics-to-move-json-file topics.json --broker-list %s --generate"
            .formatted(
                server, brokers.stream().map(String::valueOf).collect(Collectors.joining(",")));
  }

  private boolean isUneven(List<Integer> byPartition) {
    int most =
        brokers.stream().mapToInt(id -> Collections.frequency(byPartition, id)).max().orElse(0);
    return most > fair() && most >= UNEVEN * byPartition.size() / brokers.size();
  }

  private int fair() {
    return (int) Math.ceil((double) leaders.size() / Math.max(1, brokers.size()));
  }
}
