package dev.kpart.formats.internal.input;

import java.util.List;
import java.util.function.Supplier;

/** One input's format, with whatever its first lines showed about its layout. */
interface Shape {
  /**
   * Reads to the end and returns what was seen, once for each output.
   *
   * @param outputs one for each key column; each thread takes its own {@link Records} from it
   */
  List<Observations> read(Blocks blocks, List<Supplier<Records>> outputs, int threads);

  /** Says which columns the input has and what it has lost. */
  void describe(Observations seen, Losses losses);
}
