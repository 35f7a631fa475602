package dev.kpart.formats.internal.input;

import static dev.kpart.formats.internal.input.CsvHeader.NONE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.findings.FindingCode;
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
final class CsvFile implements FormatReader {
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
  public List<Observations> read(
      BlockSource blocks, List<Supplier<RecordOutput>> outputs, int threads) {
    List<RecordOutput> outs = outputs.stream().map(Supplier::get).toList();
    RecordOutput first = outs.get(0);
    Iterator<CsvRecord> rows =
        CsvSample.reader(layout.delimiter()).ofCsvRecord(new BlockReader(blocks)).iterator();
    for (CsvRecord row = next(rows, first);
        !row.getField(0).equals(BlockReader.END_MARK);
        row = next(rows, first)) {
      try {
        parse(row, outs);
      } catch (BadInputException e) {
        throw first.located(name, e);
      }
    }
    outs.forEach(RecordOutput::finish);
    return outs.stream().map(RecordOutput::seen).toList();
  }

  private CsvRecord next(Iterator<CsvRecord> rows, RecordOutput out) {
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

  private void parse(CsvRecord row, List<RecordOutput> outs) {
    long line = row.getStartingLineNumber();
    for (RecordOutput out : outs) {
      out.atLine(line);
    }
    if (row.getField(row.getFieldCount() - 1).endsWith(BlockReader.END_MARK)) {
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
    long partition = layout.partition() == NONE ? 0 : number(row, layout.partition(), "partition");
    long weight = layout.weight() == NONE ? 1 : weight(row);
    for (int i = 0; i < outs.size(); i++) {
      RecordOutput out = outs.get(i);
      readKey(row.getField(layout.keys().get(i)), out);
      if (layout.weight() == NONE) {
        out.add(partition, line, offset(row), time(row), RecordOutput.ABSENT);
      } else {
        out.addWeighted(partition, weight);
      }
    }
  }

  /** A lone remark, or a spreadsheet's total, which as a key would hold half the records. */
  private boolean isFooter(CsvRecord row) {
    return (row.getFieldCount() == 1 && layout.width() > 1)
        || (layout.weight() != NONE
            && TOTAL.matcher(row.getField(0)).matches()
            && number(row, layout.weight(), "weight") == totalWeight);
  }

  private boolean isRepeatedHeader(CsvRecord row) {
    return layout.header().size() > 1
        && row.getField(0).equals(layout.header().get(0))
        && row.getFields().equals(layout.header());
  }

  private void checkTopic(CsvRecord row) {
    if (layout.topic() != NONE) {
      topic = SourceBuilder.sameTopic(topic, Head.text(CsvSample.cell(row, layout.topic())));
    }
  }

  private void readKey(String cell, RecordOutput out) {
    if (cell.equals(nullLiteral)) {
      out.nullKey();
    } else if (nullLiteral == null
        && (cell.isEmpty() || (layout.partition() != NONE && NULL_WORDS.contains(cell)))) {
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
    return layout.offset() == NONE ? RecordOutput.ABSENT : number(row, layout.offset(), "offset");
  }

  /** Takes only times that cannot be misread: milliseconds since 1970, or ISO with a zone. */
  private long time(CsvRecord row) {
    if (layout.time() == NONE) {
      return RecordOutput.ABSENT;
    }
    String cell = CsvSample.cell(row, layout.time()).strip();
    return EPOCH_MILLIS.matcher(cell).matches() ? Long.parseLong(cell) : IsoTime.millis(cell);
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
  public void describe(Observations seen, SourceBuilder source) {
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
        "Name the text that stands for a null key with --null-literal; all else is then a key.");
    if (layout.time() != NONE && seen.any(Oddity.NO_TIME)) {
      source.note(
          FindingCode.UNREAD_TIMES.info(
              seen.phrase(Oddity.NO_TIME, "timestamp", "was", "were")
                  + " not understood, and not used.",
              "Write milliseconds since 1970, or ISO times with a zone such as"
                  + " 2026-12-19T11:22:40Z."));
    }
  }
}
