package dev.kpart.formats.internal.input.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.formats.internal.input.read.Bytes;
import dev.kpart.formats.internal.input.read.DumpRecord;
import dev.kpart.formats.internal.input.read.KeyReading;
import dev.kpart.formats.internal.input.read.KeySample;
import dev.kpart.formats.internal.input.read.LineReader;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.formats.internal.input.read.SourceBuilder;
import dev.kpart.formats.internal.input.read.Span;
import dev.kpart.formats.internal.input.read.ToolMessages;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.report.InputCode;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * What kafka-console-consumer prints. Nothing is escaped: a separator in a header, key or value
 * adds a column, and a line feed adds a line.
 */
public final class ConsoleDump extends LineReader {
  private static final byte[] NO_HEADERS = ConsoleLayout.NO_HEADERS.getBytes(UTF_8);
  private static final byte[] ADVISED_NULL = ConsoleLayout.ADVISED_NULL.getBytes(UTF_8);
  private static final String MARK_NULLS =
      "Tell them apart by dumping with:\n  --formatter-property 'null.literal=<NULL>'";
  private static final String DROP_COLUMNS =
      """
      Dump without headers and values:
        --formatter-property print.headers=false
        --formatter-property print.value=false\
      """;

  private final String name;
  private final ConsoleLayout layout;
  private final boolean mayBeValues;
  private final byte[] separator;
  private final byte[] nullLiteral;

  public ConsoleDump(String name, ConsoleLayout layout, ReadOptions options) {
    this.name = name;
    mayBeValues = !layout.hasValue() && options.format() == null;
    this.layout = layout;
    separator = layout.separator().getBytes(ISO_8859_1);
    nullLiteral = layout.nullLiteral().getBytes(ISO_8859_1);
  }

  @Override
  protected boolean startsRecord(byte[] bytes, int start, int end) {
    return layout.labels() == 0 || ConsoleLabels.startAt(bytes, start, end);
  }

  @Override
  public Set<DumpRecord.Part> keeps() {
    Set<DumpRecord.Part> parts = EnumSet.noneOf(DumpRecord.Part.class);
    if (layout.hasHeaders()) {
      parts.add(DumpRecord.Part.HEADERS);
    }
    if (layout.hasValue()) {
      parts.add(DumpRecord.Part.VALUE);
    }
    return parts;
  }

  @Override
  public List<KeyReading> readings() {
    return KeyReading.TEXT_FIRST;
  }

  /** A lone column is the key or the value, and only where the records are can tell which. */
  @Override
  public void check(KeySample sample, KeyReading reading) {
    if (mayBeValues) {
      ConsoleValues.refuse(name, layout, sample, reading);
    }
  }

  @Override
  protected Parser parser(RecordOutput out) {
    ConsoleLabels labels = new ConsoleLabels(layout.labels(), separator);
    return span -> {
      int rest = labels.read(span.bytes, span.start, span.lineEnd);
      if (rest < 0 || (layout.hasPartition() && labels.partition < 0) || isBareNonRecord(span)) {
        span.skipLinesAfter(span.start - 1, out);
      } else {
        int valueLength = readUnlabelled(span, rest, out);
        out.add(
            Math.max(0, labels.partition), span.position, labels.offset, labels.time, valueLength);
      }
    };
  }

  /** Without labels, only the separator marks a line as a record. */
  private boolean isBareNonRecord(Span span) {
    return layout.labels() == 0
        && (span.textEnd() == span.start
            || ToolMessages.startsAt(span.bytes, span.start, span.end)
            || (layout.hasValue() && next(span.bytes, span.start, span.end) == span.end));
  }

  /** Hands over the key and returns the value's length. */
  private int readUnlabelled(Span span, int start, RecordOutput out) {
    byte[] bytes = span.bytes;
    int last = lastLineEnd(span, start, out);
    int end = layout.crlf() || !layout.binary() ? Bytes.beforeReturn(bytes, start, last) : last;
    int key =
        layout.hasHeaders() ? Math.min(end, next(bytes, start, end) + separator.length) : start;
    int keyEnd = keyEnd(bytes, key, end, out);
    int value = Math.min(end, keyEnd + separator.length);
    int extra = next(bytes, value, end);
    if (layout.hasHeaders()
        && ((key == end && layout.hasValue())
            || (extra < end && headersMayGoOn(bytes, start, key, keyEnd)))) {
      out.count(Oddity.LOST_IN_HEADERS);
      out.nullKey();
    } else if (!isNull(bytes, key, keyEnd)) {
      if (extra < end && mayBeRestOfKey(bytes, value, extra)) {
        out.count(Oddity.MAYBE_CUT);
      }
      out.key(bytes, key, keyEnd);
    } else if (layout.nullIsCertain()) {
      out.nullKey();
    } else {
      out.maybeNullKey();
    }
    span.skipLinesAfter(keyEnd > span.lineEnd ? last : span.lineEnd, out);
    if (layout.hasHeaders()) {
      readHeaders(bytes, start, next(bytes, start, end), out);
    }
    if (!layout.hasValue()) {
      return RecordOutput.ABSENT;
    }
    if (!isNull(bytes, value, end)) {
      out.value(bytes, value, end);
      return end - value;
    }
    if (!layout.nullIsCertain()) {
      out.count(Oddity.MAYBE_TOMBSTONE);
    }
    return -1;
  }

