package dev.kpart.formats.internal.input.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kpart.formats.internal.input.read.Export.Trait;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.formats.internal.input.read.SourceBuilder;
import dev.kpart.formats.internal.input.text.TextLayout.Part;
import dev.kpart.internal.BadInputException;
import java.util.Map;

/**
 * Finds the key among the parts of a {@link TextExport}'s record, where nothing is escaped.
 *
 * @param parts those of the record in hand. What follows a key of known size is put back as the
 *     value
 */
record TextKeys(TextLayout layout, Map<Part, String> parts, boolean keysAreTyped) {
  private static final String BEFORE_VALUE = " payload: ";

  void read(RecordOutput out) {
    if (parts.containsKey(Part.KEYSIZE)) {
      readSizedKey(Integer.parseInt(parts.get(Part.KEYSIZE)), out);
    } else {
      readKey(parts.getOrDefault(Part.KEY, ""), out);
    }
  }

  /** Says which keys may not have been found whole. */
  static void describe(ReadCounts seen, SourceBuilder source) {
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
  }

  private void readKey(String text, RecordOutput out) {
    if (layout.export().is(Trait.SEPARATED_BY_HASH)
        ? text.isEmpty()
        : text.equals(layout.nullText())) {
      if (layout.export().is(Trait.EMPTY_KEY_IS_NULL)) {
        out.maybeNullKey();
      } else {
        out.nullKey();
      }
      return;
    }
    String value = parts.getOrDefault(Part.VALUE, "");
    if (Head.isBinary(text) && !parts.containsKey(Part.FORMAT)) {
      out.count(Oddity.BINARY_CUT);
    } else if (layout.export().is(Trait.SEPARATED_BY_HASH)
        && value.contains("#")
        && !value.startsWith("{")
        && !value.startsWith("[")) {
      out.count(Oddity.MAYBE_CUT);
    }
    String format = keysAreTyped ? null : parts.get(Part.FORMAT);
    show((format == null ? text : KsqlKeys.undo(format, text)), out);
  }

  private void readSizedKey(int size, RecordOutput out) {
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
      if (rest.startsWith(BEFORE_VALUE, size)) {
        parts.put(Part.VALUE, rest.substring(size + BEFORE_VALUE.length()));
      }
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
}
