package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.Expectation;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.TimeSpan;
import dev.kpart.internal.writers.WriterInference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Audits one key table: names its writers, finds keys in several spellings, and counts the damage.
 */
public final class AuditFacts {
  /** A silence is no luck if the earlier rate would have misplaced so many records in it. */
  private static final int FEWEST_MISSING_FOR_A_PAUSE = 20;

  /**
   * A key that something is wrong with.
   *
   * @param problems each a word such as "split", or a group's state such as "reordered:billing"
   * @param partition where its latest misplaced record is, or else its latest record
   * @param offset of that record, if the source has offsets
   */
  public record ListedKey(
      Key key,
      List<String> problems,
      List<Integer> partitions,
      int partition,
      @Nullable Long offset) {}

  public final WriterInference writers;
  public final TopicKeys keys;
  final Damage damage;
  private final @Nullable Scheme expected;
  private final List<Fact> facts = new ArrayList<>();
  private List<Fact> causes = List.of();
  private final @Nullable Long recordsSinceMisplaced;
  private boolean leavesKeysUndecoded;

  private AuditFacts(Shards shards, Expectation expectation, List<Rule.Hashed> proven) {
    this.expected = expectation.named();
    Source source = shards.source();
    writers = WriterInference.of(shards, proven);
    boolean judged = source.showsPlacement();
    TopicKeys read = TopicKeys.ifNeeded(shards, writers);
    int swapped =
        judged && !read.hasPrefixes() ? ByteOrders.lengthInBoth(shards, writers.totals) : 0;
    keys = swapped == 0 ? read : read.inEitherByteOrder(swapped);
    boolean regroups = judged && (swapped > 0 || keys.gainsByRegrouping());
    if (regroups) {
      shards.regroup(keys.decoder());
    }
    Spellings spellings =
        regroups || (judged && writers.totals.hasSpellings) ? new Spellings(keys, false) : null;
    DamageSetting setting = DamageSetting.of(writers, expectation, spellings);
    boolean mayBeDamaged =
        writers.splitKeys() > 0
            || writers.unexplainedKeys() > 0
            || spellings != null
            || writers.totals.hasRepairs
            || writers.rules().stream().anyMatch(rule -> !rule.equals(setting.expected()));
    damage =
        judged && mayBeDamaged ? shards.summarize(() -> new Damage(setting)) : new Damage(setting);
    long last = damage.misplacedTimes.to;
    recordsSinceMisplaced =
        lastMisplaced() == null || !source.has(Source.Column.OFFSET)
            ? null
            : Long.valueOf(
                last >= writers.totals.span.to
                    ? 0
                    : shards.summarize(() -> new RecordsSince(last)).estimate(writers.totals));
    if (source.keyBytes() == Source.KeyBytes.FIELD) {
      causes =
          judged && writers.splitKeys() > 0
              ? List.of(new NotTheKey(writers.splitKeys()))
              : List.of();
      facts.addAll(causes);
    } else if (judged) {
      addPlacementFacts(shards, spellings);
    }
  }

  public static AuditFacts of(Shards shards) {
    return of(shards, null);
  }

  /** The same, where this scheme should be the only one that writes. */
  public static AuditFacts of(Shards shards, @Nullable Scheme expected) {
    return of(shards, Expectation.of(expected), List.of());
  }

  /** The same, where other evidence than the table has shown that these rules have written. */
  public static AuditFacts of(Shards shards, Expectation expectation, List<Rule.Hashed> proven) {
    return new AuditFacts(shards, expectation, proven);
  }

  public List<Fact> facts() {
    return facts;
  }

  /** Returns the first of the facts: those that say how keys came to be where they are. */
  List<Fact> causes() {
    return causes;
  }

  /** Returns the writers, without those that are only how another cause looks. */
  public List<InferredWriter> namedWriters() {
    boolean isOther = has(AvailablePartitions.class, PermutedPartitions.class, UnstableHash.class);
    boolean hasGrown = has(Grown.class, LowerCount.class);
    int count = writers.leastPartitions();
    return writers.list().stream()
        .filter(
            writer ->
                !isOther || (!writer.tentative() && (hasGrown || writer.partitions() >= count)))
        .toList();
  }

  /** Returns whether there is a fact of any of these kinds. */
  public boolean has(Class<?>... kinds) {
    return facts.stream().map(Fact::getClass).anyMatch(List.of(kinds)::contains);
  }

  public <F extends Fact> Stream<F> all(Class<F> kind) {
    return facts.stream().filter(kind::isInstance).map(kind::cast);
  }

  /** Returns the sum of one number over the facts of one kind. */
  public <F extends Fact> long sum(Class<F> kind, ToLongFunction<F> number) {
    return all(kind).mapToLong(number).sum();
  }

  /** Returns the key with its decoded form, if it has one. */
  public Key shown(Key key) {
    return keys.display().of(key);
  }

  public long lookalikeKeys() {
    return sum(LookalikeKeys.class, LookalikeKeys::keys);
  }

  /** Returns whether enough was seen to call the topic healthy, if nothing is wrong with it. */
  public boolean isUnderstood() {
    return writers.source.showsPlacement()
        && !writers.source.hidesRecords()
        && (writers.source.keyBytes() == Source.KeyBytes.FIELD
            ? writers.totals.keys > 0
            : PlacementFacts.isUnderstood(writers))
        && !leavesKeysUndecoded;
  }

