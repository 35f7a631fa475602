package dev.kpart.cluster.internal.grow;

import dev.kpart.internal.Retry;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthSnapshot;
import dev.kpart.internal.grow.HandoverReadiness;
import dev.kpart.internal.grow.Obstacle;
import dev.kpart.internal.grow.RecordsInHand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A rehearsal with no producer held: how long the groups take to commit up to the ends of now.
 *
 * @param inHand the time that they would get after that, for their {@link RecordsInHand}
 */
record DrainForecast(Duration time, Duration inHand, List<Obstacle> obstacles) {

  /** The second starts just after a commit, as the hold then will, and so is the longer. */
  static DrainForecast of(
      List<GrowingTopic> topics, Function<GrowingTopic, GrowthSnapshot> look, Duration hold) {
    DrainForecast first = once(topics, look, hold);
    return first.obstacles.isEmpty() ? once(topics, look, hold) : first;
  }

  private static DrainForecast once(
      List<GrowingTopic> topics, Function<GrowingTopic, GrowthSnapshot> look, Duration hold) {
    long began = System.nanoTime();
    Map<GrowingTopic, GrowthSnapshot> latest = new HashMap<>();
    List<Obstacle> slow =
        Retry.until(
            HandoverReadiness.toDrain(hold),
            () -> {
              List<Obstacle> behind = new ArrayList<>();
              for (GrowingTopic topic : topics) {
                GrowthSnapshot now = look.apply(topic);
                // The ends stay those of the first look.
                GrowthSnapshot seen =
                    new GrowthSnapshot(now.groups(), latest.getOrDefault(topic, now).offsets());
                latest.put(topic, seen);
                for (ReadingGroup group : seen.orderedGroups()) {
                  if (!topic.unread.partitions(seen, group).isEmpty()) {
                    behind.add(HandoverReadiness.slow(group.shown(), hold));
                  }
                }
              }
              return behind;
            },
            List::isEmpty);
    return new DrainForecast(
        Duration.ofNanos(System.nanoTime() - began),
        RecordsInHand.time(latest.values(), hold),
        slow.stream().distinct().toList());
  }
}
