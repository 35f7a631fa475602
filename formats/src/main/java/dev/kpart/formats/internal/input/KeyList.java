package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.formats.internal.input.read.Bytes;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.LineReader;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.formats.internal.input.read.SourceBuilder;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.report.InputCode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One key a line, byte for byte. A line with nothing on it is no key. */
final class KeyList extends LineReader {
  private static final Pattern TWO_COLUMNS = Pattern.compile("[^{\\[,;]*[,;]");

  private final byte @Nullable [] nullLiteral;
  private final boolean resemblesCsv;
  private final @Nullable String otherThanKeys;

  KeyList(Head head, ReadOptions options) {
    nullLiteral = options.nullLiteral() == null ? null : options.nullLiteral().getBytes(UTF_8);
    otherThanKeys = options.format() == null ? NotADump.otherThanKeys(head) : null;
    resemblesCsv =
        options.format() == null
            && head.lines().size() > 1
            && Head.mostly(head.lines(), line -> TWO_COLUMNS.matcher(line).lookingAt());
  }

  @Override
  protected Parser parser(RecordOutput out) {
    return span -> {
      int end = span.textEnd();
      if (end == span.start) {
        out.count(Oddity.BLANK_LINE);
        return;
      }
      if (!Bytes.isUtf8(span.bytes, span.start, end)) {
        out.count(Oddity.NOT_UTF8);
      }
      if (nullLiteral != null && Bytes.equal(span.bytes, span.start, end, nullLiteral)) {
        out.nullKey();
      } else {
        out.key(span.bytes, span.start, end);
      }
      out.add(0, span.position);
    };
  }

  @Override
  public void describe(ReadCounts seen, SourceBuilder source) {
    if (seen.any(Oddity.BLANK_LINE)) {
      source.note(
          InputCode.SKIPPED_LINES.info(
              seen.phrase(Oddity.BLANK_LINE, "blank line", "was", "were")
                  + " skipped, not read as the empty key.",
              null));
    }
    if (seen.any(Oddity.NOT_UTF8)) {
      source.note(
          InputCode.NOT_UTF8.warning(
              seen.phrase(Oddity.NOT_UTF8, "key", "is", "are")
                  + " not UTF-8; the bytes were hashed as they are.",
              Prose.of(
                  "If the list is text, name its encoding, such as %s.",
                  Flag.CHARSET.to("windows-1252"))));
    }
    if (otherThanKeys != null && !seen.any(Oddity.NOT_UTF8)) {
      source.note(
          InputCode.ASSUMED_LAYOUT.warning(
              "Each whole line was read as one key, though the file looks like "
                  + otherThanKeys
                  + ".",
              Prose.of("If these are keys, %s.", Flag.INPUT_FORMAT.add("keys"))));
    } else if (resemblesCsv) {
      source.note(
          InputCode.ASSUMED_LAYOUT.warning(
              "Each whole line was read as one key, commas and semicolons included.",
              Prose.of(
                  "If these are columns, name one with %s; if not, %s.",
                  Flag.KEY_COLUMN, Flag.INPUT_FORMAT.add("keys"))));
    }
  }
}
