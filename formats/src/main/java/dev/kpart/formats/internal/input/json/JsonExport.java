package dev.kpart.formats.internal.input.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.kpart.KeyType;
import dev.kpart.formats.internal.input.json.JsonLayout.Part;
import dev.kpart.formats.internal.input.json.JsonRecord.Field;
import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.Bytes;
import dev.kpart.formats.internal.input.read.DumpRecord;
import dev.kpart.formats.internal.input.read.Export;
import dev.kpart.formats.internal.input.read.Export.Trait;
import dev.kpart.formats.internal.input.read.FormatReader;
import dev.kpart.formats.internal.input.read.IsoTime;
import dev.kpart.formats.internal.input.read.KeyReading;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.formats.internal.input.read.SourceBuilder;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.WireFormat;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Records in any {@link JsonLayout}: one a line, in arrays, or one after another. One thread reads
 * them, a record at a time.
 */
public final class JsonExport implements FormatReader {
  /** A double has room for all numbers of up to 15 digits. */
  private static final Pattern LONG_NUMBER = Pattern.compile("(^|[:,\\[])-?(\\d{16}|[\\d.]++e\\+)");

  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  private final JsonLayout layout;
  private final Export export;
  private final JsonStart start;

  /** Tools leave out a tombstone's value, but people also strip all values from a dump. */
  private boolean showsValues;

  private @Nullable String topic;

  public JsonExport(JsonLayout layout, JsonStart start) {
    this.layout = layout;
    this.export = layout.export();
    this.start = start;
    Field named = layout.get(start.records().get(0), Part.TOPIC);
    topic = named.isString() ? named.text() : null;
    showsValues =
        start.records().stream().anyMatch(record -> !layout.get(record, Part.VALUE).isAbsent());
  }

  @Override
  public Set<DumpRecord.Part> keeps() {
    return Set.of(DumpRecord.Part.HEADERS, DumpRecord.Part.VALUE);
  }

  @Override
  public List<KeyReading> readings() {
    return export.is(Trait.HEX)
        ? List.of()
        : export.is(Trait.BASE64) ? KeyReading.BASE64_FIRST : KeyReading.TEXT_FIRST;
  }

  @Override
  public List<ReadCounts> read(
      BlockSource blocks, List<Supplier<RecordOutput>> outputs, int threads) {
    RecordOutput out = outputs.get(0).get();
    try (JsonParser json = JsonRecord.JSON.createParser(blocks.stream(start.offset()))) {
      try {
        for (JsonRecord record = JsonRecord.next(json);
            record != null;
            record = JsonRecord.next(json)) {
          out.atLine(start.linesBefore() + record.line());
          add(record, out);
        }
      } catch (JacksonException e) {
        out.atLine(start.linesBefore() + (long) json.currentLocation().getLineNr());
        throw out.located(blocks.name(), broken(e));
      } catch (BadInputException e) {
        throw out.located(blocks.name(), e);
      }
    } catch (IOException e) {
      throw BlockSource.failure(blocks.name(), e);
    }
    out.finish();
    return List.of(out.seen());
  }

  /** Jackson's own message would quote the data. */
  private static BadInputException broken(JacksonException e) {
    if (e instanceof StreamConstraintsException) {
      return new BadInputException(
          "The record is past the limit of 16 MB, 16,384 fields or 1,000 levels; leave the values"
              + " out of the export.");
    }
    String cause = String.valueOf(e.getOriginalMessage());
    return new BadInputException(
        e instanceof JsonEOFException || cause.startsWith("Unexpected end-of-input")
            ? "The JSON is cut off; make the export again, or end it after its last whole record."
            : cause.contains("UTF-8")
                ? Prose.of(
                    "The JSON is not UTF-8; name its encoding, such as %s.",
                    Flag.CHARSET.to("windows-1252"))
                : "The JSON is damaged, or this is no record; make the export again, or delete"
                    + " this part to read the rest.");
  }

