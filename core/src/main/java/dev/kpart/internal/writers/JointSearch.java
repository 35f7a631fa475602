package dev.kpart.internal.writers;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.writers.Attribution.Candidate;
import dev.kpart.internal.writers.Rule.Hashed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds every set of a few rules that together explain a whole sample, and scores each against
 * luck. Two growths of a small topic can be beyond doubt together when none of the three counts is
 * alone.
 */
final class JointSearch {
  static final int MOST_PAIRS = 500;
  private static final int MOST_RULES = 4;

  /**
   * Strays are seldom more than this share of the pairs, so a rule for more needs less evidence.
   */
  private static final double LIKELY_STRAYS = 0.2;

  private static final double UNLIKELY_STRAYS = Math.log(20);

  /** Beyond this the sample is so small that anything explains it. */
  private static final int MOST_STEPS = 3_000;

  /** Explanations times pairs. A consistent hash fits at hundreds of neighbouring counts. */
  private static final int MOST_PAIRS_SCORED = 2_000_000;

  /** Some rules, each of which explains a pair that the others do not. */
  record Explanation(List<Rule> rules, double score) {}

  private final Odds odds;
  private final List<KeyOnPartition> pairs;
  private final Map<Key, List<Integer>> byKey = new LinkedHashMap<>();
  private final int[] places;
  private final int partitions;
  private final Map<Scheme, int[]> hashes = new HashMap<>();
  private final Map<Rule, BitSet> fitted = new HashMap<>();
  private final Map<Set<Rule>, Explanation> found = new LinkedHashMap<>();
  private final double luck;

  /** The partitions that a stray could be on. */
  private final int choices;

  private int steps;

  JointSearch(List<KeyOnPartition> sample, Odds odds) {
    this.odds = odds;
    pairs = sample.subList(0, Math.min(sample.size(), MOST_PAIRS));
    pairs.forEach(
        pair ->
            byKey.computeIfAbsent(pair.key(), unused -> new ArrayList<>()).add(pair.partition()));
    places = pairs.stream().mapToInt(KeyOnPartition::partition).toArray();
    partitions = odds.known() ? odds.highest() : Arrays.stream(places).max().orElse(0) + 1;
    double even = 0;
    for (List<Integer> rows : byKey.values()) {
      even +=
          IntStream.range(0, rows.size())
              .mapToDouble(row -> Math.log((row + 1.0) / (partitions - row)))
              .sum();
    }
    double crowding = Crowding.of(places, partitions);
    luck = even + crowding;
    choices = crowding > 0 ? (int) Arrays.stream(places).distinct().count() : partitions;
  }

  /** Returns the explanations, the best first. */
  List<Explanation> run() {
    extend(List.of(), new BitSet());
    return found.values().stream()
        .sorted(Comparator.comparingDouble(explanation -> -explanation.score))
        .toList();
  }

  /**
   * Returns the rules of the best explanation, but for any whose few pairs may as well be strays.
   * One is doubtful if an explanation without it is nearly as good.
   *
   * @param rivals gives the rules that fit some pairs as well as this one does
   */
  List<Candidate> candidates(
      List<Explanation> explanations, BiFunction<Rule, List<KeyOnPartition>, List<Rule>> rivals) {
    Explanation best = explanations.get(0);
    List<Candidate> candidates = new ArrayList<>();
    for (Rule rule : Rule.IdModulo.haveTwoShifts(best.rules) ? List.<Rule>of() : best.rules) {
      BitSet own = own(rule, best.rules);
      List<Rule> others = best.rules.stream().filter(other -> !other.equals(rule)).toList();
      int count = own.cardinality();
      boolean largeShare = count > LIKELY_STRAYS * pairs.size();
      double needed = largeShare ? Odds.SURE - UNLIKELY_STRAYS : Odds.SURE;
      double chance = chanceToFitAStray(rule, others);
      boolean tooManyForStrays = largeShare && count > Attribution.MOST_MISSES && chance < 1;
      if (others.isEmpty()
          || tooManyForStrays
          || odds.score(rule, others, count, count, chance) > needed) {
        boolean contested =
            explanations.stream()
                .takeWhile(other -> best.score - other.score < Odds.SURE)
                .anyMatch(other -> !agrees(other, rule, own));
        candidates.add(
            new Candidate(
                rule, rivals.apply(rule, own.stream().mapToObj(pairs::get).toList()), contested));
      }
    }
    return candidates;
  }

  /** A stray is where the other rules do not put its key, so the rule must differ from them too. */
  private double chanceToFitAStray(Rule rule, List<Rule> others) {
    long differing =
        byKey.keySet().stream()
            .map(Key::bytes)
            .filter(
                key ->
                    others.stream()
                        .noneMatch(
                            other ->
                                other.place(key, 0, key.length) == rule.place(key, 0, key.length)))
            .count();
    return (double) differing / byKey.size() / Math.max(1, choices - others.size());
  }

  /** Returns the pairs that only this one of the rules explains. */
  private BitSet own(Rule rule, List<Rule> rules) {
    BitSet own = (BitSet) fits(rule).clone();
    rules.stream().filter(other -> !other.equals(rule)).forEach(other -> own.andNot(fits(other)));
    return own;
  }

