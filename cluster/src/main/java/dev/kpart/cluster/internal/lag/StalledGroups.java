package dev.kpart.cluster.internal.lag;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.lag.LagDiagnosis;
import dev.kpart.internal.lag.NextRecords;
import dev.kpart.internal.lag.ObservedGroup;
import dev.kpart.internal.lag.ObservedPartition;
import dev.kpart.internal.report.ReadCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Every consumer group's stuck and unowned partitions, from one short observation of them all.
 *
 * @param groups by name
 * @param notes the groups and topics that could not be observed, which must not count as healthy
 */
public record StalledGroups(List<Group> groups, List<Finding> notes) {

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

    Set<String> forbidden = new TreeSet<>();
    List<GroupSnapshot> reading =
        new GroupObserver(connection)
            .all(GroupSnapshot.Kind::isConsumerGroup, forbidden::add).stream()
                .filter(
                    group ->
                        !forbidden.contains(group.group())
                            && group.topics().stream().anyMatch(wanted))
                .toList();
    LagSampler sampler = new LagSampler(connection, reading, forbidden::add);
    sampler.continueUntil(length, group -> waiting(group, wanted).isEmpty());
    List<Group> judged =
        sampler.groups().stream()
            .map(group -> judge(connection, group, wanted))
            .filter(group -> !group.topics().isEmpty())
            .toList();
    List<Finding> notes = new ArrayList<>(GroupNotes.skipped(forbidden));
    sampler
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
        new BacklogReader(connection)
            .next(waiting.stream().filter(p -> group.owner(p) != null).toList());
    List<ObservedPartition> partitions =
        group.partitions().stream().filter(p -> wanted.test(p.id.topic())).toList();

    return new Group(
        group.name(),
        group.after().members().size(),
        partitions.stream().map(p -> p.id.topic()).distinct().toList(),
        partitions.stream().mapToLong(ObservedPartition::lag).sum(),
        LagDiagnosis.stalled(group, waiting, next, System.currentTimeMillis()));
  }

  private static List<ObservedPartition> waiting(ObservedGroup group, Predicate<String> wanted) {
    return group.waiting().stream().filter(p -> wanted.test(p.id.topic())).toList();
  }
}
