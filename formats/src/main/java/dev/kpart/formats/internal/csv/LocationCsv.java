package dev.kpart.formats.internal.csv;

import dev.kpart.Placement;
import dev.kpart.Scheme;
import dev.kpart.internal.locate.Location;
import dev.kpart.internal.locate.LocationPrinter;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Placements as CSV, one row for each key and scheme. */
public final class LocationCsv implements LocationPrinter {
  private final Csv csv;
  private final boolean explain;

  public LocationCsv(PrintWriter out, boolean explain) {
    List<String> header =
        new ArrayList<>(
            List.of(
                "key", "keyHex", "scheme", "partitions", "hash", "partition", "agreesWithJava"));
    if (explain) {
      header.addAll(List.of("masked", "formula"));
    }
    this.csv = new Csv(out, header.toArray(new String[0]));
    this.explain = explain;
  }

  @Override
  public void print(Location location) {
    for (Placement p : location.placements()) {
      boolean agrees = location.agreesWithJava(p);
      if (explain) {
        csv.row(
            p.key(),
            p.scheme(),
            p.partitions(),
            p.hash(),
            p.partition(),
            agrees,
            p.masked(),
            p.formula());
      } else {
        csv.row(p.key(), p.scheme(), p.partitions(), p.hash(), p.partition(), agrees);
      }
    }
  }

  @Override
  public void printNullKey(List<Scheme> schemes, int partitions) {
    for (Scheme scheme : schemes) {
      csv.row(Arrays.copyOf(new Object[] {"", "", scheme, partitions}, explain ? 9 : 7));
    }
  }
}
