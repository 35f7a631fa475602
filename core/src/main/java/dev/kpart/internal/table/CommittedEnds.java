package dev.kpart.internal.table;

import dev.kpart.internal.Retry;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * How far a committed reader can read a topic. An open transaction hides all that follows its first
 * record in a partition, whoever wrote it.
 *
 * @param written each partition's end, taken first: a committed end below it is held back, and not
 *     merely older
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record CommittedEnds(long[] written, long[] committed) {
  /** How long to wait for another client's transaction, which on a busy topic is always open. */
  public static final Duration TRANSACTION_WAIT = Duration.ofSeconds(5);

  /** Waits for the transactions that are open below the written ends, but not for later ones. */
  public static CommittedEnds await(long[] written, Supplier<long[]> committed, Duration limit) {
    return Retry.until(
        limit, () -> new CommittedEnds(written, committed.get()), ends -> ends.hidden() == 0);
  }

  /** Returns the number of hidden offsets, which is the most records that they can hold. */
  public long hidden() {
    return heldPartitions().mapToLong(p -> written[p] - committed[p]).sum();
  }

  public IntStream heldPartitions() {
    return IntStream.range(0, written.length).filter(p -> written[p] > committed[p]);
  }
}
