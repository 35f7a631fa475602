package dev.kpart.internal.unkeyed;

import dev.kpart.plan.UnkeyedReport.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Counts runs of consecutive records on one partition, and keeps the first few. */
final class Runs {
  private final int timelineLimit;
  private final List<Run> timeline = new ArrayList<>();
  private final TreeMap<Long, long[]> countByLength = new TreeMap<>();
  private long count;
  private long longest;

  Runs(int timelineLimit) {
    this.timelineLimit = timelineLimit;
  }

  /** A run that only ended because the records did says nothing of the usual length. */
  void add(int partition, long firstRecord, long length, boolean finished) {
    if (finished || count == 0) {
      countByLength.computeIfAbsent(length, unused -> new long[1])[0]++;
    }
    if (count++ < timelineLimit) {
      timeline.add(new Run(partition, firstRecord, length));
    }
    longest = Math.max(longest, length);
  }

  long median() {
    long left = (countByLength.values().stream().mapToLong(times -> times[0]).sum() + 1) / 2;
    for (Map.Entry<Long, long[]> length : countByLength.entrySet()) {
      left -= length.getValue()[0];
      if (left <= 0) {
        return length.getKey();
      }
    }
    return 0;
  }

  long count() {
    return count;
  }

  long longest() {
    return longest;
  }

  List<Run> timeline() {
    return timeline;
  }
}
