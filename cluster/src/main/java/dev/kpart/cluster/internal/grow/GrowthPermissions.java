package dev.kpart.cluster.internal.grow;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.groups.ReadingGroup;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeShareGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ShareGroupDescription;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/** Finds a missing permission while nothing has been changed yet. */
record GrowthPermissions(Connection connection) {

  void requireAllGroupsListed() {
    var cluster =
        connection
            .admin()
            .describeCluster(new DescribeClusterOptions().includeAuthorizedOperations(true));
    require(
        AclOperation.DESCRIBE,
        connection.await("describe the cluster", cluster.authorizedOperations()),
        "Describe on the cluster. Without it Kafka may leave groups out of its list, so it cannot"
            + " be told that every group has caught up");
  }

  void requireOnTopic(TopicInfo topic) {
    var described =
        connection
            .admin()
            .describeTopics(
                List.of(topic.name()),
                new DescribeTopicsOptions().includeAuthorizedOperations(true));
    for (TopicDescription description :
        connection.await("describe " + topic.name(), described.allTopicNames()).values()) {
      require(
          AclOperation.READ,
          description.authorizedOperations(),
          "Read on the topic, to set the groups' offsets");
      require(
          AclOperation.ALTER,
          description.authorizedOperations(),
          "Alter on the topic, to add partitions");
    }
    if (topic.configs() == null) {
      throw missing("DescribeConfigs on the topic, to tell whether it is compacted");
    }
  }

  void requireOnGroups(List<ReadingGroup> groups) {
    Map<Boolean, List<String>> byShare =
        groups.stream()
            .collect(
                Collectors.partitioningBy(
                    ReadingGroup::isShareGroup,
                    Collectors.mapping(ReadingGroup::group, Collectors.toList())));
    connection
        .admin()
        .describeConsumerGroups(
            byShare.get(false),
            new DescribeConsumerGroupsOptions().includeAuthorizedOperations(true))
        .describedGroups()
        .forEach(
            (group, answer) ->
                requireRead(
                    group, answer.thenApply(ConsumerGroupDescription::authorizedOperations)));
    connection
        .admin()
        .describeShareGroups(
            byShare.get(true), new DescribeShareGroupsOptions().includeAuthorizedOperations(true))
        .describedGroups()
        .forEach(
            (group, answer) ->
                requireRead(group, answer.thenApply(ShareGroupDescription::authorizedOperations)));
  }

  private void requireRead(String group, KafkaFuture<Set<AclOperation>> allowed) {
    String shown = GroupNotes.shown(group);
    require(
        AclOperation.READ,
        connection
            .awaitUnless(
                TopicAuthorizationException.class,
                "describe group " + shown,
                allowed.thenApply(Optional::ofNullable))
            .orElseThrow(
                () ->
                    missing(
                        "Describe on every topic that group "
                            + shown
                            + " reads, since it reads this one too"))
            .orElse(null),
        "Read on group " + shown + ", to set its offsets");
  }

  /** A cluster that does not say what is allowed is taken to allow it. */
  private static void require(
      AclOperation operation, @Nullable Set<AclOperation> allowed, String grant) {
    if (allowed != null && !allowed.contains(operation)) {
      throw missing(grant);
    }
  }

  private static IncompleteException missing(String grant) {
    return new IncompleteException("Nothing was changed: this principal needs " + grant + ".");
  }
}
