package dev.kpart.formats.internal.input;

import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.FormatReader;
import dev.kpart.formats.internal.input.read.KeyReading;
import dev.kpart.formats.internal.input.read.KeySample;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.formats.internal.input.read.SourceBuilder;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.report.InputCode;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Stream;

/**
 * How an input's keys become bytes.
 *
 * @param isSure whether the keys are then the bytes that were hashed, even if no hash fits them
 * @param isInferred whether only the fit of a hash speaks for the reading
 */
record KeyChoice(KeyReading reading, boolean isSure, boolean isInferred) {
  /** Reads the start of the input on trial, which leaves it to be read again. */
  static KeyChoice of(Input input, FormatReader reader, BlockSource blocks) {
    boolean isTyped = input.options().encoder() != null;
    List<KeyReading> readings = reader.readings();
    if (isTyped || readings.isEmpty()) {
      return new KeyChoice(KeyReading.TEXT, isTyped, false);
    }
    KeySample sample = new KeySample();
    BlockSource start =
        new BlockSource(new ByteArrayInputStream(blocks.unread()), input.name(), false);
    FormatReader trial = reader;
    try {
      trial = FormatDetection.reader(input, start);
      trial.read(start, List.of(() -> new RecordOutput(sample, null, KeyReading.TEXT, null)), 1);
    } catch (BadInputException cutOffOrDamaged) {
      // The records so far are the sample. The full read reports any damage with its line.
    }
    KeyReading best = sample.best(readings);
    SchemaRegistry registry = input.options().registry();
    if (registry != null && !sample.fitsAnyHash(best)) {
      best =
          sample.best(
              Stream.concat(Stream.of(best), RegistryReadings.of(registry, trial.topic()).stream())
                  .toList());
    }
    reader.check(sample, best);
    boolean isUsual = best.equals(readings.get(0));
    return new KeyChoice(
        best,
        isUsual && best.equals(KeyReading.BASE64) && sample.isPlainlyBase64(),
        !isUsual && !best.equals(KeyReading.TEXT));
  }

  void describe(ReadCounts seen, SourceBuilder source) {
    if (isInferred) {
      source.note(
          InputCode.DECODED_KEYS.info(
              "Keys were read as "
                  + reading.name()
                  + ", because a hash fits those bytes and not the text that the file shows.",
              Prose.of("To hash the text itself, %s.", Flag.KEY_TYPE.add("string"))));
    } else if (seen.any(Oddity.READ_AS_TEXT)) {
      source.mangled(
          seen.phrase(Oddity.READ_AS_TEXT, "key", "is", "are")
              + " not "
              + reading.name()
              + ", as the first ones are.",
          Prose.of("If all keys are plain text, %s.", Flag.KEY_TYPE.add("string")));
    }
  }
}
