package dev.kpart.formats.internal.text;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Placement;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.locate.KeyVersion;
import dev.kpart.internal.locate.Location;
import dev.kpart.internal.locate.LocationPrinter;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** Placements as text: key, tab, partition; or a table of schemes; or every step. */
public final class LocationText implements LocationPrinter {
  private static final int SHOWN_HEX_DIGITS = 56;

  private final PrintWriter out;
  private final Page page;
  private final boolean explain;
  private boolean first = true;

  public LocationText(PrintWriter out, Page page, boolean explain) {
    this.out = out;
    this.page = page;
    this.explain = explain;
  }

  @Override
  public void print(Location location) {
    if (explain) {
      for (Placement placement : location.placements()) {
        steps(location, placement);
      }
    } else if (location.placements().size() > 1) {
      sideBySide(location);
    } else {
      // Written in pieces: a JVM's first string concatenation is slow to link.
      // Scripts read this table, so a key that no registry encoded stays as its bytes.
      out.append(
              (location.version() == null ? Key.of(location.key().bytes()) : location.key())
                  .toString())
          .append('\t')
          .append(partition(location.placements().get(0)));
      if (location.version() != null) {
        out.append('\t').append(version(location.version()));
      }
      out.append('\n');
    }
  }

  @Override
  public void printNullKey(List<Scheme> schemes, int partitions) {
    if (explain || schemes.size() > 1) {
      separate();
    }
    out.append("(no key)\tnot hashed\n");
  }

  @Override
  public boolean printAdvice(Finding advice) {
    separate();
    page.finding(advice);
    return true;
  }

  private void sideBySide(Location location) {
    separate();
    page.text(
        location.key().quoted()
            + " goes to partition "
            + location.javaPartition()
            + " of "
            + location.partitions()
            + " from Java"
            + under(location)
            + ".");
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("scheme", "to", "", "used by (* disagrees with Java)"));
    for (Placement placement : location.placements()) {
      Scheme scheme = placement.scheme();
      rows.add(
          List.of(
              scheme.name(),
              partition(placement),
              location.agreesWithJava(placement) ? "" : "*",
              scheme.usedBy()));
    }
    page.table("lrll", rows);
  }

  private void steps(Location location, Placement placement) {
    separate();
    Key key = location.key();
    String result =
        placement.partition() == null
            ? "random: this client does not hash an empty key"
            : placement.formula() + " = " + placement.partition();
    page.text(
        key.quoted()
            + " goes to "
            + (placement.partition() == null
                ? "any partition"
                : "partition " + placement.partition())
            + " of "
            + location.partitions()
            + " by "
            + placement.scheme().name()
            + under(location)
            + (location.agreesWithJava(placement)
                ? "."
                : "; Java picks " + location.javaPartition() + "."));
    page.table(
        "ll",
        List.of(
            List.of(
                "bytes",
                (Words.shorten(key.hex(), SHOWN_HEX_DIGITS)
                        + " ("
                        + Words.count(key.length(), "byte")
                        + ")")
                    .strip()),
            List.of("hash", number(placement.hash()) + " (" + placement.hashFunction() + ")"),
            List.of("masked", number(placement.masked()) + " (" + placement.signRule() + ")"),
            List.of("partition", result)));
  }

  private static String under(Location location) {
    return location.version() == null ? "" : " (" + version(location.version()) + ")";
  }

  private static String version(KeyVersion key) {
    RegisteredSchema.Version version = key.version();
    return (version == null
            ? ""
            : (key.latest() ? "version " : "older version ") + version.number() + ", ")
        + "schema id "
        + key.schemaId()
        + (key.type() == null ? "" : ", " + Words.escape(key.type()));
  }

  private void separate() {
    if (!first) {
      page.blank();
    }
    first = false;
  }

  private static String number(long value) {
    return "0x" + HexFormat.of().toHexDigits((int) value) + " = " + value;
  }

  private static String partition(Placement placement) {
    return Objects.toString(placement.partition(), "random");
  }
}
