package dev.kpart.cluster.internal.lag;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;

/** Who is in a group at one moment, and who owns what. */
record Membership(
    List<GroupMember> members,
    Map<TopicPartition, GroupMember> owners,
    boolean settled,
    GroupType type) {
  static Membership of(ConsumerGroupDescription group) {
    Map<TopicPartition, GroupMember> owners = new HashMap<>();
    for (MemberDescription member : group.members()) {
      GroupMember owner = GroupMember.of(member);
      member.assignment().topicPartitions().forEach(partition -> owners.put(partition, owner));
    }
    return new Membership(
        group.members().stream().map(GroupMember::of).sorted(GroupMember.ORDER).toList(),
        owners,
        group.groupState() == GroupState.STABLE || group.members().isEmpty(),
        group.type());
  }

  Set<String> topics() {
    return owners.keySet().stream().map(TopicPartition::topic).collect(Collectors.toSet());
  }
}
