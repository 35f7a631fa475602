package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Run;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The steps as the command logs them, with about how long each takes here. */
enum Phase {
  CHECKING(300),
  SURVEYING(150),
  ORDERING(80),
  PREPARING(400),
  COPYING(700),
  VERIFYING(60),
  RESTORING_SETTINGS(15),
  MOVING_GROUPS(40);

  final int millis;

  Phase(int millis) {
    this.millis = millis;
  }

  /** Returns the last phase that a log names, or null. */
  static Phase last(String log) {
    return log.lines()
        .flatMap(line -> Stream.of(values()).filter(phase -> phase.isNamedBy(line)))
        .reduce((first, second) -> second)
        .orElse(null);
  }

  private boolean isNamedBy(String line) {
    return line.endsWith("Z " + name().toLowerCase(Locale.ROOT).replace('_', ' '));
  }

  /** Polls closely, since some phases last only milliseconds. */
  void await(Run.Running running) {
    long deadline = System.nanoTime() + Duration.ofMinutes(5).toNanos();
    while (running.process().isAlive()) {
      Phase now = last(running.err());
      if (now != null && now.compareTo(this) >= 0) {
        return;
      }
      assertThat(deadline - System.nanoTime()).as("time left to reach %s", this).isPositive();
      LockSupport.parkNanos(2_000_000);
    }
  }
}
