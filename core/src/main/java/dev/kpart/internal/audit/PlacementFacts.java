package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.Attribution;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.SplitStreamsKeys;
import dev.kpart.internal.writers.UnexplainedRows;
import dev.kpart.internal.writers.WriterInference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the rules that were found amount to: several clients, a growth, or no hash at all. */
final class PlacementFacts {
  /** With fewer pairs than this, even a common scheme might not stand out from luck. */
  private static final int ENOUGH_PAIRS = 30;

  private final Shards shards;
  private final WriterInference writers;
  private final UnexplainedRows unexplained;
  private final Damage damage;
  private final KeyDisplay display;
  private final List<InferredWriter> sure;
  private final List<Fact> facts = new ArrayList<>();

  PlacementFacts(Shards shards, WriterInference writers, Damage damage, KeyDisplay display) {
    this.shards = shards;
    this.display = display;
    this.writers = writers;
    this.unexplained = writers.attribution.unexplained;
    this.damage = damage;
    this.sure = writers.sure();
  }

  List<Fact> causes() {
    // Each of these explains all that the topic's own hash does not, a count that seems lower too.
    Optional<Fact> whole =
        AvailablePartitions.find(shards, writers)
            .or(() -> PermutedPartitions.behindLowerCount(shards, writers));
    if (whole.isPresent()) {
      return List.of(whole.get());
    }
    addMixedSchemes();
    addGrowth();
    addRulesWithoutHash();
    if (unexplained.pairs > 0) {
      facts.add(unexplained());
    }
    addLayouts();
    return facts;
  }

  /** Returns what else there is to say of the writers, which explains no split key. */
  List<Fact> remarks(@Nullable Scheme expected) {
    List<Fact> remarks = expected == null ? new ArrayList<>() : unexpected(expected);
    if (writers.partitions() == null && writers.totals.keys > 0) {
      remarks.add(new UnknownCount(writers.fittingCounts(), writers.highestCountTried()));
    }
    return remarks;
  }

  /** Returns whether the evidence is enough to call a topic without errors healthy. */
  static boolean isUnderstood(WriterInference writers) {
    boolean hasRules = !writers.rules().isEmpty() && !writers.leavesTooMuch();
    return writers.totals.keys > 0
        && (hasRules || Objects.equals(writers.source.partitions(), 1) || hasUnknownRule(writers));
  }

  /** Keys stay put, and a dump is not to blame for that no scheme fits. */
  private static boolean hasUnknownRule(WriterInference writers) {
    return writers.unexplainedPattern() == UnexplainedRows.Pattern.CONSISTENT
        && writers.source.keyBytes() == Source.KeyBytes.EXACT;
  }

