package dev.kpart.formats.internal.input;

import dev.kpart.audit.TopicAudit;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.DumpRecord;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.auditing.AuditRequest;
import dev.kpart.internal.auditing.AuditRun;
import dev.kpart.internal.origins.OpenAudit;
import dev.kpart.internal.records.DerivedRecord;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Audits a dump, with the origins of its records: the one entry point for the command and the lab.
 *
 * @param opener opens the dump, whose stream is closed after each read
 * @param canReopen false for a pipe
 */
public record DumpAudit(
    Supplier<Input> opener, boolean canReopen, @Nullable Integer partitions, TableOptions options) {
  /** A file is read again for a field that rises only if it has no more records than this. */
  private static final int MOST_RECORDS_TO_GUESS = 500_000;

  /**
   * Reads the dump once, and again if it is broken and its records can tell why.
   *
   * @param withTable is called while the dump's keys are at hand
   */
  public TopicAudit run(AuditRequest request, Consumer<OpenAudit> withTable) {
    try (AuditRun run = new AuditRun(request, options)) {
      FirstRead first = read(dump -> first(dump, request, run));
      try (KeyTable table = first.table()) {
        long records = first.seen().records();
        RecordField keyFrom = request.keyFrom();
        RecordSource again =
            visitors ->
                readAgain(
                    () ->
                        keyFrom == null
                            ? visitors.get()
                            : DerivedRecord.keyedBy(keyFrom, visitors.get()),
                    records,
                    table.source().name());
        if (first.hasUnseenFields() && records <= MOST_RECORDS_TO_GUESS) {
          try {
            again.read(run::newGuessVisitor);
          } catch (IncompleteException stillBeingWritten) {
            // A hint is not worth failing for, and what was sampled holds as well.
          }
        }
        boolean tellsOrigins = request.by() != null || first.seen().any(Oddity.SHOWS_ORIGIN);
        return run.finish(
            table,
            new AuditRun.Reading(
                again,
                canReopen,
                tellsOrigins,
                ids -> Map.of(),
                RecordFields.all(table.codecs().registry())),
            withTable);
      }
    }
  }

  private record FirstRead(KeyTable table, ReadCounts seen, boolean hasUnseenFields) {}

  private FirstRead first(InputRead dump, AuditRequest request, AuditRun run) {
    request.fields().forEach(dump::require);
    boolean hasFields = dump.keeps(DumpRecord.Part.VALUE) || dump.keeps(DumpRecord.Part.HEADERS);
    // Taking the records apart slows a read, so a file is spared that until it is known to be
    // small.
    boolean visits =
        !request.fields().isEmpty()
            || dump.keeps(DumpRecord.Part.PRODUCER)
            || (hasFields && !canReopen);
    KeyTable table =
        request.keyFrom() != null
            ? dump.keyedBy(request.keyFrom(), partitions, options, run::newVisitor)
            : dump.tables(partitions, options, visits ? run::newVisitor : null).get(0);
    return new FirstRead(table, dump.seen(), hasFields && !visits);
  }

  private void readAgain(Supplier<? extends RecordVisitor> visitors, long records, String name) {
    if (!canReopen) {
      throw new IncompleteException(
          Prose.of(
              "That takes a second read, and a pipe can be read only once: save the dump to a file,"
                  + " and name that with %s.",
              Flag.INPUT));
    }
    try {
      long now =
          read(
              dump -> {
                dump.records(visitors, options.threads());
                return dump.seen().records();
              });
      if (now != records) {
        throw new IncompleteException(
            name + " changed between two reads; wait until it is written.");
      }
    } catch (BadInputException e) {
      throw new IncompleteException(Prose.of("The second read failed: %s", e), e);
    }
  }

  private <T> T read(Function<InputRead, T> job) {
    Input input = opener.get().asDump();
    InputStream stream = input.stream();
    try (stream) {
      input.requireOneKeyColumn();
      return job.apply(new InputRead(input, false));
    } catch (IOException e) {
      throw BlockSource.failure(input.name(), e);
    }
  }
}
