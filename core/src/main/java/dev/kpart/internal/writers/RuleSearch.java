package dev.kpart.internal.writers;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.hash.Recipe;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.Rule.IdModulo;
import dev.kpart.internal.writers.Rule.Pinned;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rule whose matches in a sample of pairs most exceed luck, among those that are sure.
 */
final class RuleSearch {
  private static final int FEWEST_KEYS_OF_A_LAYOUT = 10;

  /** Ten ids that differ in one digit are placed in sequence by such a hash, which is one fact. */
  private static final int FEWEST_FOR_POLYNOMIAL = 15;

  private static final double PINNED_SHARE = 0.9;
  private static final int FEW_PAIRS = 10;

  /** Pairs times counts. With very many counts fewer pairs are tried: each then proves more. */
  private static final int MOST_TRIALS = 2_000_000;

  private static final int FEWEST_PAIRS_TRIED = 40;

  static final List<Scheme> PORTS =
      Recipe.Ports.ALL.stream().map(port -> Schemes.named(port.name())).toList();

  /** How a rule that placed nothing could still match. */
  private enum Luck {
    /** As an even hash would, or better where keys and records crowd the same partitions. */
    CROWDED,
    EVEN
  }

  private record Match(Rule rule, int matches, double excess) {}

  private final Odds odds;
  private final List<Rule> found;
  private final byte[][] keys;
  private final int[] partitions;
  private final int[] onPartition;
  private final boolean isCrowded;

  RuleSearch(List<KeyOnPartition> pairs, Odds odds, List<Rule> found) {
    int most = Math.max(FEWEST_PAIRS_TRIED, MOST_TRIALS / odds.highest());
    List<KeyOnPartition> sample = pairs.subList(0, Math.min(pairs.size(), most));
    this.odds = odds;
    this.found = found;
    keys = sample.stream().map(pair -> pair.key().bytes()).toArray(byte[][]::new);
    partitions = sample.stream().mapToInt(KeyOnPartition::partition).toArray();
    onPartition = new int[Math.max(odds.highest(), Arrays.stream(partitions).max().orElse(0) + 1)];
    Arrays.stream(partitions).forEach(partition -> onPartition[partition]++);
    // A few pairs often share a partition by luck, which must not count against a rare writer.
    isCrowded = keys.length > FEW_PAIRS || Crowding.of(partitions, onPartition.length) > 0;
  }

  /**
   * Returns the best rule, or null if none is significant.
   *
   * @param mayBePrinted whether keys that are digits may have been binary numbers
   * @param sequential whether ids are known to have been dealt round, which weak hashes mimic
   */
  @Nullable Rule best(boolean mayBePrinted, boolean sequential) {
    // Ids come first and win ties, since weak hashes of sequential ids match them by accident.
    Match best = sequential ? null : bestIdModulo();
    for (KeyCodec codec : KeyCodecs.HASHED_FORMS) {
      for (Scheme scheme : schemesFor(codec, mayBePrinted)) {
        boolean unbeatable = best != null && best.matches() == keys.length;
        boolean misleading =
            (sequential || keys.length < FEWEST_FOR_POLYNOMIAL)
                && HashWeakness.of(scheme) == HashWeakness.POLYNOMIAL;
        if (!unbeatable && !misleading) {
          best = better(best, bestCount(scheme, codec, Luck.CROWDED, countsToTry()));
        }
      }
    }
    if (best != null) {
      return best.rule();
    }
    Rule byLayout = fewHashedParts();
    if (byLayout != null) {
      return keys.length >= FEWEST_KEYS_OF_A_LAYOUT ? byLayout : null;
    }
    return onOnePartition();
  }

  /** Returns the scheme that fits best at this count, weak or not; null if none is significant. */
  @Nullable Rule bestAtCount(int count) {
    Match best = null;
    for (Scheme scheme : count > 1 ? Schemes.all() : List.<Scheme>of()) {
      best = better(best, bestCount(scheme, PlainKeys.CODEC, Luck.CROWDED, count));
    }
    return best == null ? null : best.rule();
  }

  /** Returns a pairing of a hash with a sign rule that explains the most pairs. */
  @Nullable Rule bestPort(int count, boolean sequential) {
    Match best = null;
    for (Scheme port : count > 1 ? PORTS : List.<Scheme>of()) {
      if (HashWeakness.of(port) != HashWeakness.POLYNOMIAL
          || (!sequential && keys.length >= FEWEST_FOR_POLYNOMIAL)) {
        best = better(best, bestCount(port, PlainKeys.CODEC, Luck.CROWDED, count));
      }
    }
    return best == null ? null : best.rule();
  }

  private static List<Scheme> schemesFor(KeyCodec codec, boolean mayBePrinted) {
    if (codec.printedType() != null) {
      return mayBePrinted ? Odds.COMMON : List.of();
    }
    return codec instanceof KeyLayout layout ? layout.schemes() : Schemes.all();
  }

