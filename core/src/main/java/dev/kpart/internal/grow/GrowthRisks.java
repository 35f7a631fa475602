package dev.kpart.internal.grow;

import static dev.kpart.internal.Words.count;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.groups.StreamsApplication;
import dev.kpart.internal.offsets.TopicOffsets;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.table.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a live topic's groups and producers risk if partitions are added. */
public final class GrowthRisks {
  private static final int MOST_NAMED = 8;

  private final TopicOffsets offsets;
  private final Map<String, Integer> counts;
  private final List<Finding> findings = new ArrayList<>();

  private GrowthRisks(TopicOffsets offsets, Map<String, Integer> counts) {
    this.offsets = offsets;
    this.counts = counts;
  }

  /**
   * Judges one look at the topic.
   *
   * @param counts the partition counts of the other topics that its groups read
   * @param producers the last timestamp of each idempotent producer; null if the brokers would not
   *     list them
   */
  public static List<Finding> of(
      GrowthSnapshot seen, Map<String, Integer> counts, @Nullable Map<Long, Long> producers) {
    GrowthRisks risks = new GrowthRisks(seen.offsets(), counts);
    risks.groups(seen.groups());
    risks.producers(producers);
    return risks.findings;
  }

  /**
   * Warns of a topic whose count is not the user's to choose.
   *
   * @param internal whether it is one of Kafka's own
   * @param groups asked for only if the topic is named as one of Kafka Streams'
   */
  public static List<Finding> ownership(
      Source topic, boolean internal, Supplier<List<String>> groups) {
    if (internal) {
      return List.of(
          GrowCode.INTERNAL_TOPIC.warning(
              "This is one of Kafka's own topics. Brokers find a group's or a transaction's state"
                  + " by its partition count.",
              "Do not change it."));
    }
    String name = topic.name();
    boolean ofStreams =
        isNamedByStreams(topic)
            || (StreamsApplication.isChangelog(name)
                && groups.get().stream().anyMatch(group -> name.startsWith(group + "-")));
    return !ofStreams
        ? List.of()
        : List.of(
            GroupCode.STREAMS_APPLICATION
                .warning(
                    "By its name, this is a %s topic of a Kafka Streams application, which sets its count and refuses to run with another."
                        .formatted(
                            StreamsApplication.isChangelog(name) ? "changelog" : "repartition"),
                    "Plan to reset the application and rebuild its state.")
                .about(name));
  }

  /**
   * An ordinary topic may be called a changelog too, so one that is not compacted needs more proof.
   */
  static boolean isNamedByStreams(Source topic) {
    return StreamsApplication.isChangelog(topic.name())
        ? Boolean.TRUE.equals(topic.compacted())
        : StreamsApplication.isInternal(topic.name());
  }

  private void groups(List<ReadingGroup> readers) {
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
  }

  private void lag(List<ReadingGroup> readers) {

    List<String> behind = new ArrayList<>();
    for (ReadingGroup reader : readers) {
      long lag = offsets.lag(reader.positions());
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
          "Let every group catch up first, with the producers stopped or held.");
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
        Prose.of(
            "Add the partitions with %s, which gives each group an offset on them. Otherwise set"
                + " auto.offset.reset=earliest in those consumers first.%s",
            Flag.EXECUTE,
            readers.stream().anyMatch(ReadingGroup::isShareGroup)
                ? " For a share group, set the group's own share.auto.offset.reset=earliest with"
                    + " kafka-configs."
                : ""));
  }

  /** Only topics of the same count can be joined partition by partition. */
  private void joins(List<String> others, List<String> groups) {
    String who = Words.list(groups, MOST_NAMED);
    String alsoRead =
        groups.size() == 1 ? "Group " + who + " also reads" : "Groups " + who + " also read";
    List<String> sameCount =
        others.stream()
            .filter(other -> counts.getOrDefault(other, 0) == offsets.starts().length)
            .toList();
    if (!sameCount.isEmpty()) {
      warn(
          GrowCode.COPARTITIONED_TOPICS,
          "%s %s, with the same %s. If they are joined by key, equal keys will stop"
                  .formatted(
                      alsoRead,
                      Words.list(sameCount, MOST_NAMED),
                      count(offsets.starts().length, "partition"))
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

  private void producers(@Nullable Map<Long, Long> known) {
    String seen =
        known == null || known.isEmpty()
            ? ""
            : " The brokers remember %s; the latest record is stamped %s."
                .formatted(
                    count(known.size(), "idempotent producer"),
                    Words.time(
                        Instant.ofEpochMilli(known.values().stream().reduce(0L, Math::max))));
    warn(
        GrowCode.PRODUCERS_KEEP_OLD_COUNT,
        "A running producer keeps the old count for up to 5 min (metadata.max.age.ms), while a new"
            + " one uses the new count: in that time a key goes to both partitions."
            + seen,
        "Stop the producers for the change, or restart them all straight after it.");
    if (known == null) {
      findings.add(
          GrowCode.PRODUCERS_SKIPPED.info(
              "The brokers would not list the topic's producers.", null));
    }
  }

  private void warn(FindingCode code, String message, CharSequence fix) {
    findings.add(code.warning(message, fix));
  }
}
