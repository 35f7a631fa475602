package dev.kpart.cluster.internal.migrate.cutover;

import dev.kpart.internal.groups.GroupCommits;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The text that a group commits beside its offsets. It often describes its own partition, as a list
 * of finished offsets does, and on another partition would make the group skip records.
 */
public final class CommitMetadata {
  private CommitMetadata() {}

  /**
   * Returns the text for the target, which is empty unless it cannot be about a partition: several
   * have the same, and the group has read them all to their ends.
   */
  static String forTarget(GroupCommits commits, long[] ends) {
    List<String> texts =
        commits.offsets().values().stream().map(GroupCommits.Commit::metadata).distinct().toList();
    Map<Integer, Long> positions = commits.byNumber();
    boolean drained =
        IntStream.range(0, ends.length).allMatch(p -> positions.getOrDefault(p, -1L) >= ends[p]);
    return drained && ends.length > 1 && texts.size() == 1 ? texts.get(0) : "";
  }

  public static boolean staysBehind(GroupCommits commits, long[] ends) {
    return forTarget(commits, ends).isEmpty()
        && commits.offsets().values().stream().anyMatch(commit -> !commit.metadata().isEmpty());
  }
}
