package dev.kpart.formats.internal.describe;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.lag.ObservedGroup;
import dev.kpart.internal.lag.ObservedGroup.Basis;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The groups in some pasted outputs of kafka-consumer-groups --describe or rpk group describe. All
 * that is no table of offsets, such as prompts and warnings, is passed over.
 */
public final class PastedGroups {
  private static final int MOST_BYTES = 64 << 20;

  /** Older releases of Kafka print no group id, and rpk may be asked not to. */
  private static final String NAMELESS = "GROUP";

  /** Colours, a table's bars, spaces that do not break, and the marks of a quotation. */
  private static final Pattern DECORATION =
      Pattern.compile("\\e\\[[\\d;?]*[a-zA-Z]|[|\\ufeff\\u00a0\\u2502`]|^[> ]+");

  private static final Pattern HEADER =
      Pattern.compile("(GROUP|TOPIC)(\\s++[A-Z#(][A-Z()-]++){2,20}");
  private static final Pattern ROW_LIKE =
      Pattern.compile("\\s\\d++\\s++(?:\\d[\\d,.]*+|-)(?:\\s|$)");
  private static final Pattern WARNING =
      Pattern.compile("[Cc]onsumer group '(.*)' (has no active members|is rebalancing)");
  private static final Pattern RPK_FIELD = Pattern.compile("(GROUP|STATE)\\s+(\\S.*)");
  private static final Pattern COMMAND =
      Pattern.compile("(?:--group[= ]|rpk group describe )\\s*(?:(['\"])(.+?)\\1|([^-\\s]\\S*))");

  /** Each group's runs, the oldest first. */
  private final Map<String, List<DescribedGroup>> runs = new TreeMap<>();

  private final List<DescribedGroup> order = new ArrayList<>();

  /** Reads one text, which is newer than those before it. */
  public void read(InputStream in, String name) throws IOException {
    byte[] bytes = in.readNBytes(MOST_BYTES + 1);
    if (bytes.length > MOST_BYTES) {
      throw new BadInputException(
          name + " has more than " + Words.bytes(MOST_BYTES) + "; describe fewer groups.");
    }
    Text text = new Text(name);
    new String(bytes, StandardCharsets.UTF_8).lines().forEach(text::take);
    text.end()
        .forEach(
            (group, found) -> {
              runs.computeIfAbsent(group, unused -> new ArrayList<>()).addAll(found);
              order.addAll(found);
            });
  }

  /**
   * Returns the first and last run of one group, or of each if none is named.
   *
   * @param apart the time between those runs, if it is known
   */
  public List<ObservedGroup> groups(@Nullable String only, @Nullable Duration apart) {
    List<DescribedGroup> nameless = runs.remove(NAMELESS);
    if (nameless != null) {
      String name =
          only != null ? only : runs.size() == 1 ? runs.keySet().iterator().next() : NAMELESS;
      List<DescribedGroup> named = runs.computeIfAbsent(name, unused -> new ArrayList<>());
      named.addAll(nameless);
      named.sort(Comparator.comparingInt(order::indexOf));
    }
    if (only != null && !runs.containsKey(only)) {
      throw new BadInputException(
          "The pasted output has no group %s, only %s."
              .formatted(
                  GroupNotes.shown(only),
                  Words.list(runs.keySet().stream().map(GroupNotes::shown).toList(), 8)));
    }
    return runs.entrySet().stream()
        .filter(group -> only == null || only.equals(group.getKey()))
        .map(group -> observed(group.getKey(), group.getValue(), apart))
        .toList();
  }

  private static ObservedGroup observed(
      String name, List<DescribedGroup> found, @Nullable Duration apart) {
    DescribedGroup first = found.get(0);
    DescribedGroup last = found.get(found.size() - 1);
    if (found.size() == 1) {
      return new ObservedGroup(name, List.of(first.sample(name, 0, first)), Basis.PASTED_UNTIMED);
    }
    if (last.precedes(first)) {
      throw new BadInputException(
          "The logs of group %s end earlier in the second output than in the first; give the older one first. If a topic was re-created meanwhile, give only the newer one."
              .formatted(GroupNotes.shown(name)));
    }
    return new ObservedGroup(
        name,
        List.of(
            first.sample(name, 0, last),
            last.sample(name, apart == null ? 1000 : apart.toMillis(), first)),
        apart == null ? Basis.PASTED_UNTIMED : Basis.PASTED);
  }

