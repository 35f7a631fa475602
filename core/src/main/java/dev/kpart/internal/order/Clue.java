package dev.kpart.internal.order;

import dev.kpart.audit.OrderCheck.Cause;
import dev.kpart.internal.records.RecordView;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one record that is out of order or repeated says of why. */
enum Clue {
  /** It is new, and another producer's record has overtaken it. */
  OVERTAKEN(Cause.CONCURRENT_WRITERS),
  /** Another producer has just written another value under the same number. */
  SAME_NUMBER_TWICE(Cause.CONCURRENT_WRITERS),
  /** A producer without idempotence has just written it once before, with the same timestamp. */
  SENT_TWICE(Cause.RETRIES),
  /** Such a producer made its whole batch before the one that has overtaken it. */
  BATCH_OVERTAKEN(Cause.RETRIES),
  /** It was written before, and not by a client that is still retrying. */
  SENT_AGAIN(Cause.REPLAY),
  /** One idempotent producer wrote it and what overtook it, so they were sent in this order. */
  SENT_SO(Cause.CANNOT_TELL),
  /** Its number was used before for another value. */
  NUMBER_REUSED(Cause.CANNOT_TELL),
  /**
   * It was just written before with the same timestamp, by a producer of which nothing is known.
   */
  RETRY_OR_REPLAY(Cause.CANNOT_TELL),
  /** It is older than all of its key that is remembered. */
  TOO_FAR_BACK(Cause.CANNOT_TELL),
  NONE(Cause.CANNOT_TELL);

  /** delivery.timeout.ms is two minutes in Java and five in librdkafka. */
  static final long RETRY_MILLIS = Duration.ofMinutes(5).toMillis();

  final Cause cause;

  Clue(Cause cause) {
    this.cause = cause;
  }

  /** Judges a record whose number has not come before, by those that it should have preceded. */
  static Clue ofNew(SequencedRecord late, List<SequencedRecord> overtakers) {
    RecordSender sender = late.sender();
    if (overtakers.stream().anyMatch(other -> other.sender().differsFrom(sender))) {
      return OVERTAKEN;
    }
    if (overtakers.isEmpty()) {
      return NONE;
    }
    if (sender.producerId() != RecordView.NO_PRODUCER) {
      return SENT_SO;
    }
    // One producer fills its batches one after the other, where those of several overlap in time.
    boolean wasDelayed =
        sender.lacksIdempotence()
            && !late.isOverdue()
            && late.batchLastTime() >= 0
            && overtakers.stream()
                .allMatch(
                    other ->
                        late.batchLastTime() <= other.batchFirstTime()
                            && late.batchFirstTime() < other.batchLastTime()
                            && other.time() - late.time() <= RETRY_MILLIS);
    return wasDelayed ? BATCH_OVERTAKEN : NONE;
  }

  /**
   * Judges a record whose number has come before.
   *
   * @param original the first with that number; null if it is too far back
   * @param previous the key's record just before
   * @param latestTime the latest timestamp that the key has had
   */
  static Clue ofSecond(
      SequencedRecord again,
      @Nullable SequencedRecord original,
      SequencedRecord previous,
      long latestTime) {
    if (original == null) {
      return TOO_FAR_BACK;
    }
    RecordSender sender = again.sender();
    boolean isOther = original.sender().differsFrom(sender);
    if (original.checksum() != again.checksum()) {
      return isOther && original.equals(previous) ? SAME_NUMBER_TWICE : NUMBER_REUSED;
    }
    boolean isRecent = Math.max(again.time(), latestTime) - original.time() <= RETRY_MILLIS;
    if (isOther || !isRecent || sender.producerId() != RecordView.NO_PRODUCER) {
      return SENT_AGAIN;
    }
    // A retry keeps its timestamps, unless the broker sets them.
    boolean mayBeRestamped =
        again.time() < 0 || (sender.lacksIdempotence() && again.batchLastTime() < 0);
    if (mayBeRestamped || original.time() == again.time()) {
      return sender.lacksIdempotence() && !mayBeRestamped && !again.isOverdue()
          ? SENT_TWICE
          : RETRY_OR_REPLAY;
    }
    return SENT_AGAIN;
  }
}
