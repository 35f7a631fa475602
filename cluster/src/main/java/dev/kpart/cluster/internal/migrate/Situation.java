package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import java.util.Map;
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

  /** Returns where the copy goes on from. */
  long[] from() {
    return saved == null || saved.records() == 0 ? ends.starts() : saved.ofSource(p -> p.next);
  }
}
