package dev.kpart.internal.plan;

import dev.kpart.internal.audit.Binomial;

/**
 * Tells a full or an empty partition from bad luck, when items fall uniformly and independently.
 */
final class Chance {
  /** How often an even topic may be called skewed. */
  private static final double FALSE_ALARM = 1e-3;

  private Chance() {}

  /** Returns whether luck alone could put so many of the items on one partition or another. */
  static boolean explainsFullest(long fullest, long items, int partitions) {
    return partitions * Binomial.tail(fullest, items, 1.0 / partitions) >= FALSE_ALARM;
  }

  /** Returns whether luck alone could leave some partition without an item. */
  static boolean explainsEmpty(long items, int partitions) {
    return partitions * Math.pow(1 - 1.0 / partitions, (double) items) >= FALSE_ALARM;
  }
}
