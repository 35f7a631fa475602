package dev.kpart.formats.internal.input;

import dev.kpart.formats.internal.input.console.ConsoleDump;
import dev.kpart.formats.internal.input.console.ConsoleLayout;
import dev.kpart.formats.internal.input.csv.CsvFile;
import dev.kpart.formats.internal.input.json.JsonExport;
import dev.kpart.formats.internal.input.json.JsonLayout;
import dev.kpart.formats.internal.input.json.JsonStart;
import dev.kpart.formats.internal.input.kcat.KcatJsonDump;
import dev.kpart.formats.internal.input.kcat.PartitionKeyDump;
import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.FormatReader;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.InputFormat;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.formats.internal.input.text.TextExport;
import dev.kpart.formats.internal.input.text.TextLayout;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells an input's format from its name and first lines. */
final class FormatDetection {

  private static final Pattern CSV_NAME = Pattern.compile("(?i).*\\.csv(\\.gz)?");
  private static final Pattern CSV_HEADER =
      Pattern.compile(
          "(?i)(^|[,;\t|]) *\"?(key|partition)\"? *[,;\t|]|[,;\t|] *\"?(key|partition)\"? *$");
  private static final Pattern TSV_HEADER = Pattern.compile("(?i)partition\tkey");
  private static final Pattern TSV_LINE = Pattern.compile("\\d+\t");
  private static final Pattern KCAT_PARTITION = Pattern.compile("\"partition\"\\s*:\\s*\"?\\d");

  private FormatDetection() {}

  static FormatReader reader(Input input, BlockSource blocks) {
    ReadOptions options = input.options();
    Head head = blocks.head(options.format() == InputFormat.KEYS);
    if (options.format() == null && !options.namesColumns() && options.separator() == null) {
      FormatReader export = export(input, head, blocks);
      if (export != null) {
        return export;
      }
    }
    InputFormat format = options.format() == null ? format(input, head) : options.format();
    if (options.format() == null && input.mustBeDump()) {
      requireDump(input, head, format, blocks);
    }
    if (format != InputFormat.CSV && options.namesColumns()) {
      throw new BadInputException(
          Prose.of(
              "Columns can be named in CSV only; drop the column flags, or %s.",
              Flag.INPUT_FORMAT.to("csv").after("use")));
    }
    if (format != InputFormat.CSV && endsLinesWithReturnAlone(head)) {
      throw new BadInputException(
          input.name()
              + " ends its lines with carriage returns alone; convert it with tr '\\r' '\\n'.");
    }
    return switch (format) {
      case KEYS -> new KeyList(head, options);
      case CSV -> new CsvFile(input.name(), head, options);
      case TSV -> new PartitionKeyDump(head, options);
      case CONSOLE -> new ConsoleDump(input.name(), ConsoleLayout.of(head, options), options);
      case KCAT_JSON -> new KcatJsonDump(head, options);
    };
  }

  /** Returns the reader for another tool's layout, or null if the input is in none. */
  private static @Nullable FormatReader export(Input input, Head head, BlockSource blocks) {
    TextLayout text = TextLayout.of(head);
    if (text != null) {
      return new TextExport(text, head, input.options());
    }
    NotADump.refuseKnown(input.name(), head);
    JsonStart json = isConsole(head.content()) ? null : JsonStart.of(head, blocks);
    if (json == null) {
      return null;
    }
    JsonLayout layout = json.layout();
    if (layout == null && json.isDocument() && json.isFirst(head)) {
      throw NotADump.jsonDocument(input.name(), json);
    }
    // kcat's own lines may hold bytes that are not UTF-8, and have a faster reader.
    return layout == null
            || (layout.equals(JsonLayout.KCAT)
                && !json.isDocument()
                && layout.fits(json.records().get(0)))
        ? null
        : new JsonExport(layout, json);
  }

  /** Any text can be read as keys, so a command that needs a dump looks at it first. */
  private static void requireDump(Input input, Head head, InputFormat format, BlockSource blocks) {
    List<String> lines = head.content();
    List<String> top = lines.subList(0, Math.min(lines.size(), Head.TITLE_LINES));
    boolean isGuess =
        switch (format) {
          case KEYS -> true;
          case CONSOLE ->
              input.options().separator() == null
                  && top.stream().noneMatch(ConsoleLayout::isLabelled)
                  && (isConsole(lines) || Head.mostly(lines, Head::isBinary));
          case CSV ->
              !input.options().namesColumns()
                  && top.stream().anyMatch(line -> line.startsWith("|-") || line.startsWith("| -"));
          case TSV, KCAT_JSON -> false;
        };
    String seen = isGuess ? NotADump.otherThanKeys(head) : null;
    if (seen != null) {
      throw NotADump.refusal(input.name(), seen);
    }
    JsonStart json =
        format == InputFormat.KEYS && lines.size() == 1 ? JsonStart.of(head, blocks) : null;
    if (json != null && json.isNested()) {
      throw NotADump.jsonDocument(input.name(), json);
    }
  }

  private static InputFormat format(Input input, Head head) {
    if (input.options().namesColumns()) {
      return InputFormat.CSV;
    }
    List<String> lines = head.content();
    List<String> top = lines.subList(0, Math.min(lines.size(), Head.TITLE_LINES));
    if (input.options().separator() != null || isConsole(lines)) {
      return InputFormat.CONSOLE;
    }
    if (top.stream()
        .anyMatch(line -> line.stripLeading().startsWith("{") && namesRecordFields(line))) {
      return InputFormat.KCAT_JSON;
    }

    if (CSV_NAME.matcher(input.name()).matches()) {
      return InputFormat.CSV;
    }
    if (top.stream().takeWhile(line -> !isTsv(line)).anyMatch(FormatDetection::isCsvHeader)) {
      return InputFormat.CSV;
    }
    // Keys with line breaks make lines of their own, so the first line counts for much.
    long records = lines.stream().filter(FormatDetection::isTsv).count();
    long tabbed = lines.stream().filter(line -> line.contains("\t")).count();
    if (2 * records > lines.size()
        || (records > 1 && isTsv(lines.get(0)) && 2 * records > tabbed)) {
      return InputFormat.TSV;
    }
    return tabbed > 1 && 10 * tabbed >= 9L * lines.size() ? InputFormat.CONSOLE : InputFormat.KEYS;
  }

  /** One key in a list may read "Partition:3", so it takes the first line or two others. */
  private static boolean isConsole(List<String> lines) {
    long labelled = lines.stream().filter(ConsoleLayout::isLabelled).count();
    return labelled > 1 || (labelled == 1 && ConsoleLayout.isLabelled(lines.get(0)));
  }

  private static boolean namesRecordFields(String json) {
    return KCAT_PARTITION.matcher(json).find() && json.contains("\"key\"");
  }

  private static boolean isCsvHeader(String line) {
    return !line.contains("{")
        && !line.startsWith("[")
        && CSV_HEADER.matcher(line).find()
        && !TSV_HEADER.matcher(line).matches();
  }

  private static boolean isTsv(String line) {
    return TSV_LINE.matcher(line).lookingAt();
  }

  private static boolean endsLinesWithReturnAlone(Head head) {
    return head.lines().size() == 1
        && head.lines().get(0).chars().filter(c -> c == '\r').count() > 1;
  }
}
