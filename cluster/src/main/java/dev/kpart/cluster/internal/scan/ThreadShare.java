package dev.kpart.cluster.internal.scan;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.Progress;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * The part of a read that one thread does.
 *
 * @param tuning consumer properties
 * @param pollBytes about how much one poll of a consumer may hold
 * @param recordLimit the most records to take from the start of each range
 * @param cancelled true once another thread has failed
 */
record ThreadShare(
    Connection connection,
    TopicInfo topic,
    List<OffsetRange> ranges,
    Map<String, Object> tuning,
    long pollBytes,
    long recordLimit,
    Progress progress,
    BooleanSupplier cancelled) {}
