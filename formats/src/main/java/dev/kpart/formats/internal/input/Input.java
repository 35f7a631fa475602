package dev.kpart.formats.internal.input;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A key list, CSV file or dump, plain or gzipped, which can be read once. It touches no file but a
 * table's spill directory, and leaves the stream open. Whatever is wrong with the input is a {@link
 * BadInputException}.
 *
 * @param name what messages call the input; an extension of .csv is taken as its format
 */
public record Input(InputStream stream, String name, ReadOptions options, boolean mustBeDump) {
  public Input(InputStream stream, String name, ReadOptions options) {
    this(stream, name, options, false);
  }

  /** Returns the same for a command that needs partitions, which refuses what is hardly keys. */
  public Input asDump() {
    return new Input(stream, name, options, true);
  }

  /** Hears each record's key, in the order of the input. */
  public interface KeyListener {
    void key(@Nullable Key key);

    /** All that has arrived so far was passed on, and the next read may have to wait. */
    void caughtUp();
  }

  /**
   * Reads everything into a sealed table, which the caller closes.
   *
   * @param partitions the topic's partition count, if it is known
   */
  public KeyTable table(@Nullable Integer partitions, TableOptions tableOptions) {
    requireOneKeyColumn();
    return tables(partitions, tableOptions).get(0);
  }

  /** The same with one table for each key column, in the order that they were named. */
  public List<KeyTable> tables(@Nullable Integer partitions, TableOptions tableOptions) {
    if (partitions != null) {
      Checks.analysablePartitionCount(partitions);
    }
    BlockSource blocks = new BlockSource(Decoding.open(this), name, false);
    FormatReader reader = FormatDetection.reader(this, blocks);
    KeyChoice keys = KeyChoice.of(this, reader, blocks);
    int count = Math.max(1, options.keyColumns().size());
    TableOptions share = tableOptions.withMemory(tableOptions.memoryBytes() / count);
    List<KeyTable> tables = new ArrayList<>();
    List<Supplier<RecordOutput>> outputs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      KeyTable table = new KeyTable(share);
      tables.add(table);
      outputs.add(
          () -> new RecordOutput(table.newSink(), options.encoder(), keys.reading(), partitions));
    }
    try {
      List<Observations> seen = reader.read(blocks, outputs, tableOptions.threads());
      for (int i = 0; i < count; i++) {
        if (seen.get(i).records() == 0) {
          throw new BadInputException(
              "No records were found in "
                  + name
                  + "; check that the command that made it worked, and any --input-format.");
        }
        tables.get(i).seal(describe(reader, keys, seen.get(i), partitions));
      }
      return tables;
    } catch (RuntimeException | Error e) {
      tables.forEach(KeyTable::close);
      throw e;
    }
  }

  /** Passes on each key as it is read, in constant memory, and then describes the input. */
  public Source keys(KeyListener listener) {
    requireOneKeyColumn();
    BlockSource blocks = new BlockSource(Decoding.open(this), name, true);
    FormatReader reader = FormatDetection.reader(this, blocks);
    KeyChoice keys = KeyChoice.of(this, reader, blocks);
    Supplier<RecordOutput> output =
        () ->
            new RecordOutput(
                new KeyListenerSink(listener), options.encoder(), keys.reading(), null);
    return describe(reader, keys, reader.read(blocks, List.of(output), 1).get(0), null);
  }

  private Source describe(
      FormatReader reader, KeyChoice keys, Observations seen, @Nullable Integer partitions) {
    SourceBuilder source = new SourceBuilder(seen, keys.isSure());
    reader.describe(seen, source);
    keys.describe(seen, source);
    return source.build(name, partitions);
  }

  private void requireOneKeyColumn() {
    if (options.keyColumns().size() > 1) {
      throw new BadInputException(
          "Give --key-column once here; 'kpart skew' is the command that compares several.");
    }
  }
}
