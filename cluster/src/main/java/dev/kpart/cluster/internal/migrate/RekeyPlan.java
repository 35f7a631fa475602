package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.rekey.MergedSpellings;
import dev.kpart.cluster.internal.migrate.rekey.SpellingChoice;
import dev.kpart.cluster.internal.migrate.state.Rekeying;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.scan.OffsetRange;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.SchemaWording;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.migrate.MigrateCode;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.writers.TableTotals;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/**
 * The setup of a migration that changes keys. It takes a read of its own, since the survey sees
 * only the new keys, and the old ones tell the scheme and the spellings.
 */
record RekeyPlan(Setup setup, long oldKeys) {
  static RekeyPlan of(Context context, RunStart runStart, Request.Rekey rekey) {
    Request request = context.request();
    try (KeyTable table =
        new TopicScan(context.sourceCluster(), context.options())
            .progress(context.progress())
            .read(request.source())) {
      AuditFacts audit = AuditFacts.of(table);
      List<Finding> notes = new ArrayList<>();
      Rekeying rekeying =
          rekey.by().equals(Rekeying.CANONICAL)
              ? canonical(context, runStart.source(), table, audit, notes)
              : new Rekeying(rekey.by(), List.of(), null);
      SchemeChoice choice = new SchemeChoice(request, table, audit);
      Setup setup = choice.setup(runStart, context.sourceClusterId(), rekeying).withNotes(notes);
      choice.check(State.begin(setup, runStart.source().partitions(), request.partitions()));
      return new RekeyPlan(setup, audit.writers.totals.keys);
    }
  }

  /** Returns the setup with what only the new keys can tell. */
  Setup after(Totals surveyed, KeyTable newKeys, TopicInfo source) {
    String by = requireNonNull(setup.rekeying()).by();
    long keys = newKeys.summarize(TableTotals::new).keys;
    List<Finding> notes = new ArrayList<>();
    if (!by.equals(Rekeying.CANONICAL)) {
      notes.add(
          MigrateCode.REKEYED.warning(
              "Records are keyed by %s: %s become %s. The old keys are not copied, so they remain only where a value or a header holds them too."
                  .formatted(Words.escape(by), Words.count(oldKeys, "key"), Words.number(keys)),
              "The target's producers must send that field's text as the key, in UTF-8."));
    }
    if (setup
        .settings()
        .getOrDefault(HeldSettings.POLICY, String.valueOf(source.config(HeldSettings.POLICY)))
        .contains("compact")) {
      notes.add(
          MigrateCode.COMPACTED_UNDER_NEW_KEY.warning(
              "%s is compacted. Under the new key, compaction would remove %s of its %s and keep at most %s, where the old key keeps at most %s.%s"
                  .formatted(
                      setup.target(),
                      Words.number(surveyed.records - surveyed.nullKeys - keys),
                      Words.count(surveyed.records, "record"),
                      Words.number(keys),
                      Words.number(oldKeys),
                      surveyed.tombstones == 0
                          ? ""
                          : " Each tombstone ("
                              + Words.number(surveyed.tombstones)
                              + " in all) deletes the whole of its new key."),
              "To keep every record, first create the target yourself with"
                  + " cleanup.policy=delete."));
    }
    return setup.withNotes(notes);
  }

  private static Rekeying canonical(
      Context context, TopicInfo source, KeyTable table, AuditFacts audit, List<Finding> notes) {
    Request.Rekey rekey = requireNonNull(context.request().rekey());
    TopicKeys keys = audit.keys;
    SpellingChoice choice = new SpellingChoice(keys);
    table.visit(choice);
    List<Rekeying.Respelling> respellings =
        choice.respellings(
            rekey.toOldest(), (partition, offset) -> headers(context, source, partition, offset));
    MergedSpellings merged = new MergedSpellings(keys, respellings);
    table.visit(merged);
    if (!rekey.newestWins()) {
      merged.requireNoDeletedTwin();
    }
    notes.addAll(merged.notes());
    notes.addAll(SchemaWording.ofRegistry(keys));
    List<SchemaId> decoded =
        keys.schemas().newestFirst().stream().map(RegisteredSchema::id).toList();
    return new Rekeying(
        Rekeying.CANONICAL,
        respellings,
        decoded.isEmpty() ? null : new Rekeying.Schemas(decoded, keys.headerIds()));
  }

  private static List<RecordView.Header> headers(
      Context context, TopicInfo source, int partition, long offset) {
    List<List<RecordView.Header>> found = new ArrayList<>();
    new RangeReader(context.sourceCluster())
        .scan(
            source,
            List.of(
                new OffsetRange(new TopicPartition(source.name(), partition), offset, offset + 1)),
            () -> record -> found.add(record.headers()));
    return found.stream()
        .findFirst()
        .orElseThrow(
            () ->
                new IncompleteException(
                    source.name() + " has dropped a record since it was read; run this again."));
  }
}
