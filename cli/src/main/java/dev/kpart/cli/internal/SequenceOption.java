package dev.kpart.cli.internal;

import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.records.RecordField;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The --sequence flag. */
final class SequenceOption {
  @Option(
      names = "--sequence",
      paramLabel = "FIELD",
      description =
          "Check each key's order by a number or a time in header:NAME or value:/json/pointer.")
  private @Nullable String sequence;

  @Nullable RecordField field(@Nullable SchemaRegistry registry) {
    return sequence == null ? null : RecordFields.parseShown(sequence, registry);
  }
}