  private @Nullable Match bestCount(Scheme scheme, KeyCodec codec, Luck luck, int... counts) {
    long[] hashes =
        Arrays.stream(keys).mapToLong(key -> codec.hash(scheme, key, 0, key.length)).toArray();
    int[] distinct = distinct(hashes, hash -> hash != KeyCodec.NO_HASH);
    if (distinct.length == 0) {
      return null;
    }
    boolean tied =
        HashWeakness.of(scheme).followsParity()
            && found.stream()
                .anyMatch(
                    rule ->
                        rule instanceof Hashed other
                            && HashWeakness.of(other.scheme()).followsParity())
            && found.stream()
                .noneMatch(rule -> rule instanceof Hashed other && other.scheme().equals(scheme));
    int[] placed = new int[keys.length];
    Match best = null;
    for (int count : counts) {
      for (int i : distinct) {
        placed[i] = scheme.reduce((int) hashes[i], count);
      }
      Hashed rule = new Hashed(scheme, count, codec);
      // A hash tied to one already found may always avoid its partition, which leaves one choice
      // fewer.
      best = better(best, judge(rule, distinct, placed, tied ? count - 1 : count, luck));
      // One partition's keys also fit at the divisors of the true count, which is the highest.
      if (luck == Luck.CROWDED && best != null && best.matches() == keys.length) {
        break;
      }
    }
    return best;
  }

  private @Nullable Match bestIdModulo() {
    long[] ids = Arrays.stream(keys).mapToLong(key -> IdModulo.id(key, 0, key.length)).toArray();
    int[] numbered = distinct(ids, id -> id >= 0);
    int[] votes = new int[odds.highest()];
    int[] placed = new int[keys.length];
    Match best = null;
    for (int count : countsToTry()) {
      int shift = 0;
      for (int i : numbered) {
        if (partitions[i] < count) {
          int candidate = Math.floorMod(partitions[i] - ids[i], count);
          shift = ++votes[candidate] > votes[shift] ? candidate : shift;
        }
      }
      for (int i : numbered) {
        votes[Math.floorMod(partitions[i] - ids[i], count)] = 0;
        placed[i] = (int) ((ids[i] % count + shift) % count);
      }

      best = better(best, judge(new IdModulo(count, shift), numbered, placed, count, Luck.CROWDED));
    }
    return best;
  }

  /** Keys with one hash or id, such as one key's windows, are one piece of evidence, not many. */
  private int[] distinct(long[] values, LongPredicate exists) {
    Set<Map.Entry<Long, Integer>> seen = new HashSet<>();
    return IntStream.range(0, keys.length)
        .filter(i -> exists.test(values[i]) && seen.add(Map.entry(values[i], partitions[i])))
        .toArray();
  }

  /** A known count first, then downwards; an unknown one upwards, so the plainest fit wins ties. */
  private int[] countsToTry() {
    return IntStream.rangeClosed(2, odds.highest())
        .map(n -> odds.known() ? odds.highest() + 2 - n : n)
        .toArray();
  }

  /**
   * Pairs that are nearly all on one partition are pinned, unless a hash sends them there: a dump
   * may hold one partition, and retention may leave an old layout on just one.
   */
  private @Nullable Rule onOnePartition() {
    int top =
        IntStream.range(0, onPartition.length)
            .reduce((a, b) -> onPartition[b] > onPartition[a] ? b : a)
            .orElse(0);
    if (onPartition[top] < PINNED_SHARE * keys.length) {
      return null;
    }
    Match hashed = null;
    for (Scheme scheme : Schemes.all()) {
      if (HashWeakness.of(scheme) != HashWeakness.POLYNOMIAL) {
        hashed = better(hashed, bestCount(scheme, PlainKeys.CODEC, Luck.EVEN, countsToTry()));
      }
    }
    if (hashed != null && hashed.matches() >= PINNED_SHARE * keys.length) {
      return hashed.rule();
    }
    int choices =
        odds.known() ? odds.highest() : found.stream().mapToInt(Rule::partitions).max().orElse(1);
    boolean isFirst = found.stream().noneMatch(Pinned.class::isInstance);
    boolean significant =
        -Math.log(choices * Binomial.tail(onPartition[top], keys.length, 1.0 / choices))
            > Odds.SURE;
    return isFirst && significant ? new Pinned(top) : null;
  }

  /** Judges a rule by where it placed the given pairs; luck picks evenly among so many choices. */
  private @Nullable Match judge(Rule rule, int[] trials, int[] placed, int choices, Luck luck) {
    int matches = 0;
    int reachable = 0;
    long othersThere = 0;
    for (int i : trials) {
      int match = placed[i] == partitions[i] ? 1 : 0;
      matches += match;
      othersThere += onPartition[placed[i]] - match;
      reachable += partitions[i] < rule.partitions() ? 1 : 0;
    }
    double crowded =
        luck == Luck.CROWDED && isCrowded ? othersThere / Math.max(1.0, keys.length - 1) : 0;
    double expected = Math.max((double) reachable / choices, crowded);
    boolean significant =
        matches > 0
            && odds.score(rule, found, matches, trials.length, expected / trials.length)
                > Odds.SURE;
    return significant ? new Match(rule, matches, matches - expected) : null;
  }

  /** A few hashed parts prove nothing by number, but keys that all have a layout and all fit do. */
  private @Nullable Rule fewHashedParts() {
    return KeyCodecs.LAYOUTS.stream()
        .filter(layout -> odds.known())
        .map(layout -> new Hashed(layout.schemes().get(0), odds.highest(), layout))
        .filter(
            rule ->
                IntStream.range(0, keys.length)
                    .allMatch(i -> rule.place(keys[i], 0, keys[i].length) == partitions[i]))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Match better(@Nullable Match best, @Nullable Match other) {
    return best == null || (other != null && other.excess() > best.excess()) ? other : best;
  }
}
