package dev.kpart.formats.internal.input;

import dev.kpart.formats.internal.input.BlockSource.Block;
import dev.kpart.formats.internal.input.BlockSource.Boundary;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Parallel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A format whose records start on a line of their own, so that threads can share the reading. */
abstract class LineReader implements FormatReader, Boundary {
  /** Parses one thread's records. It may overwrite the bytes of the span. */
  @FunctionalInterface
  interface Parser {
    void parse(Span span);
  }

  private record Outcome(Observations seen, long line, @Nullable RuntimeException failure) {}

  abstract Parser parser(RecordOutput out);

  @Override
  public boolean startsRecord(byte[] bytes, int start, int end) {
    return true;
  }

  @Override
  public final List<Observations> read(
      BlockSource blocks, List<Supplier<RecordOutput>> outputs, int threads) {
    List<Outcome> outcomes =
        new ArrayList<>(Parallel.run(threads, thread -> readShare(blocks, outputs.get(0).get())));
    // Blocks before a failed one are finished, so the first bad line is the one reported.
    outcomes.sort(Comparator.comparingLong(Outcome::line));
    Observations seen = new Observations();
    for (Outcome outcome : outcomes) {
      if (outcome.failure() != null) {
        throw outcome.failure();
      }
      seen.merge(outcome.seen());
    }
    return List.of(seen);
  }

  private Outcome readShare(BlockSource blocks, RecordOutput out) {
    Parser parser = parser(out);
    Block block = new Block();
    try {
      while (blocks.next(block, this)) {
        try {
          parse(block, parser, out);
        } catch (BadInputException e) {
          blocks.stop();
          return new Outcome(out.seen(), out.line(), out.located(blocks.name(), e));
        }
        out.caughtUp();
      }
      out.finish();
      return new Outcome(out.seen(), 0, null);
    } catch (RuntimeException e) {
      blocks.stop();
      return new Outcome(out.seen(), Long.MAX_VALUE, e);
    }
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
