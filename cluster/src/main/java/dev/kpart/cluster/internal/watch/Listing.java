package dev.kpart.cluster.internal.watch;

import java.util.Map;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/**
 * The selected topics and their offsets at one moment.
 *
 * @param ends without the partitions whose leaders have not answered
 * @param starts only of the topics that had not been listed before
 */
record Listing(
    Map<String, TopicDescription> topics,
    Map<TopicPartition, Long> starts,
    Map<TopicPartition, Long> ends,
    long askedAt) {}
