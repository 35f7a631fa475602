package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kpart.formats.internal.input.BlockSource.Block;
import dev.kpart.formats.internal.input.BlockSource.Boundary;
import dev.kpart.formats.internal.input.Export.Trait;
import dev.kpart.formats.internal.input.TextLayout.Part;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.findings.FindingCode;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * Records in any {@link TextLayout}. One thread reads them, since a line can say something about
 * all that follow it.
 */
final class TextExport implements FormatReader {
  private static final String BEFORE_VALUE = " payload: ";

  private final TextLayout layout;
  private final Export export;
  private final boolean crlf;
  private final boolean keysAreTyped;
  private final List<Part> recordParts;
  private final List<Part> otherParts;

  /** What the tool's own lines have said, and the parts of the record in hand. */
  private final Map<Part, String> parts = new EnumMap<>(Part.class);

  private final StringBuilder record = new StringBuilder();
  private @Nullable String topic;

  TextExport(TextLayout layout, Head head, ReadOptions options) {
    this.keysAreTyped = options.encoder() != null;
    this.layout = layout;
    this.export = layout.export();
    this.crlf = head.isCrlf();
    recordParts = Part.in(layout.record());
    otherParts = Part.in(layout.other());
  }

  @Override
  public List<KeyReading> readings() {
    return KeyReading.TEXT_FIRST;
  }

  @Override
  public List<Observations> read(
      BlockSource blocks, List<Supplier<RecordOutput>> outputs, int threads) {
    RecordOutput out = outputs.get(0).get();
    Block block = new Block();
    boolean more = true;
    while (more) {
      more = blocks.next(block, Boundary.EVERY_LINE);
      try {
        long line = block.line;
        for (int start = 0; start < block.length; ) {
          int end = Bytes.lineEnd(block.bytes, start, block.length);
          int textEnd = crlf ? Bytes.beforeReturn(block.bytes, start, end) : end;
          take(new String(block.bytes, start, textEnd - start, ISO_8859_1), line++, out);
          start = end + 1;
        }
        if (!more) {
          addRecord(out);
        }
      } catch (BadInputException e) {
        throw out.located(blocks.name(), e);
      }
      out.caughtUp();
    }
    out.finish();
    return List.of(out.seen());
  }

  private void take(String line, long number, RecordOutput out) {
    Matcher other = layout.other().matcher(line);
    if (other.lookingAt()) {
      addRecord(out);
      out.atLine(number);
      takeOther(line, other, out);
    } else if (layout.start().matcher(line).lookingAt()) {
      addRecord(out);
      out.atLine(number);
      record.append(line);
    } else if (!record.isEmpty()) {
      if (record.length() + line.length() > BlockSource.LONGEST_LINE) {
        throw new BadInputException(
            "The record is longer than the limit of 16 MB; leave the values out of the export.");
      }
      record.append('\n').append(line);
    } else if (!line.isBlank()) {
      out.seen().add(Oddity.NOT_A_RECORD, number);
    }
  }

  private void takeOther(String line, Matcher other, RecordOutput out) {
    if (line.startsWith("Dumping ")) {
      // A segment outside its directory must not get the partition of the one before.
      parts.remove(Part.PARTITION);
    }
    for (Part part : otherParts) {
      String found = other.group(part.group());
      if (found != null) {
        parts.put(part, found);
      }
    }
    if (parts.containsKey(Part.TOPIC)) {
      topic = SourceBuilder.sameTopic(topic, parts.get(Part.TOPIC));
    }
    if (parts.remove(Part.ABORT) != null) {
      out.count(Oddity.ABORTED);
    }
  }

  private void addRecord(RecordOutput out) {
    if (record.isEmpty()) {
      return;
    }
    Matcher matcher = layout.record().matcher(record.toString());
    record.setLength(0);
    if (!matcher.matches()) {
      throw new BadInputException(
          "The record is cut off or damaged; make the export again, or delete this line to read the"
              + " rest.");
    }
    for (Part part : recordParts) {
      parts.compute(part, (same, before) -> matcher.group(part.group()));
    }
    long partition = number(Part.PARTITION);
    if (partition < 0) {
      out.count(Oddity.NO_PARTITION);
    }
    long unplaced = out.seen().count(Oddity.NO_PARTITION);
    if (unplaced > 0 && unplaced <= out.seen().records()) {
      throw new BadInputException(
          "Some records have a partition and others have none; delete the ones that are cut off,"
              + " and dump a log segment by a path that has its directory.");
    }
    if (parts.containsKey(Part.KEYSIZE)) {
      readSizedKey(out);
    } else {
      readKey(parts.getOrDefault(Part.KEY, ""), out);
    }
    out.add(
        Math.max(0, partition), out.seen().records(), number(Part.OFFSET), time(), valueLength());
  }

