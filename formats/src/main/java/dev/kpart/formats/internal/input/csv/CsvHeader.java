package dev.kpart.formats.internal.input.csv;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A CSV file's column names, which are none if it has no header, and finding a column by them. */
record CsvHeader(String file, List<String> cells, int width) {
  static final int NONE = -1;
  static final Pattern COLUMN_NUMBER = Pattern.compile("\\d{1,6}");
  static final List<String> KEY_NAMES =
      List.of("key", "keys", "messagekey", "recordkey", "kafkakey");

  /** Names match whatever their case, spaces, hyphens and underscores. */
  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\\s\\h_-]", "");
  }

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
          Prose.of(
              "Name the column of %s that holds the keys with %s; %s",
              file, Flag.KEY_COLUMN, choices()));
    }
    return others[0];
  }

  private String choices() {
    String numbers = "a number from 1 to " + width + ".";
    if (cells.isEmpty()) {
      return "it has no header, so give " + numbers;
    }
    List<String> names = IntStream.range(0, width).mapToObj(i -> Key.of(name(i)).quoted()).toList();
    return "its header has " + Words.list(names, 12) + ". Give one of those or " + numbers;
  }
}
