package dev.kpart.formats.internal.csv;

import dev.kpart.internal.vectors.Vectors;
import java.io.Writer;

/** Test vectors as CSV. */
public final class VectorsCsv {
  private VectorsCsv() {}

  public static void write(Vectors vectors, Writer out) {
    Csv csv = new Csv(out, "key", "keyHex", "partitions", "hash", "partition", "tests");
    vectors
        .vectors()
        .forEach(v -> csv.row(v.key(), v.partitions(), v.hash(), v.partition(), v.tests()));
  }
}
