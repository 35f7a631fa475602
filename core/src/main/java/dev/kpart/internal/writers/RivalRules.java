package dev.kpart.internal.writers;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.writers.Attribution.Candidate;
import dev.kpart.internal.writers.Attribution.Matches;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.Rule.Pinned;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses among rules that fit the same keys. */
final class RivalRules {
  private RivalRules() {}

  /** Returns the other schemes and counts that fit wherever this rule does. */
  static List<Rule> of(Rule rule, List<KeyOnPartition> sample, Odds odds) {
    List<KeyOnPartition> explained = sample.stream().filter(rule::fits).toList();
    KeyCodec codec = rule instanceof Hashed hashed ? hashed.codec() : PlainKeys.CODEC;
    IntStream counts =
        rule instanceof Pinned
            ? IntStream.rangeClosed(2, odds.highest())
            : IntStream.of(rule.partitions());
    Stream<Hashed> schemes =
        counts
            .boxed()
            .flatMap(
                count -> Schemes.all().stream().map(scheme -> new Hashed(scheme, count, codec)));
    Stream<Hashed> otherCounts =
        rule instanceof Hashed hashed
            ? IntStream.rangeClosed(2, odds.highest())
                .filter(
                    count ->
                        !odds.known()
                            || (rule.partitions() < odds.highest()
                                && Math.abs(count - rule.partitions()) == 1))
                .mapToObj(count -> new Hashed(hashed.scheme(), count, codec))
            : Stream.empty();
    return Stream.concat(schemes, otherCounts)
        .filter(rival -> !rival.equals(rule))
        .filter(
            rival -> {
              boolean mayYield =
                  !(rule instanceof Hashed hashed)
                      || (!Odds.isCommon(hashed) && Odds.isCommon(rival));
              int allowed =
                  mayYield
                      ? Math.min(
                          Attribution.MOST_MISSES,
                          1 + explained.size() / (rule instanceof Hashed ? 3 : 10))
                      : 0;
              return explained.stream()
                  .filter(pair -> !rival.fits(pair))
                  .skip(allowed)
                  .findAny()
                  .isEmpty();
            })
        .map(Rule.class::cast)
        .toList();
  }

  /** A rare scheme must differ from a common one on enough keys to be sure: one is a stray. */
  static List<Candidate> preferringCommon(List<Matches> byRule) {
    List<Candidate> candidates = new ArrayList<>();
    for (Matches matches : byRule) {
      Candidate candidate = matches.candidate;
      for (int i = 0;
          i < matches.rivalMisses.length
              && candidate.rule() instanceof Hashed rule
              && !Odds.isCommon(rule);
          i++) {
        long misses = matches.rivalMisses[i];
        boolean mayBeStrays =
            misses == 1
                || (misses * Math.log(rule.partitions()) < Odds.SURE
                    && 3 * misses <= matches.pairs);
        if (mayBeStrays
            && candidate.rivals().get(i) instanceof Hashed rival
            && Odds.isCommon(rival)
            && rival.partitions() == rule.partitions()) {
          candidate = candidate.preferring(rival).doubtedIf(!isOneStray(rule, rival, byRule));
        }
      }
      candidates.add(candidate);
    }
    return candidates;
  }

  /** Whether the rare scheme is better by just one key of many, over all the counts of a growth. */
  private static boolean isOneStray(Hashed rare, Hashed common, List<Matches> byRule) {
    long pairs = 0;
    long misses = 0;
    for (Matches matches : byRule) {
      if (matches.rule() instanceof Hashed rule
          && (rule.hashesLike(rare) || rule.hashesLike(common))) {
        int rival =
            matches
                .candidate
                .rivals()
                .indexOf(new Hashed(common.scheme(), rule.partitions(), common.codec()));
        pairs += matches.pairs;
        misses += rival < 0 ? 0 : matches.rivalMisses[rival];
      }
    }
    return misses <= Math.min(1, RuleSelection.TOLERATED_UNEXPLAINED * pairs);
  }

  /** Doubts each hash whose rows could as well be from the next count, or be pinned. */
  static List<Candidate> withDoubts(List<Matches> byRule, Odds odds) {
    List<Candidate> candidates = new ArrayList<>();
    for (Matches matches : byRule) {
      Scheme scheme = matches.scheme();
      // A consistent hash places most keys alike at neighbouring counts.
      boolean countIsOpen = odds.known() && scheme != null && matches.equalRival(scheme) != null;
      boolean mayBePinned =
          matches.isOnOnePartition()
              && matches.pairs <= Attribution.MOST_MISSES
              && byRule.size() > 1
              && byRule.stream().filter(other -> Objects.equals(other.scheme(), scheme)).count()
                  == 1
              && matches.rule().partitions() > 2;
      candidates.add(matches.candidate.doubtedIf(countIsOpen || (scheme != null && mayBePinned)));
    }
    return candidates;
  }

  /**
   * At 8 partitions murmur2-unsigned places keys as murmur2 does, and is first taken for it. Beside
   * murmur2-unsigned at 12, that is one client across a growth and not two clients. Returns null if
   * no scheme can be spared.
   */
  static @Nullable List<Candidate> withOneSchemeFewer(List<Matches> byRule) {
    List<Scheme> named =
        byRule.stream().map(Matches::scheme).filter(Objects::nonNull).distinct().toList();
    for (Scheme replaced : named) {
      for (Scheme kept : named) {
        List<Candidate> renamed = kept.equals(replaced) ? null : replacing(replaced, kept, byRule);
        if (renamed != null) {
          return renamed;
        }
      }
    }
    return null;
  }

  /** Returns null unless the kept scheme fits wherever the replaced one is named. */
  private static @Nullable List<Candidate> replacing(
      Scheme replaced, Scheme kept, List<Matches> byRule) {
    List<Candidate> candidates = new ArrayList<>();
    for (Matches matches : byRule) {
      if (!replaced.equals(matches.scheme())) {
        candidates.add(matches.candidate);
        continue;
      }
      Rule rival = matches.equalRival(kept);
      if (rival == null) {
        return null;
      }
      candidates.add(matches.candidate.preferring(rival));
    }
    return candidates;
  }
}
