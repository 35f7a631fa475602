package dev.kpart.formats.internal.input.read;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;

/** The shapes of input that kpart reads. */
public enum InputFormat {
  /** One key a line. */
  KEYS,
  /** Columns split by commas, semicolons, tabs or bars. */
  CSV,
  /** Partition, tab, key, as kcat -f prints them. */
  TSV,
  /** What kafka-console-consumer prints. */
  CONSOLE,
  /** What kcat -J prints. */
  KCAT_JSON;

  /** Finds a format by the name that users know, such as {@code kcat-json}. */
  public static InputFormat named(String name) {
    for (InputFormat format : values()) {
      if (Words.of(format).equalsIgnoreCase(name)) {
        return format;
      }
    }
    throw new BadInputException(
        "Unknown input format "
            + Key.of(name).quoted()
            + "; use keys, csv, tsv, console or kcat-json.");
  }
}
