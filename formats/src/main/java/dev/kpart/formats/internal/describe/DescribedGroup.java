package dev.kpart.formats.internal.describe;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.lag.LagSample;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.offsets.TopicOffsets;
import dev.kpart.internal.table.CommittedEnds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What one run of a tool printed about one group. */
final class DescribedGroup {
  final List<OffsetRow> rows = new ArrayList<>();
  final Set<PartitionId> partitions = new HashSet<>();
  @Nullable String state;
  boolean showsMembers = true;

  void add(OffsetRow row) {
    rows.add(row);
    if (row.partition() != null) {
      partitions.add(row.partition());
    }
  }

  /** Returns whether some logs end earlier here than there, and none later. */
  boolean precedes(DescribedGroup other) {
    Map<PartitionId, Long> theirs = other.ends();
    Set<Integer> orders = new HashSet<>();
    ends().forEach((id, end) -> orders.add(Long.compare(end, theirs.getOrDefault(id, end))));
    return orders.contains(-1) && !orders.contains(1);
  }

  /** A topic counts as unseen if it lacks a partition here, or has one that another run lacks. */
  LagSample sample(String name, long millis, DescribedGroup other) {
    Map<PartitionId, Long> ends = ends();
    Map<String, Integer> counts = new TreeMap<>();
    partitions.forEach(id -> counts.merge(id.topic(), id.partition() + 1, Math::max));
    Map<String, TopicOffsets> topics = new TreeMap<>();
    Set<String> unseen = new TreeSet<>();
    counts.forEach(
        (topic, count) -> {
          long[] written =
              PartitionId.all(topic, count).stream()
                  .mapToLong(id -> ends.getOrDefault(id, LagSample.UNKNOWN))
                  .toArray();
          topics.put(
              topic, new TopicOffsets(topic, new long[count], new CommittedEnds(written, written)));
          if (LongStream.of(written).anyMatch(end -> end == LagSample.UNKNOWN)) {
            unseen.add(topic);
          }
        });
    partitions.stream()
        .filter(id -> !other.partitions.contains(id))
        .forEach(id -> unseen.add(id.topic()));
    Map<PartitionId, GroupCommits.Commit> commits = new HashMap<>();
    Map<String, GroupMember> members = new HashMap<>();
    for (OffsetRow row : rows) {
      GroupMember owner =
          row.owner() == null ? null : members.computeIfAbsent(row.owner().id(), id -> empty(row));
      PartitionId id = row.partition();
      if (id == null) {
        continue;
      }
      // Without a commit Kafka's tool shows no lag, since it does not know where the log starts.
      requireNonNull(topics.get(id.topic())).starts()[id.partition()] =
          row.start() >= 0 ? row.start() : row.committed() >= 0 ? 0 : Math.max(0, row.end());
      if (row.committed() >= 0) {
        commits.put(id, new GroupCommits.Commit(row.committed(), ""));
      } else if (row.start() < 0 && row.end() > 0) {
        unseen.add(id.topic());
      }
      if (owner != null) {
        owner.assignment().add(id);
      }
    }
    GroupSnapshot group =
        new GroupSnapshot(
            name,
            GroupSnapshot.Kind.CLASSIC,
            state != null ? state : showsMembers && members.isEmpty() ? "Empty" : "Stable",
            "",
            -1,
            List.copyOf(members.values()),
            List.of(List.copyOf(counts.keySet())),
            new GroupCommits(commits, List.of()));
    return new LagSample(millis, Map.of(name, group), topics, unseen);
  }

  private static GroupMember empty(OffsetRow row) {
    GroupMember owner = requireNonNull(row.owner());
    return new GroupMember(owner.id(), null, owner.clientId(), owner.host(), null, new HashSet<>());
  }

  private Map<PartitionId, Long> ends() {
    return rows.stream()
        .filter(row -> row.partition() != null && row.end() >= 0)
        .collect(Collectors.toMap(OffsetRow::partition, OffsetRow::end));
  }
}
