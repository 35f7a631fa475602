package dev.kpart.internal.watch;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.Fact;
import dev.kpart.internal.audit.LookalikeKeys;
import dev.kpart.internal.audit.MissingSchemas;
import dev.kpart.internal.audit.RegistryUnavailable;
import dev.kpart.internal.audit.SchemasNotCompared;
import dev.kpart.internal.keys.SameKey;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.records.RecordView;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells when sampled keys go to other partitions, under the same bytes or in a new spelling. */
final class KeyMoves {
  private static final int MOST_KEPT = 32;
  private static final int FEWEST_SPLIT_KEYS = 3;
  private static final int MOST_SCHEMA_IDS = 64;

  /** How often spellings that are already known are audited again. */
  private static final long AUDIT_MILLIS = 30_000;

  private final WatchSettings settings;
  private final SampledKeys sample;
  private final Set<SchemaId> prefixIds = new HashSet<>();
  private final Set<SchemaId> headerIds = new HashSet<>();
  private final Map<Key, SampledKeys.Move> split = new LinkedHashMap<>();

  /**
   * By hash, the first record that changed the spelling of a key. Later ones may change it back.
   */
  private final Map<Long, KeptRecord> respelled = new LinkedHashMap<>();

  private final Recurrence splitting;
  private final Recurrence respelling;
  private List<Finding> spellings = List.of();
  private boolean isSure;
  private boolean hasNewSchema;
  private boolean hasNewSpelling;
  private long auditedAt;

  KeyMoves(WatchSettings settings, SampledKeys sample) {
    this.settings = settings;
    this.sample = sample;
    splitting = settings.newRecurrence();
    respelling = settings.newRecurrence();
  }

  /** Returns whether the record's key names a schema that no earlier one did. */
  boolean addSchemaOf(RecordView record) {
    return isNew(WireFormat.prefix(record.keyArray, record.keyOffset, record.keyLength), prefixIds)
        || isNew(record.headerSchemaId(SchemaId.Headers.KEY), headerIds);
  }

  void add(RecordView record, long now) {
    if (addSchemaOf(record)) {
      hasNewSchema = true;
      addRespelled(KeptRecord.of(record, now), now);
    }
    SampledKeys.Move move = sample.add(record, now);
    if (move == null) {
      return;
    }
    if (move.from().key().equals(move.to().key())) {
      splitting.seen(now);
      if (split.size() < MOST_KEPT) {
        split.putIfAbsent(move.to().key(), move);
      }
    } else if (SameKey.difference(
            sample.decoder().decode(move.from().key()), sample.decoder().decode(move.to().key()))
        != null) {
      addRespelled(move.to(), now);
    }
  }

  /** Audits the sample, and from then on decodes keys by the schemas that this has fetched. */
  AuditFacts audit(int partitions, long now) {
    AuditFacts audit =
        settings.analyse(
            partitions,
            Stream.concat(sample.firstAndLast(), respelled.values().stream()).distinct(),
            headerIds,
            AuditFacts::of);
    sample.use(audit.keys);
    auditedAt = now;
    return audit;
  }

  List<Finding> spellings(int partitions, long now, long readUpTo) {
    if (hasNewSchema || (hasNewSpelling && (!isSure || now - auditedAt >= AUDIT_MILLIS))) {
      List<Fact> facts = audit(partitions, now).facts();

      Suspect suspect = Suspect.of(respelled.values(), sample.earliest());
      spellings =
          facts.stream()
              .filter(KeyMoves::isOfSpellings)
              .map(fact -> WatchWording.spellings(fact.finding(), suspect))
              .toList();
      isSure =
          facts.stream()
              .anyMatch(
                  fact -> fact instanceof LookalikeKeys alike && alike.difference().isCertain());
      hasNewSchema = false;
      hasNewSpelling = false;
    }
    if (!respelling.holds(readUpTo)) {
      spellings = List.of();
      isSure = false;
      respelled.clear();
      hasNewSpelling = false;
    }
    return spellings;
  }

  Optional<Finding> splitKeys(long readUpTo) {
    if (!splitting.holds(readUpTo)) {
      split.clear();
    }
    if (split.size() < FEWEST_SPLIT_KEYS) {
      return Optional.empty();
    }
    SampledKeys.Move move = split.values().iterator().next();
    Suspect suspect =
        Suspect.of(
            split.values().stream().map(SampledKeys.Move::to).toList(),
            split.values().stream().map(SampledKeys.Move::from).toList());
    String example =
        WatchWording.example(
            sample.shown(move.to().key()),
            move.to(),
            "was",
            move.from().pair().partition(),
            suspect);
    return Optional.of(settings.words().splitKeys(example));
  }

  private void addRespelled(KeptRecord record, long now) {
    respelling.seen(now);
    hasNewSpelling = true;
    if (respelled.size() < MOST_KEPT) {
      respelled.putIfAbsent(sample.hash(record.key()), record);
    }
  }

  private static boolean isNew(@Nullable SchemaId id, Set<SchemaId> known) {
    return id != null && id.isPlausible() && known.size() < MOST_SCHEMA_IDS && known.add(id);
  }

  private static boolean isOfSpellings(Fact fact) {
    return fact instanceof LookalikeKeys
        || fact instanceof SchemasNotCompared
        || fact instanceof MissingSchemas
        || fact instanceof RegistryUnavailable;
  }
}
