package dev.kpart.formats.internal.input.read;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One input's format, with whatever its first lines showed about its layout. */
public interface FormatReader {
  /**
   * Reads to the end and returns what was seen, once for each output.
   *
   * @param outputs one for each key column; each thread takes its own {@link RecordOutput} from it
   */
  List<ReadCounts> read(BlockSource blocks, List<Supplier<RecordOutput>> outputs, int threads);

  /** Returns the ways to the keys' bytes, the usual one first; none if they are what is shown. */
  default List<KeyReading> readings() {
    return List.of();
  }

  /** Returns the parts of a record that it can set in {@link RecordOutput#record}. */
  default Set<DumpRecord.Part> keeps() {
    return Set.of();
  }

  /** Refuses an input whose first records show that it has no keys where they were looked for. */
  default void check(KeySample sample, KeyReading reading) {}

  /** Says which columns the input has and what it has lost. */
  void describe(ReadCounts seen, SourceBuilder source);

  /** Returns the topic that the records read so far have named. */
  default @Nullable String topic() {
    return null;
  }
}
