package dev.kpart.cluster.internal.grow;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.ReadingGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Tells, from one look after another, what still stands in the way of adding partitions. */
final class Readiness {

  private final Connection connection;
  private final GrowthRequest request;
  private final UnreadRecords unread;
  private long[] ends = {};
  private long quietSince;
  private boolean seenMoving;
  private @Nullable WritePace pace;
  private Duration quiet = Duration.ZERO;

  Readiness(Connection connection, GrowthRequest request) {
    this.connection = connection;
    this.request = request;
    this.unread = new UnreadRecords(connection);
  }

  /** Returns whether the last look found the topic quiet for the settling time. */
  boolean hasSettled() {
    return quiet.compareTo(request.settle()) >= 0;
  }

  List<Obstacle> obstacles(Observation seen) {
    if (!Arrays.equals(ends, seen.written())) {
      seenMoving = ends.length > 0;
      ends = seen.written();
      quietSince = System.nanoTime();
      pace = null;
      quiet = Duration.ZERO;
    } else {
      quiet = Duration.ofNanos(System.nanoTime() - quietSince);
    }
    List<Obstacle> obstacles = new ArrayList<>();
    boolean written = seenMoving && (quiet.isZero() || !hasSettled());
    if (written) {
      obstacles.add(Obstacle.written(seen.topic()));
    } else if (request.followsPace() && hasSettled()) {
      if (pace == null) {
        pace = WritePace.of(connection, seen);
      }
      if (!pace.hasStopped(quiet)) {
        obstacles.add(Obstacle.seldomWritten(seen.topic(), pace.usualGap()));
      }
    }
    if (seen.ends().hidden() > 0) {
      obstacles.add(Obstacle.openTransaction(seen.ends().heldPartitions().boxed().toList()));
    }
    for (ReadingGroup group : seen.groups()) {
      if (group.hasPendingOffsets()) {
        obstacles.add(Obstacle.pendingOffsets(group));
      } else if (!written) {
        notDrained(seen, group).or(() -> Obstacle.members(group)).ifPresent(obstacles::add);
      }
    }
    return obstacles;
  }

  private Optional<Obstacle> notDrained(Observation seen, ReadingGroup group) {
    if (group.isShareGroup()) {
      return Optional.empty();
    }
    long[] next = seen.firstUnread(group);
    List<Integer> pastEnd =
        IntStream.range(0, next.length).filter(p -> next[p] > ends[p]).boxed().toList();
    if (!pastEnd.isEmpty()) {
      return Optional.of(Obstacle.pastEnd(group, pastEnd));
    }
    List<Integer> behind = unread.partitions(seen, group);
    List<Integer> neverRead =
        seen.withoutOffset(group).stream()
            .map(TopicPartition::partition)
            .filter(behind::contains)
            .toList();
    if (!neverRead.isEmpty()) {
      return Optional.of(Obstacle.noOffset(group, neverRead));
    }
    return behind.isEmpty() ? Optional.empty() : Optional.of(Obstacle.behind(group));
  }
}
