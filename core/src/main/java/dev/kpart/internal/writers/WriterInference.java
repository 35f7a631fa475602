package dev.kpart.internal.writers;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.Attribution.Matches;
import dev.kpart.internal.writers.Rule.Hashed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who wrote a topic, as far as the places of its keys can tell. */
public final class WriterInference {
  /** Fewer unexplained keys than this are taken for strays, such as records sent by hand. */
  private static final int FEWEST_KEYS_OF_A_WRITER = 20;

  public final Source source;
  public final TableTotals totals;
  public final Attribution attribution;

  /** Null unless these are Kafka Streams' keys, and one rule does not place them all. */
  public final @Nullable SplitStreamsKeys streamsKeys;

  private final WriterActivity activity;

  private WriterInference(Shards shards, TableTotals totals, Attribution attribution) {
    this.source = shards.source();
    this.streamsKeys = SplitStreamsKeys.of(shards, attribution);
    this.totals = totals;
    this.attribution = attribution;
    this.activity =
        new WriterActivity(
            attribution.byRule, totals.span, source.has(Source.Column.OFFSET), shards.clock());
  }

  /** Takes two passes over a table with one writer, and one more for each further writer. */
  public static WriterInference of(Shards shards) {
    return of(shards, List.of());
  }

  /** The same, where these rules are known to be among the writers. */
  public static WriterInference of(Shards shards, List<Hashed> proven) {
    TableTotals totals = shards.summarize(TableTotals::new);
    Source source = shards.source();
    boolean hasChoice =
        source.showsPlacement()
            && source.keyBytes() != Source.KeyBytes.FIELD
            && !Objects.equals(source.partitions(), 1);
    return new WriterInference(
        shards,
        totals,
        hasChoice ? new RuleSelection(shards, totals).run(proven) : new Attribution(List.of()));
  }

  /** Returns the writers that are not tentative. */
  public List<InferredWriter> sure() {
    return list().stream().filter(writer -> !writer.tentative()).toList();
  }

  /**
   * Returns the writers named, the one with the most records first and each scheme's counts rising.
   */
  public List<InferredWriter> list() {
    List<InferredWriter> writers = new ArrayList<>();
    for (Matches matches : attribution.byRule) {
      InferredWriter writer = writerOf(matches);
      if (writer != null) {
        writers.add(writer);
      }
    }
    Map<Scheme, Long> records =
        writers.stream()
            .collect(
                Collectors.groupingBy(
                    InferredWriter::scheme, Collectors.summingLong(InferredWriter::records)));
    writers.sort(
        Comparator.<InferredWriter>comparingLong(w -> -records.getOrDefault(w.scheme(), 0L))
            .thenComparing(w -> w.scheme().name())
            .thenComparingInt(InferredWriter::partitions));
    return writers;
  }

  /**
   * Returns the one writer still writing; null if there are several, or what writes is no known
   * scheme.
   */
  public @Nullable InferredWriter current() {
    Matches matches = soleActive();
    return matches == null ? null : writerOf(matches);
  }

  /**
   * Returns the partition count as stated, or as inferred for a dump; null if it cannot be told.
   */
  public @Nullable Integer partitions() {
    if (source.partitions() != null) {
      return source.partitions();
    }
    List<Integer> fitting = fittingCounts();
    return fitting.size() == 1 && fitting.get(0) >= totals.records.size() ? fitting.get(0) : null;
  }

  /** Returns that count, or else the least that it can be. */
  public int leastPartitions() {
    return requireNonNullElse(partitions(), partitionsSeen());
  }

  /** Returns one more than the highest partition that holds a record. */
  public int partitionsSeen() {
    return totals.records.size();
  }

  /** Returns how many keys have a record that no named writer would have put there. */
  public long unexplainedKeys() {
    return attribution.byRule.stream().anyMatch(activity::predatesGrowth)
        ? attribution.unhashedKeysBeyondFirst
        : attribution.unhashedKeys;
  }

  /**
   * Returns how many keys are in two or more partitions. A Streams key counts without its window.
   */
  public long splitKeys() {
    if (streamsKeys != null && streamsKeys.count() > 0) {
      return streamsKeys.count();
    }
    return totals.splitKeys + (totals.emptyKeyPartitions > 1 && !scattersEmptyKey() ? 1 : 0);
  }

  public boolean scattersEmptyKey() {
    // With no writer named, the client may be one that does.
    return attribution.byRule.isEmpty()
        || rules().stream()
            .anyMatch(rule -> rule instanceof Hashed hashed && hashed.scheme().scattersEmptyKey());
  }

  public List<Rule> rules() {
    return RuleSelection.rules(attribution);
  }

  /** Returns the counts at which the widest rule fits, lowest first. */
  public List<Integer> fittingCounts() {
    return attribution.byRule.stream()
        .filter(matches -> matches.rule().partitions() > 1)
        .max(Comparator.comparingInt(matches -> matches.rule().partitions()))
        .stream()
        .flatMap(
            matches -> Stream.concat(Stream.of(matches.rule()), matches.equalRivals().stream()))
        .map(Rule::partitions)
        .distinct()
        .sorted()
        .toList();
  }

  public boolean leavesTooMuch() {
    return RuleSelection.leavesTooMuch(attribution, totals);
  }