  private void addMixedSchemes() {
    Map<List<?>, List<InferredWriter>> byHash =
        sure.stream()
            .collect(
                Collectors.groupingBy(
                    writer -> List.of(writer.scheme(), Hashed.of(writer).codec()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<MixedSchemes.Hashing> all = new ArrayList<>();
    List<MixedSchemes.Hashing> stopped = new ArrayList<>();
    for (List<InferredWriter> counts : byHash.values()) {
      Hashed rule = Hashed.of(counts.get(0));
      all.add(new MixedSchemes.Hashing(rule.scheme(), rule.codec(), latest(counts.stream())));
      if (counts.stream().noneMatch(InferredWriter::active)) {
        stopped.add(all.get(all.size() - 1));
      }
    }
    if (all.size() > 1) {
      facts.add(
          new MixedSchemes(
              all, stopped, damage.switches(), isHarmful(all.size() - stopped.size() > 1)));
    }
  }

  private void addGrowth() {
    List<Integer> counts = counts(sure.stream());
    Integer now = writers.partitions();
    if (counts.size() == 1 && now != null && counts.get(0) < now) {
      facts.add(
          new LowerCount(
              counts.get(0),
              now,
              writers.mayHaveJustGrown() ? unexplained.keys : 0,
              writers.source));
    } else if (counts.size() > 1) {
      List<Grown.Step> steps = new ArrayList<>();
      for (int i = 1; i < counts.size(); i++) {
        Instant firstNew =
            at(counts.get(i))
                .map(InferredWriter::from)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
        steps.add(
            new Grown.Step(
                counts.get(i - 1), counts.get(i), latest(at(counts.get(i - 1))), firstNew));
      }
      int newest = counts.get(counts.size() - 1);
      List<Integer> lagging =
          counts(sure.stream().filter(writer -> writer.active() && writer.partitions() < newest));
      facts.add(
          new Grown(
              steps,
              lagging,
              isHarmful(!lagging.isEmpty()),
              damage.setting.compacted() && damage.zombies > 0));
    }
  }

  private void addRulesWithoutHash() {
    boolean alone = writers.rules().size() == 1;
    List<IdPlacement.IdRule> idRules = new ArrayList<>();
    boolean idsAreSure = true;
    for (Attribution.Matches matches : writers.attribution.byRule) {
      if (matches.rule() instanceof Rule.Pinned pinned && !writers.predatesGrowth(matches)) {
        facts.add(
            new PinnedKeys(
                pinned.partition(),
                matches.pairs,
                alone,
                alone && unexplained.pairs == 0,
                matches.span.isKnown(),
                writers.isSure(matches),
                writers.source));
      } else if (matches.rule() instanceof Rule.IdModulo id) {
        idsAreSure &= writers.isSure(matches);
        idRules.add(new IdPlacement.IdRule(id.partitions(), id.shift()));
      }
    }
    if (!idRules.isEmpty()) {
      idRules.sort(Comparator.comparingInt(IdPlacement.IdRule::partitions));
      facts.add(
          new IdPlacement(
              idRules, alone, idsAreSure, !alone && isHarmful(writers.isStillSplitting())));
    }
  }

  private void addLayouts() {
    int used = (int) writers.totals.offsets.partitions().count();
    int partitions = requireNonNullElse(writers.partitions(), used);
    writers.list().stream()
        .map(InferredWriter::keyLayout)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(id -> facts.add(new PartlyHashed(KeyCodecs.layout(id), used, partitions)));
  }

  private Fact unexplained() {
    Fact state = misplacedState();
    if (state != null) {
      return state;
    }
    boolean harmful = unexplained.splitKeys > 0 && writers.splitKeys() > 0;
    boolean few = unexplained.pairs < ENOUGH_PAIRS;
    Optional<Fact> named =
        PermutedPartitions.find(writers, harmful).or(() -> UnstableHash.find(shards, writers));
    if (named.isPresent()) {
      return named.get();
    }
    if (writers.unexplainedPattern() == UnexplainedRows.Pattern.KEYS_IGNORED) {
      return new KeysIgnored(
          unexplained.keys,
          unexplained.scattered,
          unexplained.mayBeUntimedGrowths(),
          unexplained.mayBeTwoRules());
    }
    if (hasUnknownRule(writers)) {
      return new UnknownRule(unexplained.keys, unexplained.isDealtEvenly(), harmful);
    }
    List<Hashed> fits = writers.rules().isEmpty() && few ? writers.commonFits() : null;
    if (fits != null && !(fits.isEmpty() && mayBePrinted())) {
      return new TooLittleEvidence(
          unexplained.keys,
          fits.isEmpty() ? null : fits.get(0).scheme(),
          fits.stream().map(Hashed::partitions).toList());
    }
    return new Unexplained(
        unexplained.keys,
        unexplained.sample.items().stream().findFirst().orElse(null),
        few,
        mayBePrinted(),
        harmful,
        display);
  }

  /**
   * A task keeps the state of its own partition's keys, so even one record elsewhere is a fault.
   */
  private @Nullable Fact misplacedState() {
    SplitStreamsKeys keys = writers.streamsKeys;
    if (keys == null
        || keys.places().isEmpty()
        || writers.rules().size() > 1
        || sure.isEmpty()
        || writers.mayHaveJustGrown()) {
      return null;
    }
    SortedMap<Integer, SplitStreamsKeys.Place> places =
        requireNonNull(keys.places().get(keys.places().firstKey()));
    byte[] stored = requireNonNull(places.get(places.firstKey())).firstStoredKey().bytes();
    int expected = keys.rule.place(stored, 0, stored.length);
    Map.Entry<Integer, SplitStreamsKeys.Place> wrong =
        places.entrySet().stream()
            .filter(place -> place.getKey() != expected)
            .findFirst()
            .orElseThrow();
    return new MisplacedState(
        keys.places().size(),
        display.of(wrong.getValue().firstStoredKey()),
        wrong.getKey(),
        writers.source.has(Source.Column.OFFSET) ? wrong.getValue().firstOffset() : null,
        expected);
  }

  private List<Fact> unexpected(Scheme expected) {
    List<Fact> others = new ArrayList<>();
    List<InferredWriter> active = writers.list().stream().filter(InferredWriter::active).toList();
    active.stream()
        .filter(writer -> !writer.fits(expected))
        .map(writer -> new Unexpected(expected, writer.scheme(), !writer.tentative()))
        .distinct()
        .forEach(others::add);
    // One misplaced record disproves a scheme, though it takes several to name another.
    if (damage.misplacedRecords > 0 && (writers.hasActiveNonScheme() || active.isEmpty())) {
      others.add(new Unexpected(expected, null, !mayBePrinted()));
    }
    return others;
  }

  private boolean mayBePrinted() {
    return writers.source.keyBytes() == Source.KeyBytes.PRINTED && writers.leavesTooMuch();
  }

  /**
   * A disagreement that is over and split no key did no harm, unless compaction keeps old values.
   */
  private boolean isHarmful(boolean isOngoing) {
    return isOngoing
        || writers.splitKeys() > 0
        || (damage.setting.compacted() && damage.stranded > 0);
  }

  private Stream<InferredWriter> at(int count) {
    return writers.list().stream().filter(writer -> writer.partitions() == count);
  }

  private static List<Integer> counts(Stream<InferredWriter> some) {
    return some.map(InferredWriter::partitions).distinct().sorted().toList();
  }

  private static @Nullable Instant latest(Stream<InferredWriter> some) {
    return some.map(InferredWriter::to)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(null);
  }
}
