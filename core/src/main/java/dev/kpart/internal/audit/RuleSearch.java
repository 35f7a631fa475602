package dev.kpart.internal.audit;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.audit.Rule.Hashed;
import dev.kpart.internal.audit.Rule.IdModulo;
import dev.kpart.internal.audit.Rule.Pinned;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rule that best explains a sample of pairs: the one whose matches most exceed chance,
 * among those that luck would hardly produce.
 *
 * <p>The risk of a false name is shared out among all candidates. Likely ones (a common scheme, the
 * topic's own count, a scheme or count already found) get a larger share, so they need less
 * evidence.
 */
final class RuleSearch {
  static final double FALSE_NAME_RISK = 1e-4;

  static final List<Scheme> COMMON = List.of(Schemes.MURMUR2, Schemes.CRC32, Schemes.FNV1A_ABS);
  private static final double LIKELY_COUNT_SHARE = 0.4;
  private static final int FEWEST_WINDOWS = 10;

  /** Ten ids that differ in one digit are placed in sequence by such a hash, which is one fact. */
  private static final int FEWEST_FOR_POLYNOMIAL = 15;

  private static final double PINNED_SHARE = 0.9;

  /** Pairs times counts. With very many counts fewer pairs are tried: each then proves more. */
  private static final int MOST_TRIALS = 2_000_000;

  private static final int FEWEST_PAIRS_TRIED = 40;

  /** How a rule that placed nothing could still match. */
  private enum Luck {
    /** As an even hash would, or better where keys and records crowd the same partitions. */
    CROWDED,
    EVEN
  }

  /**
   * The partition counts to try: from 2 to {@code highest}, which is the topic's if {@code known}.
   */
  record Counts(int highest, boolean known) {
    /** A known count's share of the risk. The others' sum to less, and favour the small counts. */
    double share(int count) {
      return known && count == highest
          ? LIKELY_COUNT_SHARE
          : 0.32 / (count * Math.log(highest + 1.0));
    }
  }

  private record Match(Rule rule, int matches, double excess) {}

  private final Counts counts;
  private final List<Rule> found;
  private final byte[][] keys;
  private final int[] partitions;
  private final int[] onPartition;

  RuleSearch(List<Pair> pairs, Counts counts, List<Rule> found) {
    int most = Math.max(FEWEST_PAIRS_TRIED, MOST_TRIALS / counts.highest());
    List<Pair> sample = pairs.subList(0, Math.min(pairs.size(), most));
    this.counts = counts;
    this.found = found;
    keys = sample.stream().map(pair -> pair.key().bytes()).toArray(byte[][]::new);
    partitions = sample.stream().mapToInt(Pair::partition).toArray();
    onPartition =
        new int[Math.max(counts.highest(), Arrays.stream(partitions).max().orElse(0) + 1)];
    Arrays.stream(partitions).forEach(partition -> onPartition[partition]++);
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
    for (KeyView view : KeyView.values()) {
      for (Scheme scheme : schemesFor(view, mayBePrinted)) {
        boolean unbeatable = best != null && best.matches() == keys.length;
        boolean misleading =
            (sequential || keys.length < FEWEST_FOR_POLYNOMIAL)
                && Weakness.of(scheme) == Weakness.POLYNOMIAL;
        if (!unbeatable && !misleading) {
          best = better(best, bestCount(scheme, view, Luck.CROWDED));
        }
      }
    }
    if (best != null) {
      return best.rule();
    }
    Rule windowed = fewWindowedKeys();
    if (windowed != null) {
      return keys.length >= FEWEST_WINDOWS ? windowed : null;
    }
    return onOnePartition();
  }

  private static List<Scheme> schemesFor(KeyView view, boolean mayBePrinted) {
    if (view.printedType != null) {
      return mayBePrinted ? COMMON : List.of();
    }
    return view == KeyView.WHOLE ? Schemes.all() : List.of(Schemes.MURMUR2);
  }

  private @Nullable Match bestCount(Scheme scheme, KeyView view, Luck luck) {
    long[] hashes =
        Arrays.stream(keys).mapToLong(key -> view.hash(scheme, key, 0, key.length)).toArray();
    int[] distinct = distinct(hashes, hash -> hash != KeyView.NO_HASH);
    boolean tied =
        Weakness.of(scheme).followsParity()
            && found.stream()
                .anyMatch(
                    rule ->
                        rule instanceof Hashed other && Weakness.of(other.scheme()).followsParity())
            && found.stream()
                .noneMatch(rule -> rule instanceof Hashed other && other.scheme().equals(scheme));
    int[] placed = new int[keys.length];
    Match best = null;
    for (int count : countsToTry()) {
      for (int i : distinct) {
        placed[i] = scheme.reduce((int) hashes[i], count);
      }
      Hashed rule = new Hashed(scheme, count, view);
      // A hash tied to one already found may always avoid its partition, which leaves one choice
      // fewer.
      best =
          better(
              best,
              judge(
                  rule,
                  distinct,
                  placed,
                  tied ? count - 1 : count,
                  luck,
                  shareOfScheme(rule) * shareOfCount(count)));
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
    int[] votes = new int[counts.highest()];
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
      double share = 0.05 * shareOfCount(count) / (shift == 0 ? 2 : 2.0 * count);
      best =
          better(
              best,
              judge(new IdModulo(count, shift), numbered, placed, count, Luck.CROWDED, share));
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
    return IntStream.rangeClosed(2, counts.highest())
        .map(n -> counts.known() ? counts.highest() + 2 - n : n)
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
      if (Weakness.of(scheme) != Weakness.POLYNOMIAL) {
        hashed = better(hashed, bestCount(scheme, KeyView.WHOLE, Luck.EVEN));
      }
    }
    if (hashed != null && hashed.matches() >= PINNED_SHARE * keys.length) {
      return hashed.rule();
    }
    int choices =
        counts.known()
            ? counts.highest()
            : found.stream().mapToInt(Rule::partitions).max().orElse(1);
    boolean isFirst = found.stream().noneMatch(Pinned.class::isInstance);
    boolean significant =
        choices * Binomial.tail(onPartition[top], keys.length, 1.0 / choices) < FALSE_NAME_RISK;
    return isFirst && significant ? new Pinned(top) : null;
  }

  /** Judges a rule by where it placed the given pairs; luck picks evenly among so many choices. */
  private @Nullable Match judge(
      Rule rule, int[] trials, int[] placed, int choices, Luck luck, double shareOfRisk) {
    int matches = 0;
    int reachable = 0;
    long othersThere = 0;
    for (int i : trials) {
      int match = placed[i] == partitions[i] ? 1 : 0;
      matches += match;
      othersThere += onPartition[placed[i]] - match;
      reachable += partitions[i] < rule.partitions() ? 1 : 0;
    }
    double crowded = luck == Luck.CROWDED ? othersThere / Math.max(1.0, keys.length - 1) : 0;
    double expected = Math.max((double) reachable / choices, crowded);
    boolean significant =
        matches > 0
            && Binomial.tail(matches, trials.length, expected / trials.length)
                < FALSE_NAME_RISK * shareOfRisk;
    return significant ? new Match(rule, matches, matches - expected) : null;
  }

  /**
   * A few inner keys prove nothing by number, but keys that end in a window and all fit are
   * Streams'.
   */
  private @Nullable Rule fewWindowedKeys() {
    return Arrays.stream(KeyView.values())
        .filter(view -> view.suffix > 0 && counts.known())
        .map(view -> new Hashed(Schemes.MURMUR2, counts.highest(), view))
        .filter(
            rule ->
                IntStream.range(0, keys.length)
                    .allMatch(i -> rule.place(keys[i], 0, keys[i].length) == partitions[i]))
        .findFirst()
        .orElse(null);
  }

  private double shareOfScheme(Hashed rule) {
    if (found.stream()
        .anyMatch(other -> other instanceof Hashed hashed && hashed.hashesLike(rule))) {
      return 0.2;
    }
    return rule.view() == KeyView.WHOLE && COMMON.contains(rule.scheme()) ? 0.15 : 0.01;
  }

  private double shareOfCount(int count) {
    return found.stream().anyMatch(rule -> rule.partitions() == count)
        ? LIKELY_COUNT_SHARE
        : counts.share(count);
  }

  private static @Nullable Match better(@Nullable Match best, @Nullable Match other) {
    return best == null || (other != null && other.excess() > best.excess()) ? other : best;
  }
}
