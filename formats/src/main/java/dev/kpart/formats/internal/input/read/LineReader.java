package dev.kpart.formats.internal.input.read;

import dev.kpart.formats.internal.input.read.BlockSource.Block;
import dev.kpart.formats.internal.input.read.BlockSource.Boundary;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A format whose records start on a line of their own, so that threads can share the reading. */
public abstract class LineReader implements FormatReader, Boundary {
  /** Parses one thread's records. It may overwrite the bytes of the span. */
  @FunctionalInterface
  public interface Parser {
    void parse(Span span);
  }

  protected abstract Parser parser(RecordOutput out);

  /** Tells the first line of a record from a further line of one, by its first bytes. */
  protected boolean startsRecord(byte[] bytes, int start, int end) {
    return true;
  }

  @Override
  public final int lastRecordStart(byte[] bytes, int end) {
    int at = Bytes.lastLineStart(bytes, end);
    while (at > 0 && !startsRecord(bytes, at, end)) {
      at = Bytes.lastLineStart(bytes, at - 1);
    }
    return at;
  }

  @Override
  public final List<ReadCounts> read(
      BlockSource blocks, List<Supplier<RecordOutput>> outputs, int threads) {
    return new SharedRead(blocks, this, outs -> blockParser(outs.get(0))).run(outputs, threads);
  }

  private Consumer<Block> blockParser(RecordOutput out) {
    Parser parser = parser(out);
    return block -> parse(block, parser, out);
  }

  private void parse(Block block, Parser parser, RecordOutput out) {
    byte[] bytes = block.bytes;
    int length = block.length;
    Span span = new Span();
    span.bytes = bytes;
    long line = block.line;
    for (int start = 0; start < length; start = span.end + 1) {
      out.atLine(line++);
      span.start = start;
      span.position = block.position + start;
      int end = Bytes.lineEnd(bytes, start, length);
      span.lineEnd = end;
      while (end + 1 < length && !startsRecord(bytes, end + 1, length)) {
        end = Bytes.lineEnd(bytes, end + 1, length);
        line++;
      }
      span.end = end;
      if (start > 0 || startsRecord(bytes, 0, length)) {
        parser.parse(span);
      } else {
        span.skipLinesAfter(-1, out);
      }
    }
  }
}
