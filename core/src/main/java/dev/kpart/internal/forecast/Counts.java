package dev.kpart.internal.forecast;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import java.util.List;
import java.util.stream.IntStream;

/** Lists of partition counts to try or to cross. */
public final class Counts {
  private static final int MOST = 32;

  private Counts() {}

  /** Returns the counts without repeats, or refuses them. */
  public static List<Integer> checked(List<Integer> counts) {
    List<Integer> distinct = counts.stream().distinct().toList();
    if (distinct.size() > MOST) {
      throw new BadInputException(
          "At most "
              + MOST
              + " partition counts can be compared, but got "
              + distinct.size()
              + ".");
    }
    distinct.forEach(Checks::analysablePartitionCount);
    return distinct;
  }

  /** Returns the counts that people would think of next: for 12, up to 16, 18, 24, 48 and 96. */
  public static List<Integer> startingAt(int count) {
    return IntStream.of(
            count, (4 * count + 2) / 3, (3 * count + 1) / 2, 2 * count, 4 * count, 8 * count)
        .filter(other -> other <= Checks.MAX_PARTITIONS)
        .distinct()
        .boxed()
        .toList();
  }
}
