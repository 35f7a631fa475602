package dev.kpart.internal.auditing;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.order.OrderFacts;
import dev.kpart.internal.order.OrderLog;
import dev.kpart.internal.order.OrderWording;
import dev.kpart.internal.order.SequenceField;
import dev.kpart.internal.order.SequenceGuess;
import dev.kpart.internal.origins.OpenAudit;
import dev.kpart.internal.origins.OriginFacts;
import dev.kpart.internal.origins.OriginPass;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.TableTotals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One audit of a topic or a dump, from what goes along with the first read to the report. The
 * records are read again only where something is wrong.
 */
public final class AuditRun implements AutoCloseable {
  private final AuditRequest request;
  private final TableOptions options;
  private final OriginPass origins;
  private final @Nullable OrderLog log;
  private final SequenceGuess guess = new SequenceGuess();

  public AuditRun(AuditRequest request, TableOptions options) {
    this.request = request;
    this.options = options;
    origins = OriginPass.counting(request.by());
    log =
        request.sequence() == null
            ? null
            : new OrderLog(new SequenceField(request.sequence(), request.by()), options);
  }

  /** Returns one thread's visitor for the first read. */
  public RecordVisitor newVisitor() {
    return origins.newVisitor().and(log != null ? log.newVisitor() : guess.newVisitor());
  }

  /** Returns one thread's visitor that only looks for a field that rises. */
  public RecordVisitor newGuessVisitor() {
    return guess.newVisitor();
  }

  /**
   * What a source offers once it has been read.
   *
   * @param records the same again; it throws if they cannot be read twice
   * @param canReadAgain false for a pipe
   * @param tellsOrigins whether they have anything that tells who wrote them
   * @param transactionalIds gives those of some producer ids, as far as they can be told
   * @param fields gives all the fields of a record, by label
   */
  public record Reading(
      RecordSource records,
      boolean canReadAgain,
      boolean tellsOrigins,
      Function<Set<Long>, Map<Long, String>> transactionalIds,
      Function<RecordView, Map<String, Key>> fields) {}

  /** Judges the table. {@code withTable} is called while its keys are at hand. */
  public TopicAudit finish(KeyTable table, Reading reading, Consumer<OpenAudit> withTable) {
    OriginFacts facts =
        OriginFacts.of(
            table,
            request.expectation(),
            origins,
            reading.tellsOrigins && request.keyFrom() == null ? reading.records : null,
            reading.transactionalIds);
    AuditFacts audit = facts.audit();
    OrderFacts order = order(table, audit.writers.totals, reading);
    withTable.accept(
        new OpenAudit(facts, table, reading.canReadAgain ? reading.records : null, log));
    List<Finding> notes = new ArrayList<>();
    RecordField keyFrom = request.keyFrom();
    if (keyFrom != null) {
      notes.addAll(FieldFindings.undecoded(keyFrom));
      notes.addAll(
          FieldFindings.ofKeyFrom(
              keyFrom, audit.writers.totals.records.total(), audit.writers.totals.nullKeys));
    }
    guess
        .best(reading.fields)
        .ifPresent(field -> notes.add(OrderWording.sequenceFound(field, table.source(), keyFrom)));
    return AuditWording.report(audit, facts.whoWrote(), order, notes);
  }

  @Override
  public void close() {
    if (log != null) {
      log.close();
    }
  }

  private @Nullable OrderFacts order(KeyTable table, TableTotals totals, Reading reading) {
    if (log != null) {
      // Keys that have lost their bytes may have become one.
      return table.source().keyBytes() == Source.KeyBytes.MANGLED
          ? null
          : OrderFacts.of(requireNonNull(request.sequence()), log.count(), table.source(), totals);
    }
    return OrderFacts.ofTimestamps(
        table,
        totals,
        filter -> {
          try (OrderLog again = new OrderLog(new SequenceField(null, request.by()), options)) {
            reading.records.read(() -> RecordVisitor.only(filter, again.newVisitor()));
            return again.count();
          } catch (IncompleteException onlyTheCauseIsLost) {
            return null;
          }
        });
  }
}
