package dev.kpart.internal.groups;

import dev.kpart.internal.offsets.PartitionId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one group has committed. For a share group, these are its start offsets.
 *
 * @param offsets for a pending partition, the commit before the pending one, if there is one
 * @param pending those of the partitions asked about on which an open transaction is about to
 *     commit
 */
public record GroupCommits(Map<PartitionId, Commit> offsets, List<PartitionId> pending) {
  public static final GroupCommits NONE = new GroupCommits(Map.of(), List.of());

  /**
   * One partition's offset.
   *
   * @param lag as the broker counts it for a share group, whose members finish records in any order
   */
  public record Commit(long offset, String metadata, @Nullable Long lag) {
    public Commit(long offset, String metadata) {
      this(offset, metadata, null);
    }
  }

  public boolean isEmpty() {
    return offsets.isEmpty() && pending.isEmpty();
  }

  /** Returns the offsets without their metadata. */
  public Map<PartitionId, Long> positions() {
    return offsets.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, commit -> commit.getValue().offset()));
  }

  /** The same by partition number, for commits on one topic. */
  public Map<Integer, Long> byNumber() {
    return offsets.entrySet().stream()
        .collect(
            Collectors.toMap(
                commit -> commit.getKey().partition(), commit -> commit.getValue().offset()));
  }

  public Set<String> topics() {
    return Stream.concat(offsets.keySet().stream(), pending.stream())
        .map(PartitionId::topic)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Adds commits that were fetched more exactly, which take the place of these. */
  public GroupCommits and(GroupCommits exact) {
    Map<PartitionId, Commit> all = new HashMap<>(offsets);
    all.putAll(exact.offsets);
    return new GroupCommits(all, exact.pending);
  }
}
