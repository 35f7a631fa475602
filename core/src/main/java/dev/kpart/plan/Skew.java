package dev.kpart.plan;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.KeyLists;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.skew.SkewFindings;
import dev.kpart.internal.table.KeyTable;
import java.util.List;
import java.util.Map;

/**
 * Tells how evenly keys would load a topic. Works in memory on the calling thread, and is
 * thread-safe.
 *
 * <pre>{@code
 * SkewReport report = Skew.of(Map.of(Key.of("acme"), 900L, Key.of("zeta"), 10L), Schemes.MURMUR2, 12);
 * report.cause(); // HOT_KEY
 * }</pre>
 */
public final class Skew {
  private Skew() {}

  /**
   * Analyses one record for each element; a key may be repeated.
   *
   * @param tried up to 32 other counts for {@link SkewReport#whatIf}; none for a default list
   * @throws IllegalArgumentException if a count is not from 1 to 100,000
   */
  public static SkewReport of(Iterable<Key> keys, Scheme scheme, int partitions, int... tried) {
    return analyse(KeyLists.table(keys), scheme, partitions, KeyLists.boxed(tried));
  }

  /**
   * The same for keys with their numbers of records.
   *
   * @throws IllegalArgumentException also if a weight is negative, or their sum is above 10^15
   */
  public static SkewReport of(Map<Key, Long> weights, Scheme scheme, int partitions, int... tried) {
    return analyse(KeyLists.table(weights), scheme, partitions, KeyLists.boxed(tried));
  }

  private static SkewReport analyse(
      KeyTable keys, Scheme scheme, int partitions, List<Integer> tried) {
    try (keys) {
      return SkewFindings.report(
          SkewFacts.of(keys, ForecastAssumptions.given(scheme, partitions), tried));
    }
  }
}
