package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.audit.Rule.Hashed;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * For a table so small that no writer stands out alone: looks for two common ones, a growth or two
 * clients, that together explain every single pair. That can be far beyond luck when neither is.
 */
final class TwoWriterSearch {
  static final int MOST_PAIRS = 300;

  private static final int FEWEST_OWN_PAIRS = 3;

  private final List<Pair> pairs;
  private final RuleSearch.Counts counts;
  private final Map<Key, List<Pair>> byKey;

  TwoWriterSearch(List<Pair> pairs, RuleSearch.Counts counts) {
    this.pairs = pairs;
    this.counts = counts;
    this.byKey = pairs.stream().collect(Collectors.groupingBy(Pair::key));
  }

  /** Returns the two rules, or nothing unless exactly one such explanation is significant. */
  List<Rule> find() {
    List<List<Rule>> found = new ArrayList<>();
    int lowest = Math.max(2, pairs.stream().mapToInt(Pair::partition).max().orElse(0) + 1);
    for (int count = counts.known() ? counts.highest() : lowest;
        count <= counts.highest();
        count++) {
      for (Scheme scheme : RuleSearch.COMMON) {
        Hashed now = new Hashed(scheme, count, KeyView.WHOLE);
        List<Pair> rest = pairs.stream().filter(pair -> !now.fits(pair)).toList();
        // The present writer must have pairs of its own, and that rules out most candidates at
        // once.
        if (rest.size() >= FEWEST_OWN_PAIRS && 4 * rest.size() <= 3 * pairs.size()) {
          partners(now)
              .filter(other -> rest.stream().allMatch(other::fits) && isSignificant(now, other))
              .forEach(other -> found.add(List.of(now, other)));
        }
      }
    }
    return found.size() == 1 ? found.get(0) : List.of();
  }

  private static Stream<Rule> partners(Hashed now) {
    Stream<Rule> before =
        IntStream.range(2, now.partitions())
            .mapToObj(count -> new Hashed(now.scheme(), count, KeyView.WHOLE));
    if (!now.scheme().equals(Schemes.MURMUR2)) {
      return before;
    }
    Stream<Rule> clients =
        RuleSearch.COMMON.stream()
            .skip(1)
            .map(scheme -> new Hashed(scheme, now.partitions(), KeyView.WHOLE));
    return Stream.concat(Stream.concat(before, clients), Stream.of(new Rule.Pinned(0)));
  }

  private boolean isSignificant(Hashed now, Rule other) {
    int a = other.partitions();
    int b = now.partitions();
    // One hash at two counts agrees with itself modulo their common divisor.
    int common =
        other instanceof Hashed hashed && hashed.hashesLike(now)
            ? BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).intValue()
            : 1;
    double luck = 1;
    for (List<Pair> rows : byKey.values()) {
      if (a == 1) {
        luck *= rows.stream().allMatch(other::fits) ? 1 : 1.0 / b;
      } else {
        luck *= Math.min(1, rows.size() == 1 ? 1.0 / a + 1.0 / b : 2.0 * common / a / b);
      }
    }
    double share = 0.1 * counts.share(b) * (a == 1 ? 0.1 : counts.share(a));
    return luck < RuleSearch.FALSE_NAME_RISK * share
        && pairs.stream().filter(pair -> !other.fits(pair)).count() >= FEWEST_OWN_PAIRS;
  }
}
