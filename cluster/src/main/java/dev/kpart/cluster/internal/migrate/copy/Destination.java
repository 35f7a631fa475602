package dev.kpart.cluster.internal.migrate.copy;

import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.records.RecordView;
import java.util.List;

/** Where a copy goes: to the target, or in a plan nowhere. */
public interface Destination {
  /**
   * All that one save of the state adds.
   *
   * @param skipped how many records were left out
   */
  record Round(List<OpenBatch> batches, List<Doubt> doubts, long skipped) {}

  /** Lets a plan go through the whole copy, for exact counts. */
  static Destination nowhere(Doubts doubts) {
    return (state, round) -> {
      round.doubts().forEach(doubts::add);
      state.assumeStored();
    };
  }

  default boolean skips(RecordView record) {
    return false;
  }

  /** Hears of a batch that is full, some time before its round is. */
  default void prepare(OpenBatch batch) {}

  /** Saves a state whose pending batches are the round's, writes them, and counts them in it. */
  void write(State state, Round round);
}
