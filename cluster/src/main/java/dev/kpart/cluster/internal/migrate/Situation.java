package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.table.GroupOffsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a run finds before it reads any record.
 *
 * @param target null if it does not exist yet
 * @param saved null on the first run
 * @param committed each named group's offsets on the source
 */
record Situation(
    TopicInfo source,
    @Nullable TopicInfo target,
    @Nullable State saved,
    Map<String, long[]> committed,
    SourceEnds ends) {

  List<GroupOffsets> groupOffsets() {
    return committed.entrySet().stream()
        .map(group -> new GroupOffsets(group.getKey(), byPartition(group.getValue())))
        .toList();
  }

  /** Returns where the copy goes on from. */
  long[] from() {
    return saved == null || saved.records() == 0 ? ends.starts() : saved.ofSource(p -> p.next);
  }

  private static Map<Integer, Long> byPartition(long[] offsets) {
    return IntStream.range(0, offsets.length)
        .filter(p -> offsets[p] != State.NONE)
        .boxed()
        .collect(Collectors.toMap(p -> p, p -> offsets[p]));
  }
}
