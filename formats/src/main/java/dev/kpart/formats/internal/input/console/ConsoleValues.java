package dev.kpart.formats.internal.input.console;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.KeyReading;
import dev.kpart.formats.internal.input.read.KeySample;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.writers.KeyOnPartition;
import java.util.Collections;
import java.util.List;

/** Keeps the values of a console dump that was taken without keys from being shown as keys. */
final class ConsoleValues {
  /** So few texts say nothing by fitting no hash. */
  private static final int FEW_PAIRS = 8;

  private ConsoleValues() {}

  /** Refuses a dump whose lone column may hold the values. */
  static void refuse(String name, ConsoleLayout layout, KeySample sample, KeyReading reading) {
    if (layout.hasPartition() && sample.fitsAnyHash(reading)) {
      return;
    }
    List<Key> texts = sample.pairs().stream().map(KeyOnPartition::key).toList();
    boolean looksLikeValues =
        Head.mostly(
            texts.stream().map(Key::toString).toList(),
            text -> text.contains(" ") || text.contains("{"));
    boolean wanders = texts.stream().anyMatch(text -> Collections.frequency(texts, text) > 2);
    boolean isUnexplained =
        layout.hasPartition()
            && (wanders || (texts.size() >= FEW_PAIRS && !sample.keepsToPartitions()));
    if (looksLikeValues || isUnexplained) {
      throw new BadInputException(
          Prose.of(
              "%s is console-consumer output with one unlabelled column, which %s, so it may hold"
                  + " the values. Dump again with:\n"
                  + "  --formatter-property print.key=true\n"
                  + "If the dump was taken with print.key=true and print.value=false, %s.",
              name,
              layout.hasPartition() ? "no hash fits" : "does not look like keys",
              Flag.INPUT_FORMAT.add("console")));
    }
  }
}
