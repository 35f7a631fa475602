package dev.kpart.internal.table;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** A thread whose keys other threads may have too, as in a file. It shares their rows. */
final class LaneSink extends CombinerSink {
  private final Batch[] batches;

  /** By lane, the full batches of the present block. */
  private final List<List<Batch>> held = new ArrayList<>();

  private final Deque<Batch> spare = new ArrayDeque<>();
  private long block = -1;

  LaneSink(Combiner combiner) {
    super(combiner);
    batches = new Batch[combiner.laneCount()];
    Arrays.setAll(batches, lane -> new Batch());
    Stream.generate(ArrayList<Batch>::new).limit(batches.length).forEach(held::add);
  }

  @Override
  public void startBlock(long number) {
    block = number;
  }

  @Override
  public void caughtUp() {
    int lane = 0;
    try {
      for (; block >= 0 && lane < batches.length; lane++) {
        hold(lane);
        combiner.addInTurn(lane, block, held.get(lane));
        spare.addAll(held.get(lane));
        held.get(lane).clear();
      }
    } finally {
      // Other threads wait for every lane, also if the disk is full.
      while (block >= 0 && ++lane < batches.length) {
        combiner.addInTurn(lane, block, List.of());
      }
      block = -1;
    }
  }

  @Override
  public void close() {
    for (int lane = 0; lane < batches.length; lane++) {
      combiner.add(lane, batches[lane]);
    }
  }

  @Override
  Batch batchFor(long hash, int partition) {
    return batches[laneOf(hash)];
  }

  @Override
  void full(long hash) {
    int lane = laneOf(hash);
    if (block < 0) {
      combiner.add(lane, batches[lane]);
    } else {
      hold(lane);
    }
  }

  private int laneOf(long hash) {
    return (int) (((hash >>> 32) * batches.length) >>> 32);
  }

  private void hold(int lane) {
    held.get(lane).add(batches[lane]);
    batches[lane] = spare.isEmpty() ? new Batch() : spare.pop();
  }
}
