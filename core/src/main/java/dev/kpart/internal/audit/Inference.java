package dev.kpart.internal.audit;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.audit.Attribution.Candidate;
import dev.kpart.internal.audit.Attribution.Share;
import dev.kpart.internal.audit.Rule.Hashed;
import dev.kpart.internal.audit.Rule.IdModulo;
import dev.kpart.internal.audit.Rule.Pinned;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settles on the rules that explain a table: take the best rule for a sample of what is still
 * unexplained, remove what it explains from the whole table, repeat, then drop the doubtful ones.
 */
final class Inference {
  /** Above this share of unexplained pairs, a minority writer is only tentative. */
  static final double TOLERATED_UNEXPLAINED = 0.05;

  private static final int MOST_RULES = 24;
  private static final int LEAST_COUNT_BOUND = 256;

  private final Shards shards;
  private final Census census;
  private final RuleSearch.Counts counts;

  Inference(Shards shards, Census census) {
    this.shards = shards;
    this.census = census;
    Integer known = shards.source().partitions();
    counts = new RuleSearch.Counts(known != null ? known : countBound(census), known != null);
  }

  /** Returns the highest partition count tried for a dump that does not state one. */
  static int countBound(Census census) {
    return Math.max(LEAST_COUNT_BOUND, 2 * census.records.size());
  }

  Attribution run() {
    Attribution result = search(false);
    List<Rule> idRules = rules(result).stream().filter(IdModulo.class::isInstance).toList();
    boolean twoShifts = idRules.stream().map(Rule::partitions).distinct().count() < idRules.size();
    if (!idRules.isEmpty() && (twoShifts || leavesTooMuch(result, census))) {
      // The ids were not placed by one rule but dealt round, lap after lap.
      result = search(true);
    }
    for (Share doubtful = mostDoubtful(result); doubtful != null; doubtful = mostDoubtful(result)) {
      List<Candidate> rest = new ArrayList<>(candidates(result));
      rest.remove(doubtful.candidate);
      result = attribute(rest);
    }
    if (result.shares.isEmpty() && census.pairs() <= TwoWriterSearch.MOST_PAIRS) {
      List<Pair> all = census.sample.items();
      List<Rule> two = new TwoWriterSearch(all, counts).find();
      return two.isEmpty()
          ? result
          : attribute(two.stream().map(rule -> new Candidate(rule, rivals(rule, all))).toList());
    }
    return withFewestSchemes(result);
  }

  /**
   * At 8 partitions murmur2-unsigned places keys as murmur2 does, and is first taken for it. Beside
   * murmur2-unsigned at 12, that is one client across a growth and not two clients.
   */
  private Attribution withFewestSchemes(Attribution result) {
    List<Scheme> named =
        result.shares.stream().map(Share::scheme).filter(Objects::nonNull).distinct().toList();
    for (Scheme replaced : named) {
      for (Scheme kept : named) {
        List<Candidate> renamed =
            kept.equals(replaced) ? null : replacing(replaced, kept, result.shares);
        if (renamed != null) {
          return withFewestSchemes(attribute(renamed));
        }
      }
    }
    return result;
  }

  /** Returns null unless the kept scheme fits wherever the replaced one is named. */
  private static @Nullable List<Candidate> replacing(
      Scheme replaced, Scheme kept, List<Share> shares) {
    List<Candidate> candidates = new ArrayList<>();
    for (Share share : shares) {
      if (!replaced.equals(share.scheme())) {
        candidates.add(share.candidate);
        continue;
      }
      Rule rival = share.equalRival(kept);
      if (rival == null) {
        return null;
      }
      candidates.add(share.candidate.preferring(rival));
    }
    return candidates;
  }

  static boolean leavesTooMuch(Attribution result, Census census) {
    return result.residue.pairs > TOLERATED_UNEXPLAINED * census.pairs();
  }

  static boolean isTentative(Share share, Attribution result, Census census) {
    return leavesTooMuch(result, census) && 2 * share.pairs < census.pairs();
  }

  private Attribution search(boolean sequential) {
    boolean mayBePrinted = shards.source().keyBytes() == Source.KeyBytes.PRINTED;
    List<Candidate> found = new ArrayList<>();
    List<Pair> sample = census.sample.items();
    Attribution result = null;
    while (!sample.isEmpty() && found.size() < MOST_RULES) {
      Rule best =
          new RuleSearch(sample, counts, found.stream().map(Candidate::rule).toList())
              .best(mayBePrinted, sequential);
      if (best == null) {
        break;
      }
      found.add(new Candidate(best, rivals(best, sample)));
      result = attribute(found);
      sample = result.residue.sample.items();
    }
    return result != null ? result : attribute(found);
  }

  /**
   * Returns the other schemes, and other counts if the count is unknown, that fit wherever this
   * does.
   */
  private List<Rule> rivals(Rule rule, List<Pair> sample) {
    if (!(rule instanceof Hashed hashed)) {
      return List.of();
    }
    List<Pair> explained = sample.stream().filter(rule::fits).toList();
    Stream<Rule> schemes =
        Schemes.all().stream()
            .map(scheme -> new Hashed(scheme, hashed.partitions(), hashed.view()));
    Stream<Rule> otherCounts =
        IntStream.rangeClosed(2, counts.known() ? 0 : counts.highest())
            .mapToObj(count -> new Hashed(hashed.scheme(), count, hashed.view()));
    return Stream.concat(schemes, otherCounts)
        .filter(rival -> !rival.equals(rule) && explained.stream().allMatch(rival::fits))
        .toList();
  }

  private @Nullable Share mostDoubtful(Attribution result) {
    return result.shares.stream()
        .filter(share -> isSuperseded(share, result) || mayBeAccident(share, result))
        .min(Comparator.comparingLong(share -> share.pairs))
        .orElse(null);
  }

  /** Counts 3 and 12 together explain all that 6 does, though 6 may be found first. */
  private boolean isSuperseded(Share share, Attribution result) {
    if (result.shares.size() == 1 || share.rule() instanceof Pinned) {
      return share.pairs == 0;
    }
    int choices = Math.max(share.rule().partitions(), result.residue.recordsByPartition.size());
    return Binomial.tail(share.pairs, share.pairs + result.residue.pairs, 1.0 / choices)
        >= RuleSearch.FALSE_NAME_RISK;
  }

  /**
   * Beside an unknown or patterned placement, a weak hash can score far above luck and be no
   * writer.
   */
  private boolean mayBeAccident(Share share, Attribution result) {
    if (!(share.rule() instanceof Hashed hashed) || !leavesTooMuch(result, census)) {
      return false;
    }
    return switch (Weakness.of(hashed.scheme())) {
      case NONE -> false;
      case CRC ->
          hashed.partitions() != (counts.known() ? counts.highest() : census.records.size())
              && isTentative(share, result, census);
      case FNV -> isTentative(share, result, census);
      case POLYNOMIAL -> true;
    };
  }

  private Attribution attribute(List<Candidate> candidates) {
    List<Candidate> fixed = List.copyOf(candidates);
    return shards.summarize(() -> new Attribution(fixed));
  }

  private static List<Candidate> candidates(Attribution result) {
    return result.shares.stream().map(share -> share.candidate).toList();
  }

  static List<Rule> rules(Attribution result) {
    return result.shares.stream().map(Share::rule).toList();
  }
}
