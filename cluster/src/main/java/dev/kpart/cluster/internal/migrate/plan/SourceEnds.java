package dev.kpart.cluster.internal.migrate.plan;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.offsets.TopicOffsets;
import java.util.Arrays;

/** The source's offsets, and the time just before they were asked for. */
public record SourceEnds(long time, TopicOffsets offsets) {
  public static SourceEnds of(Connection cluster, TopicInfo source) {
    return new SourceEnds(System.currentTimeMillis(), cluster.offsets().of(source));
  }

  public long[] starts() {
    return offsets.starts();
  }

  public long[] written() {
    return offsets.written();
  }

  public long[] committed() {
    return offsets.committed();
  }

  public boolean hasOpenTransaction() {
    return !Arrays.equals(written(), committed());
  }
}
