package dev.kpart.formats.internal.input.kcat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.Bytes;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.LineReader;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.ReadCounts;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.formats.internal.input.read.SourceBuilder;
import dev.kpart.formats.internal.input.read.Span;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.report.InputCode;
import java.util.List;
import java.util.Objects;

/**
 * Partition, tab, key, as kcat -f prints them. Nothing is escaped, so a binary key with a line feed
 * in it goes on in the lines below, and is put together again.
 */
public final class PartitionKeyDump extends LineReader {
  /** More keys than this followed by other lines is no longer a stray line or two. */
  private static final int MOST_STRAYS = 4;

  private final byte[] nullLiteral;
  private final boolean crlf;
  private final boolean binary;
  private final boolean hasThirdColumn;

  public PartitionKeyDump(Head head, ReadOptions options) {
    nullLiteral = Objects.requireNonNullElse(options.nullLiteral(), "NULL").getBytes(UTF_8);
    crlf = head.isCrlf();
    List<String> keys =
        head.content().stream()
            .filter(line -> startsRecord(line.getBytes(ISO_8859_1), 0, line.length()))
            .map(line -> line.substring(line.indexOf('\t') + 1))
            .filter(key -> !key.isEmpty())
            .toList();
    binary = Head.mostly(keys, Head::isBinary);
    hasThirdColumn =
        options.format() == null && !binary && Head.mostly(keys, key -> key.contains("\t"));
  }

  @Override
  protected boolean startsRecord(byte[] bytes, int start, int end) {
    int tab = Bytes.digitsEnd(bytes, start, end);
    return tab > start && tab < end && bytes[tab] == '\t';
  }

  @Override
  protected Parser parser(RecordOutput out) {
    return span -> {
      byte[] bytes = span.bytes;
      int tab = Bytes.digitsEnd(bytes, span.start, span.lineEnd);
      int start = tab + 1;
      boolean isOneLine = span.end == span.lineEnd && bytes[span.end - 1] != '\r';
      int end = isOneLine ? span.end : keyEnd(span, start, out);
      if (end == start || Bytes.equal(bytes, start, end, nullLiteral)) {
        out.maybeNullKey();
      } else {
        out.key(bytes, start, end);
      }
      out.add(Bytes.number(bytes, span.start, tab), span.position);
    };
  }

  /** Finds the end of a key that has a carriage return at its end or other lines after it. */
  private int keyEnd(Span span, int start, RecordOutput out) {
    if (binary || Bytes.isBinary(span.bytes, start, span.lineEnd)) {
      int end = span.recordEnd();
      if (end > span.lineEnd) {
        out.count(Oddity.JOINED);
      }
      span.skipLinesAfter(end, out);
      return crlf ? Bytes.beforeReturn(span.bytes, start, end) : end;
    }
    if (span.continues()) {
      out.count(Oddity.MAYBE_CUT);
    }
    if (!crlf && span.textEnd() < span.lineEnd) {
      out.count(Oddity.ENDS_IN_RETURN);
    }
    span.skipLinesAfter(span.lineEnd, out);
    return span.textEnd();
  }

  @Override
  public void describe(ReadCounts seen, SourceBuilder source) {
    source.hasPartitions();
    source.maybeNull("an empty key or " + Key.of(nullLiteral).quoted(), SourceBuilder.BETTER_DUMP);
    if (hasThirdColumn) {
      source.mangled(
          "Most keys have a tab in them, so there may be a third column.",
          Prose.of(
              "If the tabs belong to the keys, %s. If not, name the columns with %s.",
              Flag.INPUT_FORMAT.add("tsv"),
              Flag.PARTITION_COLUMN.to(1).and(Flag.KEY_COLUMN.to(2))));
    }
    if (seen.any(Oddity.JOINED)) {
      String joined =
          seen.phrase(Oddity.JOINED, "binary key", "runs", "run") + " over several lines";
      // A piece of a key that reads like a record's start would leave two keys that are too short.
      if (seen.keysHaveOneLength()) {
        source.note(
            InputCode.JOINED_KEYS.info(joined + "; rejoined, all keys have one length.", null));
      } else {
        source.mangled(joined + ", and the keys' lengths differ.", SourceBuilder.BETTER_DUMP);
      }
    }
    if (seen.count(Oddity.MAYBE_CUT) > MOST_STRAYS) {
      source.doubtful(
          seen.share(Oddity.MAYBE_CUT) > 0.05,
          seen.phrase(Oddity.MAYBE_CUT, "key", "is", "are")
              + " followed by a line that may be the rest of the key.",
          SourceBuilder.BETTER_DUMP);
    }
    if (seen.any(Oddity.ENDS_IN_RETURN)) {
      source.doubtful(
          false,
          seen.phrase(Oddity.ENDS_IN_RETURN, "line", "ends", "end")
              + " in a carriage return, unlike the others; it was not taken as part of the key.",
          SourceBuilder.BETTER_DUMP);
    }
  }
}
