package dev.kpart.internal.watch;

import java.util.Map;

/**
 * A topic and its offsets, by partition, at one moment.
 *
 * @param id differs if the topic has been deleted and created again
 * @param starts only in its first listing
 * @param ends without the partitions whose leaders have not answered
 */
public record ListedTopic(
    String name,
    String id,
    int partitions,
    Map<Integer, Long> starts,
    Map<Integer, Long> ends,
    long askedAt) {}
