package dev.kpart.formats.internal.input;

import dev.kpart.Scheme;
import dev.kpart.audit.TopicAudit;
import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.DumpRecord;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.origins.OpenAudit;
import dev.kpart.internal.origins.OriginFacts;
import dev.kpart.internal.origins.OriginPass;
import dev.kpart.internal.origins.OriginReading;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.Expectation;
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
  /**
   * Reads the dump once, and again if it is broken and its records can tell who wrote them.
   *
   * @param by the field whose values are the origins; null for producers
   * @param withTable is called while the dump's keys are at hand
   */
  public TopicAudit run(
      @Nullable Scheme expected, @Nullable RecordField by, Consumer<OpenAudit> withTable) {
    OriginPass counted = OriginPass.counting(by);
    FirstRead first = read(dump -> first(dump, by, counted));
    try (KeyTable table = first.table()) {
      RecordSource again =
          visitors -> readAgain(visitors, first.seen().records(), table.source().name());
      boolean tellsOrigins = by != null || first.seen().any(Oddity.SHOWS_ORIGIN);
      OriginFacts facts =
          OriginFacts.of(
              table,
              Expectation.of(expected),
              new OriginReading(by, counted, tellsOrigins ? again : null, ids -> Map.of()));
      withTable.accept(new OpenAudit(facts, table, canReopen ? again : null));
      return facts.report();
    }
  }

  private record FirstRead(KeyTable table, ReadCounts seen) {}

  private FirstRead first(InputRead dump, @Nullable RecordField by, OriginPass counted) {
    if (by != null) {
      dump.require(by);
    }
    boolean counts = by != null || dump.keeps(DumpRecord.Part.PRODUCER);
    KeyTable table = dump.tables(partitions, options, counts ? counted::newVisitor : null).get(0);
    return new FirstRead(table, dump.seen());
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
