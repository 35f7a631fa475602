package dev.kpart.internal.groups;

import dev.kpart.Key;
import dev.kpart.internal.offsets.PartitionId;
import java.util.Comparator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A member of a group. Only its id is sure to be its own.
 *
 * @param instanceId null unless it is a static member
 * @param subscription null if it was not asked for, or the broker does not tell: in a classic
 *     group's rebalance, and for a pattern that the broker matches
 */
public record GroupMember(
    String id,
    @Nullable String instanceId,
    String clientId,
    String host,
    @Nullable Set<String> subscription,
    Set<PartitionId> assignment) {
  public static final Comparator<GroupMember> ORDER =
      Comparator.comparing(GroupMember::clientId)
          .thenComparing(GroupMember::host)
          .thenComparing(GroupMember::id);

  public GroupMember withSubscription(@Nullable Set<String> topics) {
    return new GroupMember(id, instanceId, clientId, host, topics, assignment);
  }

  public String shown() {
    return "member " + Key.of(clientId).quoted() + " on " + host;
  }
}
