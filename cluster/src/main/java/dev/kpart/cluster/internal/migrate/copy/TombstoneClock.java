package dev.kpart.cluster.internal.migrate.copy;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.plan.SourceEnds;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Words;
import java.time.Instant;
import java.util.stream.LongStream;

/**
 * Guards against a tombstone that expires in a compacted source after its key's value was copied:
 * the deleted key would live on in the target. A tombstone stays for at least delete.retention.ms
 * from when the value was last there, so the rest of the copy must follow within that time.
 */
public record TombstoneClock(Request request, TopicInfo source) {

  /** Returns when the first tombstone that is not yet copied may go; never if not compacted. */
  public long deadline(State state) {
    long since = state.tombstones.since;
    return LongStream.of(state.tombstones.millis, retentionMillis())
        .filter(millis -> millis != State.NONE)
        .map(millis -> since + Math.min(millis, Long.MAX_VALUE - since))
        .reduce(Long.MAX_VALUE, Math::min);
  }

  /** Refuses to resume too late, unless nothing has been copied or nothing is left. */
  public void checkBeforeCopy(State state, long[] ends) {
    if (state.records() > 0 && Offsets.between(state.next(), ends) > 0) {
      checkDeadline(state);
    }
  }

  /** Starts the clock afresh where no tombstone older than this run can matter. */
  void begin(State state, SourceEnds ends, long surveyed) {
    if (state.records() == 0 || surveyed == 0) {
      mark(state, ends);
      restart(state);
    }
  }

  /**
   * Refuses a pass that copied fewer tombstones than were surveyed, unless none can have expired.
   *
   * @param now the source after the pass, since its retention may have been lowered meanwhile
   */
  void checkMissing(State state, TopicInfo now) {
    if (state.records() > 0) {
      checkDeadline(state);
      new TombstoneClock(request, now).checkDeadline(state);
    }
  }

  /** Moves the clock on as far as the copy has come. */
  void advance(State state, SourceEnds ends) {
    if (hasPassedMark(state)) {
      restart(state);
      mark(state, ends);
      if (hasPassedMark(state)) {
        restart(state);
      }
    }
  }

  private void checkDeadline(State state) {
    if (System.currentTimeMillis() > deadline(state)) {
      throw request.startAgain(
          ("Since %s, %s may have dropped tombstones that were not yet copied, so deleted keys"
                  + " could live on in the target. Raise its delete.retention.ms to cover the"
                  + " whole migration.")
              .formatted(Words.time(Instant.ofEpochMilli(deadline(state))), request.source()));
    }
  }

  private static boolean hasPassedMark(State state) {
    return state.source.stream().allMatch(partition -> partition.next >= partition.mark);
  }

  private static void mark(State state, SourceEnds ends) {
    state.tombstones.markedAt = ends.time();
    for (int partition = 0; partition < state.source.size(); partition++) {
      state.source.get(partition).mark = ends.written()[partition];
    }
  }

  private void restart(State state) {
    state.tombstones.since = state.tombstones.markedAt;
    state.tombstones.millis = retentionMillis();
  }

  private long retentionMillis() {
    Long millis = source.tombstoneMillis();
    return source.isCompacted() && millis != null ? millis : State.NONE;
  }
}
