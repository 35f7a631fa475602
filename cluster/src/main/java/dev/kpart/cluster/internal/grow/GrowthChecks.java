package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.cluster.internal.producers.RecentWrites;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthRisks;
import dev.kpart.internal.grow.GrowthSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Looks at what adding partitions would put at risk. A look that needs more rights becomes a note.
 */
public final class GrowthChecks {
  private GrowthChecks() {}

  public static List<Finding> run(Connection connection, String name) {
    return run(connection, name, List.of());
  }

  /** The same where these topics change along with it, so that no join with them breaks. */
  public static List<Finding> run(Connection connection, String name, List<String> along) {
    TopicInfo topic = connection.describe(name);
    List<Finding> findings = new ArrayList<>(ownership(connection, topic));
    GrowthSnapshot all = look(connection, topic, connection.transactionWait(), findings);
    GrowthSnapshot seen =
        new GrowthSnapshot(
            all.groups().stream().map(group -> group.ignoring(along)).toList(), all.offsets());
    List<String> others =
        seen.groups().stream()
            .map(ReadingGroup::otherTopics)
            .flatMap(List::stream)
            .distinct()
            .toList();
    Map<String, Integer> counts = new HashMap<>();
    connection
        .await(
            "describe " + Words.list(others, 8),
            connection.admin().describeTopics(others).allTopicNames())
        .forEach((other, found) -> counts.put(other, found.partitions().size()));
    findings.addAll(
        GrowthRisks.of(seen, counts, RecentWrites.remembered(connection, topic).orElse(null)));
    return findings;
  }

  static List<Finding> ownership(Connection connection, TopicInfo topic) {
    return GrowthRisks.ownership(
        topic.source(), topic.internal(), new GroupObserver(connection)::committingNames);
  }

  static GrowthSnapshot look(
      Connection connection, TopicInfo topic, Duration wait, List<Finding> notes) {
    return new GrowthSnapshot(
        new GroupObserver(connection).readers(topic, wait, notes), connection.offsets().of(topic));
  }
}
