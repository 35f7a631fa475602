package dev.kpart.cluster.internal.migrate.plan;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.producers.ProducerWatch;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.offsets.TopicOffsets;
import dev.kpart.internal.table.GroupOffsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a run finds before it reads any record.
 *
 * @param model what a new target is modelled on
 * @param target null if it does not exist yet
 * @param saved null on the first run
 * @param commits what each named group has committed on the source
 * @param quietSince since when the source and the commits are known to have been as they are
 * @param producers has watched the source since then
 */
public record RunStart(
    TopicInfo source,
    TopicInfo model,
    @Nullable TopicInfo target,
    @Nullable State saved,
    Map<String, GroupCommits> commits,
    SourceEnds ends,
    long quietSince,
    ProducerWatch producers) {

  public RunStart(
      Context context,
      TopicInfo source,
      TopicInfo model,
      @Nullable TopicInfo target,
      @Nullable State saved,
      Map<String, GroupCommits> commits,
      SourceEnds ends) {
    this(
        source,
        model,
        target,
        saved,
        commits,
        ends,
        ends.time(),
        new ProducerWatch(context.sourceCluster(), source, context.request().givenSettle()));
  }

  /** Counts the time since an earlier look as quiet, if nothing has moved in between. */
  public RunStart after(RunStart earlier) {
    boolean same =
        source.id().equals(earlier.source.id())
            && Arrays.equals(ends.written(), earlier.ends.written())
            && commits.equals(earlier.commits);
    return same
        ? new RunStart(
            source, model, target, saved, commits, ends, earlier.quietSince, earlier.producers)
        : this;
  }

  /** Returns the same, for a copy that stops where the source ended some time ago. */
  public RunStart upTo(SourceEnds earlier) {
    return new RunStart(
        source,
        model,
        target,
        saved,
        commits,
        new SourceEnds(
            earlier.time(),
            new TopicOffsets(source.name(), ends.starts(), earlier.offsets().ends())),
        quietSince,
        producers);
  }

  /** Returns a group's offsets, with {@link State#NONE} where it has committed none. */
  public long[] committed(String group) {
    Map<Integer, Long> positions = requireNonNull(commits.get(group)).byNumber();
    return IntStream.range(0, source.partitions())
        .mapToLong(p -> positions.getOrDefault(p, State.NONE))
        .toArray();
  }

  public List<GroupOffsets> groupOffsets() {
    return commits.entrySet().stream()
        .map(group -> new GroupOffsets(group.getKey(), group.getValue().byNumber()))
        .toList();
  }

  /** Returns where the copy goes on from. */
  public long[] from() {
    return saved == null || (saved.records() == 0 && !saved.done()) ? ends.starts() : saved.next();
  }
}