  /** Returns the one rule still in use, if there is one. */
  public @Nullable Rule currentRule() {
    Matches matches = soleActive();
    return matches == null ? null : matches.rule();
  }

  /** Returns whether something that is no known scheme may still be writing. */
  public boolean hasActiveNonScheme() {
    return hasActiveUnexplained()
        || activeRules().stream().anyMatch(matches -> !(matches.rule() instanceof Hashed));
  }

  /** Returns whether these are the records of a time when the topic had only partition 0. */
  public boolean predatesGrowth(Matches matches) {
    return activity.predatesGrowth(matches);
  }

  /**
   * Returns whether a rule without a hash is sure: no hash would explain its rows but for a few
   * strays.
   */
  public boolean isSure(Matches matches) {
    return !RuleSelection.isTentative(matches, attribution, totals)
        && Arrays.stream(matches.rivalMisses)
            .allMatch(misses -> misses > Math.min(Attribution.MOST_MISSES, matches.pairs / 10));
  }

  /** Returns whether it is no luck that a rule fits all these keys, of one of so many producers. */
  public boolean isProvenBy(Hashed rule, int keys, int producers) {
    Odds odds = new Odds(highestCountTried(), source.partitions() != null);
    return odds.score(rule, rules(), keys, keys, 1.0 / rule.partitions())
        > Odds.SURE + Math.log(producers);
  }

  /** Returns whether some scheme at this count fits most of these pairs, however few they are. */
  public boolean someSchemeFits(List<KeyOnPartition> pairs, int count) {
    return Stream.concat(Schemes.all().stream(), RuleSearch.PORTS.stream())
        .map(scheme -> new Hashed(scheme, count, PlainKeys.CODEC))
        .anyMatch(rule -> 10 * pairs.stream().filter(rule::fits).count() >= 9L * pairs.size());
  }

  /** Returns the highest partition count that was tried. */
  public int highestCountTried() {
    return requireNonNullElse(source.partitions(), RuleSelection.countBound(totals));
  }

  /**
   * Returns a common scheme that fits every sampled pair, at each count where it does; no proof.
   */
  public List<Hashed> commonFits() {
    List<KeyOnPartition> pairs = totals.sample.items();
    int highest = highestCountTried();
    return Odds.COMMON.stream()
        .map(
            scheme ->
                IntStream.rangeClosed(source.partitions() == null ? 1 : highest, highest)
                    .mapToObj(count -> new Hashed(scheme, count, PlainKeys.CODEC))
                    .filter(rule -> pairs.stream().allMatch(rule::fits))
                    .toList())
        .filter(rules -> !pairs.isEmpty() && !rules.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  List<Matches> activeRules() {
    return attribution.byRule.stream().filter(activity::isActive).toList();
  }

  private @Nullable Matches soleActive() {
    List<Matches> active = activeRules();
    return active.size() == 1 && !hasActiveUnexplained() ? active.get(0) : null;
  }

  /** Returns whether new records can still split a key. */
  public boolean isStillSplitting() {
    int active = activeRules().size();
    return active > 1
        || (hasActiveUnexplained()
            && (unexplainedPattern() == UnexplainedRows.Pattern.KEYS_IGNORED || active > 0));
  }

  public UnexplainedRows.Pattern unexplainedPattern() {
    return attribution.mayBeExplained && attribution.unexplained.pairs > 0
        ? UnexplainedRows.Pattern.UNKNOWN
        : attribution.unexplained.pattern(source);
  }

  /** Returns whether the unexplained rows, too few to name a writer, all fit the grown count. */
  public boolean mayHaveJustGrown() {
    Integer now = source.partitions();
    List<KeyOnPartition> unexplained = attribution.unexplained.sample.items();
    return now != null
        && !unexplained.isEmpty()
        && rules().stream()
            .anyMatch(
                rule ->
                    rule instanceof Hashed old
                        && old.partitions() < now
                        && unexplained.stream()
                            .allMatch(new Hashed(old.scheme(), now, old.codec())::fits));
  }

  boolean hasActiveUnexplained() {
    return (attribution.unexplained.keys >= FEWEST_KEYS_OF_A_WRITER
            || leavesTooMuch()
            || mayHaveJustGrown()
            || unexplainedPattern() != UnexplainedRows.Pattern.UNKNOWN)
        && activity.isActive(attribution.unexplained);
  }

  private @Nullable InferredWriter writerOf(Matches matches) {
    Matches hashing = activity.predatesGrowth(matches) ? activity.firstHashed() : matches;
    if (hashing == null || !(hashing.rule() instanceof Hashed hashed)) {
      return null;
    }
    List<Scheme> alsoFits =
        hashing.equalRivals().stream()
            .filter(unused -> hashing.equals(matches))
            .map(rival -> ((Hashed) rival).scheme())
            .filter(scheme -> !scheme.equals(hashed.scheme()))
            .toList();
    return new InferredWriter(
        hashed.scheme(),
        matches.rule().partitions(),
        alsoFits,
        attribution.keys[attribution.byRule.indexOf(matches)],
        matches.records,
        matches.span.start(),
        matches.span.end(),
        activity.isActive(matches),
        RuleSelection.isTentative(matches, attribution, totals),
        hashed.codec().windowBytes(),
        hashed.codec() instanceof KeyLayout layout ? layout.id() : null,
        hashed.codec().printedType());
  }
}
