package dev.kpart.internal.writers;

import dev.kpart.Schemes;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.Attribution.Candidate;
import dev.kpart.internal.writers.Attribution.Matches;
import dev.kpart.internal.writers.JointSearch.Explanation;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.Rule.IdModulo;
import dev.kpart.internal.writers.Rule.Pinned;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Settles on the rules that explain a table: take the best rule for a sample of what is still
 * unexplained, remove what it explains from the whole table, repeat, then drop the doubtful ones.
 */
final class RuleSelection {
  /** Above this share of unexplained pairs, a minority writer is only tentative. */
  static final double TOLERATED_UNEXPLAINED = 0.05;

  private static final double MOSTLY = 0.75;
  private static final double NEARLY_ALL = 0.9;
  private static final int MOST_RULES = 24;
  private static final int MANY_PAIRS = 200;
  private static final int MANY_PARTITIONS = 16;
  private static final int LEAST_COUNT_BOUND = 256;

  private final Shards shards;
  private final TableTotals totals;
  private final Odds odds;

  RuleSelection(Shards shards, TableTotals totals) {
    this.shards = shards;
    this.totals = totals;
    Integer known = shards.source().partitions();
    odds = new Odds(known != null ? known : countBound(totals), known != null);
  }

  /** Returns the highest partition count tried for a dump that does not state one. */
  static int countBound(TableTotals totals) {
    return Math.max(LEAST_COUNT_BOUND, 2 * totals.records.size());
  }

  Attribution run(List<Hashed> proven) {
    Attribution result = search(List.of(), false);
    boolean anyRuleFits = !result.byRule.isEmpty();
    List<Rule> idRules = rules(result).stream().filter(IdModulo.class::isInstance).toList();
    if (!idRules.isEmpty() && (IdModulo.haveTwoShifts(idRules) || leavesTooMuch(result, totals))) {
      // The ids were not placed by one rule but dealt round, lap after lap.
      result = search(List.of(), true);
    }
    boolean mostlyExplained = result.unexplained.pairs <= (1 - MOSTLY) * totals.pairs();
    result = withoutDoubtful(result, List.of());
    // A rule that explains most pairs and is dropped as an accident may yet be the truth.
    boolean mayBeExplained = mostlyExplained && result.byRule.isEmpty();
    if (isWorthJointSearch(result, anyRuleFits)) {
      JointSearch joint = new JointSearch(totals.sample.items(), odds);
      List<Explanation> explanations = joint.run();
      double score =
          explanations.isEmpty() ? Double.NEGATIVE_INFINITY : explanations.get(0).score();
      List<Candidate> best =
          score > Odds.SURE
              ? joint.candidates(explanations, (rule, sample) -> RivalRules.of(rule, sample, odds))
              : List.of();
      if (!best.isEmpty()) {
        Attribution joined =
            withoutDoubtful(search(best, false), best.stream().map(Candidate::rule).toList());
        boolean lostARule = best.size() < explanations.get(0).rules().size();
        result = lostARule && leavesTooMuch(joined, totals) ? result : joined;
      }
      if (score > Odds.SURE && totals.pairs() <= JointSearch.MOST_PAIRS) {
        result = withDoubtsUnless(explanations.get(0).rules(), result);
      }
      mayBeExplained |= score > -Odds.SURE && !IdModulo.haveTwoShifts(explanations.get(0).rules());
    }
    result = withHashIfItFitsMost(result);
    result = withFewestSchemes(reattributed(result, RivalRules.preferringCommon(result.byRule)));
    result = reattributed(result, RivalRules.withDoubts(result.byRule, odds));
    result = withProven(result, proven);
    result.mayBeExplained = mayBeExplained || (result.byRule.isEmpty() && someHashFitsMost());
    return result;
  }

  /**
   * A hash that puts similar keys on one partition proves little by fitting them, but is not ruled
   * out.
   */
  private boolean someHashFitsMost() {
    List<KeyOnPartition> sample = totals.sample.items();
    int count = odds.known() ? odds.highest() : totals.records.size();
    return count > 1
        && Schemes.all().stream()
            .map(scheme -> new Hashed(scheme, count, PlainKeys.CODEC))
            .mapToLong(rule -> sample.stream().filter(rule::fits).count())
            .anyMatch(
                fitting ->
                    fitting >= MOSTLY * sample.size()
                        && -Math.log(Binomial.tail(fitting, sample.size(), 1.0 / count))
                            > Odds.SURE);
  }

