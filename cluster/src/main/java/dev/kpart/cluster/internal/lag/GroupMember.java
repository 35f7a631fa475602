package dev.kpart.cluster.internal.lag;

import java.util.Comparator;
import org.apache.kafka.clients.admin.MemberDescription;

/** A member of a group. Only its id is sure to be its own. */
record GroupMember(String id, String clientId, String host) {
  static final Comparator<GroupMember> ORDER =
      Comparator.comparing(GroupMember::clientId)
          .thenComparing(GroupMember::host)
          .thenComparing(GroupMember::id);

  static GroupMember of(MemberDescription member) {
    return new GroupMember(
        member.consumerId(), member.clientId(), member.host().replaceFirst("^/", ""));
  }
}
