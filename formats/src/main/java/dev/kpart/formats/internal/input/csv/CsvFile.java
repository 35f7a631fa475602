package dev.kpart.formats.internal.input.csv;

import static dev.kpart.formats.internal.input.csv.CsvHeader.NONE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.BlockSource.Block;
import dev.kpart.formats.internal.input.read.Bytes;
import dev.kpart.formats.internal.input.read.DumpRecord;
import dev.kpart.formats.internal.input.read.FormatReader;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.IsoTime;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.formats.internal.input.read.SharedRead;
import dev.kpart.formats.internal.input.read.SourceBuilder;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.InputCode;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keys in a column, with or without weights or partitions. */
public final class CsvFile implements FormatReader {
  private static final long MOST_RECORDS = 1_000_000_000_000_000L;
  private static final Pattern WHOLE_NUMBER = Pattern.compile("(\\d{1,18})([.,]00?)?");
  private static final Pattern EPOCH_MILLIS = Pattern.compile("\\d{12,14}");
  private static final Pattern TOTAL =
      Pattern.compile("(?i)\\s*((grand |sub-?)?totals?|sum):?\\s*");
  private static final byte[][] NULL_WORDS =
      Stream.of("null", "NULL", "\\N").map(word -> word.getBytes(UTF_8)).toArray(byte[][]::new);

  private static final int LONGEST_NULL_WORD = 4;

  /** The last row that was taken as a record, and the first thing in it. */
  private record LastRow(long line, String label) {}

  private final CsvLayout layout;
  private final int[] keyColumns;
  private final int lastKeyColumn;
  private final byte[][] header;
  private final byte[] topic;
  private final byte @Nullable [] nullLiteral;
  private final boolean takesTotalAsKey;
  private long totalWeight;
  private LastRow lastRow = new LastRow(0, "");

  public CsvFile(String name, Head head, ReadOptions options) {
    layout = CsvLayout.of(name, head, options);
    takesTotalAsKey = options.format() != null;
    keyColumns = layout.keys().stream().mapToInt(column -> column).toArray();
    lastKeyColumn = Collections.max(layout.keys());
    header = layout.header().stream().map(cell -> cell.getBytes(ISO_8859_1)).toArray(byte[][]::new);
    topic = layout.firstTopic().getBytes(ISO_8859_1);
    nullLiteral = options.nullLiteral() == null ? null : options.nullLiteral().getBytes(UTF_8);
  }

  @Override
  public Set<DumpRecord.Part> keeps() {
    return layout.origins().keeps();
  }

  @Override
  public List<ReadCounts> read(
      BlockSource blocks, List<Supplier<RecordOutput>> outputs, int threads) {
    // A row of totals is known by the sum of the weights above it.
    List<ReadCounts> seen =
        new SharedRead(blocks, new CsvRow(layout.delimiter())::lastRowStart, this::parser)
            .run(outputs, layout.weight() == NONE ? threads : 1);
    if (!takesTotalAsKey && TOTAL.matcher(lastRow.label).matches()) {
      throw new BadInputException(
          Prose.of(
              "%s, line %s: The last row starts with %s, and may be a spreadsheet's total. Delete"
                  + " it, or %s if it is a record.",
              blocks.name(),
              lastRow.line,
              Key.of(lastRow.label).quoted(),
              Flag.INPUT_FORMAT.add("csv")));
    }
    return seen;
  }

  private synchronized void noteLast(LastRow ofBlock) {
    lastRow = ofBlock.line > lastRow.line ? ofBlock : lastRow;
  }

  @Override
  public @Nullable String topic() {
    return layout.topic() == NONE ? null : Head.text(layout.firstTopic());
  }

  private Consumer<Block> parser(List<RecordOutput> outputs) {
    CsvRow row = new CsvRow(layout.delimiter());
    RecordOutput[] outs = outputs.toArray(RecordOutput[]::new);
    return block -> {
      long line = block.line;
      long lastLine = 0;
      int labelStart = 0;
      int labelEnd = 0;
      for (int at = 0; at < block.length; line += row.lines()) {
        for (RecordOutput out : outs) {
          out.atLine(line);
        }
        long position = block.position + at;
        at = row.read(block.bytes, at, block.length);
        if (parse(row, line, position, outs)) {
          int first = row.firstFilled();
          lastLine = line;
          labelStart = row.start(first);
          labelEnd = row.end(first);
        }
      }
      noteLast(
          new LastRow(
              lastLine, new String(block.bytes, labelStart, labelEnd - labelStart, ISO_8859_1)));
    };
  }

