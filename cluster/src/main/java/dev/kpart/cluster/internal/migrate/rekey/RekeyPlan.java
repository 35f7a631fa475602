package dev.kpart.cluster.internal.migrate.rekey;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.plan.HeldSettings;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.plan.SchemeChoice;
import dev.kpart.cluster.internal.migrate.plan.Totals;
import dev.kpart.cluster.internal.migrate.state.Rekeying;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.migrate.state.State;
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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The setup of a migration that changes keys. It takes a read of its own, since the survey sees
 * only the new keys, and the old ones tell the scheme and the spellings.
 */
public record RekeyPlan(Setup setup, long oldKeys) {
  public static RekeyPlan of(Context context, RunStart runStart, Request.Rekey rekey) {
    Request request = context.request();
    try (KeyTable table = readAll(context)) {
      AuditFacts audit = AuditFacts.of(table);
      List<Finding> notes = new ArrayList<>();
      Rekeying rekeying =
          rekey.by().equals(Rekeying.CANONICAL)
              ? canonical(context, runStart.source(), table, audit, null, notes)
              : new Rekeying(rekey.by(), List.of(), null, null);
      SchemeChoice choice = new SchemeChoice(request, table, audit);
      Setup setup = choice.setup(runStart, context.sourceClusterId(), rekeying).withNotes(notes);
      choice.check(State.begin(setup, runStart.source().partitions(), request.partitions()));
      return new RekeyPlan(setup, audit.writers.totals.keys);
    }
  }

  /**
   * Returns the saved setup, with a respelling for each style of key that has appeared since. That
   * takes a read of the whole source, since the key's other spelling may lie anywhere.
   */
  public static Setup withLateSpellings(Context context, RunStart runStart, State saved) {
    Rekeying rekeying = saved.setup.rekeying();
    if (rekeying == null || !rekeying.by().equals(Rekeying.CANONICAL)) {
      return saved.setup;
    }
    // Two styles that both stay may turn out to spell one key, by any later record.
    AtomicBoolean unsettled =
        new AtomicBoolean(
            context.request().mode() == Request.Mode.FINAL
                && rekeying.styles() != null
                && rekeying.styles().size() > rekeying.respellings().size() + 1);
    Rekeyer rekeyer = Rekeyer.of(saved.setup, context.options().codecs());
    context.scanSource(
        runStart.source(),
        runStart.from(),
        runStart.ends().committed(),
        () ->
            record -> {
              if (!unsettled.get() && !rekeyer.knowsStyleOf(record, rekeying)) {
                unsettled.set(true);
              }
            });
    if (!unsettled.get()) {
      return saved.setup;
    }
    try (KeyTable table = readAll(context)) {
      List<Finding> notes = new ArrayList<>();
      return saved.setup.with(
          canonical(context, runStart.source(), table, AuditFacts.of(table), saved, notes), notes);
    }
  }

  private static KeyTable readAll(Context context) {
    return new TopicScan(context.sourceCluster(), context.options())
        .progress(context.progress())
        .read(context.request().source());
  }

  /** Returns the setup with what only the new keys can tell. */
  public Setup after(Totals surveyed, KeyTable newKeys, TopicInfo source) {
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
      Context context,
      TopicInfo source,
      KeyTable table,
      AuditFacts audit,
      @Nullable State saved,
      List<Finding> notes) {
    Request.Rekey rekey = requireNonNull(context.request().rekey());
    TopicKeys keys = audit.keys;
    Rekeying before = saved == null ? null : saved.setup.rekeying();
    List<Rekeying.Respelling> earlier = before == null ? List.of() : before.respellings();
    SpellingChoice choice =
        new SpellingChoice(
            keys,
            earlier,
            saved == null || saved.records() == 0 ? new long[source.partitions()] : saved.next());
    table.visit(choice);
    if (saved != null && !saved.done()) {
      choice
          .copiedApart()
          .ifPresent(
              key -> {
                throw context
                    .request()
                    .startAgain(
                        "Keys such as %s have turned out to have another spelling, and both have been copied as they are."
                            .formatted(key.quoted()));
              });
    }
    List<Rekeying.Respelling> respellings =
        choice.respellings(
            rekey.toOldest(), (partition, offset) -> headers(context, source, partition, offset));
    MergedSpellings merged = new MergedSpellings(keys, respellings);
    table.visit(merged);
    if (!rekey.newestWins()) {
      merged.requireNoDeletedTwin();
    }
    if (saved == null || !respellings.isEmpty()) {
      notes.addAll(merged.notes());
      notes.addAll(SchemaWording.ofRegistry(keys));
    }
    // An earlier respelling needs its schemas, though the source may no longer have such a key.
    List<SchemaId> decoded =
        Stream.concat(
                keys.schemas().newestFirst().stream().map(RegisteredSchema::id),
                before == null || before.schemas() == null
                    ? Stream.empty()
                    : before.schemas().inPrefixes().stream())
            .distinct()
            .toList();
    return new Rekeying(
        Rekeying.CANONICAL,
        Stream.concat(earlier.stream(), respellings.stream()).toList(),
        decoded.isEmpty() ? null : new Rekeying.Schemas(decoded, keys.headerIds()),
        choice.styles());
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
