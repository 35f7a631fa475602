package dev.kpart.cluster.internal.grow;

import static dev.kpart.internal.Words.count;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.RetainedOffsets;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.ReadingGroup;
import dev.kpart.cluster.internal.groups.ReadingGroups;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.grow.GrowCode;
import dev.kpart.internal.report.FindingCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.common.errors.ApiException;

/** The checks before partitions are added. One that needs more rights becomes a note. */
public final class GrowthChecks {
  private static final int MOST_NAMED = 8;

  private final Connection connection;
  private final TopicInfo topic;
  private final List<Finding> findings = new ArrayList<>();

  private GrowthChecks(Connection connection, TopicInfo topic) {
    this.connection = connection;
    this.topic = topic;
  }

  public static List<Finding> run(Connection connection, String name) {
    return new GrowthChecks(connection, connection.describe(name)).run();
  }

  /** Warns of a topic whose count is not the user's to choose. */
  static List<Finding> ownership(TopicInfo topic) {
    if (topic.internal()) {
      return List.of(
          GrowCode.INTERNAL_TOPIC.warning(
              "This is one of Kafka's own topics. Brokers find a group's or a transaction's state"
                  + " by its partition count.",
              "Do not change it."));
    }
    if (topic.name().endsWith("-repartition")) {
      return List.of(
          GroupCode.STREAMS_APPLICATION.warning(
              "By its name, this is a repartition topic of a Kafka Streams application, which sets"
                  + " its count and refuses to run with another.",
              "Plan to reset the application and rebuild its state."));
    }
    return List.of();
  }

  private List<Finding> run() {
    findings.addAll(ownership(topic));
    List<ReadingGroup> readers =
        ReadingGroups.of(connection, topic, connection.transactionWait(), findings);
    if (readers.isEmpty()) {
      findings.add(
          GroupCode.NO_GROUPS.info(
              "No group is seen to read the topic. Groups that this principal may not describe are"
                  + " hidden, and so are consumers that keep their own offsets.",
              null));
    } else {
      lag(readers);
      skipping(readers);

      Map<List<String>, List<String>> groupsByTopics = new LinkedHashMap<>();
      for (ReadingGroup reader : readers) {
        groupsByTopics
            .computeIfAbsent(reader.otherTopics(), unused -> new ArrayList<>())
            .add(reader.shown());
      }
      groupsByTopics.forEach(this::joins);
      readers.forEach(reader -> reader.streamsWarning().ifPresent(findings::add));
    }
    producers();
    return findings;
  }

  private void lag(List<ReadingGroup> readers) {
    RetainedOffsets retained = new RetainedOffsets(connection, topic);
    List<String> behind = new ArrayList<>();
    for (ReadingGroup reader : readers) {
      long lag =
          topic.topicPartitions().stream()
              .mapToLong(p -> retained.lag(p, reader.positions()))
              .sum();
      if (lag > 0) {
        behind.add(reader.shown() + " by " + count(lag, "offset"));
      }
    }
    if (behind.isEmpty()) {
      findings.add(GrowCode.NO_LAG.info("No group is behind at this moment.", null));
    } else {
      warn(
          GrowCode.GROUP_LAG,
          count(behind.size(), "group", "is", "are")
              + " behind, and could read moved keys out of order: "
              + Words.list(behind, MOST_NAMED)
              + ".",
          "Stop the producers and let every group catch up before you add partitions.");
    }
  }

  private void skipping(List<ReadingGroup> readers) {
    warn(
        GrowCode.GROUP_MAY_SKIP,
        "%s could skip the new partitions' first records: with auto.offset.reset=latest, the"
                .formatted(
                    Words.list(readers.stream().map(ReadingGroup::shown).toList(), MOST_NAMED))
            + " default, a consumer starts at the end once it notices them, up to 5 min later."
            + " Brokers cannot see that setting.",
        "Add the partitions with --execute, which gives each group an offset on them. Otherwise set"
            + " auto.offset.reset=earliest in those consumers first."
            + (readers.stream().anyMatch(ReadingGroup::isShareGroup)
                ? " For a share group, set the group's own share.auto.offset.reset=earliest with"
                    + " kafka-configs."
                : ""));
  }

  /** Only topics of the same count can be joined partition by partition. */
  private void joins(List<String> others, List<String> groups) {
    String who = Words.list(groups, MOST_NAMED);
    String alsoRead =
        groups.size() == 1 ? "Group " + who + " also reads" : "Groups " + who + " also read";
    var described =
        connection.await(
            "describe " + Words.list(others, MOST_NAMED),
            connection.admin().describeTopics(others).allTopicNames());
    Set<String> sameCount = new TreeSet<>();
    described.forEach(
        (name, other) -> {
          if (other.partitions().size() == topic.partitions()) {
            sameCount.add(name);
          }
        });
    if (!sameCount.isEmpty()) {
      warn(
          GrowCode.COPARTITIONED_TOPICS,
          "%s %s, with the same %s. If they are joined by key, equal keys will stop"
                  .formatted(
                      alsoRead,
                      Words.list(List.copyOf(sameCount), MOST_NAMED),
                      count(topic.partitions(), "partition"))
              + " meeting.",
          "Give them all the new count together; 'kpart copartition' checks a pair.");
    } else if (!others.isEmpty()) {
      findings.add(
          GrowCode.OTHER_TOPICS.info(
              "%s %s; the counts differ already, so no join by partition breaks."
                  .formatted(alsoRead, Words.list(others, MOST_NAMED)),
              null));
    }
  }

  private void producers() {
    // Refused without Read on the topic, and by brokers before 2.8.
    var states =
        connection.awaitUnless(
            ApiException.class,
            "describe the producers of " + topic.name(),
            connection.admin().describeProducers(topic.topicPartitions()).all());
    List<ProducerState> known =
        states.stream()
            .flatMap(partitions -> partitions.values().stream())
            .map(partition -> partition.activeProducers())
            .flatMap(Collection::stream)
            .toList();
    long latest = known.stream().mapToLong(ProducerState::lastTimestamp).max().orElse(0);
    String seen =
        known.isEmpty()
            ? ""
            : " The brokers remember %s; the latest record is stamped %s."
                .formatted(
                    count(
                        known.stream().mapToLong(ProducerState::producerId).distinct().count(),
                        "idempotent producer"),
                    Words.time(Instant.ofEpochMilli(latest)));
    warn(
        GrowCode.PRODUCERS_KEEP_OLD_COUNT,
        "A running producer keeps the old count for up to 5 min (metadata.max.age.ms), while a new"
            + " one uses the new count: in that time a key goes to both partitions."
            + seen,
        "Stop the producers for the change, or restart them all straight after it.");
    if (states.isEmpty()) {
      findings.add(
          GrowCode.PRODUCERS_SKIPPED.info(
              "The brokers would not list the topic's producers.", null));
    }
  }

  private void warn(FindingCode code, String message, String fix) {
    findings.add(code.warning(message, fix));
  }
}
