package dev.kpart.cluster.internal.grow;

import dev.kpart.internal.grow.HandoverReadiness;
import dev.kpart.internal.grow.Obstacle;
import dev.kpart.internal.grow.Roster.Heard;
import dev.kpart.internal.handover.HandoverLog.InForce;
import dev.kpart.internal.handover.Hold;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The producers with the plug-in that write to some topics, by their latest reports.
 *
 * @param gone the ids of those that do not count once they are silent
 */
record HeldProducers(ControlTopics control, List<String> topics, Set<Long> gone) {

  List<Heard> all() {
    // The time first: nobody may expire while the reports are being read.
    long now = control.now();
    return control.roster().writers(topics, now).stream()
        .filter(heard -> !(heard.isSilent(now) && gone.contains(heard.report().id)))
        .toList();
  }

  List<Obstacle> unfit(Duration hold) {
    return HandoverReadiness.members(all(), topics, hold, control.now());
  }

  List<Obstacle> unflushed(Hold hold) {
    List<Obstacle> obstacles = new ArrayList<>(unfit(Duration.ofMillis(hold.limitMillis)));
    obstacles.addAll(HandoverReadiness.unflushed(all(), hold));
    return obstacles;
  }

  /** Returns those that have not said that they follow the topic's last handover. */
  List<Heard> unconfirmed(GrowingTopic topic) {
    InForce now = topic.inForce(control.log());
    return all().stream()
        .filter(heard -> heard.report().topics.contains(topic.name()))
        .filter(
            heard -> now != null && !heard.report().kept.contains(Objects.requireNonNull(now.by)))
        .toList();
  }
}
