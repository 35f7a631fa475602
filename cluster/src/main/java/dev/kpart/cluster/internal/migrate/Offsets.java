package dev.kpart.cluster.internal.migrate;

import java.util.stream.IntStream;

/** Arithmetic on one offset for each partition. */
public final class Offsets {
  private Offsets() {}

  public static long[] min(long[] a, long[] b) {
    return IntStream.range(0, a.length).mapToLong(p -> Math.min(a[p], b[p])).toArray();
  }

  public static long[] max(long[] a, long[] b) {
    return IntStream.range(0, a.length).mapToLong(p -> Math.max(a[p], b[p])).toArray();
  }

  /** Returns how many offsets lie from the first up to the second. */
  public static long between(long[] from, long[] to) {
    return IntStream.range(0, from.length).mapToLong(p -> Math.max(0, to[p] - from[p])).sum();
  }
}
