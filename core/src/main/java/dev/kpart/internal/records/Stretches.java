package dev.kpart.internal.records;

import java.util.stream.LongStream;

/**
 * Chooses which records of one partition to read within an allowance: stretches spread over the
 * whole log, and then the newest records. A stretch is measured in bytes and not in offsets, of
 * which compaction leaves most empty, and what one does not use goes to the next.
 */
public final class Stretches {
  /** A record costs at least so many bytes, since judging it takes time too. */
  public static final int LEAST_RECORD_BYTES = 50;

  private static final int LEAST_SHARE = 10;
  private static final int MOST_STRETCHES = 32;
  private static final int LEAST_STRETCH_BYTES = 64 << 10;
  private static final int FEWEST_RECORDS = 4;
  private static final double NEWEST_SHARE = 0.2;

  /** Records may be this much larger than was expected before any are left out for that. */
  private static final int LEEWAY = 2;

  /** Where each stretch starts, and then the end. */
  private final long[] starts;

  /** How many bytes may have been taken by the end of each. */
  private final long[] limits;

  private int stretch;
  private long taken;
  private int takenRecords;
  private long wantedFrom;
  private boolean leftSomeOut;

  /**
   * Plans the read of the offsets from one up to another.
   *
   * @param phase between 0 and 1. Partitions with other phases look at other times, so that a short
   *     visit of a writer shows in one of them
   */
  public Stretches(long from, long to, long allowance, long recordBytes, double phase) {
    boolean fits = (to - from) * (double) recordBytes <= allowance;
    long older = (long) (allowance * (fits ? LEEWAY : 1 - NEWEST_SHARE));
    long newest = Math.max(FEWEST_RECORDS, (long) (allowance * NEWEST_SHARE / recordBytes));
    int count = fits ? 1 : (int) Math.max(2, Math.min(MOST_STRETCHES, older / LEAST_STRETCH_BYTES));
    starts = new long[count + 2];
    limits = new long[count + 1];
    starts[count] =
        Math.max(from, to - Math.min(newest, Math.max(FEWEST_RECORDS, (to - from) / 2)));
    starts[count + 1] = to;
    for (int i = 0; i < count; i++) {
      starts[i] = from + (i == 0 ? 0 : (long) ((starts[count] - from) * (i - phase) / (count - 1)));
      limits[i] = older / count * (i + 1);
    }
    limits[count] = older + LEEWAY * newest * recordBytes;
  }

  public static long cost(RecordView record) {
    return Math.max(LEAST_RECORD_BYTES, (long) record.keyLength + record.valueLength);
  }

  /** Takes the partition's records in order, and returns whether this one is in the sample. */
  public boolean take(RecordView record) {
    while (stretch < limits.length - 1 && record.offset >= starts[stretch + 1]) {
      stretch++;
      takenRecords = 0;
    }
    if (taken >= limits[stretch]
        && takenRecords >= (stretch == limits.length - 1 ? FEWEST_RECORDS : 1)) {
      wantedFrom = starts[stretch + 1];
      leftSomeOut = true;
      return false;
    }
    taken += cost(record);
    takenRecords++;
    return true;
  }

  /** Returns the offset before which no more is wanted. */
  public long wantedFrom() {
    return wantedFrom;
  }

  public boolean leftSomeOut() {
    return leftSomeOut;
  }

  /** Returns about how many bytes are read in a row. */
  public long length() {
    return limits[0];
  }

  /** Divides an amount among partitions by their sizes. Even the smallest gets a little. */
  public static long[] shares(long[] sizes, long amount) {
    double all = Math.max(1, LongStream.of(sizes).sum());
    return LongStream.of(sizes)
        .map(size -> Math.max(LEAST_SHARE, (long) Math.ceil(amount * (size / all))))
        .toArray();
  }
}
