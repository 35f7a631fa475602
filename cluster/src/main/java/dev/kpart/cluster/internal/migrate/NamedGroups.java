package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.scan.GroupChoice;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.GroupOffsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** The consumer groups that move with the topic. */
record NamedGroups(Connection connection, Request request) {

  /** Returns each named group's offsets, with {@link State#NONE} where it has committed none. */
  Map<String, long[]> committed(TopicInfo topic) {
    Map<String, long[]> committed = new TreeMap<>();
    for (String group : request.groups()) {
      var spec = new ListConsumerGroupOffsetsSpec().topicPartitions(topic.topicPartitions());
      // Without this, offsets that were just committed in a transaction may be missed.
      var stable = new ListConsumerGroupOffsetsOptions().requireStable(true);
      Map<TopicPartition, OffsetAndMetadata> offsets =
          connection.await(
              "fetch the offsets of group " + shown(group),
              connection
                  .admin()
                  .listConsumerGroupOffsets(Map.of(group, spec), stable)
                  .partitionsToOffsetAndMetadata(group));
      committed.put(
          group,
          topic.topicPartitions().stream()
              .map(offsets::get)
              .mapToLong(offset -> offset == null ? State.NONE : offset.offset())
              .toArray());
    }
    return committed;
  }

  /** Returns the named groups that have a member, whatever topic it reads. */
  List<String> active() {
    return request.groups().stream().filter(this::isActive).map(NamedGroups::shown).toList();
  }

  /**
   * Offsets committed in a transaction would overwrite a live group's, so this is the only guard.
   */
  void requireStopped() {
    List<String> active = active();
    if (!active.isEmpty()) {
      throw new BadInputException(
          ("Group %s is still active; stop its consumers, wait for any static member's session to"
                  + " time out, and run this again. --precopy copies while they run.")
              .formatted(Words.list(active, 5)));
    }
  }

  /** Returns the groups with offsets on the source that were not named. */
  List<String> unnamed(TopicInfo source) {
    return new GroupChoice(List.of(), true)
        .fetch(connection, source, new ArrayList<>()).stream()
            .map(GroupOffsets::group)
            .filter(group -> !request.groups().contains(group))
            .toList();
  }

  /**
   * Adds every group's offsets to the transaction, on every partition: where one is missing, a
   * consumer skips to the end. They carry no leader epoch, since the source's would stall it.
   */
  void move(State state, Transactions transactions) {
    state.groups.forEach(
        (name, group) -> {
          Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
          for (int p = 0; p < state.target.size(); p++) {
            long offset =
                group.resumeAt[p] == State.NONE
                    ? state.target.get(p).verifiedTo
                    : group.resumeAt[p];
            offsets.put(new TopicPartition(request.target(), p), new OffsetAndMetadata(offset));
          }
          try (var outsider = connection.consumer(Map.of("group.id", name))) {
            transactions.move(outsider.groupMetadata(), offsets);
          }
        });
  }

  static String shown(String group) {
    return Key.of(group).quoted();
  }

  private boolean isActive(String group) {
    return connection
        .awaitUnless(
            GroupIdNotFoundException.class,
            "describe group " + shown(group),
            connection.admin().describeConsumerGroups(List.of(group)).all())
        .map(described -> !requireNonNull(described.get(group)).members().isEmpty())
        .orElseThrow(
            () ->
                new BadInputException(
                    ("%s is not a consumer group; a share group or a Streams-protocol group cannot"
                            + " be moved, so leave it out.")
                        .formatted(shown(group))));
  }
}
