package dev.kpart.formats.internal.input.read;

import dev.kpart.formats.internal.input.read.BlockSource.Block;
import dev.kpart.formats.internal.input.read.BlockSource.Boundary;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Parallel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Threads that take an input's blocks in turn.
 *
 * @param parsers makes one thread's parser, given its outputs
 */
public record SharedRead(
    BlockSource blocks, Boundary boundary, Function<List<RecordOutput>, Consumer<Block>> parsers) {
  private record Outcome(List<RecordOutput> outs, long line, @Nullable RuntimeException failure) {}

  /** As {@link FormatReader#read}. */
  public List<ReadCounts> run(List<Supplier<RecordOutput>> outputs, int threads) {
    AtomicLong taken = new AtomicLong();
    List<Outcome> outcomes =
        new ArrayList<>(
            Parallel.run(
                threads, thread -> readShare(outputs.stream().map(Supplier::get).toList(), taken)));
    // Blocks before a failed one are finished, so the first bad line is the one reported.
    outcomes.sort(Comparator.comparingLong(Outcome::line));
    List<ReadCounts> seen = outputs.stream().map(output -> new ReadCounts()).toList();
    for (Outcome outcome : outcomes) {
      if (outcome.failure() != null) {
        throw outcome.failure();
      }
      for (int i = 0; i < seen.size(); i++) {
        seen.get(i).merge(outcome.outs().get(i).seen());
      }
    }
    return seen;
  }

  private Outcome readShare(List<RecordOutput> outs, AtomicLong taken) {
    Consumer<Block> parser = parsers.apply(outs);
    RecordOutput first = outs.get(0);
    Block block = new Block();
    try {
      while (next(block, outs, taken)) {
        try {
          parser.accept(block);
        } catch (BadInputException e) {
          blocks.stop();
          return new Outcome(outs, first.line(), first.located(blocks.name(), e));
        } finally {
          endBlock(outs.iterator());
        }
      }
      outs.forEach(RecordOutput::finish);
      return new Outcome(outs, 0, null);
    } catch (RuntimeException e) {
      blocks.stop();
      return new Outcome(outs, Long.MAX_VALUE, e);
    }
  }

  private boolean next(Block block, List<RecordOutput> outs, AtomicLong taken) {
    synchronized (blocks) {
      boolean more = blocks.next(block, boundary);
      if (more) {
        long number = taken.getAndIncrement();
        outs.forEach(out -> out.startBlock(number));
      }
      return more;
    }
  }

  /** Later blocks wait for this one in every output, also if one fails. */
  private static void endBlock(Iterator<RecordOutput> outs) {
    if (outs.hasNext()) {
      try {
        outs.next().caughtUp();
      } finally {
        endBlock(outs);
      }
    }
  }
}
