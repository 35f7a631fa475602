package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.Commits;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.table.GroupOffsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a run finds before it reads any record.
 *
 * @param target null if it does not exist yet
 * @param saved null on the first run
 * @param commits what each named group has committed on the source
 */
record RunStart(
    TopicInfo source,
    @Nullable TopicInfo target,
    @Nullable State saved,
    Map<String, Commits> commits,
    SourceEnds ends) {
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
    return saved == null || saved.records() == 0 ? ends.starts() : saved.ofSource(p -> p.next);
  }
}
