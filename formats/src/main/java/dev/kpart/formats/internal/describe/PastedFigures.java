package dev.kpart.formats.internal.describe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.Key;
import dev.kpart.formats.internal.input.Input;
import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.capacity.FiguresReport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.input.TeeInputStream;
import org.jspecify.annotations.Nullable;

/** The figures for each partition in the output of kafka-get-offsets or kafka-log-dirs. */
public final class PastedFigures {
  /** So much of a file's start tells whether it may be such output. */
  private static final int HEAD_BYTES = 8 << 10;

  private static final int MOST_BYTES = 64 << 20;

  private static final Pattern OFFSET = Pattern.compile("([\\w.-]{1,249}):(\\d{1,5}):(\\d{0,15})");
  private static final Pattern REPLICA = Pattern.compile("([\\w.-]{1,249})-(\\d{1,5})");
  private static final Pattern LOG_DIRS =
      Pattern.compile("\"brokers\"\\s*:\\s*\\[\\s*\\{[^]]{0,200}\"logDirs\"");
  private static final Pattern DOCUMENT = Pattern.compile("(?m)^[\\h\\ufeff]*\\{");

  /** What a terminal has around the output: a command, a title, or the tool's warnings. */
  private static final Pattern AROUND = Pattern.compile("|.*\\s.*|`+\\w*|\\S*[$#>%]");

  private final String name;
  private final Map<String, NavigableMap<Integer, List<Long>>> topics = new TreeMap<>();
  private final Map<String, Map<Integer, List<Long>>> replicas = new HashMap<>();
  private final Set<Integer> brokers = new TreeSet<>();
  private @Nullable String strayLine;

  private PastedFigures(String name) {
    this.name = name;
  }

  /**
   * What a look at an input has found.
   *
   * @param again the input from its start, if it holds no figures
   */
  public record Sniffed(@Nullable PastedFigures figures, Input again) {}

  /** {@code mayBeKeys} says that a partition count was given, which a list of keys needs. */
  public static Sniffed sniff(Input input, boolean mayBeKeys) {
    if (input.options().format() != null || input.options().namesColumns()) {
      return new Sniffed(null, input);
    }
    ByteArrayOutputStream seen = new ByteArrayOutputStream();
    PastedFigures figures = null;
    try {
      InputStream lines =
          new Input(new TeeInputStream(input.stream(), seen), input.name(), input.options())
              .decoded();
      String head = new String(lines.readNBytes(HEAD_BYTES), UTF_8);
      if (mayStartWith(head)) {
        byte[] rest = lines.readNBytes(MOST_BYTES);
        figures =
            rest.length < MOST_BYTES
                ? read(head + new String(rest, UTF_8), input.name(), mayBeKeys)
                : null;
      }
    } catch (IOException e) {
      throw BlockSource.failure(input.name(), e);
    }
    InputStream whole =
        new SequenceInputStream(new ByteArrayInputStream(seen.toByteArray()), input.stream());
    return new Sniffed(figures, new Input(whole, input.name(), input.options()));
  }

  private static boolean mayStartWith(String head) {
    List<String> lines = lines(head).filter(line -> !line.isEmpty()).limit(20).toList();
    return LOG_DIRS.matcher(head).find()
        || (lines.stream().anyMatch(OFFSET.asMatchPredicate())
            && lines.stream()
                        .filter(OFFSET.asMatchPredicate().or(AROUND.asMatchPredicate()))
                        .count()
                    * 2
                > lines.size());
  }

  /** Returns null for a list of keys that only look like offsets. */
  private static @Nullable PastedFigures read(String text, String name, boolean mayBeKeys) {
    PastedFigures figures = new PastedFigures(name);
    if (LOG_DIRS.matcher(text).find()) {
      figures.readSizes(text);
      return figures;
    }
    lines(text).forEach(figures::readOffset);
    boolean isWhole =
        figures.topics.values().stream()
            .allMatch(
                topic ->
                    topic.size() == topic.lastKey() + 1
                        && topic.values().stream().allMatch(runs -> runs.size() <= 2));
    boolean hasSeveral = figures.topics.values().stream().anyMatch(topic -> topic.size() > 1);
    if (mayBeKeys && !(isWhole && hasSeveral)) {
      return null;
    }
    if (figures.strayLine != null) {
      throw new BadInputException(
          Prose.of(
              "%s looks like kafka-get-offsets output, but %s is not TOPIC:PARTITION:OFFSET. If its"
                  + " lines are keys, %s.",
              name,
              Key.of(Words.shorten(figures.strayLine, 60)).quoted(),
              Flag.INPUT_FORMAT.add("keys")));
    }
    return figures;
  }

