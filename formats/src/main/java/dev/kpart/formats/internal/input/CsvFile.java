package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.formats.internal.input.Blocks.Block;
import dev.kpart.formats.internal.input.Blocks.Boundary;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keys in a column, with or without weights or partitions. A quoted cell may hold line ends, so one
 * thread reads it all. Cells are Latin-1 text, as in {@link Head}.
 */
final class CsvFile implements Shape {
  /** A row put after the last one. A quote that is never closed swallows it, and is found out. */
  private static final String END_MARK = "\uffff";

  private static final long MOST_RECORDS = 1_000_000_000_000_000L;
  private static final Pattern WHOLE_NUMBER = Pattern.compile("(\\d{1,18})([.,]00?)?");
  private static final Pattern EPOCH_MILLIS = Pattern.compile("\\d{12,14}");
  private static final Pattern TOTAL = Pattern.compile("(?i)((grand )?totals?|sum):?");
  private static final Set<String> NULL_WORDS = Set.of("null", "NULL", "\\N");

  private final String name;
  private final CsvLayout layout;
  private final int lastKeyColumn;
  private final @Nullable String nullLiteral;
  private @Nullable String topic;
  private long totalWeight;

  CsvFile(String name, CsvLayout layout, ReadOptions options) {
    this.name = name;
    this.layout = layout;
    this.lastKeyColumn = Collections.max(layout.keys());
    this.nullLiteral = options.nullLiteral() == null ? null : Head.raw(options.nullLiteral());
  }

  @Override
  public List<Observations> read(Blocks blocks, List<Supplier<Records>> outputs, int threads) {
    List<Records> outs = outputs.stream().map(Supplier::get).toList();
    Records first = outs.get(0);
    Iterator<CsvRecord> rows =
        CsvSample.reader(layout.delimiter()).ofCsvRecord(new BlockReader(blocks)).iterator();
    for (CsvRecord row = next(rows, first);
        !row.getField(0).equals(END_MARK);
        row = next(rows, first)) {
      try {
        parse(row, outs);
      } catch (BadInputException e) {
        throw first.located(name, e);
      }
    }
    outs.forEach(Records::finish);
    return outs.stream().map(Records::seen).toList();
  }

  private CsvRecord next(Iterator<CsvRecord> rows, Records out) {
    try {
      return rows.next();
    } catch (CsvParseException e) {
      if (e.getCause() instanceof BadInputException cause) {
        throw cause;
      }
      throw new BadInputException(
          name
              + " is not valid CSV in the row after line "
              + out.line()
              + "; look there for a stray or unclosed quote, or a row over 16 MB or 16,384 cells."
              + " If each whole line is one key, add --input-format keys.",
          e);
    }
  }

  private void parse(CsvRecord row, List<Records> outs) {
    long line = row.getStartingLineNumber();
    for (Records out : outs) {
      out.atLine(line);
    }
    if (row.getField(row.getFieldCount() - 1).endsWith(END_MARK)) {
      throw new BadInputException(
          "A quote is opened and never closed; close it, or double it inside a quoted cell.");
    }
    int width = CsvSample.width(row);
    if (width == 0 || (line == layout.firstLine() && !layout.header().isEmpty())) {
      return;
    }
    if (line < layout.firstLine() || isRepeatedHeader(row) || isFooter(row)) {
      outs.forEach(out -> out.count(Oddity.NOT_A_RECORD));
      return;
    }
    if (width > layout.width() || row.getFieldCount() <= lastKeyColumn) {
      throw new BadInputException(
          "The row has "
              + Words.count(row.getFieldCount(), "cell")
              + " where the first has "
              + layout.width()
              + "; quote any cell that has "
              + Key.of(String.valueOf(layout.delimiter())).quoted()
              + " in it.");
    }
    checkTopic(row);
    long partition =
        layout.partition() == CsvLayout.NONE ? 0 : number(row, layout.partition(), "partition");
    long weight = layout.weight() == CsvLayout.NONE ? 1 : weight(row);
    for (int i = 0; i < outs.size(); i++) {
      Records out = outs.get(i);
      readKey(row.getField(layout.keys().get(i)), out);
      if (layout.weight() == CsvLayout.NONE) {
        out.add(partition, line, offset(row), time(row), Records.ABSENT);
      } else {
        out.addWeighted(partition, weight);
      }
    }
  }

  /** A lone remark, or a spreadsheet's total, which as a key would hold half the records. */
  private boolean isFooter(CsvRecord row) {
    return (row.getFieldCount() == 1 && layout.width() > 1)
        || (layout.weight() != CsvLayout.NONE
            && TOTAL.matcher(row.getField(0)).matches()
            && number(row, layout.weight(), "weight") == totalWeight);
  }

