package dev.kpart.internal.grow;

import dev.kpart.internal.groups.GroupCommits.Commit;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.offsets.PartitionId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Kafka takes no offset for a partition before it exists. A member that gets the partition first
 * finds no offset, and may reset to the end at any later time. So kpart marks its offsets in their
 * metadata, and nothing may be written there while such a member could be left.
 *
 * <p>A member that gets the partition after the offset has been seen there is safe. So is one that
 * has committed over the mark, since it has a position.
 */
public final class OffsetMarks {
  /** The mark. Once the member in doubt is known, a space and its id may follow. */
  public static final String GIVEN = "kpart-grow";

  private record Place(String group, PartitionId partition) {}

  private final Map<Place, String> suspects = new HashMap<>();

  /** Returns whether {@link #sort} has anything to do for a group. */
  public boolean hasUnsorted(ReadingGroup group) {
    return group.positions().keySet().stream().anyMatch(p -> isUnsorted(group.snapshot(), p));
  }

  /**
   * Notes who holds each marked partition, and returns those that nobody does.
   *
   * @param group described <em>after</em> its commits were fetched
   */
  public List<PartitionId> sort(GroupSnapshot group) {
    // In a rebalance the broker does not tell what a classic group's members keep.
    if (group.kind() == GroupSnapshot.Kind.CLASSIC && !group.isSettled()) {
      return List.of();
    }
    Map<PartitionId, GroupMember> owners = group.owners();
    List<PartitionId> unsorted =
        group.commits().offsets().keySet().stream().filter(p -> isUnsorted(group, p)).toList();
    for (PartitionId partition : unsorted) {
      GroupMember owner = owners.get(partition);
      suspects.put(new Place(group.group(), partition), owner == null ? "" : owner.id());
    }
    return unsorted.stream().filter(p -> !owners.containsKey(p)).toList();
  }

  /** Returns the marks that tell a later run whom this one has found in doubt. */
  public Map<PartitionId, String> toKeep(ReadingGroup group) {
    Map<PartitionId, String> marks = new HashMap<>();
    for (PartitionId partition : group.positions().keySet()) {
      String suspect = suspects.get(new Place(group.group(), partition));
      if (suspect != null && mark(group.snapshot(), partition).equals(GIVEN)) {
        marks.put(partition, GIVEN + " " + suspect);
      }
    }
    return marks;
  }

  /** Returns an obstacle for each member that may yet reset on a marked partition. */
  public List<Obstacle> doubts(ReadingGroup group) {
    // A first offset that is still pending may have a mark that cannot be seen yet.
    if (!group.positions().keySet().containsAll(group.snapshot().commits().pending())) {
      return List.of(Obstacle.pendingOffsets(group));
    }
    Map<PartitionId, GroupMember> owners = group.snapshot().owners();
    Map<String, List<Integer>> doubted = new TreeMap<>();
    for (PartitionId partition : group.positions().keySet()) {
      inDoubt(group, partition, owners)
          .ifPresent(
              who ->
                  doubted
                      .computeIfAbsent(who, unused -> new ArrayList<>())
                      .add(partition.partition()));
    }
    return doubted.entrySet().stream()
        .map(
            one ->
                new Obstacle(
                    "in group %s, %s may have got %s before its offset was there, and could skip the first records"
                        .formatted(
                            group.shown(),
                            one.getKey(),
                            Obstacle.named(one.getValue().stream().sorted().toList())),
                    "Restart that consumer, unless it commits there by itself."))
        .toList();
  }

  private Optional<String> inDoubt(
      ReadingGroup group, PartitionId partition, Map<PartitionId, GroupMember> owners) {
    String mark = mark(group.snapshot(), partition);
    String suspect =
        mark.equals(GIVEN)
            ? suspects.get(new Place(group.group(), partition))
            : mark.startsWith(GIVEN + " ") ? mark.substring(GIVEN.length() + 1) : "";
    if (suspect == null) {
      return Optional.of("a member");
    }
    // It holds the partition until another does, even while none is shown to.
    return group.snapshot().members().stream()
        .filter(member -> member.id().equals(suspect))
        .filter(member -> member.equals(owners.getOrDefault(partition, member)))
        .findAny()
        .map(GroupMember::shown);
  }

  private boolean isUnsorted(GroupSnapshot group, PartitionId partition) {
    return mark(group, partition).equals(GIVEN)
        && !suspects.containsKey(new Place(group.group(), partition));
  }

  private static String mark(GroupSnapshot group, PartitionId partition) {
    Commit commit = group.commits().offsets().get(partition);
    return commit == null ? "" : commit.metadata();
  }
}
