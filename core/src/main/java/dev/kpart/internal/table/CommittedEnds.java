package dev.kpart.internal.table;

import dev.kpart.Finding;
import dev.kpart.internal.Retry;
import dev.kpart.internal.Words;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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

  private static final String OPEN_TRANSACTION = "open-transaction";

  /** Waits for the transactions that are open below the written ends, but not for later ones. */
  public static CommittedEnds await(long[] written, Supplier<long[]> committed, Duration limit) {
    return Retry.until(
        limit, () -> new CommittedEnds(written, committed.get()), ends -> ends.hidden() == 0);
  }

  /** Returns the number of hidden offsets, which is the most records that they can hold. */
  public long hidden() {
    return heldPartitions().mapToLong(p -> written[p] - committed[p]).sum();
  }

  /** Adds what is hidden to the description of a read, which is null for a whole topic. */
  public @Nullable String partial(@Nullable String range) {
    if (hidden() == 0) {
      return range;
    }
    return (range == null ? "" : range + ", ")
        + "without up to "
        + Words.count(hidden(), "record")
        + " behind an open transaction";
  }

  public List<Finding> notes() {
    if (hidden() == 0) {
      return List.of();
    }
    String partitions = Words.list(heldPartitions().mapToObj(p -> "p" + p).toList(), 5);
    return List.of(
        Finding.warning(
            OPEN_TRANSACTION,
            "An open transaction holds back up to "
                + Words.count(hidden(), "record")
                + " at the end of "
                + partitions
                + ", not read here.",
            "Run this again once it has ended. If it never does, 'kafka-transactions.sh"
                + " find-hanging' shows its producer."));
  }

  public static boolean isOpenTransaction(Finding note) {
    return note.code().equals(OPEN_TRANSACTION);
  }

  private IntStream heldPartitions() {
    return IntStream.range(0, written.length).filter(p -> written[p] > committed[p]);
  }
}
