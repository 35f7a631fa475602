package dev.kpart.internal.lag;

import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.offsets.TopicOffsets;
import java.util.Map;

/**
 * Some groups and their topics at one moment. The commits come first, so that none lies beyond its
 * partition's end.
 *
 * @param millis on any clock that does not jump
 */
public record LagSample(
    long millis, Map<String, GroupSnapshot> groups, Map<String, TopicOffsets> topics) {}
