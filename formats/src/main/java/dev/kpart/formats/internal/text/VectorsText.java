package dev.kpart.formats.internal.text;

import dev.kpart.internal.vectors.Vectors;
import java.io.PrintWriter;
import java.util.Objects;

/** Prints test vectors for a program to read. */
public final class VectorsText {
  private VectorsText() {}

  /** Tab-separated. The first two columns, by themselves, are a dump that the audit reads. */
  public static void print(Vectors vectors, PrintWriter out) {
    out.print("partition\tkey_hex\tpartitions\thash\ttests\n");
    for (Vectors.Vector vector : vectors.vectors()) {
      out.print(
          String.join(
                  "\t",
                  Objects.toString(vector.partition(), "random"),
                  vector.key().hex(),
                  String.valueOf(vector.partitions()),
                  String.valueOf(vector.hash()),
                  vector.tests())
              + "\n");
    }
  }
}
