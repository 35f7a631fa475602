package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.offsets.TopicOffsets;
import java.util.Arrays;

/** The source's offsets, and the time just before they were asked for. */
record SourceEnds(long time, TopicOffsets offsets) {
  static SourceEnds of(Connection cluster, TopicInfo source) {
    return new SourceEnds(System.currentTimeMillis(), cluster.offsets().of(source));
  }

  long[] starts() {
    return offsets.starts();
  }

  long[] written() {
    return offsets.written();
  }

  long[] committed() {
    return offsets.committed();
  }

  boolean hasOpenTransaction() {
    return !Arrays.equals(written(), committed());
  }
}
