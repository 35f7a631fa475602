package dev.kpart.internal.lag;

import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.offsets.TopicOffsets;
import java.util.Map;
import java.util.Set;

/**
 * Some groups and their topics at one moment. The commits come first, so that none lies beyond its
 * partition's end only because it is newer.
 *
 * @param millis since the epoch, on a clock that does not jump
 * @param topics with an end of {@link #UNKNOWN} for a partition that was not seen
 * @param unseen the topics that exist, though some of their offsets could not be had
 */
public record LagSample(
    long millis,
    Map<String, GroupSnapshot> groups,
    Map<String, TopicOffsets> topics,
    Set<String> unseen) {
  public static final long UNKNOWN = -1;
}
