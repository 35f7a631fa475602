package dev.kpart.formats.internal.describe;

import dev.kpart.internal.Checks;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.lag.LagSample;
import dev.kpart.internal.offsets.PartitionId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The header of a table of offsets. Rows are read by their words and not by position, since pasting
 * loses alignment. Ids may hold spaces, but the topic and the numbers after it cannot.
 */
final class OffsetColumns {
  private static final Set<String> NUMBERS =
      Set.of(
          "PARTITION",
          "LEADER-EPOCH",
          "CURRENT-OFFSET",
          "LOG-START-OFFSET",
          "LOG-END-OFFSET",
          "LAG");
  private static final Pattern KAFKA_MEMBER = Pattern.compile("(.+?)\\s+(\\S*/\\S+)\\s*(.*)");

  /** What Kafka's tool prints, for rows that grep has parted from their header. */
  static final OffsetColumns USUAL =
      new OffsetColumns(
          List.of(
              "GROUP",
              "TOPIC",
              "PARTITION",
              "CURRENT-OFFSET",
              "LOG-END-OFFSET",
              "LAG",
              "CONSUMER-ID",
              "HOST",
              "CLIENT-ID"));

  private final List<String> names;
  private final List<String> numbers;
  private final Pattern row;

  private OffsetColumns(List<String> names) {
    this.names = names;
    numbers = names.stream().filter(NUMBERS::contains).toList();
    row =
        Pattern.compile(
            (names.get(0).equals("GROUP") ? "(\\S.{0,999}?)\\s++" : "()")
                + "([\\w.-]++)"
                + "\\s++(-?\\d{1,18}|-|unknown)".repeat(numbers.size())
                + "(?:\\s++(.*))?");
  }

  /** Returns nothing for the header of another table. */
  static Optional<OffsetColumns> of(List<String> names) {
    return names.containsAll(List.of("TOPIC", "PARTITION", "CURRENT-OFFSET", "LOG-END-OFFSET"))
        ? Optional.of(new OffsetColumns(names))
        : Optional.empty();
  }

  boolean showsMembers() {
    return names.contains("CONSUMER-ID") || names.contains("MEMBER-ID");
  }

  /** Returns nothing unless the line is a whole row, whose numbers agree. */
  Optional<OffsetRow> read(String line) {
    Matcher cells = row.matcher(line);
    if (!cells.matches()) {
      return Optional.empty();
    }
    long partition = number(cells, "PARTITION");
    long committed = number(cells, "CURRENT-OFFSET");
    long end = number(cells, "LOG-END-OFFSET");
    String rest = Objects.requireNonNullElse(cells.group(3 + numbers.size()), "");
    // Unlike rpk, Kafka's tool leaves no cell empty, and its lag is a plain difference.
    boolean damaged =
        names.contains("CONSUMER-ID")
            && (rest.isEmpty()
                || (Math.min(committed, end) >= 0
                    && numbers.contains("LAG")
                    && !cell(cells, "LAG").equals(String.valueOf(end - committed))));
    if (damaged || partition >= Checks.MAX_PARTITIONS) {
      return Optional.empty();
    }
    return Optional.of(
        new OffsetRow(
            cells.group(1).isEmpty() ? null : cells.group(1),
            partition < 0 ? null : new PartitionId(cells.group(2), (int) partition),
            committed,
            number(cells, "LOG-START-OFFSET"),
            end,
            end < 0 && names.contains("ERROR") ? null : owner(rest)));
  }

  private @Nullable GroupMember owner(String rest) {
    List<String> words = List.of(rest.split("\\s+", -1));
    if (!showsMembers() || rest.isEmpty() || words.get(0).equals("-")) {
      return null;
    }
    if (names.contains("CONSUMER-ID")) {
      Matcher spaced = KAFKA_MEMBER.matcher(rest);
      return spaced.matches()
          ? member(spaced.group(1), spaced.group(3), spaced.group(2))
          : member(
              words.get(0),
              words.size() > 2 ? words.get(2) : "",
              words.size() > 1 ? words.get(1) : "");
    }
    List<String> cells = rest.contains("  ") ? List.of(rest.split("\\s{2,}", -1)) : words;
    int last = cells.size() - 1;
    return member(
        cells.get(0), last > 1 ? cells.get(last - 1) : "", last > 0 ? cells.get(last) : "");
  }

  private static GroupMember member(String id, String clientId, String host) {
    return new GroupMember(
        id,
        null,
        clientId.isEmpty() ? id : clientId,
        host.isEmpty() ? "an unknown host" : host.replaceFirst("^/", ""),
        null,
        Set.of());
  }

  private String cell(Matcher cells, String column) {
    return numbers.contains(column) ? cells.group(3 + numbers.indexOf(column)) : "-";
  }

  private long number(Matcher cells, String column) {
    String cell = cell(cells, column);
    return Character.isDigit(cell.charAt(0)) ? Long.parseLong(cell) : LagSample.UNKNOWN;
  }
}
