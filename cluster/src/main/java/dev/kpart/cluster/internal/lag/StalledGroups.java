package dev.kpart.cluster.internal.lag;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.Groups;
import dev.kpart.internal.report.ReadCode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.GroupType;

/**
 * Every consumer group's stuck and unowned partitions, from one short observation of them all.
 *
 * @param groups by name
 * @param notes the groups and topics that could not be observed, which must not count as healthy
 */
public record StalledGroups(List<Group> groups, List<Finding> notes) {
  /** Long enough for two commits at the clients' default interval of five seconds. */
  public static final Duration USUAL_LENGTH = Duration.ofSeconds(11);

  /**
   * One group.
   *
   * @param topics the wanted topics that it reads
   * @param lag on those topics
   * @param findings each with the group as its subject; none for a group that moves
   */
  public record Group(
      String group, int members, List<String> topics, long lag, List<Finding> findings) {}

  /**
   * Observes the groups that read a wanted topic. It ends sooner once every partition on which
   * records were waiting has had a commit.
   */
  public static StalledGroups observe(
      Connection connection, Predicate<String> wanted, Duration length) {
    Groups groups = new Groups(connection);
    Set<String> forbidden = new TreeSet<>();
    List<String> names =
        groups.list().stream()
            .filter(
                group ->
                    Groups.type(group) == GroupType.CLASSIC
                        || Groups.type(group) == GroupType.CONSUMER)
            .map(GroupListing::groupId)
            .toList();
    Observation observation =
        new Observation(connection, groups.describe(names, forbidden::add), wanted, forbidden::add);
    observation.continueUntil(
        length,
        () -> observation.groups().stream().allMatch(group -> waiting(group, wanted).isEmpty()));
    List<Group> judged =
        observation.finish().stream()
            .map(group -> judge(connection, group, wanted))
            .filter(group -> !group.topics().isEmpty())
            .toList();
    List<Finding> notes = new ArrayList<>(Groups.skipped(forbidden));
    observation
        .failures()
        .forEach(
            (topic, why) -> {
              if (wanted.test(topic)) {
                notes.add(ReadCode.UNREADABLE.warning(why, null).about(topic));
              }
            });
    return new StalledGroups(judged, notes);
  }

  private static Group judge(Connection connection, ObservedGroup group, Predicate<String> wanted) {
    List<ObservedPartition> waiting = waiting(group, wanted);
    NextRecords next =
        NextRecords.read(connection, waiting.stream().filter(p -> group.owner(p) != null).toList());
    List<ObservedPartition> partitions =
        group.partitions().stream().filter(p -> wanted.test(p.id.topic())).toList();
    StallFindings findings =
        new StallFindings(group, Stalls.of(group, waiting, next, Instant.now()));
    return new Group(
        group.name(),
        group.after().members().size(),
        partitions.stream().map(p -> p.id.topic()).distinct().toList(),
        partitions.stream().mapToLong(ObservedPartition::lag).sum(),
        Stream.concat(findings.certain().stream(), findings.suspected().stream()).toList());
  }

  private static List<ObservedPartition> waiting(ObservedGroup group, Predicate<String> wanted) {
    return Stalls.candidates(group).stream().filter(p -> wanted.test(p.id.topic())).toList();
  }
}
