package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.TopicInfo;
import java.util.Arrays;

/**
 * The source's offsets at one moment.
 *
 * @param time just before they were asked for
 * @param committed where an open transaction, if any, stops a committed reader
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SourceEnds(long time, long[] starts, long[] written, long[] committed) {

  static SourceEnds of(Topics topics, TopicInfo source) {
    long time = System.currentTimeMillis();
    // In this order, a committed end below the written one is held back, not merely older.
    long[] written = topics.written(source);
    long[] committed = Offsets.min(topics.committed(source), written);
    return new SourceEnds(time, topics.starts(source), written, committed);
  }

  boolean hasOpenTransaction() {
    return !Arrays.equals(written, committed);
  }
}
