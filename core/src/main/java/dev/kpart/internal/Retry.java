package dev.kpart.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Asks again until the answer will do, or the time is up. */
public final class Retry {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(10);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);

  private Retry() {}

  /** Returns the first answer that will do, or else the last. */
  public static <T> T until(Duration limit, Supplier<T> ask, Predicate<T> willDo) {
    long deadline = System.nanoTime() + limit.toNanos();
    Duration pause = FIRST_PAUSE;
    T answer = ask.get();
    while (!willDo.test(answer) && deadline - System.nanoTime() > 0) {
      Pause.of(pause);
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      answer = ask.get();
    }
    return answer;
  }
}