  /** Returns whether the row was a record. */
  private boolean parse(CsvRow row, long line, long position, RecordOutput[] outs) {
    int width = row.width();
    if (width == 0 || (line == layout.firstLine() && header.length > 0)) {
      return false;
    }
    if (line < layout.firstLine() || isRepeatedHeader(row) || isFooter(row)) {
      Stream.of(outs).forEach(out -> out.count(Oddity.NOT_A_RECORD));
      return false;
    }
    // A count of 600,000 pushes a row's last cell out, which may be an empty one.
    boolean overflows =
        width > layout.width()
            || (row.count() > layout.width()
                && layout.weight() != NONE
                && row.digits(layout.weight() + 1) >= 0
                && row.text(layout.weight() + 1).length() == 3);
    if (overflows || row.count() <= lastKeyColumn) {
      throw new BadInputException(
          "The row has %s where the first has %s; quote any cell that has %s in it, and write numbers with no thousands separator."
              .formatted(
                  Words.count(row.count(), "cell"),
                  layout.width(),
                  Key.of(String.valueOf(layout.delimiter())).quoted()));
    }
    if (layout.topic() != NONE && !row.is(layout.topic(), topic)) {
      throw SourceBuilder.secondTopic(Key.of(topic), Key.of(Head.text(row.text(layout.topic()))));
    }
    long partition = layout.partition() == NONE ? 0 : number(row, layout.partition(), "partition");
    long weight = layout.weight() == NONE ? 1 : weight(row);
    for (int i = 0; i < outs.length; i++) {
      RecordOutput out = outs[i];
      readKey(row, keyColumns[i], out);
      if (layout.weight() == NONE) {
        layout.origins().read(row, out);
        out.add(partition, position, offset(row), time(row), RecordOutput.ABSENT);
      } else {
        out.addWeighted(partition, weight);
      }
    }
    return true;
  }

  /** A lone remark, or a spreadsheet's total that has no partition or is the sum of the weights. */
  private boolean isFooter(CsvRow row) {
    boolean mayBeTotal =
        layout.weight() != NONE
            ? row.digits(layout.weight()) == totalWeight
            : layout.partition() != NONE && row.digits(layout.partition()) < 0;
    return (row.count() == 1 && layout.width() > 1)
        || (mayBeTotal && TOTAL.matcher(row.text(row.firstFilled())).matches());
  }

  private boolean isRepeatedHeader(CsvRow row) {
    return header.length > 1
        && row.is(0, header[0])
        && row.count() == header.length
        && IntStream.range(0, header.length).allMatch(column -> row.is(column, header[column]));
  }

  private void readKey(CsvRow row, int column, RecordOutput out) {
    if (nullLiteral != null && row.is(column, nullLiteral)) {
      out.nullKey();
    } else if (nullLiteral == null && mayBeNull(row, column)) {
      out.maybeNullKey();
    } else if (Bytes.isUtf8(row.bytes, row.start(column), row.end(column))) {
      out.key(row.bytes, row.start(column), row.end(column));
    } else {
      throw new BadInputException(
          Prose.of(
              "The key is not UTF-8; name the file's encoding, such as %s.",
              Flag.CHARSET.to("windows-1252")));
    }
  }

  private boolean mayBeNull(CsvRow row, int column) {
    if (row.end(column) - row.start(column) > LONGEST_NULL_WORD) {
      return false;
    }
    for (byte[] word : NULL_WORDS) {
      if (row.is(column, word)) {
        return layout.partition() != NONE;
      }
    }
    return row.start(column) == row.end(column);
  }

  private long weight(CsvRow row) {
    long weight = number(row, layout.weight(), "weight");
    totalWeight += weight;
    if (totalWeight > MOST_RECORDS) {
      throw new BadInputException(
          Prose.of(
              "The weights add up to over %s; %s.",
              Words.number(MOST_RECORDS), Flag.WEIGHT_COLUMN.after("check")));
    }
    return weight;
  }

  private long offset(CsvRow row) {
    return layout.offset() == NONE ? RecordOutput.ABSENT : number(row, layout.offset(), "offset");
  }

  /** Takes only times that cannot be misread: milliseconds since 1970, or ISO with a zone. */
  private long time(CsvRow row) {
    if (layout.time() == NONE) {
      return RecordOutput.ABSENT;
    }
    long digits = row.digits(layout.time());
    if (digits >= 100_000_000_000L && digits < 100_000_000_000_000L) {
      return digits;
    }
    String cell = row.text(layout.time()).strip();
    return EPOCH_MILLIS.matcher(cell).matches() ? Long.parseLong(cell) : IsoTime.millis(cell);
  }

  private static long number(CsvRow row, int column, String what) {
    long digits = row.digits(column);
    if (digits >= 0) {
      return digits;
    }
    Matcher number = WHOLE_NUMBER.matcher(row.text(column).strip());
    if (!number.matches()) {
      throw new BadInputException(
          "The %s %s is not a whole number from 0 up; write it in plain digits, with no thousands separator."
              .formatted(what, Key.of(Head.text(row.text(column))).quoted()));
    }
    return Long.parseLong(number.group(1));
  }

  @Override
  public void describe(ReadCounts seen, SourceBuilder source) {
    source.keysArePrinted();
    if (layout.partition() != NONE) {
      source.hasPartitions();
    }
    if (layout.weight() == NONE) {
      source.hasColumnsSeen();
    }
    layout.notes().forEach(source::note);
    source.maybeNull(
        layout.partition() == NONE ? "an empty key" : "an empty key or one that reads null",
        Prose.of(
            "Name the text that stands for a null key with %s; all else is then a key.",
            Flag.NULL_LITERAL));
    if (layout.time() != NONE && seen.any(Oddity.NO_TIME)) {
      source.note(
          InputCode.UNREAD_TIMES.info(
              seen.phrase(Oddity.NO_TIME, "timestamp", "was", "were")
                  + " not understood, and not used.",
              "Write milliseconds since 1970, or ISO times with a zone such as"
                  + " 2026-12-19T11:22:40Z."));
    }
  }
}
