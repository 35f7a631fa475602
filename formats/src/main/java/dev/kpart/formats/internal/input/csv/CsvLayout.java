package dev.kpart.formats.internal.input.csv;

import static dev.kpart.formats.internal.input.csv.CsvHeader.COLUMN_NUMBER;
import static dev.kpart.formats.internal.input.csv.CsvHeader.KEY_NAMES;
import static dev.kpart.formats.internal.input.csv.CsvHeader.NONE;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.kpart.Finding;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.report.InputCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Where a CSV file's header and columns are. Columns count from 0, and are {@link CsvHeader#NONE}
 * if absent.
 *
 * @param firstLine the line of the header, or else of the first record; above it is a title
 * @param header the header's cells, or none
 * @param width how many cells a row may have
 * @param firstTopic the topic of the first record, which all others must share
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
    String firstTopic,
    CsvOrigins origins,
    List<Finding> notes) {
  private static final List<String> PARTITION_NAMES =
      List.of("partition", "partitionid", "kafkapartition");
  private static final List<String> WEIGHT_NAMES =
      List.of("count", "weight", "records", "messages");

  static CsvLayout of(String name, Head head, ReadOptions options) {
    CsvSample sample = CsvSample.of(head);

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
          "",
          CsvOrigins.ABSENT,
          List.of());
    }
    int named = rowWithNames(sample, options);
    int first = named == NONE ? sample.firstFullRow() : named;
    CsvRecord row = sample.rows().get(first);
    boolean hasHeader = named != NONE || !sample.resemblesData(first);
    CsvHeader header =
        new CsvHeader(name, hasHeader ? row.getFields() : List.of(), row.getFieldCount());
    int weight = options.weightColumn() == null ? NONE : header.column(options.weightColumn());
    int partition =
        options.partitionColumn() == null
            ? header.find(PARTITION_NAMES)
            : header.column(options.partitionColumn());
    List<Integer> keys =
        options.keyColumns().isEmpty()
            ? List.of(header.keyColumn(row, weight, partition))
            : options.keyColumns().stream().map(header::column).toList();
    boolean nextIsKnown =
        (weight + 1 < header.cells().size() && !header.name(weight + 1).isEmpty())
            || (header.width() == 2 && keys.contains(weight + 1));
    if (weight != NONE
        && !nextIsKnown
        && sample.mayBeThousandsAfter(weight, hasHeader ? first + 1 : first)) {
      throw new BadInputException(
          "In %s the weights seem to have thousands separators, as in 600,000, which split them over columns. Write them in plain digits, or name column %s in a header line if it is one of its own."
              .formatted(name, weight + 2));
    }
    List<Finding> notes = new ArrayList<>();
    boolean spaced =
        options.format() == null
            && sample.hasSpaceAfterDelimiters(first)
            && keys.stream().anyMatch(key -> key > 0);
    if (spaced) {
      throw new BadInputException(
          Prose.of(
              "In %s every cell but the first starts with a space, and a space in a key changes its"
                  + " partition. Take the spaces out with sed 's/%s /%s/g', or %s if the keys do"
                  + " start with one.",
              name, sample.delimiter(), sample.delimiter(), Flag.INPUT_FORMAT.add("csv")));
    }
    if (hasHeader && named == NONE) {
      notes.add(
          InputCode.ASSUMED_LAYOUT.info(
              "Line " + row.getStartingLineNumber() + " was read as the header, not as a record.",
              "If it is a record, put a header line above it."));
    }
    if (options.keyColumns().isEmpty()
        && row.getFieldCount() > 1
        && header.find(KEY_NAMES) == NONE) {
      notes.add(
          InputCode.ASSUMED_LAYOUT.info(
              "Column " + (keys.get(0) + 1) + " was read as the key.",
              Prose.of("If it is not, name the right one with %s.", Flag.KEY_COLUMN)));
    }
    int unusedWeight = weight == NONE ? header.find(WEIGHT_NAMES) : NONE;
    if (unusedWeight != NONE && !keys.contains(unusedWeight)) {
      notes.add(
          InputCode.UNUSED_WEIGHTS.info(
              "Each row was counted as one record.",
              Prose.of(
                  "To count it as many, %s.", Flag.WEIGHT_COLUMN.add(header.name(unusedWeight)))));
    }
    int topic = partition == NONE ? NONE : header.find(List.of("topic"));
    boolean isDump = partition != NONE && weight == NONE;
    return new CsvLayout(
        sample.delimiter(),
        row.getStartingLineNumber(),
        header.cells(),
        hasHeader ? row.getFieldCount() : sample.usualWidth(name, row),
        keys,
        weight,
        partition,
        isDump ? header.find(List.of("offset")) : NONE,
        isDump ? header.find(List.of("timestamp", "ts", "createtime")) : NONE,
        topic,
        topic == NONE ? "" : sample.firstCellBelow(first, topic),
        weight == NONE ? CsvOrigins.of(header) : CsvOrigins.ABSENT,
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
            .map(CsvHeader::fold)
            .toList();
    List<String> wanted =
        given.isEmpty()
            ? Stream.concat(KEY_NAMES.stream(), PARTITION_NAMES.stream()).toList()
            : given;
    int top = sample.firstFullRow();
    // A known name further down than the first row of data is a key that happens to read so.
    for (int i = top; i < sample.rows().size(); i++) {
      List<String> cells = sample.rows().get(i).getFields();
      if (new CsvHeader("", cells, cells.size()).find(wanted) != NONE) {
        return i;
      }
      if (given.isEmpty() && i >= top + 5) {
        break;
      }
    }
    return NONE;
  }
}
