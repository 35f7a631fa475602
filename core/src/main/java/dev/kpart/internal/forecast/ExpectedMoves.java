package dev.kpart.internal.forecast;

import dev.kpart.Scheme;
import dev.kpart.internal.Checks;
import dev.kpart.internal.hash.Recipe;
import dev.kpart.internal.hash.Reduction;
import java.math.BigInteger;
import java.util.OptionalInt;

/** What a change of count moves, over all possible keys. */
public final class ExpectedMoves {

  private ExpectedMoves() {}

  /**
   * Remainders repeat every lcm(from, to) hashes and agree for the first min(from, to) of them, so
   * gcd/max of the keys stay: 4/16 from 12 to 16. Jump moves only what the new partitions need.
   */
  public static double share(Scheme scheme, int from, int to) {
    int larger = Math.max(Checks.partitionCount(from), Checks.partitionCount(to));
    int staying =
        jumps(scheme)
            ? Math.min(from, to)
            : BigInteger.valueOf(from).gcd(BigInteger.valueOf(to)).intValue();
    return (double) (larger - staying) / larger;
  }

  /**
   * Returns the count that moves fewest keys, if that is fewer than {@code to} moves. It looks from
   * a quarter below {@code to} to half above it, and always as far as a doubling.
   */
  public static OptionalInt cheaperCount(Scheme scheme, int from, int to) {
    if (jumps(scheme) || to <= from) {
      return OptionalInt.empty();
    }
    int best = to;
    int highest = Math.min(Math.max(to + to / 2, 2 * from), Checks.MAX_PARTITIONS);
    for (int count = Math.max(from + 1, to - to / 4); count <= highest; count++) {
      if (share(scheme, from, count) < share(scheme, from, best)) {
        best = count;
      }
    }
    // A saving of a point or two is no reason to take a count that was not wanted.
    return share(scheme, from, best) <= share(scheme, from, to) - 0.05
        ? OptionalInt.of(best)
        : OptionalInt.empty();
  }

  private static boolean jumps(Scheme scheme) {
    return Recipe.of(scheme.name()).reduction() == Reduction.JUMP;
  }
}