  /** The reading of one text, line by line. */
  private static final class Text {
    private final String name;
    private final Map<String, List<DescribedGroup>> found = new TreeMap<>();
    private final Map<String, String> states = new HashMap<>();
    private final Map<String, DescribedGroup> table = new LinkedHashMap<>();
    private @Nullable OffsetColumns columns;
    private String group = NAMELESS;
    private int number;

    Text(String name) {
      this.name = name;
    }

    void take(String pasted) {
      number++;
      String line = DECORATION.matcher(pasted).replaceAll(" ").strip();
      Matcher warning = WARNING.matcher(line);
      Matcher field = RPK_FIELD.matcher(line);
      Matcher command = COMMAND.matcher(line);
      Optional<OffsetRow> row = Objects.requireNonNullElse(columns, OffsetColumns.USUAL).read(line);
      if (row.isPresent()) {
        add(row.get());
      } else if (HEADER.matcher(line).matches()) {
        endTable();
        columns = OffsetColumns.of(List.of(line.split("\\s+", -1))).orElse(null);
      } else if (warning.find()) {
        group = warning.group(1);
        states.put(group, warning.group(2).startsWith("is") ? "PreparingRebalance" : "Empty");
      } else if (field.matches() && field.group(1).equals("GROUP")) {
        group = field.group(2);
      } else if (field.matches()) {
        states.put(group, field.group(2));
      } else if (command.find()) {
        group = Objects.requireNonNullElse(command.group(2), command.group(3));
      } else if (columns != null && ROW_LIKE.matcher(line).find()) {
        throw new BadInputException(
            "Line %d of %s does not fit its header, or its lag is not the difference of its offsets: %s. Paste the tool's output with its lines whole and unchanged."
                .formatted(
                    number,
                    name,
                    Key.of(Words.shorten(line.replaceAll("\\s+", " "), 80)).quoted()));
      }
    }

    Map<String, List<DescribedGroup>> end() {
      endTable();
      // A warning goes to standard error, so it may come after its table.
      states.forEach(
          (late, state) -> {
            List<DescribedGroup> some = found.get(late);
            if (some != null && !state.equals("Empty")) {
              some.get(some.size() - 1).state = state;
            }
          });
      if (found.isEmpty()) {
        throw new BadInputException(
            name
                + " has no rows of offsets. Give it the output of 'kafka-consumer-groups --describe"
                + " --group GROUP' or 'rpk group describe GROUP', with the columns TOPIC,"
                + " PARTITION, CURRENT-OFFSET and LOG-END-OFFSET, as UTF-8 text.");
      }
      return found;
    }

    private void add(OffsetRow row) {
      String whose = Objects.requireNonNullElse(row.group(), group);
      DescribedGroup run = table.get(whose);
      if (run != null && run.partitions.contains(row.partition())) {
        endTable();
      }
      run = table.computeIfAbsent(whose, unused -> new DescribedGroup());
      if (run.rows.isEmpty()) {
        run.state = states.remove(whose);
        run.showsMembers = columns == null || columns.showsMembers();
      }
      run.add(row);
    }

    /** A table goes on from the one before, unless it repeats a partition. */
    private void endTable() {
      for (var entry : table.entrySet()) {
        DescribedGroup run = entry.getValue();
        List<DescribedGroup> earlier =
            found.computeIfAbsent(entry.getKey(), unused -> new ArrayList<>());
        DescribedGroup last = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
        if (last != null && Collections.disjoint(last.partitions, run.partitions)) {
          run.rows.forEach(last::add);
        } else {
          earlier.add(run);
        }
      }
      table.clear();
    }
  }
}