  private void add(JsonRecord record, RecordOutput out) {
    if (layout.get(record, Part.PARTITION).number() < 0) {
      throw new BadInputException(
          Prose.of(
              "The object has no \"partition\" number from 0 up; make the export again, or delete"
                  + " this record. If each whole line is one key, %s.",
              Flag.INPUT_FORMAT.add("keys")));
    }
    if (!layout.fits(record)) {
      throw new BadInputException(
          "The object is not a record in the layout of "
              + export.tool()
              + ", as others are; give kpart one export at a time, as the tool wrote it.");
    }
    Field named = layout.get(record, Part.TOPIC);
    if (named.isString()) {
      topic = SourceBuilder.sameTopic(topic, named.text());
    }
    readKey(record, out);
    readHeaders(layout.get(record, Part.HEADERS), out);
    out.add(
        layout.get(record, Part.PARTITION).number(),
        out.seen().records(),
        layout.get(record, Part.OFFSET).number(),
        time(layout.get(record, Part.TIMESTAMP)),
        readValue(record, out));
  }

  private void readKey(JsonRecord record, RecordOutput out) {
    Field key = layout.get(record, Part.KEY);
    Field exact = layout.get(record, Part.KEY_BYTES);
    if (layout.get(record, Part.KEY_IS_NULL).isTrue() || (key.isNull() && exact.isNull())) {
      out.nullKey();
    } else if (exact.isString()) {
      out.exactKey(KeyType.BASE64.encode(exact.text()));
    } else if (export.is(Trait.HEX)) {
      out.exactKey(KeyType.HEX.encode(key.text()));
    } else if (key.text().isEmpty() && export.is(Trait.EMPTY_KEY_IS_NULL)) {
      out.maybeNullKey();
    } else {
      if (export.is(Trait.ROUNDS_NUMBERS)
          && !key.isString()
          && LONG_NUMBER.matcher(key.text()).find()) {
        out.count(Oddity.ROUNDED);
      }
      out.count(Oddity.SHOWN_AS_TEXT);
      byte[] text = utf8(key.text());
      out.key(text, 0, text.length);
    }
  }

  private void readHeaders(Field headers, RecordOutput out) {
    if (headers.token().isStructStart() && headers.text().length() > "[]".length()) {
      out.count(Oddity.SHOWS_ORIGIN);
      DumpRecord record = out.record();
      if (record != null) {
        JsonHeaders.read(headers, export, record);
      }
    }
  }

  /** Hands over the value and returns its length. */
  private int readValue(JsonRecord record, RecordOutput out) {
    Field value = layout.get(record, Part.VALUE);
    long size = layout.get(record, Part.VALUE_SIZE).number();
    showsValues |= !value.isAbsent();
    if (layout.get(record, Part.VALUE_IS_NULL).isTrue()) {
      return -1;
    }
    if (size < 0 && value.isNull() && !export.is(Trait.NO_TOMBSTONES)) {
      return showsValues ? -1 : RecordOutput.ABSENT;
    }
    byte[] decoded =
        export.is(Trait.HEX)
            ? KeyReading.hex(value.text())
            : export.is(Trait.BASE64) ? KeyReading.base64(value.text()) : null;
    byte[] bytes = decoded == null ? value.text().getBytes(UTF_8) : decoded;
    long schemaId = layout.get(record, Part.VALUE_SCHEMA_ID).number();
    out.shownValue(schemaId > 0 ? WireFormat.frame((int) schemaId, bytes) : bytes);
    return size >= 0 ? (int) Math.min(size, Integer.MAX_VALUE) : bytes.length;
  }

  /** A number is in milliseconds, but one that would then be in January 1970 is in seconds. */
  private static long time(Field time) {
    if (!time.token().isNumeric() && time.number() < 0) {
      return IsoTime.millis(time.text());
    }
    double number = Double.parseDouble(time.text());
    return number >= 1e14
        ? RecordOutput.ABSENT
        : Math.round(number >= 1e9 && number < 2.6e9 ? 1000 * number : number);
  }

  /** Half a character would become a question mark, and its loss go unseen. */
  private static byte[] utf8(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return Bytes.find(bytes, 0, bytes.length, (byte) '?') < bytes.length
        ? LONE_SURROGATE.matcher(text).replaceAll("\ufffd").getBytes(UTF_8)
        : bytes;
  }

  @Override
  public void describe(ReadCounts seen, SourceBuilder source) {
    source.hasPartitions();
    export.describe(seen, source);
    if (seen.any(Oddity.ROUNDED)) {
      source.mangled(
          seen.phrase(Oddity.ROUNDED, "key", "has", "have")
              + " a number of over 15 digits, which "
              + export.tool()
              + " rounds.",
          SourceBuilder.BETTER_DUMP);
    }
  }

  @Override
  public @Nullable String topic() {
    return topic;
  }
}
