package dev.kpart.formats.internal.input.kcat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.DumpRecord;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.LineReader;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.formats.internal.input.read.SourceBuilder;
import dev.kpart.formats.internal.input.read.Span;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What kcat -J prints: one JSON object a line. It is the one dump that loses nothing. */
public final class KcatJsonDump extends LineReader {
  private static final Pattern FIRST_TOPIC = Pattern.compile("\"topic\"\\s*:\\s*\"([^\"\\\\]*)\"");

  private enum Field {
    TOPIC,
    PARTITION,
    OFFSET,
    TS,
    KEY,
    PAYLOAD,
    HEADERS,
    OTHER;

    private static final List<Field> ALL = List.of(values());

    static Field at(JsonLine json) {
      for (int i = 0; i < NAMES.length; i++) {
        if (json.valueIs(NAMES[i])) {
          return ALL.get(i);
        }
      }
      return OTHER;
    }
  }

  private static final byte[][] NAMES =
      Stream.of(Field.values())
          .filter(field -> field != Field.OTHER)
          .map(field -> Words.of(field).getBytes(UTF_8))
          .toArray(byte[][]::new);

  /** The topic of the first record, which all others must share. */
  private final byte @Nullable [] topic;

  private final boolean keysAreTyped;

  public KcatJsonDump(Head head, ReadOptions options) {
    topic =
        head.content().stream()
            .map(FIRST_TOPIC::matcher)
            .filter(Matcher::find)
            .map(found -> found.group(1).getBytes(ISO_8859_1))
            .findFirst()
            .orElse(null);
    keysAreTyped = options.encoder() != null;
  }

  @Override
  public Set<DumpRecord.Part> keeps() {
    return Set.of(DumpRecord.Part.HEADERS, DumpRecord.Part.VALUE);
  }

  @Override
  protected Parser parser(RecordOutput out) {
    JsonLine json = new JsonLine();
    return span -> {
      json.open(span.bytes, span.start, span.textEnd());
      if (json.take('{')) {
        parseObject(json, span, out);
      } else if (!json.atEnd()) {
        out.count(Oddity.NOT_A_RECORD);
      }
    };
  }

  private void parseObject(JsonLine json, Span span, RecordOutput out) {
    long partition = RecordOutput.ABSENT;
    long offset = RecordOutput.ABSENT;
    long time = RecordOutput.ABSENT;
    int valueLength = RecordOutput.ABSENT;
    boolean hasKey = false;
    do {
      json.readValue();
      if (!json.isString) {
        throw json.broken();
      }
      Field field = Field.at(json);
      json.expect(':');
      json.readValue();
      switch (field) {
        case TOPIC -> checkTopic(json);
        case PARTITION -> partition = json.number();
        case OFFSET -> offset = json.number();
        case TS -> time = json.number();
        case PAYLOAD -> {
          valueLength = json.isNull() ? -1 : json.valueEnd - json.valueStart;
          out.value(span.bytes, json.valueStart, json.valueEnd);
        }
        case HEADERS -> readHeaders(json, span, out);
        case KEY -> {
          hasKey = true;
          readKey(json, span, out);
        }
        case OTHER -> {}
      }
    } while (json.take(','));
    json.expect('}');
    if (!json.atEnd()) {
      throw json.broken();
    }
    if (partition < 0 || !hasKey) {
      throw new BadInputException(
          Prose.of(
              "The object has no %s; give the output of kcat -J as it is, or %s.",
              hasKey ? "\"partition\" number" : "\"key\"",
              Flag.INPUT_FORMAT.after("name another")));
    }
    out.add(partition, span.position, offset, time, valueLength);
  }

  private static void readKey(JsonLine json, Span span, RecordOutput out) {
    if (json.isNull()) {
      out.nullKey();
      return;
    }
    if (!json.isString) {
      out.count(Oddity.DESERIALIZED);
    }
    out.key(span.bytes, json.valueStart, json.valueEnd);
  }

  /** Names and values alternate, in an array or in an object. */
  private static void readHeaders(JsonLine outer, Span span, RecordOutput out) {
    if (outer.isString || outer.valueEnd - outer.valueStart <= "null".length()) {
      return;
    }
    out.count(Oddity.SHOWS_ORIGIN);
    DumpRecord record = out.record();
    if (record == null) {
      return;
    }
    JsonLine json = new JsonLine();
    json.open(span.bytes, outer.valueStart + 1, outer.valueEnd - 1);
    do {
      json.readValue();
      Key name = json.key();
      if (!json.take(',') && !json.take(':')) {
        return;
      }
      json.readValue();
      record.header(name, json.isNull() ? null : json.key());
    } while (json.take(','));
  }

  @Override
  public @Nullable String topic() {
    return topic == null ? null : new String(topic, UTF_8);
  }

  private void checkTopic(JsonLine json) {
    if (topic != null && !json.valueIs(topic)) {
      throw SourceBuilder.secondTopic(Key.of(topic), json.key());
    }
  }

  @Override
  public void describe(ReadCounts seen, SourceBuilder source) {
    source.hasPartitions();
    source.hasColumnsSeen();
    if (seen.any(Oddity.DESERIALIZED) && !keysAreTyped) {
      source.mangled(
          seen.phrase(Oddity.DESERIALIZED, "key", "is", "are")
              + " JSON that a deserializer made, as kcat -s does.",
          Prose.of("Encode them again with %s, or dump without -s.", Flag.KEY_TYPE));
    }
  }
}
