package dev.kpart.cluster.internal.grow;

import dev.kpart.internal.Pause;
import dev.kpart.internal.Progress;
import dev.kpart.internal.grow.Obstacle;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits until nothing is in the way, and says what is. */
record ObstacleWait(Duration patience, Progress progress) {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

  /** Returns what is left when its patience is over. */
  List<Obstacle> until(Supplier<List<Obstacle>> look, BooleanSupplier settled) {
    long deadline = System.nanoTime() + patience.toNanos();
    String shown = "";
    while (true) {
      List<Obstacle> obstacles = look.get();
      if (obstacles.isEmpty() && settled.getAsBoolean()) {
        return obstacles;
      }
      if (!obstacles.isEmpty() && System.nanoTime() - deadline > 0) {
        return obstacles;
      }
      if (!obstacles.isEmpty() && !obstacles.get(0).state().equals(shown)) {
        shown = obstacles.get(0).state();
        progress.start("waiting: " + shown + ". " + obstacles.get(0).remedy(), -1, "");
      }
      Pause.of(BETWEEN_LOOKS);
    }
  }
}