  private Attribution withProven(Attribution found, List<Hashed> proven) {
    List<Candidate> all = new ArrayList<>(candidates(found));
    List<KeyOnPartition> unexplained = found.unexplained.sample.items();
    for (Hashed rule : proven) {
      if (!rules(found).contains(rule) && unexplained.stream().anyMatch(rule::fits)) {
        all.add(new Candidate(rule, RivalRules.of(rule, unexplained, odds), false));
      }
    }
    Attribution result = reattributed(found, all);
    result.proven = Set.copyOf(proven);
    return result;
  }

  /**
   * A weak hash with a few strays is dropped as an accident, yet it beats having no hash at all.
   */
  private Attribution withHashIfItFitsMost(Attribution result) {
    List<Rule> rules = rules(result);
    if (rules.stream().anyMatch(Hashed.class::isInstance)
        || (rules.size() == 1 && !leavesTooMuch(result, totals))) {
      return result;
    }
    List<KeyOnPartition> sample = totals.sample.items();
    Rule best =
        new RuleSearch(sample, odds, List.of())
            .bestAtCount(odds.known() ? odds.highest() : totals.records.size());
    if (best == null || sample.stream().filter(best::fits).count() < MOSTLY * sample.size()) {
      return result;
    }
    Attribution hashed =
        attribute(List.of(new Candidate(best, RivalRules.of(best, sample, odds), false)));
    return reattributed(
        hashed, List.of(candidates(hashed).get(0).doubtedIf(leavesTooMuch(hashed, totals))));
  }

  /** Not where many keys have settled it already: for one strong hash, or for no rule at all. */
  private boolean isWorthJointSearch(Attribution result, boolean anyRuleFits) {
    List<Rule> rules = rules(result);
    for (Matches matches : result.byRule) {
      // The joint search knows listed schemes of whole keys only, and takes one partition for a
      // pinned one.
      if (matches.rule() instanceof Hashed hashed
          && (hashed.codec() != PlainKeys.CODEC
              || !Schemes.all().contains(hashed.scheme())
              || (matches.isOnOnePartition()
                  && rules.stream().noneMatch(Pinned.class::isInstance)))) {
        return false;
      }
    }
    boolean oneHash =
        rules.size() == 1
            && result.unexplained.pairs == 0
            && rules.get(0) instanceof Hashed hashed
            && HashWeakness.of(hashed.scheme()) != HashWeakness.POLYNOMIAL;
    return totals.pairs() < MANY_PAIRS
        || !(oneHash || (!anyRuleFits && totals.records.size() > MANY_PARTITIONS));
  }

  private Attribution withoutDoubtful(Attribution found, List<Rule> kept) {
    Attribution result = found;
    for (Matches doubtful = mostDoubtful(result, kept);
        doubtful != null;
        doubtful = mostDoubtful(result, kept)) {
      List<Candidate> rest = new ArrayList<>(candidates(result));
      rest.remove(doubtful.candidate);
      result = attribute(rest);
    }
    return result;
  }

  /** Makes every rule doubtful that a whole explanation does without. */
  private Attribution withDoubtsUnless(List<Rule> explanation, Attribution result) {
    return reattributed(
        result,
        candidates(result).stream()
            .map(
                found ->
                    found.doubtedIf(
                        !explanation.contains(found.rule())
                            && found.rivals().stream().noneMatch(explanation::contains)))
            .toList());
  }

  private Attribution withFewestSchemes(Attribution result) {
    List<Candidate> fewer = RivalRules.withOneSchemeFewer(result.byRule);
    return fewer == null ? result : withFewestSchemes(attribute(fewer));
  }

  private Attribution reattributed(Attribution result, List<Candidate> candidates) {
    return candidates.equals(candidates(result)) ? result : attribute(candidates);
  }

  static boolean leavesTooMuch(Attribution result, TableTotals totals) {
    return result.unexplained.pairs > TOLERATED_UNEXPLAINED * totals.pairs();
  }

