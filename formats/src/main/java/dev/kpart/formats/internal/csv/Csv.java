package dev.kpart.formats.internal.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV whose text stays text in a spreadsheet and a terminal. A {@link Key} fills two cells,
 * its text and its hex; the hex is the exact one.
 */
public final class Csv {
  private final CsvWriter writer;
  private final boolean decodesKeys;

  /** Starts a table, whose header has commas between the names. The caller closes {@code out}. */
  public Csv(Writer out, String header) {
    this(out, false, header);
  }

  /** With {@code decodesKeys}, a last column has the decoded form of each row's first key. */
  public Csv(Writer out, boolean decodesKeys, String header) {
    this.decodesKeys = decodesKeys;
    writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).bufferSize(0).build(out);
    writer.writeRecord((header + (decodesKeys ? ",decodedKey" : "")).split(",", -1));
  }

  /** Writes a table whose columns are components of these records, as their JSON fields are. */
  static void table(Writer out, String header, List<? extends Record> rows) {
    Csv csv = new Csv(out, header);
    List<String> names =
        Stream.of(header.split(",", -1)).filter(name -> !name.equals("keyHex")).toList();
    rows.forEach(row -> csv.row(names.stream().map(name -> component(row, name)).toArray()));
  }

  public void row(@Nullable Object... values) {
    List<String> cells = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof Key key) {
        cells.add(inert(key.text()));
        cells.add(key.hex());
      } else if (value instanceof Number) {
        cells.add(value.toString());
      } else if (value instanceof Enum<?> constant) {
        cells.add(Words.of(constant));
      } else {
        cells.add(inert(Objects.toString(value, "")));
      }
    }
    if (decodesKeys) {
      cells.add(
          inert(
              Stream.of(values)
                  .filter(Key.class::isInstance)
                  .findFirst()
                  .map(key -> ((Key) key).decoded())
                  .orElse("")));
    }
    writer.writeRecord(cells);
  }

  private static @Nullable Object component(Record row, String name) {
    try {
      return row.getClass().getMethod(name).invoke(row);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(row.getClass() + " has no component " + name, e);
    }
  }

  /** A leading apostrophe stops a spreadsheet from running the cell as a formula. */
  private static String inert(String text) {
    String escaped = Words.escape(text);
    String start = escaped.stripLeading();
    return !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0 ? "'" + escaped : escaped;
  }
}
