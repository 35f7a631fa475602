package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.json.JsonStart;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLConnection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Knows the files that are handed over by mistake, and says what they are. */
final class NotADump {
  private static final String WHAT_IS_READ =
      "kpart reads lists of one key a line, CSV, and dumps from kcat, kafka-console-consumer,"
          + " kafka-dump-log, rpk, kafkactl, kaf, ksqlDB, Redpanda Console, kafbat UI, AKHQ, REST"
          + " Proxy, Spark and the Confluent CLI.";

  private static final int MOST_SPACES_IN_A_KEY = 4;

  /** Output that has no keys or cannot be split into records, by a line that only it has. */
  private static final Map<Pattern, String> UNREADABLE =
      Map.of(
          Pattern.compile("Partition: {2,}\\d+\nOffset: {2,}\\d+\nTimestamp: "),
          "is kaf's text, in which a value cannot be told from the next record. Make its JSON:\n"
              + "  kaf consume TOPIC --output json > dump.jsonl",
          Pattern.compile("(?m)^(Timestamp:\\d+ )?Partition:\\d+ Offset:\\d+\t"),
          "is the Confluent CLI's output without keys; run it again with --print-key.",
          Pattern.compile("(?m)^Dumping .*\\.log\n(Log s|S)tarting offset: "),
          "is kafka-dump-log's output without records; run it again with --print-data-log.");

  private NotADump() {}

  /** Refuses a tool's output that lacks what kpart needs, and pictures. */
  static void refuseKnown(String name, Head head) {
    String top = head.content().stream().limit(Head.TITLE_LINES).collect(Collectors.joining("\n"));
    UNREADABLE.forEach(
        (line, cause) -> {
          if (line.matcher(top).find()) {
            throw new BadInputException(name + " " + cause);
          }
        });
    String type = mediaType(head);
    if (type != null
        && type.startsWith("image/")
        && head.lines().stream().anyMatch(Head::isBinary)) {
      throw refusal(name, "a picture (" + type + ")");
    }
  }

  static BadInputException jsonDocument(String name, JsonStart json) {
    List<String> fields =
        json.records().stream()
            .limit(1)
            .flatMap(first -> first.names().stream())
            .map(field -> Key.of(Words.shorten(field, 30)).quoted())
            .toList();
    return refusal(
        name,
        fields.isEmpty()
            ? "a JSON document with no record in it"
            : "a JSON document whose first object has "
                + Words.list(fields, 6)
                + ", and no record's partition and key");
  }

  /** Returns what the lines are if they are hardly keys, or else null. */
  static @Nullable String otherThanKeys(Head head) {
    List<String> lines = head.content();
    if (lines.stream().filter(Head::isBinary).count() * 4 > lines.size()) {
      return "binary data";
    }
    long sentences = lines.stream().filter(NotADump::isProse).count();
    long blank = head.lines().stream().filter(String::isBlank).count();
    return sentences * 4 > lines.size() || (sentences > 0 && blank * 5 > head.lines().size())
        ? "text in sentences or code"
        : null;
  }

  static BadInputException refusal(String name, String seen) {
    return new BadInputException(
        Prose.of(
            "%s is not a dump or a key list: it is %s. %s If each whole line is one key, %s.",
            name, seen, WHAT_IS_READ, Flag.INPUT_FORMAT.add("keys")));
  }

  private static boolean isProse(String line) {
    boolean isJson =
        (line.startsWith("{") && line.endsWith("}"))
            || (line.startsWith("[") && line.endsWith("]"));
    return !isJson
        && (line.startsWith("  ")
            || line.startsWith("# ")
            || line.chars().filter(c -> c == ' ').count() > MOST_SPACES_IN_A_KEY);
  }

  private static @Nullable String mediaType(Head head) {
    byte[] start =
        String.join("\n", head.lines().subList(0, Math.min(3, head.lines().size())))
            .getBytes(ISO_8859_1);
    try {
      return URLConnection.guessContentTypeFromStream(new ByteArrayInputStream(start));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
