package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.Commits;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.table.GroupOffsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a run finds before it reads any record.
 *
 * @param model what a new target is modelled on
 * @param target null if it does not exist yet
 * @param saved null on the first run
 * @param commits what each named group has committed on the source
 * @param quietSince since when the source and the commits are known to have been as they are
 */
record RunStart(
    TopicInfo source,
    TopicInfo model,
    @Nullable TopicInfo target,
    @Nullable State saved,
    Map<String, Commits> commits,
    SourceEnds ends,
    long quietSince) {

  RunStart(
      TopicInfo source,
      TopicInfo model,
      @Nullable TopicInfo target,
      @Nullable State saved,
      Map<String, Commits> commits,
      SourceEnds ends) {
    this(source, model, target, saved, commits, ends, ends.time());
  }

  /** Counts the time since an earlier look as quiet, if nothing has moved in between. */
  RunStart after(RunStart earlier) {
    boolean same =
        source.id().equals(earlier.source.id())
            && Arrays.equals(ends.written(), earlier.ends.written())
            && commits.equals(earlier.commits);
    return same
        ? new RunStart(source, model, target, saved, commits, ends, earlier.quietSince)
        : this;
  }

  /** Returns the same, for a copy that stops where the source ended some time ago. */
  RunStart upTo(SourceEnds earlier) {
    return new RunStart(
        source,
        model,
        target,
        saved,
        commits,
        new SourceEnds(earlier.time(), ends.starts(), earlier.written(), earlier.committed()));
  }

  /** Returns a group's offsets, with {@link State#NONE} where it has committed none. */
  long[] committed(String group) {
    Map<TopicPartition, Long> positions = requireNonNull(commits.get(group)).positions();
    return source.topicPartitions().stream()
        .mapToLong(p -> positions.getOrDefault(p, State.NONE))
        .toArray();
  }

  List<GroupOffsets> groupOffsets() {
    return commits.entrySet().stream()
        .map(group -> new GroupOffsets(group.getKey(), group.getValue().byNumber()))
        .toList();
  }

  /** Returns where the copy goes on from. */
  long[] from() {
    return saved == null || (saved.records() == 0 && !saved.done())
        ? ends.starts()
        : saved.ofSource(p -> p.next);
  }
}
