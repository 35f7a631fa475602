package dev.kpart.formats.internal.input.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The first rows of a CSV file, split by the delimiter that gives them the most even shape. */
record CsvSample(char delimiter, List<CsvRecord> rows) {
  private static final int MOST_ROWS = 60;
  private static final Pattern NUMBER = Pattern.compile("\\s*-?\\d[\\d.,]*\\s*");

  static CsvSample of(Head head) {
    String text = String.join("\n", head.lines());
    CsvSample best = split(text, ',');
    for (char delimiter : new char[] {';', '\t', '|'}) {
      CsvSample sample = split(text, delimiter);
      // Keys and counts may hold any of the others, but hardly a tab.
      if (sample.evenRows() > best.evenRows() || (delimiter == '\t' && sample.isAsEvenAs(best))) {
        best = sample;
      } else if (best.delimiter == ',' && sample.isAsEvenAs(best) && sample.hasNumberWithComma()) {
        throw new BadInputException(
            "Each row has both \"%s\" and a comma between digits, and either may part the columns; put a header line above the rows, and write counts with no thousands separator."
                .formatted(delimiter));
      }
    }
    return best;
  }

  static CsvReader.CsvReaderBuilder reader(char delimiter) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .maxBufferSize(BlockSource.LONGEST_LINE + 2);
  }

  /** Returns the number of cells up to the last one that has anything in it. */
  static int width(CsvRecord row) {
    int width = row.getFieldCount();
    while (width > 0 && row.getField(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  static String cell(CsvRecord row, int column) {
    return column < row.getFieldCount() ? row.getField(column) : "";
  }

  /**
   * Returns the index of the first row that is not a title: titles have one cell filled, unlike
   * those below.
   */
  int firstFullRow() {
    boolean severalColumns =
        2 * rows.stream().filter(row -> filled(row) > 1).count() >= rows.size();
    int first = 0;
    while (severalColumns
        && first < rows.size() - 1
        && filled(rows.get(first)) < 2
        && !(rows.get(first).getFieldCount() > 1 && resemblesData(first))) {
      first++;
    }
    return first;
  }

  /** Returns whether a row has a number, an id, or a cell like one below but for its digits. */
  boolean resemblesData(int index) {
    CsvRecord row = rows.get(index);
    for (int column = 0; column < row.getFieldCount(); column++) {
      String cell = row.getField(column);
      if (NUMBER.matcher(cell).matches() || isLongId(cell)) {
        return true;
      }
      for (CsvRecord below : rows.subList(index + 1, rows.size())) {
        if (!cell.isEmpty() && pattern(cell).equals(pattern(cell(below, column)))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns a column's cell in the first record under this header. */
  String firstCellBelow(int header, int column) {
    return rows.stream()
        .skip(header)
        .filter(
            row -> row.getFieldCount() > 1 && !row.getFields().equals(rows.get(header).getFields()))
        .map(row -> cell(row, column))
        .findFirst()
        .orElse("");
  }

  /** Returns whether a space follows each delimiter, from this row on. */
  boolean hasSpaceAfterDelimiters(int index) {
    return rows.stream()
            .skip(index)
            .flatMap(row -> row.getFields().stream().skip(1))
            .filter(cell -> !cell.isEmpty())
            .allMatch(cell -> cell.startsWith(" "))
        && width(rows.get(index)) > 1;
  }

  /** Returns the width of a first row that is no header, unless the rows below are narrower. */
  int usualWidth(String name, CsvRecord first) {
    List<CsvRecord> below = rows.subList(rows.indexOf(first) + 1, rows.size());
    List<CsvRecord> narrower =
        below.stream().filter(row -> row.getFieldCount() < width(first)).toList();
    if (2 * narrower.size() > below.size()) {
      throw new BadInputException(
          "%s, line %s: The row has %s where most have %s; quote any cell that has %s in it."
              .formatted(
                  name,
                  first.getStartingLineNumber(),
                  Words.count(width(first), "cell"),
                  narrower.get(0).getFieldCount(),
                  Key.of(String.valueOf(delimiter)).quoted()));
    }
    return first.getFieldCount();
  }

  /** Returns whether the cell after a count is, wherever there is one, like the 000 of 600,000. */
  boolean mayBeThousandsAfter(int column, int firstRow) {
    List<CsvRecord> longer =
        rows.stream().skip(firstRow).filter(row -> !cell(row, column + 1).isEmpty()).toList();
    return delimiter == ','
        && !longer.isEmpty()
        && longer.stream()
            .allMatch(
                row ->
                    (cell(row, column) + "," + cell(row, column + 1))
                        .strip()
                        .matches("\\d{1,3},\\d{3}"));
  }

  private boolean isAsEvenAs(CsvSample other) {
    return evenRows() > 0 && evenRows() == other.evenRows();
  }

  private boolean hasNumberWithComma() {
    return rows.stream()
        .flatMap(row -> row.getFields().stream())
        .anyMatch(cell -> cell.contains(",") && NUMBER.matcher(cell).matches());
  }

  private static boolean isLongId(String cell) {
    return cell.chars().filter(Character::isDigit).count() > 2 && !cell.contains(" ");
  }

  private static String pattern(String cell) {
    return cell.replaceAll("[0-9a-f]{4,}|\\d+", "0");
  }

  private static long filled(CsvRecord row) {
    return row.getFields().stream().filter(cell -> !cell.isBlank()).count();
  }

  private static CsvSample split(String text, char delimiter) {
    List<CsvRecord> rows = new ArrayList<>();
    try {
      Iterator<CsvRecord> all = reader(delimiter).ofCsvRecord(text).iterator();
      while (rows.size() < MOST_ROWS && all.hasNext()) {
        CsvRecord row = all.next();
        if (width(row) > 0) {
          rows.add(row);
        }
      }
    } catch (CsvParseException wrongDelimiterOrBadRow) {
      // The rows so far are the sample. The full read reports a bad row with its line.
    }
    return new CsvSample(delimiter, rows);
  }

  /** Returns how many rows share the commonest number of cells, if that is nearly all and not 1. */
  private long evenRows() {
    Map<Integer, Long> byCount =
        rows.stream()
            .collect(Collectors.groupingBy(CsvRecord::getFieldCount, Collectors.counting()));
    long single = byCount.getOrDefault(1, 0L);
    long most =
        byCount.entrySet().stream()
            .filter(e -> e.getKey() > 1)
            .mapToLong(Map.Entry::getValue)
            .max()
            .orElse(0);
    return most >= single ? most : 0;
  }
}
