package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.groups.Commits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The text that a group has committed beside its offsets. Kafka gives it no meaning, so it moves as
 * it is.
 *
 * @param bySource for each source partition; empty where there is none
 */
record CommitMetadata(List<String> bySource) {
  static CommitMetadata of(Commits commits, int partitions) {
    List<String> bySource = new ArrayList<>(Collections.nCopies(partitions, ""));
    commits
        .offsets()
        .forEach((partition, commit) -> bySource.set(partition.partition(), commit.metadata()));
    return new CommitMetadata(bySource);
  }

  /**
   * Where the new count is a multiple of the old, this is the partition that the keys came from.
   */
  String forTarget(int partition) {
    String own = bySource.get(partition % bySource.size());
    return own.isEmpty() && texts().size() == 1 ? texts().get(0) : own;
  }

  /** Returns the different texts, without the empty one. */
  List<String> texts() {
    return bySource.stream().filter(text -> !text.isEmpty()).distinct().toList();
  }
}
