package dev.kpart.internal.producers;

import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.time.Duration;

/**
 * Whether a topic's producers have stopped.
 *
 * @param remaining how much longer the topic must get no record
 * @param reason what stands in the way, in words that stay the same for as long as it lasts; empty
 *     if nothing does
 */
public record ProducerStatus(Kind kind, Duration remaining, String reason) {
  public enum Kind {
    /** A record was seen to arrive, too lately. */
    WRITING,
    /** No record was seen to arrive, but the topic has hardly been watched. */
    SETTLING,
    /** A producer that writes seldom may only be between two records. */
    TOO_SOON,
    STOPPED
  }

  public boolean stopped() {
    return kind == Kind.STOPPED;
  }

  public CharSequence remedy() {
    return kind == Kind.TOO_SOON
        ? Prose.of(
            "Wait for %s more, or %s if you know that they have.",
            Words.duration(remaining.toMillis()), Flag.SETTLE.after("give"))
        : "Stop its producers.";
  }
}
