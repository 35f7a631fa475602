package dev.kpart.formats.internal.csv;

import dev.kpart.Placement;
import dev.kpart.Scheme;
import dev.kpart.internal.locate.KeyVersion;
import dev.kpart.internal.locate.Location;
import dev.kpart.internal.locate.LocationPrinter;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Placements as CSV, one row for each key and scheme, and for each version of a schema. */
public final class LocationCsv implements LocationPrinter {
  private final Csv csv;
  private final boolean explain;
  private final boolean bySchema;
  private final int columns;

  public LocationCsv(PrintWriter out, boolean explain, boolean bySchema) {
    String header =
        "key,keyHex,scheme,partitions,hash,partition,agreesWithJava"
            + (explain ? ",masked,formula" : "")
            + (bySchema ? ",decodedKey,schemaId,version" : "");
    this.csv = new Csv(out, header);
    this.explain = explain;
    this.bySchema = bySchema;
    this.columns = header.split(",", -1).length;
  }

  @Override
  public void print(Location location) {
    KeyVersion schema = location.version();
    for (Placement p : location.placements()) {
      List<@Nullable Object> cells = new ArrayList<>();
      Collections.addAll(
          cells,
          p.key(),
          p.scheme(),
          p.partitions(),
          p.hash(),
          p.partition(),
          location.agreesWithJava(p));
      if (explain) {
        Collections.addAll(cells, p.masked(), p.formula());
      }
      if (bySchema) {
        Collections.addAll(
            cells,
            location.key().decoded(),
            schema == null ? null : schema.schemaId(),
            schema == null || schema.version() == null ? null : schema.version().number());
      }
      csv.row(cells.toArray());
    }
  }

  @Override
  public void printNullKey(List<Scheme> schemes, int partitions) {
    for (Scheme scheme : schemes) {
      csv.row(Arrays.copyOf(new Object[] {"", "", scheme, partitions}, columns));
    }
  }
}
