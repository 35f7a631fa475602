package dev.kpart.internal.audit;

import dev.kpart.Scheme;
import dev.kpart.internal.audit.Attribution.Share;
import dev.kpart.internal.audit.Rule.Hashed;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who wrote a topic, as far as the places of its keys can tell. */
public final class Writers {
  /** Fewer unexplained keys than this are taken for strays, such as records sent by hand. */
  private static final int FEWEST_KEYS_OF_A_WRITER = 20;

  final Source source;
  final Census census;
  final Attribution attribution;
  final Timeline timeline;

  private Writers(Source source, Census census, Attribution attribution) {
    this.source = source;
    this.census = census;
    this.attribution = attribution;
    this.timeline = new Timeline(attribution.shares, census.span, source.has(Source.Column.OFFSET));
  }

  /** Takes two passes over a table with one writer, and one more for each further writer. */
  public static Writers infer(Shards shards) {
    Census census = shards.summarize(Census::new);
    Source source = shards.source();
    boolean hasChoice = canBeJudged(source) && !Objects.equals(source.partitions(), 1);
    return new Writers(
        source,
        census,
        hasChoice ? new Inference(shards, census).run() : new Attribution(List.of()));
  }

  /** Returns whether the source says where each key is, and kept the keys intact. */
  static boolean canBeJudged(Source source) {
    return source.has(Source.Column.PARTITION) && source.keyBytes() != Source.KeyBytes.MANGLED;
  }

  /**
   * Returns the writers named, the one with the most records first and each scheme's counts rising.
   */
  public List<Writer> list() {
    List<Writer> writers = new ArrayList<>();
    for (Share share : attribution.shares) {
      Writer writer = writerOf(share);
      if (writer != null) {
        writers.add(writer);
      }
    }
    Map<Scheme, Long> records =
        writers.stream()
            .collect(
                Collectors.groupingBy(Writer::scheme, Collectors.summingLong(Writer::records)));
    writers.sort(
        Comparator.<Writer>comparingLong(w -> -records.getOrDefault(w.scheme(), 0L))
            .thenComparing(w -> w.scheme().name())
            .thenComparingInt(Writer::partitions));
    return writers;
  }

  /**
   * Returns the one writer still writing; null if there are several, or what writes is no known
   * scheme.
   */
  public @Nullable Writer current() {
    Share share = soleActiveShare();
    return share == null ? null : writerOf(share);
  }

  /**
   * Returns the partition count as stated, or as inferred for a dump; null if it cannot be told.
   */
  public @Nullable Integer partitions() {
    if (source.partitions() != null) {
      return source.partitions();
    }
    List<Integer> fitting = fittingCounts();
    return fitting.size() == 1 && fitting.get(0) >= census.records.size() ? fitting.get(0) : null;
  }

  /** Returns one more than the highest partition that holds a record. */
  public int partitionsSeen() {
    return census.records.size();
  }

  /** Returns how many keys have a record that no named writer would have put there. */
  public long unexplainedKeys() {
    return attribution.shares.stream().anyMatch(timeline::predatesGrowth)
        ? attribution.unhashedKeysBeyondFirst
        : attribution.unhashedKeys;
  }

  /** Returns how many keys have records in two or more partitions. */
  public long splitKeys() {
    return census.splitKeys + (census.emptyKeyPartitions > 1 && !scattersEmptyKey() ? 1 : 0);
  }

  boolean scattersEmptyKey() {
    // With no writer named, the client may be one that does.
    return attribution.shares.isEmpty()
        || rules().stream()
            .anyMatch(rule -> rule instanceof Hashed hashed && hashed.scheme().scattersEmptyKey());
  }

  List<Rule> rules() {
    return Inference.rules(attribution);
  }

  /** Returns the counts at which the widest rule fits, lowest first. */
  List<Integer> fittingCounts() {
    return attribution.shares.stream()
        .filter(share -> share.rule().partitions() > 1)
        .max(Comparator.comparingInt(share -> share.rule().partitions()))
        .stream()
        .flatMap(share -> Stream.concat(Stream.of(share.rule()), share.equalRivals().stream()))
        .map(Rule::partitions)
        .distinct()
        .sorted()
        .toList();
  }

  boolean leavesTooMuch() {
    return Inference.leavesTooMuch(attribution, census);
  }

  @Nullable Share soleActiveShare() {
    List<Share> active = attribution.shares.stream().filter(timeline::isActive).toList();
    return active.size() == 1 && !hasActiveResidue() ? active.get(0) : null;
  }

  /** Returns whether new records can still split a key. */
  boolean isStillSplitting() {
    long active = attribution.shares.stream().filter(timeline::isActive).count();
    return active > 1
        || (hasActiveResidue() && (residuePattern() == Residue.Pattern.KEYS_IGNORED || active > 0));
  }

  Residue.Pattern residuePattern() {
    return attribution.residue.pattern(source);
  }

  /** Returns whether the unexplained rows, too few to name a writer, all fit the grown count. */
  boolean mayHaveJustGrown() {
    Integer now = source.partitions();
    List<Pair> unexplained = attribution.residue.sample.items();
    return now != null
        && !unexplained.isEmpty()
        && rules().stream()
            .anyMatch(
                rule ->
                    rule instanceof Hashed old
                        && old.partitions() < now
                        && unexplained.stream()
                            .allMatch(new Hashed(old.scheme(), now, old.view())::fits));
  }

  private boolean hasActiveResidue() {
    return (attribution.residue.keys >= FEWEST_KEYS_OF_A_WRITER
            || leavesTooMuch()
            || mayHaveJustGrown()
            || residuePattern() != Residue.Pattern.UNKNOWN)
        && timeline.isActive(attribution.residue);
  }

  @Nullable Writer writerOf(Share share) {
    Share hashing = timeline.predatesGrowth(share) ? timeline.firstHashed() : share;
    if (hashing == null || !(hashing.rule() instanceof Hashed hashed)) {
      return null;
    }
    List<Scheme> alsoFits =
        share.equalRivals().stream()
            .map(rival -> ((Hashed) rival).scheme())
            .filter(scheme -> !scheme.equals(hashed.scheme()))
            .toList();
    return new Writer(
        hashed.scheme(),
        share.rule().partitions(),
        alsoFits,
        attribution.keys[attribution.shares.indexOf(share)],
        share.records,
        share.span.start(),
        share.span.end(),
        timeline.isActive(share),
        Inference.isTentative(share, attribution, census),
        hashed.view().suffix,
        hashed.view().printedType);
  }
}
