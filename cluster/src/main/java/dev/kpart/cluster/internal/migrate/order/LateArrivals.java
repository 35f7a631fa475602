package dev.kpart.cluster.internal.migrate.order;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.records.RecordView;

/**
 * Finds records that arrived after an earlier run, and may belong before one that it copied. To
 * know for sure would take a read of all that was copied, so their keys are named as doubtful.
 */
public final class LateArrivals {
  private final State state;
  private final Placer sourcePlacer;
  private final long[] surveyedTo;
  private final Doubts doubts;

  public LateArrivals(State state, Doubts doubts) {
    this.state = state;
    this.sourcePlacer = state.sourcePlacer();
    this.surveyedTo = state.ofSource(partition -> partition.surveyedTo);
    this.doubts = doubts;
  }

  public void check(RecordView record) {
    long time = record.time;
    if (record.keyLength < 0 || record.offset < surveyedTo[record.partition]) {
      return;
    }
    // Two records that are both in their own partition share a partition, whose order needs no
    // timestamps.
    if (time < state.latestAway || (time < state.latestAtHome && !sourcePlacer.isHome(record))) {
      doubts.add(new Doubt(requireNonNull(record.key()), Doubt.Reason.LATE_ARRIVAL));
    }
  }
}
