package dev.kpart.cluster.internal.migrate.cutover;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.Step;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.rekey.Rekeyer;
import dev.kpart.cluster.internal.migrate.state.Checksum;
import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.records.RecordView;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Works out where a group resumes that was added after some records were copied. A source
 * partition's order is kept, so of each one only the first unread record in each target partition
 * is looked for.
 */
public record AddedGroups(Context context, RunStart runStart, State state, Rekeyer rekeyer) {
  /**
   * A copy has no source offset, so it is known by its content. An earlier twin only adds replays.
   */
  private record Content(long digest, long time) {
    static Content of(RecordView record, long time) {
      Checksum checksum = new Checksum();
      checksum.add(record, 0);
      return new Content(checksum.hash, time);
    }
  }

  private final class Search {
    final State.Group group;
    final Set<Content> firstUnread = ConcurrentHashMap.newKeySet();
    final AtomicLongArray unread = new AtomicLongArray(state.target.size());
    final long[] fromThere = new long[state.target.size()];

    Search(State.Group group) {
      this.group = group;
    }
  }

  public void count() {
    List<Search> searches =
        state.groups.values().stream()
            .filter(group -> group.unread == State.NONE)
            .map(Search::new)
            .toList();
    if (searches.isEmpty()) {
      return;
    }
    searches.forEach(this::readUnread);
    TopicInfo target = requireNonNull(runStart.target());
    List<OffsetRange> ranges =
        OffsetRange.between(target, state.ofTarget(p -> p.start), state.ofTarget(p -> p.end))
            .stream()
            .filter(
                range ->
                    searches.stream()
                        .anyMatch(search -> search.unread.get(range.partition().partition()) > 0))
            .toList();
    Step.PLACING_GROUPS.start(
        context.progress(), ranges.stream().mapToLong(OffsetRange::size).sum());
    context
        .targetReader()
        .scan(target, ranges, () -> record -> searches.forEach(search -> look(search, record)));
    searches.forEach(this::finish);
  }

  private void readUnread(Search search) {
    Placer placer = state.targetPlacer();
    long[] from = Offsets.max(search.group.committed, runStart.ends().starts());
    Set<List<Integer>> routes = ConcurrentHashMap.newKeySet();
    context.scanSource(
        runStart.source(),
        from,
        state.next(),
        () ->
            rekeyer.visitor(
                record -> {
                  int partition = placer.partition(record);
                  search.unread.incrementAndGet(partition);
                  if (routes.add(List.of(record.partition, partition))) {
                    search.firstUnread.add(Content.of(record, Math.max(State.NONE, record.time)));
                  }
                }));
  }

  /** One thread reads the whole of a partition. */
  private void look(Search search, RecordView record) {
    int partition = record.partition;
    if (search.fromThere[partition] == 0) {
      Content content = Content.of(record, record.time);
      // A record without a timestamp got the time of its copy.
      if (!search.firstUnread.contains(content)
          && !search.firstUnread.contains(new Content(content.digest(), State.NONE))) {
        return;
      }
      search.group.resumeAt[partition] = record.offset;
    }
    search.fromThere[partition]++;
  }

  private void finish(Search search) {
    search.group.unread = 0;
    for (int p = 0; p < state.target.size(); p++) {
      long unread = search.unread.get(p);
      if (search.fromThere[p] < unread) {
        throw context
            .request()
            .startAgain(
                "p%s of %s lacks records that were copied to it, so an added group cannot be placed."
                    .formatted(p, state.setup.target()));
      }
      search.group.unread += unread;
      search.group.replays += search.fromThere[p] - unread;
    }
  }
}
