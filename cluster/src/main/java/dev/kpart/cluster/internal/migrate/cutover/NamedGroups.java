package dev.kpart.cluster.internal.migrate.cutover;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.groups.GroupSnapshot;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** The consumer groups that move with the topic. Each call to the cluster is for all of them. */
public record NamedGroups(Connection connection, Request request) {
  /** Refuses a kind of group whose offsets cannot be set in a transaction from outside. */
  public void requireMovable() {

    for (GroupSnapshot group : describe()) {
      if (!group.kind().isConsumerGroup()) {
        throw new BadInputException(
            "%s is not a consumer group but a %s group, which cannot be moved; leave it out."
                .formatted(
                    GroupNotes.shown(group.group()),
                    group.kind() == GroupSnapshot.Kind.SHARE ? "share" : "Streams-protocol"));
      }
    }
  }

  /** Returns each group's commits on the source, and refuses one whose offsets stay pending. */
  public Map<String, GroupCommits> commits(TopicInfo source) {
    if (request.mode() == Request.Mode.FOLLOW) {
      // A follower need only stay behind a group, and the commit before a pending one does that.
      return commits(source, Duration.ZERO);
    }
    Map<String, GroupCommits> commits = commits(source, connection.transactionWait());
    commits.forEach(
        (group, committed) -> {
          if (!committed.pending().isEmpty()) {
            throw new BadInputException(
                "Group %s has offsets pending in an open transaction, on %s, so what it has read cannot be told; let that transaction end or time out, and run this again."
                    .formatted(GroupNotes.shown(group), Words.list(committed.pending(), 5)));
          }
        });
    return commits;
  }

  /** Waits until consumers can fetch the offsets that were just committed on the target. */
  void awaitMoved(TopicInfo target) {
    if (commits(target, connection.timeout()).values().stream()
        .anyMatch(group -> !group.pending().isEmpty())) {
      throw connection.explain(
          "see the groups' offsets on " + target.name(), new TimeoutException());
    }
  }

  /** Returns the named groups that have a member, whatever topic it reads. */
  public List<String> active() {
    return describe().stream().filter(GroupSnapshot::hasMembers).map(GroupSnapshot::group).toList();
  }

  /**
   * Offsets committed in a transaction would overwrite a live group's, so this is the only guard.
   */
  public void requireStopped() {
    List<String> active = active();
    if (!active.isEmpty()) {
      throw new BadInputException(
          Prose.of(
              "Group %s is still active; stop its consumers, wait for any static member's session"
                  + " to time out, and run this again. %s copies while they run.",
              GroupNotes.shown(active), Flag.PRECOPY));
    }
  }

  /**
   * Adds every group's offsets to the transaction, on every partition: where one is missing, a
   * consumer skips to the end. They carry no leader epoch, since the source's would stall it.
   */
  void move(State state, Map<String, GroupCommits> commits, Transactions transactions) {
    // The producer remembers one coordinator, and pays a retry for each change.
    Map<String, Integer> coordinators =
        describe().stream()
            .collect(Collectors.toMap(GroupSnapshot::group, GroupSnapshot::coordinator));
    request.groups().stream()
        .sorted(Comparator.comparingInt(name -> coordinators.getOrDefault(name, -1)))
        .forEach(
            name -> {
              State.Group group = requireNonNull(state.groups.get(name));
              String metadata =
                  CommitMetadata.forTarget(requireNonNull(commits.get(name)), state.next());
              Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
              for (int p = 0; p < state.target.size(); p++) {
                long offset =
                    group.resumeAt[p] == State.NONE
                        ? state.target.get(p).verifiedTo
                        : group.resumeAt[p];
                offsets.put(
                    new TopicPartition(request.target(), p),
                    new OffsetAndMetadata(offset, metadata));
              }
              transactions.move(name, offsets);
            });
  }

  private Map<String, GroupCommits> commits(TopicInfo topic, Duration wait) {
    GroupObserver groups = new GroupObserver(connection);
    return groups.commits(request.groups(), topic.topicPartitions(), wait, groups::failForbidden);
  }

  /** On another cluster a group need not exist yet. */
  private List<GroupSnapshot> describe() {
    GroupObserver groups = new GroupObserver(connection);
    return groups.named(request.groups(), groups::failForbidden);
  }
}
