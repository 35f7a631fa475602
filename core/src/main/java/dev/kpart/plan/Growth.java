package dev.kpart.plan;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.internal.forecast.ExpectedMoves;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.KeyLists;
import dev.kpart.internal.grow.GrowthFacts;
import dev.kpart.internal.grow.GrowthFindings;
import dev.kpart.internal.table.KeyTable;
import java.util.List;
import java.util.Map;

/**
 * Tells which keys a new partition count would move. Works in memory on the calling thread, and is
 * thread-safe.
 *
 * <pre>{@code
 * Growth.of(List.of(Key.of("KH01"), Key.of("KH03")), Schemes.MURMUR2, 3, 6).movedKeys(); // 1
 * }</pre>
 */
public final class Growth {
  private Growth() {}

  /**
   * Analyses one record for each element; a key may be repeated.
   *
   * @param crossed up to 32 counts whose pairs fill {@link GrowthReport#matrix}
   * @throws IllegalArgumentException if a count is not from 1 to 100,000
   */
  public static GrowthReport of(
      Iterable<Key> keys, Scheme scheme, int from, int to, int... crossed) {
    return analyse(KeyLists.table(keys), scheme, from, to, KeyLists.boxed(crossed));
  }

  /**
   * The same for keys with their numbers of records.
   *
   * @throws IllegalArgumentException also if a weight is negative, or their sum is above 10^15
   */
  public static GrowthReport of(
      Map<Key, Long> weights, Scheme scheme, int from, int to, int... crossed) {
    return analyse(KeyLists.table(weights), scheme, from, to, KeyLists.boxed(crossed));
  }

  /**
   * Returns the share of all possible keys that moves. From 12 to 16 that is 0.75 for a scheme that
   * takes a remainder, and 0.25 for {@code jump}.
   *
   * @throws IllegalArgumentException if a count is below 1
   */
  public static double expectedShare(Scheme scheme, int from, int to) {
    return ExpectedMoves.share(scheme, from, to);
  }

  private static GrowthReport analyse(
      KeyTable keys, Scheme scheme, int from, int to, List<Integer> crossed) {
    try (keys) {
      return GrowthFindings.report(
          GrowthFacts.of(keys, ForecastAssumptions.given(scheme, from), to, crossed), List.of());
    }
  }
}
