package dev.kpart.formats.internal.input;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.DumpRecord;
import dev.kpart.formats.internal.input.read.FormatReader;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.formats.internal.input.read.SourceBuilder;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.DamagedKeys;
import dev.kpart.internal.records.DerivedRecord;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.records.TableSink;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.WriterInference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One read of an input, whose format and way of showing keys are told from its start. */
final class InputRead {
  private static final RecordSink NO_TABLE =
      new RecordSink() {
        @Override
        public void add(
            byte[] key,
            int start,
            int length,
            int partition,
            long offset,
            long time,
            int valueLength) {}

        @Override
        public void addWeighted(byte[] key, int start, int length, int partition, long records) {}
      };

  private final Input input;
  private final BlockSource blocks;
  private final FormatReader reader;
  private final KeyChoice keys;
  private final String topic;
  private ReadCounts seen = new ReadCounts();

  /** With {@code eager}, records are passed on as they arrive. */
  InputRead(Input input, boolean eager) {
    this.input = input;
    blocks = new BlockSource(Decoding.open(input), input.name(), eager);
    reader = FormatDetection.reader(input, blocks);
    keys = KeyChoice.of(input, reader, blocks);
    topic = requireNonNullElse(reader.topic(), "");
  }

  /** Returns what the read has seen, once it is over. */
  ReadCounts seen() {
    return seen;
  }

  boolean keeps(DumpRecord.Part part) {
    return reader.keeps().contains(part);
  }

  /** Refuses a field that this format cannot have, since no record would seem to have it. */
  void require(RecordField field) {
    DumpRecord.Part part = DumpRecord.Part.holding(field);
    if (part != null && !keeps(part)) {
      throw new BadInputException(
          Prose.of(
              "%s does not keep %s, so %s cannot be read from it. Read the topic with %s, or take a"
                  + " dump with:\n"
                  + "  kcat -b HOST -C -t TOPIC -e -q -J > dump.jsonl",
              input.name(), part.what, Words.escape(field.label()), Flag.TOPIC));
    }
  }

  /**
   * Fills one table for each key column, and passes each record to a visitor too, if there are
   * such.
   */
  List<KeyTable> tables(
      @Nullable Integer partitions,
      TableOptions options,
      @Nullable Supplier<? extends RecordVisitor> visitors) {
    if (partitions != null) {
      Checks.analysablePartitionCount(partitions);
    }
    int count = Math.max(1, input.options().keyColumns().size());
    TableOptions share =
        options
            .withMemory(options.memoryBytes() / count)
            .withCodecs(DumpRegistry.in(options.codecs(), topic));
    List<KeyTable> tables = new ArrayList<>();
    List<Supplier<RecordOutput>> outputs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      KeyTable table = new KeyTable(share);
      tables.add(table);
      outputs.add(() -> output(table.newSink(), partitions, visitors));
    }
    try {
      List<ReadCounts> all = reader.read(blocks, outputs, options.threads());
      for (int i = 0; i < count; i++) {
        seen = all.get(i);
        if (seen.records() == 0) {
          throw new BadInputException(
              Prose.of(
                  "No records were found in %s; check that the command that made it worked, and any"
                      + " %s.",
                  input.name(), Flag.INPUT_FORMAT));
        }
        KeyTable table = tables.get(i).seal(describe(partitions, true));
        if (seen.any(Oddity.REPLACED_BYTES)
            && !DamagedKeys.wereHashedSo(WriterInference.of(table))) {
          table.describe(describe(partitions, false));
        }
      }
      return tables;
    } catch (RuntimeException | Error e) {
      tables.forEach(KeyTable::close);
      throw e;
    }
  }

  /** Fills a table with the records as they would be with a field as their key. */
  KeyTable keyedBy(
      RecordField field,
      @Nullable Integer partitions,
      TableOptions options,
      Supplier<? extends RecordVisitor> visitors) {
    KeyTable table = new KeyTable(options);
    try {
      Supplier<RecordVisitor> sinks =
          () -> DerivedRecord.keyedBy(field, new TableSink(table.newSink(), visitors.get()));
      seen =
          reader
              .read(blocks, List.of(() -> output(NO_TABLE, partitions, sinks)), options.threads())
              .get(0);
      return table.seal(describe(partitions, true).keyedByField());
    } catch (RuntimeException | Error e) {
      table.close();
      throw e;
    }
  }

  Source keys(Input.KeyListener listener) {
    seen =
        reader
            .read(blocks, List.of(() -> output(new KeyListenerSink(listener), null, null)), 1)
            .get(0);
    return describe(null, false);
  }

  void records(Supplier<? extends RecordVisitor> visitors, int threads) {
    seen = reader.read(blocks, List.of(() -> output(NO_TABLE, null, visitors)), threads).get(0);
  }

  private RecordOutput output(
      RecordSink sink,
      @Nullable Integer partitions,
      @Nullable Supplier<? extends RecordVisitor> visitors) {
    return new RecordOutput(
        visitors == null ? sink : new DumpRecord(topic, sink, visitors.get()),
        input.options().encoder(),
        keys.reading(),
        partitions);
  }

  private Source describe(@Nullable Integer partitions, boolean replacedInTopic) {
    SourceBuilder source = new SourceBuilder(seen, keys.isSure());
    reader.describe(seen, source);
    keys.describe(seen, source);
    return source.build(input.name(), partitions, replacedInTopic);
  }
}
