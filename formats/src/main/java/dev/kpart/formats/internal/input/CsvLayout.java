package dev.kpart.formats.internal.input;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a CSV file's header and columns are. Columns count from 0, and are {@link #NONE} if absent.
 *
 * @param firstLine the line of the header, or else of the first record; above it is a title
 * @param header the header's cells, or none
 * @param width how many cells a row may have
 */
record CsvLayout(
    char delimiter,
    long firstLine,
    List<String> header,
    int width,
    List<Integer> keys,
    int weight,
    int partition,
    int offset,
    int time,
    int topic,
    List<Finding> notes) {
  static final int NONE = -1;

  private static final Pattern COLUMN_NUMBER = Pattern.compile("\\d{1,6}");
  private static final List<String> KEY_NAMES =
      List.of("key", "keys", "messagekey", "recordkey", "kafkakey");
  private static final List<String> PARTITION_NAMES =
      List.of("partition", "partitionid", "kafkapartition");
  private static final List<String> WEIGHT_NAMES =
      List.of("count", "weight", "records", "messages");

  static CsvLayout of(Input input, Head head) {
    CsvSample sample = CsvSample.of(head);
    ReadOptions options = input.options();
    if (sample.rows().isEmpty()) {
      return new CsvLayout(
          sample.delimiter(),
          0,
          List.of(),
          1,
          Collections.nCopies(Math.max(1, options.keyColumns().size()), 0),
          NONE,
          NONE,
          NONE,
          NONE,
          NONE,
          List.of());
    }
    int named = rowWithNames(sample, options);
    int first = named == NONE ? sample.firstFullRow() : named;
    CsvRecord row = sample.rows().get(first);
    boolean hasHeader = named != NONE || !sample.resemblesData(first);
    Header header =
        new Header(input.name(), hasHeader ? row.getFields() : List.of(), row.getFieldCount());
    int weight = options.weightColumn() == null ? NONE : header.column(options.weightColumn());
    int partition =
        options.partitionColumn() == null
            ? header.find(PARTITION_NAMES)
            : header.column(options.partitionColumn());
    List<Integer> keys =
        options.keyColumns().isEmpty()
            ? List.of(header.keyColumn(row, weight, partition))
            : options.keyColumns().stream().map(header::column).toList();
    List<Finding> notes = new ArrayList<>();
    if (hasHeader && named == NONE) {
      notes.add(
          Finding.info(
              "assumed-layout",
              "Line " + row.getStartingLineNumber() + " was read as the header, not as a record.",
              "If it is a record, put a header line above it."));
    }
    if (options.keyColumns().isEmpty()
        && row.getFieldCount() > 1
        && header.find(KEY_NAMES) == NONE) {
      notes.add(
          Finding.info(
              "assumed-layout",
              "Column " + (keys.get(0) + 1) + " was read as the key.",
              "If it is not, name the right one with --key-column."));
    }
    int unusedWeight = weight == NONE ? header.find(WEIGHT_NAMES) : NONE;
    if (unusedWeight != NONE && !keys.contains(unusedWeight)) {
      notes.add(
          Finding.info(
              "unused-weights",
              "Each row was counted as one record.",
              "To count it as many, add --weight-column "
                  + Words.shellWord(header.name(unusedWeight))
                  + "."));
    }
    boolean isDump = partition != NONE && weight == NONE;
    return new CsvLayout(
        sample.delimiter(),
        row.getStartingLineNumber(),
        header.cells(),
        row.getFieldCount(),
        keys,
        weight,
        partition,
        isDump ? header.find(List.of("offset")) : NONE,
        isDump ? header.find(List.of("timestamp", "ts", "createtime")) : NONE,
        partition == NONE ? NONE : header.find(List.of("topic")),
        notes);
  }

  /** Finds the row with a column that the user named, or else with a name that kpart knows. */
  private static int rowWithNames(CsvSample sample, ReadOptions options) {
    List<String> given =
        Stream.concat(
                options.keyColumns().stream(),
                Stream.of(options.weightColumn(), options.partitionColumn()))
            .filter(Objects::nonNull)
            .filter(name -> !COLUMN_NUMBER.matcher(name).matches())
            .map(CsvLayout::fold)
            .toList();
    List<String> wanted =
        given.isEmpty()
            ? Stream.concat(KEY_NAMES.stream(), PARTITION_NAMES.stream()).toList()
            : given;
    int top = sample.firstFullRow();
    // A known name further down than the first row of data is a key that happens to read so.
    for (int i = top; i < sample.rows().size(); i++) {
      List<String> cells = sample.rows().get(i).getFields();
      if (new Header("", cells, cells.size()).find(wanted) != NONE) {
        return i;
      }
      if (given.isEmpty() && i >= top + 5) {
        break;
      }
    }
    return NONE;
  }

  /** Names match whatever their case, spaces, hyphens and underscores. */
  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\\s\\h_-]", "");
  }

  private record Header(String file, List<String> cells, int width) {
    String name(int column) {
      return Head.text(cells.get(column)).strip();
    }

    int find(List<String> foldedNames) {
      return IntStream.range(0, cells.size())
          .filter(i -> foldedNames.contains(fold(name(i))))
          .findFirst()
          .orElse(NONE);
    }

    int column(String wanted) {
      int[] exact = IntStream.range(0, cells.size()).filter(i -> name(i).equals(wanted)).toArray();
      int[] found =
          exact.length > 0
              ? exact
              : IntStream.range(0, cells.size())
                  .filter(i -> fold(name(i)).equals(fold(wanted)))
                  .toArray();
      if (found.length > 1) {
        throw new BadInputException(
            file
                + " has several columns named "
                + Key.of(wanted).quoted()
                + "; give the number of one, counting from 1.");
      }
      if (found.length == 1) {
        return found[0];
      }
      int number = COLUMN_NUMBER.matcher(wanted).matches() ? Integer.parseInt(wanted) : 0;
      if (number < 1 || number > width) {
        throw new BadInputException(
            file + " has no column " + Key.of(wanted).quoted() + "; " + choices());
      }
      return number - 1;
    }

    /** Returns the column named as the key, or the only one that is not something else. */
    int keyColumn(CsvRecord firstRow, int weight, int partition) {
      int known = find(KEY_NAMES);
      if (known != NONE) {
        return column(name(known));
      }
      int[] others =
          IntStream.range(0, width)
              .filter(i -> i != weight && i != partition && !firstRow.getField(i).isEmpty())
              .toArray();
      if (others.length != 1) {
        throw new BadInputException(
            "Name the column of " + file + " that holds the keys with --key-column; " + choices());
      }
      return others[0];
    }

    private String choices() {
      String numbers = "a number from 1 to " + width + ".";
      if (cells.isEmpty()) {
        return "it has no header, so give " + numbers;
      }
      List<String> names =
          IntStream.range(0, width).mapToObj(i -> Key.of(name(i)).quoted()).toList();
      return "its header has " + Words.list(names, 12) + ". Give one of those or " + numbers;
    }
  }
}