  private void readKey(String text, RecordOutput out) {
    if (export.is(Trait.SEPARATED_BY_HASH) ? text.isEmpty() : text.equals(layout.nullText())) {
      if (export.is(Trait.EMPTY_KEY_IS_NULL)) {
        out.maybeNullKey();
      } else {
        out.nullKey();
      }
      return;
    }
    String value = parts.getOrDefault(Part.VALUE, "");
    if (Head.isBinary(text) && !parts.containsKey(Part.FORMAT)) {
      out.count(Oddity.BINARY_CUT);
    } else if (export.is(Trait.SEPARATED_BY_HASH)
        && value.contains("#")
        && !value.startsWith("{")
        && !value.startsWith("[")) {
      out.count(Oddity.MAYBE_CUT);
    }
    String format = keysAreTyped ? null : parts.get(Part.FORMAT);
    show((format == null ? text : KsqlKeys.undo(format, text)), out);
  }

  private void readSizedKey(RecordOutput out) {
    int size = (int) number(Part.KEYSIZE);
    String rest = parts.get(Part.KEY);
    if (size < 0) {
      out.nullKey();
      return;
    }
    if (rest == null) {
      throw new BadInputException(
          "The record's key is not shown; run kafka-dump-log again with --print-data-log.");
    }
    if (rest.length() == size
        || rest.startsWith(BEFORE_VALUE, size)
        || rest.startsWith("\n", size)) {
      show(rest.substring(0, size), out);
      return;
    }
    out.count(Oddity.WRONG_SIZE);
    int end = rest.indexOf(BEFORE_VALUE);
    show(end < 0 ? rest : rest.substring(0, end), out);
  }

  private static void show(String key, RecordOutput out) {
    out.count(Oddity.SHOWN_AS_TEXT);
    out.key(key.getBytes(ISO_8859_1), 0, key.length());
  }

  private int valueLength() {
    if (parts.containsKey(Part.VALUESIZE)) {
      return (int) Math.max(-1, number(Part.VALUESIZE));
    }
    String value = parts.get(Part.VALUE);
    if (value == null) {
      return RecordOutput.ABSENT;
    }
    return !export.is(Trait.NO_TOMBSTONES) && value.stripTrailing().equals(layout.nullText())
        ? -1
        : value.length();
  }

  private long time() {
    String time = parts.getOrDefault(Part.TIME, "");
    return time.contains(":")
        // ksqlDB writes 2026/11/03 09:12:02.502 Z, and older releases UTC for the Z.
        ? IsoTime.millis(time.replace('/', '-').replace(" UTC", "Z").replace(" Z", "Z"))
        : number(Part.TIME);
  }

  private long number(Part part) {
    try {
      return parts.containsKey(part) ? Long.parseLong(parts.get(part)) : RecordOutput.ABSENT;
    } catch (NumberFormatException e) {
      return RecordOutput.ABSENT;
    }
  }

  @Override
  public void describe(Observations seen, SourceBuilder source) {
    if (!seen.any(Oddity.NO_PARTITION)) {
      source.hasPartitions();
    }
    export.describe(seen, source);
    if (seen.any(Oddity.BINARY_CUT)) {
      source.doubtful(
          seen.share(Oddity.BINARY_CUT) >= SourceBuilder.FEW,
          seen.phrase(Oddity.BINARY_CUT, "key", "is", "are")
              + " binary, and this layout cuts such a key at a separator or line feed.",
          SourceBuilder.BETTER_DUMP);
    }
    if (seen.any(Oddity.MAYBE_CUT)) {
      source.doubtful(
          seen.share(Oddity.MAYBE_CUT) > 0.25,
          seen.phrase(Oddity.MAYBE_CUT, "key", "was", "were")
              + " cut at the first #, though more follow in the record.",
          "Export with: kafkactl consume TOPIC -b -e -k -t -o json");
    }
    if (seen.any(Oddity.WRONG_SIZE)) {
      source.doubtful(
          seen.share(Oddity.WRONG_SIZE) >= SourceBuilder.FEW,
          seen.phrase(Oddity.WRONG_SIZE, "key", "is", "are")
              + " not of the size that the file gives: binary, or printed in another encoding than"
              + " UTF-8.",
          SourceBuilder.BETTER_DUMP);
    }
    if (seen.any(Oddity.ABORTED)) {
      source.note(
          FindingCode.ABORTED_COUNTED.warning(
              seen.phrase(Oddity.ABORTED, "transaction marker", "is an abort", "are aborts")
                  + ". The aborted records are counted here, though a read_committed consumer never"
                  + " sees them.",
              SourceBuilder.BETTER_DUMP));
    }
  }
}