  static boolean isTentative(Matches matches, Attribution result, TableTotals totals) {
    if (result.proven.contains(matches.rule())) {
      return false;
    }
    // Such a hash deals keys that are numbered in sequence round, just as round-robin does.
    LongSummaryStatistics keys =
        IntStream.range(0, matches.rule().partitions())
            .mapToLong(totals.keysByPartition::get)
            .summaryStatistics();
    boolean mayBeRoundRobin =
        matches.rule() instanceof Hashed hashed
            && HashWeakness.of(hashed.scheme()) == HashWeakness.POLYNOMIAL
            && keys.getMax() - keys.getMin() <= 1;
    // Whatever placed the keys that this rule never fits also placed some that it fits by luck.
    double lucky =
        (result.unexplained.keys - result.unexplained.splitKeys)
            / Math.max(1.0, totals.records.size() - 1);
    return matches.candidate.doubtful()
        || mayBeRoundRobin
        || (leavesTooMuch(result, totals) && 2 * (matches.pairs - lucky) < totals.pairs());
  }

  private Attribution search(List<Candidate> given, boolean sequential) {
    boolean mayBePrinted = shards.source().keyBytes() == Source.KeyBytes.PRINTED;
    List<Candidate> found = new ArrayList<>(given);
    Attribution result = given.isEmpty() ? null : attribute(found);
    List<KeyOnPartition> sample =
        (result == null ? totals.sample : result.unexplained.sample).items();
    while (!sample.isEmpty() && found.size() < MOST_RULES) {
      RuleSearch search =
          new RuleSearch(sample, odds, found.stream().map(Candidate::rule).toList());
      Rule best = search.best(mayBePrinted, sequential);
      if (best == null || !sample.stream().allMatch(best::fits)) {
        // Schemes that share a port's hash fit some of its keys, and would be taken for its
        // writers.
        Rule port =
            search.bestPort(odds.known() ? odds.highest() : totals.records.size(), sequential);
        best =
            port != null
                    && fitting(sample, port) >= NEARLY_ALL * sample.size()
                    && (best == null || fitting(sample, port) > fitting(sample, best))
                ? port
                : best;
      }
      if (best == null) {
        break;
      }
      found.add(new Candidate(best, RivalRules.of(best, sample, odds), false));
      result = attribute(found);
      sample = result.unexplained.sample.items();
    }
    return result != null ? result : attribute(found);
  }

  private static long fitting(List<KeyOnPartition> sample, Rule rule) {
    return sample.stream().filter(rule::fits).count();
  }

  private @Nullable Matches mostDoubtful(Attribution result, List<Rule> kept) {
    return result.byRule.stream()
        .filter(
            matches ->
                kept.contains(matches.rule())
                    ? matches.pairs == 0
                    : isSuperseded(matches, result) || mayBeAccident(matches, result))
        .min(Comparator.comparingLong(matches -> matches.pairs))
        .orElse(null);
  }

  /** Counts 3 and 12 together explain all that 6 does, though 6 may be found first. */
  private boolean isSuperseded(Matches matches, Attribution result) {
    if (result.byRule.size() == 1 || matches.rule() instanceof Pinned) {
      return matches.pairs == 0;
    }
    int choices =
        Math.max(matches.rule().partitions(), result.unexplained.recordsByPartition.size());
    return -Math.log(
            Binomial.tail(matches.pairs, matches.pairs + result.unexplained.pairs, 1.0 / choices))
        <= Odds.SURE;
  }

  /**
   * Beside an unknown or patterned placement, a weak hash can score far above luck and be no
   * writer.
   */
  private boolean mayBeAccident(Matches matches, Attribution result) {
    if (!(matches.rule() instanceof Hashed hashed) || !leavesTooMuch(result, totals)) {
      return false;
    }
    return switch (HashWeakness.of(hashed.scheme())) {
      case NONE -> false;
      case CRC ->
          hashed.partitions() != (odds.known() ? odds.highest() : totals.records.size())
              && isTentative(matches, result, totals);
      case FNV -> isTentative(matches, result, totals);
      case POLYNOMIAL -> true;
    };
  }

  private Attribution attribute(List<Candidate> candidates) {
    List<Candidate> fixed = List.copyOf(candidates);
    return shards.summarize(() -> new Attribution(fixed));
  }

  private static List<Candidate> candidates(Attribution result) {
    return result.byRule.stream().map(matches -> matches.candidate).toList();
  }

  static List<Rule> rules(Attribution result) {
    return result.byRule.stream().map(Matches::rule).toList();
  }
}