  /** Takes the topic to judge, which may be left out if there is only one. */
  public FiguresReport report(@Nullable String chosen, @Nullable Integer partitions) {
    String topic =
        chosen == null && topics.size() == 1 ? topics.keySet().iterator().next() : chosen;
    NavigableMap<Integer, List<Long>> listed = topic == null ? null : topics.get(topic);
    if (topic == null || listed == null) {
      throw new BadInputException(
          topics.isEmpty()
              ? name + " lists no partition; check the topic's name in the tool's command."
              : Prose.of(
                  "%s has %s; choose one of them with %s.",
                  name, Words.list(List.copyOf(topics.keySet()), 8), Flag.TOPIC));
    }
    Set<Integer> runs = listed.values().stream().map(List::size).collect(Collectors.toSet());
    FiguresReport.Measure measure =
        !brokers.isEmpty()
            ? FiguresReport.Measure.BYTES
            : runs.equals(Set.of(1))
                ? FiguresReport.Measure.END_OFFSETS
                : FiguresReport.Measure.OFFSETS_BETWEEN;
    if (measure == FiguresReport.Measure.OFFSETS_BETWEEN && !runs.equals(Set.of(2))) {
      throw new BadInputException(
          name
              + " must list each partition of "
              + topic
              + " once, or each twice for the offsets between two runs.");
    }
    NavigableMap<Integer, Long> figures = new TreeMap<>();
    listed.forEach(
        (p, all) ->
            figures.put(
                p,
                Collections.max(all)
                    - (measure == FiguresReport.Measure.OFFSETS_BETWEEN
                        ? Collections.min(all)
                        : 0)));
    Map<Integer, List<Long>> stored = new HashMap<>(replicas.getOrDefault(topic, Map.of()));
    brokers.forEach(broker -> stored.putIfAbsent(broker, List.of()));
    return FiguresReport.of(name, topic, measure, figures, stored, partitions);
  }

  private void readOffset(String line) {
    Matcher row = OFFSET.matcher(line);
    if (!row.matches()) {
      boolean isDamagedRow = OFFSET.matcher(line).lookingAt();
      strayLine =
          strayLine == null && (isDamagedRow || !AROUND.matcher(line).matches()) ? line : strayLine;
    } else if (!row.group(3).isEmpty()) {
      // Older tools print no offset for a partition that has no record after the time asked for.
      add(row.group(1), row.group(2), Long.parseLong(row.group(3)));
    }
  }

  private void readSizes(String text) {
    Matcher start = DOCUMENT.matcher(text);
    JsonNode root;
    try {
      root = new ObjectMapper().readTree(start.find() ? text.substring(start.end() - 1) : text);
    } catch (JsonProcessingException e) {
      throw new BadInputException(
          name
              + " looks like kafka-log-dirs output, but its JSON is cut off or damaged; save it"
              + " again.",
          e);
    }
    for (JsonNode broker : root.path("brokers")) {
      int id = broker.path("broker").asInt();
      brokers.add(id);
      for (JsonNode directory : broker.path("logDirs")) {
        for (JsonNode replica : directory.path("partitions")) {
          Matcher partition = REPLICA.matcher(replica.path("partition").asText());
          long size = replica.path("size").asLong(-1);
          if (!partition.matches() || size < 0) {
            throw new BadInputException(
                name
                    + " looks like kafka-log-dirs output, but a replica of broker "
                    + id
                    + " lacks its partition or its size.");
          }
          // A future replica is a copy on its way to another disk of the same broker.
          if (!replica.path("isFuture").asBoolean()) {
            add(partition.group(1), partition.group(2), size);
            replicas
                .computeIfAbsent(partition.group(1), unused -> new HashMap<>())
                .computeIfAbsent(id, unused -> new ArrayList<>())
                .add(size);
          }
        }
      }
    }
  }

  private void add(String topic, String partition, long figure) {
    topics
        .computeIfAbsent(topic, unused -> new TreeMap<>())
        .computeIfAbsent(Integer.valueOf(partition), unused -> new ArrayList<>())
        .add(figure);
  }

  private static Stream<String> lines(String text) {
    return text.lines().map(line -> line.replace('\ufeff', ' ').replace('\u00a0', ' ').strip());
  }
}
