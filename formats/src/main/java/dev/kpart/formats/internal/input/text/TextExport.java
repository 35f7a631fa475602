package dev.kpart.formats.internal.input.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.BlockSource.Block;
import dev.kpart.formats.internal.input.read.BlockSource.Boundary;
import dev.kpart.formats.internal.input.read.Bytes;
import dev.kpart.formats.internal.input.read.DumpRecord;
import dev.kpart.formats.internal.input.read.Export;
import dev.kpart.formats.internal.input.read.Export.Trait;
import dev.kpart.formats.internal.input.read.FormatReader;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.IsoTime;
import dev.kpart.formats.internal.input.read.KeyReading;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.formats.internal.input.read.SourceBuilder;
import dev.kpart.formats.internal.input.text.TextLayout.Part;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.report.InputCode;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Records in any {@link TextLayout}. One thread reads them, since a line can say something about
 * all that follow it.
 */
public final class TextExport implements FormatReader {

  private static final Pattern HEADER =
      Pattern.compile("(?<!\\S)([^\\s=]++)=\"(.{0,1000}?)\"(?=[ (]|$)");

  private final TextLayout layout;
  private final Export export;
  private final boolean crlf;
  private final TextKeys keys;
  private final List<Part> recordParts;
  private final List<Part> otherParts;

  /** What the tool's own lines have said, and the parts of the record in hand. */
  private final Map<Part, String> parts = new EnumMap<>(Part.class);

  private final StringBuilder record = new StringBuilder();
  private final OpenTransactions open = new OpenTransactions();
  private @Nullable String topic;

  public TextExport(TextLayout layout, Head head, ReadOptions options) {
    this.keys = new TextKeys(layout, parts, options.encoder() != null);
    this.layout = layout;
    this.export = layout.export();
    this.crlf = head.isCrlf();
    recordParts = Part.in(layout.record());
    otherParts = Part.in(layout.other());
  }

  @Override
  public Set<DumpRecord.Part> keeps() {
    Set<DumpRecord.Part> kept = EnumSet.of(DumpRecord.Part.VALUE);
    if (recordParts.contains(Part.HEADERS)) {
      kept.add(DumpRecord.Part.HEADERS);
    }
    if (otherParts.contains(Part.PRODUCER)) {
      kept.add(DumpRecord.Part.PRODUCER);
    }
    return kept;
  }

  @Override
  public List<KeyReading> readings() {
    return KeyReading.TEXT_FIRST;
  }

  @Override
  public List<ReadCounts> read(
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
          addUndecided(out);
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
    String marker = parts.remove(Part.MARKER);
    if (marker != null) {
      List<OpenTransactions.Held> ended = open.end(parts);
      if (marker.equals("COMMIT")) {
        ended.forEach(held -> add(held, out));
      }
    }
  }

  private void addUndecided(RecordOutput out) {
    for (OpenTransactions.Held held : open.endAll()) {
      add(held, out);
      out.count(Oddity.MAYBE_ABORTED);
    }
  }

  private void add(OpenTransactions.Held held, RecordOutput out) {
    Map<Part, String> current = new EnumMap<>(parts);
    parts.clear();
    parts.putAll(held.parts());
    out.atLine(held.line());
    add(out);
    parts.clear();
    parts.putAll(current);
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
    if (!"true".equals(parts.get(Part.TRANSACTIONAL))) {
      add(out);
    } else if (!open.hold(parts, out.line())) {
      addUndecided(out);
    }
  }

  private void add(RecordOutput out) {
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
    readOrigin(out);
    keys.read(out);
    out.add(
        Math.max(0, partition), out.seen().records(), number(Part.OFFSET), time(), readValue(out));
  }

  private void readOrigin(RecordOutput out) {
    if (!parts.containsKey(Part.HEADERS) && !parts.containsKey(Part.PRODUCER)) {
      return;
    }
    out.count(Oddity.SHOWS_ORIGIN);
    DumpRecord visited = out.record();
    if (visited == null) {
      return;
    }
    for (Matcher header = HEADER.matcher(parts.getOrDefault(Part.HEADERS, "")); header.find(); ) {
      visited.header(Head.key(header.group(1)), Head.key(header.group(2)));
    }
    if (parts.containsKey(Part.PRODUCER)) {
      visited.producerId = Math.max(RecordView.NO_PRODUCER, number(Part.PRODUCER));
      visited.transactional = "true".equals(parts.get(Part.TRANSACTIONAL));
      visited.clientHint =
          ClientHint.of(
              visited.producerId, (int) number(Part.EPOCH), (int) number(Part.SEQUENCE), false);
    }
  }

  /** Hands over the value and returns its length. */
  private int readValue(RecordOutput out) {
    String value = parts.get(Part.VALUE);
    if (value != null) {
      out.shownValue(value.getBytes(ISO_8859_1));
    }
    if (parts.containsKey(Part.VALUESIZE)) {
      return (int) Math.max(-1, number(Part.VALUESIZE));
    }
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
  public void describe(ReadCounts seen, SourceBuilder source) {
    if (!seen.any(Oddity.NO_PARTITION)) {
      source.hasPartitions();
    }
    export.describe(seen, source);
    TextKeys.describe(seen, source);
    if (seen.any(Oddity.MAYBE_ABORTED)) {
      source.note(
          InputCode.ABORTED_COUNTED.warning(
              seen.phrase(Oddity.MAYBE_ABORTED, "record", "is", "are")
                  + " of a transaction whose end is not in the dump, or too far on; counted, though"
                  + " it may have been aborted.",
              SourceBuilder.BETTER_DUMP));
    }
  }
}
