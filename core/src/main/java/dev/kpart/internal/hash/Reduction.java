package dev.kpart.internal.hash;

/** The ways that clients turn a signed 32-bit hash into a partition. */
public enum Reduction {
  MASK("hash & 0x7fffffff"),
  MASK_NONZERO("hash & 0x7fffffff, 0 counting as 1"),
  UNSIGNED("hash read as unsigned"),
  /** {@code abs(h % n)}, which equals the absolute value in 64 bits, modulo n. */
  ABS_AFTER("absolute value"),
  ABS_FIRST("absolute value, 0x80000000 counting as 0"),
  /** Python's % and Java's floorMod. */
  FLOOR("signed, with a remainder that is never negative"),
  JUMP("hash read as unsigned");

  private final String title;

  Reduction(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** Returns the hash with its sign dealt with. */
  @SuppressWarnings("StatementSwitchToExpressionSwitch") // Java 11.
  public long operand(int hash) {
    switch (this) {
      case MASK:
        return hash & 0x7fffffff;
      case MASK_NONZERO:
        return Math.max(1, hash & 0x7fffffff);
      case UNSIGNED:
      case JUMP:
        return Integer.toUnsignedLong(hash);
      case FLOOR:
        return hash;
      case ABS_AFTER:
        return Math.abs((long) hash);
      case ABS_FIRST:
        return hash == Integer.MIN_VALUE ? 0 : Math.abs(hash);
    }
    throw new AssertionError(this);
  }

  public int apply(int hash, int partitions) {
    if (this == MASK) {
      // The commonest case, kept to a 32-bit division.
      return (hash & 0x7fffffff) % partitions;
    }
    return this == JUMP
        ? jump(operand(hash), partitions)
        : Math.floorMod(operand(hash), partitions);
  }

  public String formula(int hash, int partitions) {
    return this == JUMP
        ? "jump(" + operand(hash) + ", " + partitions + ")"
        : operand(hash) + (this == FLOOR ? " mod " : " % ") + partitions;
  }

  /** Lamping and Veach, "A Fast, Minimal Memory, Consistent Hash Algorithm" (2014). */
  private static int jump(long key, int partitions) {
    long state = key;
    int partition = 0;
    while (true) {
      state = state * 2862933555777941757L + 1;
      // As in Guava, the highest of the 2^31 draws overflows, and that ends the walk.
      int draw = (int) (state >>> 33) + 1;
      double next = (partition + 1) * 0x1p31 / draw;
      if (draw < 0 || next >= partitions) {
        return partition;
      }
      partition = (int) next;
    }
  }
}
