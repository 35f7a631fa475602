package dev.kpart.internal.writers;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.hash.Recipe;
import dev.kpart.internal.keys.PlainKeys;
import java.util.List;

/**
 * The one measure of evidence: the logarithm of how likely an explanation is beforehand, times how
 * much better it fits than luck would. Sure is what luck gives less than once in 10,000 topics.
 *
 * @param highest the topic's partition count if it is {@code known}, or else the highest to try
 */
public record Odds(int highest, boolean known) {
  public static final double SURE = Math.log(1e4);

  public static final List<Scheme> COMMON =
      List.of(Schemes.MURMUR2, Schemes.CRC32, Schemes.FNV1A_ABS);

  /** Returns the logarithm of a rule's chance beforehand, beside these others. */
  double prior(Rule rule, List<Rule> others) {
    if (rule instanceof Rule.Pinned pinned) {
      return Math.log(pinned.partition() == 0 ? 0.04 : 0.05 / highest);
    }
    int count = rule.partitions();
    // All the other counts together get less than one that is known, and the small ones most.
    boolean likelyCount =
        (known && count == highest)
            || others.stream().anyMatch(other -> other.partitions() == count);
    double ofCount = likelyCount ? 0.4 : 0.32 / (count * Math.log(highest + 1.0));
    if (rule instanceof Rule.IdModulo id) {
      return Math.log(ofCount * 0.025 / (id.shift() == 0 ? 1 : count));
    }
    Rule.Hashed hashed = (Rule.Hashed) rule;
    boolean seen =
        others.stream()
            .anyMatch(other -> other instanceof Rule.Hashed that && that.hashesLike(hashed));
    double rare =
        !Schemes.all().contains(hashed.scheme())
            ? 0.0002
            : Recipe.of(hashed.scheme().name()).isMistake() ? 0.004 : 0.01;
    return Math.log(ofCount * (seen ? 0.2 : isCommon(hashed) ? 0.15 : rare));
  }

  /**
   * Returns the score of a rule that has so many matches, each of which luck gives with this
   * chance.
   */
  double score(Rule rule, List<Rule> others, long matches, long trials, double chance) {
    return prior(rule, others) - Math.log(Binomial.tail(matches, trials, chance));
  }

  static boolean isCommon(Rule.Hashed rule) {
    return rule.codec() == PlainKeys.CODEC && COMMON.contains(rule.scheme());
  }
}