  /** Returns whether an explanation has this rule, or a scheme that is its equal on these keys. */
  private boolean agrees(Explanation other, Rule rule, BitSet own) {
    return other.rules.stream()
        .anyMatch(
            its ->
                its.getClass() == rule.getClass()
                    && its.partitions() == rule.partitions()
                    && own.stream().allMatch(fits(its)::get));
  }

  private void extend(List<Rule> rules, BitSet explained) {
    if (found.size() * pairs.size() > MOST_PAIRS_SCORED) {
      return;
    }
    // The highest partition has the fewest rules that reach it.
    int next = -1;
    for (int i = explained.nextClearBit(0); i < pairs.size(); i = explained.nextClearBit(i + 1)) {
      next = next < 0 || places[i] > places[next] ? i : next;
    }
    if (next < 0) {
      if (!rules.isEmpty() && rules.stream().noneMatch(rule -> own(rule, rules).isEmpty())) {
        found.computeIfAbsent(Set.copyOf(rules), unused -> new Explanation(rules, score(rules)));
      }
      return;
    }
    if (rules.size() == MOST_RULES || (steps++ > MOST_STEPS && !rules.isEmpty())) {
      return;
    }
    for (Rule rule : additions(rules, next)) {
      BitSet more = (BitSet) fits(rule).clone();
      more.or(explained);
      extend(Stream.concat(rules.stream(), Stream.of(rule)).toList(), more);
    }
  }

  /** One scheme at any counts, two at one count, or either beside a rule without a hash. */
  private List<Rule> additions(List<Rule> rules, int pair) {
    int partition = places[pair];
    List<Rule> candidates = new ArrayList<>();
    for (Scheme scheme : Schemes.all()) {
      boolean anyCount =
          rules.stream()
              .allMatch(
                  rule ->
                      rule instanceof Hashed hashed
                          ? hashed.scheme().equals(scheme)
                          : rules.size() == 1);
      IntStream counts =
          anyCount
              ? IntStream.rangeClosed(Math.max(2, partition + 1), odds.highest())
              : rules.size() == 1 ? IntStream.of(rules.get(0).partitions()) : IntStream.empty();
      int hash = hashes(scheme)[pair];
      counts
          .filter(count -> scheme.reduce(hash, count) == partition)
          .forEach(count -> candidates.add(new Hashed(scheme, count, PlainKeys.CODEC)));
    }
    if (rules.size() < 2) {
      Key key = pairs.get(pair).key();
      long id = Rule.IdModulo.id(key.bytes(), 0, key.length());
      candidates.add(new Rule.Pinned(partition));
      if (id >= 0 && partitions > 1) {
        candidates.add(new Rule.IdModulo(partitions, Math.floorMod(partition - id, partitions)));
      }
    }
    return candidates;
  }

  /** Each key's partitions are a draw from those that the rules give it, by the rules' shares. */
  private double score(List<Rule> rules) {
    double score = -luck - (rules.size() - 1) * Math.log(pairs.size()) / 2;
    double[] shares = new double[rules.size()];
    for (int r = 0; r < shares.length; r++) {
      shares[r] = own(rules.get(r), rules).cardinality();
      score += odds.prior(rules.get(r), rules.subList(0, r));
    }
    int splittable = 0;
    for (Map.Entry<Key, List<Integer>> entry : byKey.entrySet()) {
      byte[] key = entry.getKey().bytes();
      Map<Integer, Double> byPartition = new HashMap<>();
      IntStream.range(0, shares.length)
          .forEach(
              r ->
                  byPartition.merge(
                      rules.get(r).place(key, 0, key.length), shares[r], Double::sum));
      splittable += byPartition.size() > 1 ? 1 : 0;
      // The total weight of all draws of each size.
      double[] draws = new double[MOST_RULES + 1];
      draws[0] = 1;
      for (double share : byPartition.values()) {
        for (int size = MOST_RULES; size > 0; size--) {
          draws[size] += share * draws[size - 1];
        }
      }
      score +=
          entry.getValue().stream()
                  .mapToDouble(p -> Math.log(requireNonNull(byPartition.get(p))))
                  .sum()
              - Math.log(draws[entry.getValue().size()]);
    }
    // By luck, any of the keys could have been the split ones.
    long split = byKey.values().stream().filter(rows -> rows.size() > 1).count();
    for (int i = 0; i < split; i++) {
      score += Math.log((double) (byKey.size() - i) / (splittable - i));
    }
    return score;
  }

  private BitSet fits(Rule rule) {
    return fitted.computeIfAbsent(
        rule,
        unused -> {
          BitSet fits = new BitSet();
          int[] hashed = rule instanceof Hashed byHash ? hashes(byHash.scheme()) : null;
          for (int i = 0; i < places.length; i++) {
            fits.set(
                i,
                hashed == null
                    ? rule.fits(pairs.get(i))
                    : ((Hashed) rule).scheme().reduce(hashed[i], rule.partitions()) == places[i]);
          }
          return fits;
        });
  }

  private int[] hashes(Scheme scheme) {
    return hashes.computeIfAbsent(
        scheme,
        unused ->
            pairs.stream()
                .mapToInt(pair -> scheme.hash(pair.key().bytes(), 0, pair.key().length()))
                .toArray());
  }
}
