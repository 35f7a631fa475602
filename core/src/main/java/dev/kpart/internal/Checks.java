package dev.kpart.internal;

/** Preconditions whose message gives the value received. */
public final class Checks {
  /** The most partitions that an analysis accepts: it keeps arrays of that length. */
  public static final int MAX_PARTITIONS = 100_000;

  private Checks() {}

  public static int partitionCount(int count) {
    if (count < 1) {
      throw new BadInputException("The partition count must be at least 1, but is " + count + ".");
    }
    return count;
  }

  public static int analysablePartitionCount(int count) {
    if (count > MAX_PARTITIONS) {
      throw new BadInputException(
          "The partition count must be at most "
              + Words.number(MAX_PARTITIONS)
              + ", but is "
              + count
              + ".");
    }
    return partitionCount(count);
  }
}
