package dev.kpart.cluster.internal.lag;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Parallel;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.lag.GroupsReport;
import dev.kpart.internal.lag.KafkaTools;
import dev.kpart.internal.lag.LagDiagnosis;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.lag.NextRecords;
import dev.kpart.internal.lag.ObservedGroup;
import dev.kpart.internal.lag.WatchLength;
import dev.kpart.internal.report.ReadCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Watches groups to say why they are behind. It joins no group and commits nothing. A length of
 * null stands for as long as each group makes necessary.
 */
public record ClusterLag(Connection connection, Consumer<String> log) {
  private static final int GROUPS_READ_AT_ONCE = 8;

  public LagReport explain(String name, @Nullable Duration length) {
    GroupObserver observer = new GroupObserver(connection);
    LagSampler sampler =
        new LagSampler(
            connection,
            observer.withSubscriptions(List.of(observer.existing(name))),
            observer::failForbidden);
    requireAllTopics(sampler);
    List<ObservedGroup> seen =
        watch(sampler, "group " + GroupNotes.shown(name), length, ClusterLag::hasNoPartitions);
    requireAllTopics(sampler);
    return seen.stream()
        .filter(group -> !hasNoPartitions(group))
        .map(
            group ->
                judge(
                    new MovedGroups(connection).withoutSources(group),
                    new BacklogReader(connection),
                    connection.notes()))
        .findAny()
        .orElseThrow(
            () ->
                new BadInputException(
                    "Group %s has no partitions and no offsets that this principal may see; check its name and the ACLs of its topics."
                        .formatted(GroupNotes.shown(name))));
  }

  /** Judges every group that reads a wanted topic, on all its topics. */
  public GroupsReport readersOf(Predicate<String> wanted, @Nullable Duration length) {
    Set<String> forbidden = new TreeSet<>();
    GroupObserver observer = new GroupObserver(connection);
    List<GroupSnapshot> reading =
        observer.withSubscriptions(observer.all(kind -> true, forbidden::add)).stream()
            .filter(group -> !forbidden.contains(group.group()))
            .filter(
                group ->
                    group.topics().stream().anyMatch(wanted)
                        || group.subscribedTopics().stream().anyMatch(wanted))
            .toList();
    LagSampler sampler = new LagSampler(connection, reading, forbidden::add);
    MovedGroups moved = new MovedGroups(connection);
    List<ObservedGroup> seen =
        watch(sampler, Words.count(reading.size(), "group"), length, WatchLength::isIdle).stream()
            .map(moved::withoutSources)
            .filter(
                group ->
                    group.partitions().stream().anyMatch(p -> wanted.test(p.id.topic()))
                        || group.unseen().stream().anyMatch(wanted))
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
    BacklogReader reader = new BacklogReader(connection);
    return GroupsReport.of(
        Parallel.share(
                GROUPS_READ_AT_ONCE,
                seen.size(),
                ArrayList<LagReport>::new,
                (reports, item) -> reports.add(judge(seen.get(item), reader, List.of())))
            .stream()
            .flatMap(List::stream)
            .toList(),
        notes);
  }

  private List<ObservedGroup> watch(
      LagSampler sampler,
      String whom,
      @Nullable Duration length,
      Predicate<ObservedGroup> needless) {
    log.accept(
        "Watching %s for %s."
            .formatted(
                whom,
                Words.duration(Objects.requireNonNullElse(length, WatchLength.USUAL).toMillis())));
    return length != null
        ? sampler.watch(length, needless, () -> {})
        : sampler.watch(
            WatchLength.LONGEST,
            needless.or(WatchLength::isEnough),
            () ->
                log.accept(
                    "Some members have hardly committed, or have come or gone; watching for about a"
                        + " minute more."));
  }

  private LagReport judge(ObservedGroup group, BacklogReader reader, List<Finding> notes) {
    NextRecords next = reader.next(group.lagging());
    LagDiagnosis diagnosis =
        new LagDiagnosis(group, next, new KafkaTools(connection.bootstrapServers()));
    return diagnosis.report(
        reader.backlog(group, diagnosis.behind(), diagnosis.notKeepingUp(), next), notes);
  }

  private static boolean hasNoPartitions(ObservedGroup group) {
    return group.all().isEmpty() && group.after().isSettled();
  }

  /** The cause may lie in any topic, so there is no answer without all of them. */
  private static void requireAllTopics(LagSampler sampler) {
    if (!sampler.failures().isEmpty()) {
      throw new IncompleteException(sampler.failures().values().iterator().next());
    }
  }
}
