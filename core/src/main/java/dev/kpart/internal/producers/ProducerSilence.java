package dev.kpart.internal.producers;

import dev.kpart.internal.Words;
import dev.kpart.internal.producers.ProducerStatus.Kind;
import dev.kpart.internal.producers.WriteHistory.Pace;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Tells, from one look at a topic's ends after another, whether its producers have stopped. Two
 * quiet seconds do not show that of one that writes every ten, so each must have been silent for
 * clearly longer than its usual pause.
 */
public final class ProducerSilence {
  public static final Duration USUAL_SETTLE = Duration.ofSeconds(2);

  private static final double PAUSES_OF_SILENCE = 1.5;

  private final String topic;
  private final @Nullable Duration settle;
  private final Duration leastSilence;
  private long[] ends = {};
  private long quietSince;
  private boolean seenMoving;
  private @Nullable List<Pace> paces;

  /** A user who gives a settling time vouches that so much silence is enough. */
  public ProducerSilence(String topic, @Nullable Duration settle) {
    this(topic, settle, Duration.ZERO);
  }

  /** The same where, unless the user vouches, any producer must have been silent for so long. */
  public ProducerSilence(String topic, @Nullable Duration settle, Duration leastSilence) {
    this.leastSilence = leastSilence;
    this.topic = topic;
    this.settle = settle;
  }

  /**
   * Takes the ends, and a time in milliseconds at which they held.
   *
   * @param history asked once for each time that the topic comes to rest
   */
  public ProducerStatus look(long[] written, long now, Supplier<WriteHistory> history) {
    boolean moved = ends.length > 0 && !Arrays.equals(ends, written);
    if (moved || ends.length == 0) {
      ends = written.clone();
      quietSince = now;
      seenMoving = moved;
      paces = null;
    }
    // The past is read while the topic settles, so that it adds nothing to a cut-over's pause.
    if (settle == null && paces == null && !moved) {
      paces = history.get().paces();
    }
    long left = quietSince + Objects.requireNonNullElse(settle, USUAL_SETTLE).toMillis() - now;
    if (moved || (left > 0 && seenMoving)) {
      return status(Kind.WRITING, left, topic + " is still being written");
    }
    return left > 0
        ? status(Kind.SETTLING, left, "")
        : byPace(Objects.requireNonNullElse(paces, List.of()), now);
  }

  private ProducerStatus byPace(List<Pace> all, long now) {
    // A record that was seen to arrive shows by how much the timestamps are behind.
    long newest = all.stream().mapToLong(Pace::lastWrite).max().orElse(0);
    long behind = seenMoving ? Math.max(0, quietSince - newest) : 0;
    // And none was written after the ends came to rest, even if its producer's clock is fast.
    ToLongFunction<Pace> due =
        pace ->
            Math.min(pace.lastWrite(), quietSince - behind)
                + behind
                + Math.max(leastSilence.toMillis(), Math.round(PAUSES_OF_SILENCE * pace.pause()));
    return all.stream()
        .max(Comparator.comparingLong(due))
        .filter(pace -> due.applyAsLong(pace) > now)
        .map(pace -> status(Kind.TOO_SOON, due.applyAsLong(pace) - now, tooSoon(pace)))
        .orElse(status(Kind.STOPPED, 0, ""));
  }

  private String tooSoon(Pace pace) {
    return "a producer writes to %s %s, so it is too soon to tell that the producers have stopped"
        .formatted(
            topic,
            pace.measured() ? "about every " + Words.duration(pace.pause()) : "now and then");
  }

  private static ProducerStatus status(Kind kind, long remainingMillis, String reason) {
    return new ProducerStatus(kind, Duration.ofMillis(Math.max(0, remainingMillis)), reason);
  }
}
