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
import dev.kpart.internal.report.Layout;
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
        draw(steps(location, placement));
      }
    } else if (location.placements().size() > 1) {
      draw(sideBySide(location));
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
      draw(new Layout());
    }
    out.append("(no key)\tnot hashed\n");
  }

  @Override
  public boolean printAdvice(Finding advice) {
    draw(new Layout().finding(advice));
    return true;
  }

  private static Layout sideBySide(Location location) {
    List<List<String>> rows = new ArrayList<>();
    for (Placement placement : location.placements()) {
      Scheme scheme = placement.scheme();
      rows.add(
          List.of(
              scheme.name(),
              partition(placement),
              location.agreesWithJava(placement) ? "" : "*",
              scheme.usedBy()));
    }
    return new Layout()
        .text(
            "%s goes to partition %s of %s from Java%s."
                .formatted(
                    location.key().quoted(),
                    location.javaPartition(),
                    location.partitions(),
                    under(location)))
        .table("lrll", List.of("scheme", "to", "", "used by (* disagrees with Java)"), rows);
  }

  private static Layout steps(Location location, Placement placement) {
    Key key = location.key();
    String result =
        placement.partition() == null
            ? "random: this client does not hash an empty key"
            : placement.formula() + " = " + placement.partition();
    String goes =
        "%s goes to %s of %s by %s%s%s."
            .formatted(
                key.quoted(),
                placement.partition() == null
                    ? "any partition"
                    : "partition " + placement.partition(),
                location.partitions(),
                placement.scheme(),
                under(location),
                location.agreesWithJava(placement)
                    ? ""
                    : "; Java picks " + location.javaPartition());
    return new Layout()
        .text(goes)
        .table(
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

  /** An empty line stands between two answers. */
  private void draw(Layout answer) {
    if (!first) {
      out.append('\n');
    }
    first = false;
    page.draw(answer);
  }

  private static String number(long value) {
    return "0x" + HexFormat.of().toHexDigits((int) value) + " = " + value;
  }

  private static String partition(Placement placement) {
    return Objects.toString(placement.partition(), "random");
  }
}
