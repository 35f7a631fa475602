package dev.kpart.internal.groups;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** What any report says of groups that could not be seen in full. */
public final class GroupNotes {
  private GroupNotes() {}

  private static Finding pendingOffsets(String group, List<?> partitions) {
    return GroupCode.OFFSETS_PENDING
        .warning(
            "Group %s has offsets pending in an open transaction, on %s. Its earlier offsets are used, so it may have read further."
                .formatted(shown(group), Words.list(partitions, 5)),
            "Run this again once the transaction has ended.")
        .about(group);
  }

  public static String shown(String group) {
    return Key.of(group).quoted();
  }

  public static String shown(Collection<String> groups) {
    return Words.list(groups.stream().map(GroupNotes::shown).toList(), 5);
  }

  public static List<Finding> skipped(Collection<String> forbidden) {
    return forbidden.isEmpty()
        ? List.of()
        : List.of(
            GroupCode.GROUP_SKIPPED.warning(
                "Not checked, for lack of permission: group " + shown(forbidden) + ".",
                "Grant this principal Describe on the group."));
  }

  public static List<Finding> pending(Map<String, GroupCommits> commits) {
    return commits.entrySet().stream()
        .filter(group -> !group.getValue().pending().isEmpty())
        .map(group -> GroupNotes.pendingOffsets(group.getKey(), group.getValue().pending()))
        .toList();
  }
}
