package dev.kpart.formats.internal.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.kpart.internal.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds the splitting of rows to FastCSV's. */
class CsvRowTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          "bc",
          ",",
          ",",
          "\n",
          "\r\n",
          "\r",
          " ",
          "x\"y",
          "\"q\"",
          "\"l\nm,\"",
          "\"\"",
          ",\"\r\n\",");

  @Test
  void givesTheLibrarysCellsAndLinesWhereverABlockEnds() {
    SplittableRandom random = new SplittableRandom(4180);
    int compared = 0;
    for (int i = 0; i < 20_000; i++) {
      String text =
          random
                  .ints(random.nextInt(14), 0, PIECES.size())
                  .mapToObj(PIECES::get)
                  .collect(Collectors.joining())
              + "\nz";
      List<String> expected = library(text);

      assertThat(split(text, random.nextInt(text.length()))).as(text).isEqualTo(expected);
      compared += expected.isEmpty() ? 0 : 1;
    }
    assertThat(compared).isGreaterThan(5000);
  }

  /** Both give no rows for text that is not CSV. */
  private static List<String> library(String text) {
    try {
      List<CsvRecord> rows =
          CsvSample.reader(',').ofCsvRecord(text).stream()
              .filter(row -> CsvSample.width(row) > 0)
              .toList();
      boolean isClosed = rows.get(rows.size() - 1).getFields().equals(List.of("z"));
      return isClosed
          ? rows.stream().map(row -> row.getStartingLineNumber() + ":" + row.getFields()).toList()
          : List.of();
    } catch (CsvParseException e) {
      return List.of();
    }
  }

  private static List<String> split(String text, int firstRead) {
    byte[] bytes = text.getBytes(ISO_8859_1);
    CsvRow row = new CsvRow(',');
    List<String> rows = new ArrayList<>();
    int at = 0;
    int line = 1;
    try {
      for (int end : List.of(row.lastRowStart(bytes, firstRead), bytes.length)) {
        for (; at < end; line += row.lines()) {
          at = row.read(bytes, at, end);
          if (row.width() > 0) {
            rows.add(line + ":" + IntStream.range(0, row.count()).mapToObj(row::text).toList());
          }
        }
      }
      return rows;
    } catch (BadInputException e) {
      return List.of();
    }
  }
}
