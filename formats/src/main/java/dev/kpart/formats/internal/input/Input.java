package dev.kpart.formats.internal.input;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.io.InputStream;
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

  /** Returns the bytes of its lines, with gzip and a named charset undone. */
  public InputStream decoded() {
    return Decoding.open(this);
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

  /**
   * The same, and also passes each record, of which a field is wanted, to a visitor of its thread.
   */
  public KeyTable table(
      @Nullable Integer partitions,
      TableOptions tableOptions,
      RecordField field,
      Supplier<RecordVisitor> visitors) {
    requireOneKeyColumn();
    InputRead read = new InputRead(this, false);
    read.require(field);
    return read.tables(partitions, tableOptions, visitors).get(0);
  }

  /** Reads one table for each key column, in the order that they were named. */
  public List<KeyTable> tables(@Nullable Integer partitions, TableOptions tableOptions) {
    return new InputRead(this, false).tables(partitions, tableOptions, null);
  }

  /** Passes on each key as it is read, in constant memory, and then describes the input. */
  public Source keys(KeyListener listener) {
    requireOneKeyColumn();
    return new InputRead(this, true).keys(listener);
  }

  void requireOneKeyColumn() {
    if (options.keyColumns().size() > 1) {
      throw new BadInputException(
          Prose.of(
              "%s once here; 'kpart skew' is the command that compares several.",
              Flag.KEY_COLUMN.after("Give")));
    }
  }
}