  private boolean isRepeatedHeader(CsvRecord row) {
    return layout.header().size() > 1
        && row.getField(0).equals(layout.header().get(0))
        && row.getFields().equals(layout.header());
  }

  private void checkTopic(CsvRecord row) {
    if (layout.topic() != CsvLayout.NONE) {
      String own = CsvSample.cell(row, layout.topic());
      if (topic != null && !topic.equals(own)) {
        throw Losses.secondTopic(Key.of(Head.text(topic)), Key.of(Head.text(own)));
      }
      topic = own;
    }
  }

  private void readKey(String cell, Records out) {
    if (cell.equals(nullLiteral)) {
      out.nullKey();
    } else if (nullLiteral == null
        && (cell.isEmpty()
            || (layout.partition() != CsvLayout.NONE && NULL_WORDS.contains(cell)))) {
      out.maybeNullKey();
    } else {
      byte[] key = cell.getBytes(ISO_8859_1);
      if (!Bytes.isUtf8(key, 0, key.length)) {
        throw new BadInputException(
            "The key is not UTF-8; name the file's encoding, such as --charset windows-1252.");
      }
      out.key(key, 0, key.length);
    }
  }

  private long weight(CsvRecord row) {
    long weight = number(row, layout.weight(), "weight");
    totalWeight += weight;
    if (totalWeight > MOST_RECORDS) {
      throw new BadInputException(
          "The weights add up to over " + Words.number(MOST_RECORDS) + "; check --weight-column.");
    }
    return weight;
  }

  private long offset(CsvRecord row) {
    return layout.offset() == CsvLayout.NONE
        ? Records.ABSENT
        : number(row, layout.offset(), "offset");
  }

  /** Takes only times that cannot be misread: milliseconds since 1970, or ISO with a zone. */
  private long time(CsvRecord row) {
    if (layout.time() == CsvLayout.NONE) {
      return Records.ABSENT;
    }
    String cell = CsvSample.cell(row, layout.time()).strip();
    try {
      return EPOCH_MILLIS.matcher(cell).matches()
          ? Long.parseLong(cell)
          : OffsetDateTime.parse(cell.replace(' ', 'T')).toInstant().toEpochMilli();
    } catch (DateTimeParseException | ArithmeticException e) {
      return Records.ABSENT;
    }
  }

  private static long number(CsvRecord row, int column, String what) {
    String cell = CsvSample.cell(row, column);
    Matcher number = WHOLE_NUMBER.matcher(cell.strip());
    if (!number.matches()) {
      throw new BadInputException(
          "The "
              + what
              + " "
              + Key.of(Head.text(cell)).quoted()
              + " is not a whole number from 0 up; write it in plain digits, with no thousands"
              + " separator.");
    }
    return Long.parseLong(number.group(1));
  }

  @Override
  public void describe(Observations seen, Losses losses) {
    losses.keysArePrinted();
    if (layout.partition() != CsvLayout.NONE) {
      losses.hasPartitions();
    }
    if (layout.weight() == CsvLayout.NONE) {
      losses.hasColumnsSeen();
    }
    layout.notes().forEach(losses::note);
    losses.maybeNull(
        layout.partition() == CsvLayout.NONE
            ? "an empty key"
            : "an empty key or one that reads null",
        "Name the text that stands for a null key with --null-literal; all else is then a key.");
    if (layout.time() != CsvLayout.NONE && seen.any(Oddity.NO_TIME)) {
      losses.note(
          Finding.info(
              "unread-times",
              seen.phrase(Oddity.NO_TIME, "timestamp", "was", "were")
                  + " not understood, and not used.",
              "Write milliseconds since 1970, or ISO times with a zone such as"
                  + " 2026-12-19T11:22:40Z."));
    }
  }

  /** The blocks as text, so that CSV has the same limit on a line, and then the end mark. */
  private static final class BlockReader extends Reader {
    private final Blocks blocks;
    private final Block block = new Block();
    private final Reader end = new StringReader("\n" + END_MARK);
    private int at;

    BlockReader(Blocks blocks) {
      this.blocks = blocks;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      if (at == block.length) {
        at = 0;
        if (!blocks.next(block, Boundary.EVERY_LINE)) {
          return end.read(into, offset, length);
        }
      }
      int count = Math.min(length, block.length - at);
      for (int i = 0; i < count; i++) {
        into[offset + i] = (char) (block.bytes[at++] & 0xff);
      }
      return count;
    }

    @Override
    public void close() {}
  }
}
