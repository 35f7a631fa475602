package dev.kpart.formats.internal.input.read;

import dev.kpart.internal.Words;
import java.util.Arrays;

/** One thread's counts of what it has read. They merge to the same result in any order. */
@SuppressWarnings("EnumOrdinal") // Arrays instead of an EnumMap: counting must not allocate.
public final class ReadCounts {
  private final long[] counts = new long[Oddity.values().length];
  private final long[] firstLines = new long[counts.length];
  private long records;
  private int shortestKey = Integer.MAX_VALUE;
  private int longestKey;

  public ReadCounts() {
    Arrays.fill(firstLines, Long.MAX_VALUE);
  }

  public void add(Oddity oddity, long line) {
    counts[oddity.ordinal()]++;
    firstLines[oddity.ordinal()] = Math.min(firstLines[oddity.ordinal()], line);
  }

  /** Counts one record, whose key has this length or is null with -1. */
  void addRecord(int keyLength) {
    records++;
    if (keyLength >= 0) {
      shortestKey = Math.min(shortestKey, keyLength);
      longestKey = Math.max(longestKey, keyLength);
    }
  }

  void merge(ReadCounts other) {
    for (int i = 0; i < counts.length; i++) {
      counts[i] += other.counts[i];
      firstLines[i] = Math.min(firstLines[i], other.firstLines[i]);
    }
    records += other.records;
    shortestKey = Math.min(shortestKey, other.shortestKey);
    longestKey = Math.max(longestKey, other.longestKey);
  }

  public long records() {
    return records;
  }

  public long count(Oddity oddity) {
    return counts[oddity.ordinal()];
  }

  public boolean any(Oddity oddity) {
    return count(oddity) > 0;
  }

  /** Returns the count as a fraction of the records. */
  public double share(Oddity oddity) {
    return (double) count(oddity) / Math.max(1, records);
  }

  boolean hasKeys() {
    return shortestKey <= longestKey;
  }

  public boolean keysHaveOneLength() {
    return shortestKey == longestKey;
  }

  /** "1 key (line 7) is", "3 keys (first on line 7) are". */
  public String phrase(Oddity oddity, String noun, String singularVerb, String pluralVerb) {
    long count = count(oddity);
    return Words.count(count, noun)
        + (count == 1 ? " (line " : " (first on line ")
        + firstLines[oddity.ordinal()]
        + ") "
        + (count == 1 ? singularVerb : pluralVerb);
  }
}
