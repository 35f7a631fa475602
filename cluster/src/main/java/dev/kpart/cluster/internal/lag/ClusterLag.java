package dev.kpart.cluster.internal.lag;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.lag.LagDiagnosis;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.lag.NextRecords;
import dev.kpart.internal.lag.ObservedGroup;
import dev.kpart.internal.lag.WatchLength;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Watches one group to say why it is behind. It joins no group and commits nothing. */
public record ClusterLag(Connection connection, Consumer<String> log) {
  /** Watches for this long; if that is null, for as long as the group's commits make necessary. */
  public LagReport explain(String name, @Nullable Duration length) {
    ObservedGroup group = observe(name, length);
    BacklogReader reader = new BacklogReader(connection);
    NextRecords next = reader.next(group.lagging());
    LagDiagnosis diagnosis = new LagDiagnosis(group, next, System.currentTimeMillis());
    return diagnosis.report(reader.backlog(group, diagnosis.behind(), next), connection.notes());
  }

  private ObservedGroup observe(String name, @Nullable Duration length) {
    GroupObserver groups = new GroupObserver(connection);
    LagSampler sampler =
        new LagSampler(connection, List.of(groups.consumerGroup(name)), groups::failForbidden);
    whole(name, sampler);
    Duration first = Objects.requireNonNullElse(length, WatchLength.USUAL);
    log.accept(
        "Watching group %s for %s."
            .formatted(GroupNotes.shown(name), Words.duration(first.toMillis())));
    sampler.continueUntil(first, group -> false);
    if (length == null && !WatchLength.showsEveryInterval(whole(name, sampler))) {
      log.accept(
          "Some members have hardly committed; watching for up to %s in all."
              .formatted(Words.duration(WatchLength.FOR_RARE_COMMITS.toMillis())));
      sampler.continueUntil(WatchLength.FOR_SLOW_POLLS, WatchLength::showsEveryInterval);
      sampler.continueUntil(
          WatchLength.FOR_RARE_COMMITS,
          group ->
              WatchLength.showsEveryInterval(group) || WatchLength.onlySilentOnesRemain(group));
    }
    return whole(name, sampler);
  }

  /** The cause may lie in any topic, so there is no answer without all of them. */
  private static ObservedGroup whole(String name, LagSampler sampler) {
    if (!sampler.failures().isEmpty()) {
      throw new IncompleteException(sampler.failures().values().iterator().next());
    }
    return sampler.groups().stream()
        .filter(group -> !group.all().isEmpty())
        .findAny()
        .orElseThrow(
            () ->
                new BadInputException(
                    "Group %s has no partitions and no offsets that this principal may see; check its name and the ACLs of its topics."
                        .formatted(GroupNotes.shown(name))));
  }
}
