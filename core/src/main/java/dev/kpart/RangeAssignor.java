package dev.kpart;

import dev.kpart.internal.Checks;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Divides one topic's partitions into consecutive ranges, as Kafka's range assignor does. */
public final class RangeAssignor {
  /** Creates the assignor. */
  public RangeAssignor() {}

  /**
   * Gives each consumer a range, in list order, and the first consumers the extras: 7 over 4 is
   * [0,1] [2,3] [4,5] [6]. Kafka sorts members by id first, so sort the list to predict a group.
   *
   * @return an unmodifiable map in list order, with an empty list for each idle consumer
   * @throws IllegalArgumentException if the count is below 1, or consumers are missing or repeated
   */
  public Map<String, List<Integer>> assign(int numPartitions, @Nullable List<String> consumers) {
    Checks.partitionCount(numPartitions);
    if (consumers == null || consumers.isEmpty()) {
      throw new IllegalArgumentException(
          "At least one consumer is needed, but got " + consumers + ".");
    }
    int each = numPartitions / consumers.size();
    int extras = numPartitions % consumers.size();
    Map<String, List<Integer>> assignment = new LinkedHashMap<>();
    int start = 0;
    for (String consumer : consumers) {
      int end = start + each + (assignment.size() < extras ? 1 : 0);
      if (assignment.put(consumer, IntStream.range(start, end).boxed().toList()) != null) {
        throw new IllegalArgumentException("Consumer '" + consumer + "' is listed twice.");
      }
      start = end;
    }
    return Collections.unmodifiableMap(assignment);
  }
}
