package dev.kpart.internal.writers;

/** Pairs that crowd on a few partitions match any rule that does so too, by luck. */
final class Crowding {
  private Crowding() {}

  /**
   * Returns the logarithm of how much better uneven shares fit these partitions than even ones, or
   * 0.
   */
  static double of(int[] places, int partitions) {
    int[] seen = new int[partitions];
    double gain = 0;
    for (int i = 0; i < places.length; i++) {
      gain += Math.log((seen[places[i]]++ + 0.5) / (i + 0.5 * partitions) * partitions);
    }
    return Math.max(0, gain - 2);
  }
}