  /** Returns whether keys that could not be decoded may hide a second spelling of one. */
  public boolean leavesKeysUndecoded() {
    return leavesKeysUndecoded;
  }

  public boolean isCompacted() {
    return damage.setting.compacted();
  }

  public TopicAudit.@Nullable Example example() {
    return Stream.concat(
            streamsExamples(),
            damage.example.items().stream()
                .map(
                    split ->
                        new TopicAudit.Example(
                            shown(split.key()), split.partitions(), split.sightings())))
        .findFirst()
        .orElse(null);
  }

  /** Returns the rule by which a record is misplaced or not, if there is one. */
  public @Nullable Rule expectedRule() {
    return damage.setting.expected();
  }

  public TimeSpan misplacedTimes() {
    return damage.misplacedTimes;
  }

  public long misplacedRecords() {
    return damage.misplacedRecords;
  }

  public @Nullable Instant lastMisplaced() {
    return damage.misplacedTimes.end();
  }

  public @Nullable Long recordsSinceMisplaced() {
    return recordsSinceMisplaced;
  }

  /**
   * Empty unless only the right writer is left and all offsets and times are known. Others are safe
   * throughout.
   */
  public List<TopicAudit.Offset> safeOffsets() {
    InferredWriter current = writers.current();
    boolean isOver =
        expected == null
            ? writers.currentRule() != null
            : current != null
                && current.fits(expected)
                && Objects.equals(current.partitions(), writers.partitions());
    boolean known =
        isOver
            && writers.source.has(Source.Column.OFFSET)
            && writers.source.showsOrder()
            && !writers.source.hidesRecords();
    return IntStream.range(0, known ? damage.safeOffsets.size() : 0)
        .mapToObj(p -> new TopicAudit.Offset(p, damage.safeOffsets.get(p)))
        .filter(safe -> safe.offset() > 0)
        .toList();
  }

  /** Lists every key that the facts count, in an order that depends on the keys alone. */
  public void listKeys(KeyTable table, Consumer<ListedKey> listener) {
    if (writers.source.showsPlacement()) {
      table.visit(new KeyListing(damage.setting, writers.streamsKeys, keys.display(), listener));
    }
  }

  private Stream<TopicAudit.Example> streamsExamples() {
    boolean hasOffsets = writers.source.has(Source.Column.OFFSET);
    return Stream.ofNullable(writers.streamsKeys)
        .flatMap(split -> split.places().entrySet().stream())
        .filter(key -> key.getValue().size() > 1)
        .map(
            key ->
                new TopicAudit.Example(
                    keys.display().ofOwnKey(key.getKey()),
                    key.getValue().size(),
                    key.getValue().entrySet().stream()
                        .limit(Damage.MOST_SIGHTINGS)
                        .map(
                            at ->
                                new TopicAudit.Sighting(
                                    at.getKey(),
                                    hasOffsets ? at.getValue().firstOffset() : null,
                                    at.getValue().records(),
                                    null))
                        .toList()));
  }

  /** These need each record's partition, and its key as it was hashed. */
  private void addPlacementFacts(Shards shards, @Nullable Spellings spellings) {
    PlacementFacts placement = new PlacementFacts(shards, writers, damage, keys.display());
    causes = placement.causes();
    facts.addAll(causes);
    facts.addAll(placement.remarks(expected));
    addPause();
    DamagedKeys.find(writers).ifPresent(facts::add);
    SilentPartitions.find(shards, writers).ifPresent(facts::add);
    if (spellings != null) {
      facts.addAll(shards.summarize(() -> new Lookalikes(spellings)).facts());
    }
    addSchemaFacts(shards);
    VaryingFields.find(shards, keys, writers.totals.sample.items()).ifPresent(facts::add);
    addCompaction();
    facts.addAll(LoadFacts.of(writers, facts, keys.display()));
  }

  private void addPause() {
    Instant last = lastMisplaced();
    long since = requireNonNullElse(recordsSinceMisplaced, 0L);
    double missing =
        (double) since
            * damage.misplacedRecords
            / Math.max(1, writers.totals.records.total() - since);
    if (last != null && writers.isStillSplitting() && missing >= FEWEST_MISSING_FOR_A_PAUSE) {
      facts.add(new Paused(last, since));
    }
  }

  private void addSchemaFacts(Shards shards) {
    facts.addAll(keys.facts(shards));
    if (all(LookalikeKeys.class).noneMatch(alike -> alike.difference().isCertain())) {
      keys.uncompared().ifPresent(facts::add);
    }
    SchemaRegistry registry = shards.codecs().registry();
    boolean matters = keys.isMixed() || (registry != null && registry.isRequired());
    boolean undecoded =
        all(UndecodedKeys.class)
            .anyMatch(some -> keys.isMixed() || some.keys() > some.decodedKeys());
    leavesKeysUndecoded =
        has(SchemasNotCompared.class, TooManySchemas.class)
            || (matters && (undecoded || has(MissingSchemas.class)));
  }

  private void addCompaction() {
    if (damage.zombies > 0) {
      facts.add(
          new ZombieKeys(
              damage.zombies,
              shown(damage.zombieExample.items().get(0)),
              isCompacted(),
              writers.source));
    }
    if (isCompacted() && damage.staleTwins > 0) {
      facts.add(new StaleTwins(damage.staleTwins));
    }
    if (isCompacted() && damage.stranded > 0) {
      facts.add(new StrandedValues(damage.stranded, writers.source));
    }
  }
}
