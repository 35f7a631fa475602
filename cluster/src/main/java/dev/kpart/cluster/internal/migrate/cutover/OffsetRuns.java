package dev.kpart.cluster.internal.migrate.cutover;

import dev.kpart.cluster.internal.migrate.state.State;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Tells quickly whether an offset of the target is in one of some runs. Thread-safe. */
final class OffsetRuns {
  private final NavigableSet<State.Run> runs =
      new TreeSet<>(
          Comparator.comparingInt(State.Run::partition).thenComparingLong(State.Run::from));

  OffsetRuns(List<State.Run> runs) {
    runs.stream().filter(run -> run.to() > run.from()).forEach(this.runs::add);
  }

  boolean contains(int partition, long offset) {
    State.Run before = runs.floor(new State.Run(partition, offset, offset));
    return before != null && before.partition() == partition && offset < before.to();
  }
}
