package dev.kpart.cluster.internal.grow;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Retry;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthAdvice;
import dev.kpart.internal.grow.GrowthCertificate;
import dev.kpart.internal.grow.GrowthContext;
import dev.kpart.internal.grow.GrowthSnapshot;
import dev.kpart.internal.handover.HandoverLog;
import dev.kpart.internal.handover.Hold.HeldTopic;
import dev.kpart.internal.report.FindingProse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.jspecify.annotations.Nullable;

/** One topic of a growth in place: looks that notice if it has changed, and the change itself. */
final class GrowingTopic {
  final TopicInfo original;
  final UnreadRecords unread;
  private final Connection connection;
  private final int to;
  private final GrowthContext context;

  GrowingTopic(Connection connection, String name, int to, GrowthContext context) {
    this.connection = connection;
    this.to = to;
    this.context = context;
    this.original = connection.describe(name);
    this.unread = new UnreadRecords(connection, original);
  }

  /** Returns the same topic, once it has its partitions. */
  GrowingTopic grown() {
    describeSame();
    return new GrowingTopic(connection, name(), to, context);
  }

  String name() {
    return original.name();
  }

  boolean lacksPartitions() {
    return to > original.partitions();
  }

  /** Refuses at once what no wait would mend, given whether keys are to move. */
  void requirePossible(boolean movesKeys) {
    GrowthPermissions permissions = new GrowthPermissions(connection);
    refuseLastingHarm(original, movesKeys, GrowthChecks.ownership(connection, original));
    permissions.requireAllGroupsListed();
    if (movesKeys) {
      permissions.requireOnTopic(original);
      permissions.requireOnGroups(look(true).groups());
      addPartitions(new CreatePartitionsOptions().validateOnly(true));
    }
  }

  /**
   * While it waits, the topic may be replaced or made compacted, or a Streams application start.
   */
  GrowthSnapshot look(boolean movesKeys) {
    TopicInfo topic = describeSame();
    if (topic.partitions() != original.partitions()) {
      throw new IncompleteException(
          "Someone else has given %s %s meanwhile; look at it again with 'kpart grow'."
              .formatted(topic.name(), Words.count(topic.partitions(), "partition")));
    }
    GrowthSnapshot seen = snapshot(topic, Duration.ZERO);
    refuseLastingHarm(
        topic,
        movesKeys,
        seen.groups().stream().flatMap(group -> group.streamsWarning().stream()).toList());
    return seen;
  }

  /** Brokers hear of the new partitions one by one, and offsets just given may still be pending. */
  GrowthSnapshot lookAtGrown() {
    TopicInfo topic =
        Retry.until(connection.timeout(), this::describeSame, now -> now.partitions() >= to);
    if (topic.partitions() != to) {
      throw new IncompleteException(
          "%s shows %s, not %s."
              .formatted(topic.name(), Words.count(topic.partitions(), "partition"), to));
    }
    return snapshot(topic, connection.transactionWait());
  }

  void addPartitions() {
    addPartitions(new CreatePartitionsOptions());
  }

  HeldTopic held(int from) {
    return new HeldTopic(name(), original.id().toString(), from);
  }

  HandoverLog.@Nullable InForce inForce(HandoverLog log) {
    return log.inForce(name(), original.id().toString());
  }

  List<Finding> certify(
      ControlTopics control, int from, @Nullable String scheme, GrowthSnapshot drained) {
    List<String> groups = drained.orderedGroups().stream().map(ReadingGroup::group).toList();
    List<Long> ends = Arrays.stream(drained.offsets().written()).boxed().toList();
    return (from == to && scheme == null) || !original.hasId()
        ? List.of()
        : control.certify(
            new GrowthCertificate(held(from), to, scheme, ends, groups),
            original.replicationFactor());
  }

  private void addPartitions(CreatePartitionsOptions options) {
    if (lacksPartitions()) {
      connection.await(
          "add partitions to " + name(),
          connection
              .admin()
              .createPartitions(Map.of(name(), NewPartitions.increaseTo(to)), options)
              .all());
    }
  }

  private void refuseLastingHarm(TopicInfo topic, boolean movesKeys, List<Finding> checks) {
    new GrowthAdvice(topic.source(), topic.partitions(), to, movesKeys, context)
        .refuseLastingHarm(checks);
  }

  private TopicInfo describeSame() {
    return connection
        .describeIfExists(name())
        .filter(now -> now.id().equals(original.id()))
        .orElseThrow(
            () ->
                new IncompleteException(
                    "Topic %s was deleted or created anew meanwhile.".formatted(name())));
  }

  /** Fails if a group may not be described, since what it has read then cannot be told. */
  private GrowthSnapshot snapshot(TopicInfo topic, Duration wait) {
    List<Finding> notes = new ArrayList<>();
    GrowthSnapshot seen = GrowthChecks.look(connection, topic, wait, notes);
    for (Finding note : notes) {
      if (GroupCode.GROUP_SKIPPED.is(note)) {
        throw new IncompleteException(FindingProse.of(note).joined());
      }
    }
    return seen;
  }
}