  private void readHeaders(byte[] bytes, int start, int end, RecordOutput out) {
    if (Bytes.equal(bytes, start, end, NO_HEADERS)) {
      return;
    }
    out.count(Oddity.SHOWS_ORIGIN);
    DumpRecord record = out.record();
    if (record != null) {
      record.listedHeaders(new String(bytes, start, end - start, ISO_8859_1), layout.nullLiteral());
    }
  }

  /** Further lines belong to a value or a binary key; after a text key they are only suspect. */
  private int lastLineEnd(Span span, int start, RecordOutput out) {
    if (span.end == span.lineEnd) {
      return span.end;
    }
    if (layout.binary()
        || (layout.hasValue() && span.continues())
        || Bytes.isBinary(span.bytes, start, span.lineEnd)) {
      return span.recordEnd();
    }
    if (span.continues()) {
      out.count(Oddity.MAYBE_CUT);
    }
    return span.lineEnd;
  }

  private int keyEnd(byte[] bytes, int key, int end, RecordOutput out) {
    if (!layout.hasValue()) {
      return end;
    }
    int first = next(bytes, key, end);
    if (isNull(bytes, key, first) || !(layout.binary() || Bytes.isBinary(bytes, key, first))) {
      return first;
    }
    // A binary key may hold the separator, unless its length is known or there is no other one.
    int fixed = key + layout.keyWidth();
    if (fixed > key && first <= fixed && Bytes.startsWith(bytes, fixed, end, separator)) {
      return fixed;
    }
    if (first == end || next(bytes, first + separator.length, end) < end) {
      out.count(Oddity.BINARY_CUT);
    }
    return first;
  }

  private boolean headersMayGoOn(byte[] bytes, int start, int key, int keyEnd) {
    int headersEnd = key - separator.length;
    return !Bytes.equal(bytes, start, headersEnd, NO_HEADERS)
        && (Bytes.isBinary(bytes, start, keyEnd) || bytes[Math.max(start, headersEnd - 1)] == ':');
  }

  /** What starts like JSON or is binary is the value's beginning rather than more of a text key. */
  private static boolean mayBeRestOfKey(byte[] bytes, int start, int end) {
    return "{[".indexOf(bytes[start]) < 0 && !Bytes.isBinary(bytes, start, end);
  }

  private boolean isNull(byte[] bytes, int start, int end) {
    return Bytes.equal(bytes, start, end, nullLiteral)
        || (!layout.nullIsCertain() && Bytes.equal(bytes, start, end, ADVISED_NULL));
  }

  private int next(byte[] bytes, int start, int end) {
    return Bytes.find(bytes, start, end, separator);
  }

  @Override
  public void describe(ReadCounts seen, SourceBuilder source) {
    source.keysArePrinted();
    source.hasColumnsSeen();
    if (layout.hasPartition()) {
      source.hasPartitions();
    } else {
      source.note(
          InputCode.NO_PARTITION_COLUMN.info(
              "Read as console-consumer output with no partition column: it has the keys, but not"
                  + " where they are.",
              Prose.of(
                  "%s\nIf each whole line is one key, %s.",
                  "Dump again with:\n  --formatter-property print.partition=true",
                  Flag.INPUT_FORMAT.add("keys"))));
    }
    if (!layout.hasValue()) {
      source.note(
          InputCode.ASSUMED_LAYOUT.info(
              "The last column was read as the key. In a dump taken without print.key=true it is"
                  + " the value.",
              null));
    }
    source.maybeNull("the key \"null\"", MARK_NULLS);
    if (seen.any(Oddity.MAYBE_TOMBSTONE)) {
      source.note(
          InputCode.AMBIGUOUS_TOMBSTONE.info(
              seen.phrase(Oddity.MAYBE_TOMBSTONE, "record", "has", "have")
                  + " the value \"null\", which this input does not tell from a tombstone; counted"
                  + " as deleted.",
              MARK_NULLS));
    }
    if (seen.any(Oddity.BINARY_CUT)) {
      source.mangled(
          seen.phrase(Oddity.BINARY_CUT, "binary key", "has", "have")
              + " no clear end, as the separator occurs in the key or the value.",
          SourceBuilder.BETTER_DUMP);
    }
    if (seen.any(Oddity.MAYBE_CUT)) {
      source.doubtful(
          seen.share(Oddity.MAYBE_CUT) > 0.25,
          seen.phrase(Oddity.MAYBE_CUT, "key", "was", "were")
              + " cut at the first separator or line end, though more follow in the record.",
          layout.hasValue() ? DROP_COLUMNS : SourceBuilder.BETTER_DUMP);
    }
    if (seen.any(Oddity.LOST_IN_HEADERS)) {
      source.note(
          InputCode.UNREADABLE_KEYS.warning(
              seen.phrase(Oddity.LOST_IN_HEADERS, "record", "has", "have")
                  + " headers whose end cannot be told from the key; counted as having no key.",
              DROP_COLUMNS));
    }
  }
}
