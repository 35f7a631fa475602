package dev.kpart.cluster.internal.batches;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.Deadline;
import dev.kpart.internal.groups.GroupSnapshot;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.protocol.types.SchemaException;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ConsumerGroupDescribeRequest;
import org.apache.kafka.common.requests.ConsumerGroupDescribeResponse;
import org.apache.kafka.common.requests.DescribeGroupsRequest;
import org.apache.kafka.common.requests.DescribeGroupsResponse;
import org.jspecify.annotations.Nullable;

/**
 * Asks a coordinator what some groups' members subscribe to. Kafka's admin client gets that too,
 * but drops it.
 */
public final class Subscriptions {
  private static final long POLL_MILLIS = 50;

  private Subscriptions() {}

  /**
   * Returns the topics by member id, for those members of which the broker tells them. It throws
   * Kafka's exceptions.
   */
  public static Map<String, Set<String>> of(
      Connection connection, Node coordinator, GroupSnapshot.Kind kind, List<String> groups) {
    AbstractRequest.Builder<?> request =
        kind == GroupSnapshot.Kind.CLASSIC
            ? new DescribeGroupsRequest.Builder(new DescribeGroupsRequestData().setGroups(groups))
            : new ConsumerGroupDescribeRequest.Builder(
                new ConsumerGroupDescribeRequestData().setGroupIds(groups));
    AbstractResponse answer = ask(connection, coordinator, request);
    Map<String, Set<String>> topics = new HashMap<>();
    if (answer instanceof DescribeGroupsResponse classic) {
      classic.data().groups().stream()
          .flatMap(found -> found.members().stream())
          .forEach(
              member ->
                  topics(member.memberMetadata())
                      .ifPresent(names -> topics.put(member.memberId(), names)));
    } else if (answer instanceof ConsumerGroupDescribeResponse consumer) {
      // The broker does not tell which topics a pattern matches.
      consumer.data().groups().stream()
          .flatMap(found -> found.members().stream())
          .filter(member -> Objects.requireNonNullElse(member.subscribedTopicRegex(), "").isEmpty())
          .forEach(
              member -> topics.put(member.memberId(), Set.copyOf(member.subscribedTopicNames())));
    }
    return topics;
  }

  /** The metadata is empty during a rebalance, and a client may put anything there. */
  private static Optional<Set<String>> topics(byte[] metadata) {
    try {
      return metadata.length == 0
          ? Optional.empty()
          : Optional.of(
              Set.copyOf(
                  ConsumerProtocol.deserializeSubscription(ByteBuffer.wrap(metadata)).topics()));
    } catch (SchemaException notAConsumers) {
      return Optional.empty();
    }
  }

  private static @Nullable AbstractResponse ask(
      Connection connection, Node broker, AbstractRequest.Builder<?> request) {
    try (Leaders client = connection.reader(null, Map.of(), Leaders::new, Leaders::metrics)) {
      Deadline deadline = connection.deadline();
      while (!client.isReady(broker)) {
        deadline.check();
        client.poll(POLL_MILLIS);
      }
      List<ClientResponse> answers = new ArrayList<>();
      client.send(broker, request, answers::add);
      while (answers.isEmpty()) {
        deadline.check();
        client.poll(POLL_MILLIS);
      }
      return answers.get(0).responseBody();
    }
  }
}
