package dev.kpart.formats.internal.input.text;

import static dev.kpart.formats.internal.input.read.Export.Trait.EMPTY_KEY_IS_NULL;
import static dev.kpart.formats.internal.input.read.Export.Trait.NO_TOMBSTONES;
import static dev.kpart.formats.internal.input.read.Export.Trait.SEPARATED_BY_HASH;

import dev.kpart.formats.internal.input.read.Export;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one tool prints a record as text. The patterns see Latin-1 text, as in {@link Head}, and name
 * what they find with the groups of {@link Part}.
 *
 * @param start what the first line of a record starts with
 * @param record all of a record, up to the next line that the layout knows
 * @param other the tool's own lines. Their groups hold for the records that follow
 * @param nullText what stands for a null key or value, if anything does
 */
public record TextLayout(
    Export export, Pattern start, Pattern record, Pattern other, @Nullable String nullText) {
  enum Part {
    TOPIC,
    PARTITION,
    OFFSET,
    TIME,
    KEY,
    VALUE,
    /** With this, the key group runs on to the record's end, and the size says where it stops. */
    KEYSIZE,
    VALUESIZE,
    /** How ksqlDB decodes keys. */
    FORMAT,
    HEADERS,
    /** With the next three, what a batch says of its writer. */
    PRODUCER,
    EPOCH,
    SEQUENCE,
    TRANSACTIONAL,
    /** How a transaction ended: COMMIT or ABORT. */
    MARKER;

    private final String group = name().toLowerCase(Locale.ROOT);

    String group() {
      return group;
    }

    static List<Part> in(Pattern pattern) {
      return Stream.of(values())
          .filter(part -> pattern.pattern().contains("(?<" + part.group + ">"))
          .toList();
    }
  }

  private static final String SECONDS = "\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}(?:Z|[+-][\\d:]{5})";
  private static final String CONFLUENT_KEY =
      "(?<key>[^\\n]*?)[\\t|:,;#=-](?:Timestamp:(?<time>-?\\d{1,18}) )?"
          + "Partition:(?<partition>\\d{1,9}) Offset:(?<offset>\\d{1,18})\\t";

  private static final List<TextLayout> ALL =
      List.of(
          row(
              Export.of("kafka-dump-log", ""),
              "\\| offset: \\d+ \\w+: -?\\d+ key[sS]ize: ",
              "\\| offset: (?<offset>\\d{1,18}) \\w+: (?<time>-?\\d{1,18}) key[sS]ize:"
                  + " (?<keysize>-?\\d{1,9}) value[sS]ize: (?<valuesize>-?\\d{1,9})(?:[^\\n"
                  + "]*?(?: key: (?<key>.*)| payload: (?<value>.*))|.*)",
              "Dumping"
                  + " (?:(?:.*[/\\\\])?(?<topic>[\\w.-]{1,249})-(?<partition>\\d{1,9})[/\\\\]|.*?)\\d{20}\\.log|(?:Log"
                  + " s|S)tarting offset: |baseOffset: (?:.*? baseSequence: (?<sequence>-?\\d+) .*?"
                  + " producerId: (?<producer>-?\\d+) producerEpoch: (?<epoch>-?\\d+)"
                  + " .*?isTransactional: (?<transactional>\\w+))?|\\| offset: \\d+ [^\\[]*+\\[]"
                  + " (?:endTxnMarker: (?<marker>ABORT|COMMIT)|controlType: )|Non-consecutive"
                  + " offsets in |  \\d+ is followed by \\d+$",
              null),
          row(
              Export.of("ksqlDB's PRINT", "It guesses how keys are serialized."),
              "rowtime: [^,]{3,40}, key: ",
              "rowtime: (?<time>[^,]*), key: (?>(?<key>.*?), value: )"
                  + "(?:(?<value>.*), partition: (?<partition>\\d{1,9})(?:\\n.*)?|.*)",
              "Key format: (?<format>[^\\s]+)|Value format: |(?:\\^C)?Topic printing ceased|Press"
                  + " CTRL-C|ksql>",
              "<null>"),
          row(
              Export.of("the Confluent CLI", "", EMPTY_KEY_IS_NULL, NO_TOMBSTONES),
              CONFLUENT_KEY,
              CONFLUENT_KEY + "(?<value>.*?)(?:\\n% Headers: \\[(?<headers>.*)]\\s*)?",
              "% Error: |Starting Kafka Consumer|(?:\\^C)?Stopping Consumer",
              "null"),
          row(
              Export.of(
                  "kafkactl's text",
                  Prose.of(
                      "The value null counts as a tombstone. If each whole line is one key, %s.",
                      Flag.INPUT_FORMAT.add("keys")),
                  EMPTY_KEY_IS_NULL,
                  SEPARATED_BY_HASH),
              "(?:0|[1-9]\\d{0,2})#(?!" + SECONDS + "#)[^#]*#",
              "(?<partition>\\d+)#(?<key>[^#]*)#(?:(?<time>" + SECONDS + ")#)?(?<value>.*)",
              "(?!)",
              "null"));

  /** Returns the layout whose records are among the first lines, or null if there is none. */
  public static @Nullable TextLayout of(Head head) {
    return ALL.stream().filter(layout -> layout.fits(head.content())).findFirst().orElse(null);
  }

  private boolean fits(List<String> lines) {
    List<String> rest = lines.stream().filter(line -> !other.matcher(line).lookingAt()).toList();
    if (export.is(SEPARATED_BY_HASH)) {
      // Keys such as 17#order#3 look the same, but for that partitions come back.
      List<String> records = rest.stream().filter(this::starts).toList();
      return !records.isEmpty()
          && starts(rest.get(0))
          && (Head.mostly(rest, this::starts) || records.get(0).strip().endsWith("{"))
          && records.stream().map(line -> line.substring(0, line.indexOf('#'))).distinct().count()
              < records.size();
    }
    return rest.stream().limit(Head.TITLE_LINES).anyMatch(this::starts);
  }

  private boolean starts(String line) {
    return start.matcher(line).lookingAt();
  }

  private static TextLayout row(
      Export export, String start, String record, String other, @Nullable String nullText) {
    return new TextLayout(
        export,
        Pattern.compile(start),
        Pattern.compile(record, Pattern.DOTALL),
        Pattern.compile(other),
        nullText);
  }
}
