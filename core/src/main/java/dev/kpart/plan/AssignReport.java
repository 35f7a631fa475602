package dev.kpart.plan;

import dev.kpart.Finding;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How each assignor would share a consumer group's partitions. Partitions are written as Kafka
 * writes them, {@code orders-0}. Later releases may add components.
 *
 * @param group the live group that was read; null for one that was described
 * @param topics each topic's partition count at the start, by name
 * @param consumers how many members there are at the start
 * @param partitions how many partitions they subscribe to at the start
 * @param assignors one outcome for each assignor
 * @param findings why members are idle, the best alternative, and what was assumed
 */
public record AssignReport(
    @Nullable Group group,
    Map<String, Integer> topics,
    int consumers,
    int partitions,
    List<Outcome> assignors,
    List<Finding> findings) {

  /** Copies the collections. */
  public AssignReport {
    topics = Collections.unmodifiableMap(new TreeMap<>(topics));
    assignors = List.copyOf(assignors);
    findings = List.copyOf(findings);
  }

  /** Whether something can be relied on. */
  public enum Promise {
    /** It holds, by the assignor's design. */
    YES,
    /** It does not hold. */
    NO,
    /** It may happen, but depends on random ids, the order of joining or the number of members. */
    BY_CHANCE
  }

  /**
   * A live group as it was read.
   *
   * @param group its id
   * @param protocol {@code classic} or {@code consumer}
   * @param assignor the assignor in use; null if the group is empty or between assignments
   * @param members how many members it has
   * @param lag the offsets still to be read, over all its partitions
   */
  public record Group(
      String group, String protocol, @Nullable String assignor, int members, long lag) {}

  /**
   * What one assignor does. The components up to {@code members} describe the start; the rest
   * describe the scenario.
   *
   * @param assignor its name
   * @param current whether this is the live group's real assignment, not a simulated one
   * @param idle how many members own nothing
   * @param mostPartitions how many partitions the member with the most owns
   * @param worstLag the lag of the member with the most; null without a live group
   * @param worstLagAtMost the same, if chance put the worst partitions together
   * @param keepsNumbersTogether whether partition N of all topics of one size has one owner; null
   *     if no two topics have the same size
   * @param ownersCertain whether a real group would have these very owners; if not, they are one
   *     possible outcome
   * @param members who owns what
   * @param rebalances the sum over the steps
   * @param moved the sum over the steps
   * @param paused the sum over the steps
   * @param restartsGetPartitionsBack whether every restarted member gets what it had; null if none
   *     restarts
   * @param steps the scenario, one settled change at a time
   */
  public record Outcome(
      String assignor,
      boolean current,
      int idle,
      int mostPartitions,
      @Nullable Long worstLag,
      @Nullable Long worstLagAtMost,
      @Nullable Promise keepsNumbersTogether,
      boolean ownersCertain,
      List<Member> members,
      int rebalances,
      int moved,
      int paused,
      @Nullable Promise restartsGetPartitionsBack,
      List<Step> steps) {
    /** Copies the lists. */
    public Outcome {
      members = List.copyOf(members);
      steps = List.copyOf(steps);
    }
  }

  /**
   * One consumer's share.
   *
   * @param member its name
   * @param partitions what it owns, by topic and number
   * @param lag the lag of those partitions; null without a live group
   */
  public record Member(String member, List<String> partitions, @Nullable Long lag) {
    /** Copies the list. */
    public Member {
      partitions = List.copyOf(partitions);
    }
  }

  /**
   * One change to the group, and the state in which it settles.
   *
   * @param event what happened, such as {@code consumer-2 stops}
   * @param rebalances the generations or epochs that it took
   * @param moved how many partitions changed owner, each a chance of processing records twice
   * @param paused how many partitions were revoked from running members, even if given back
   * @param unread how many partitions no running member owns afterwards
   * @param idle how many members own nothing afterwards
   * @param gotPartitionsBack whether the member that restarted has what it had; null on other steps
   * @param members who owns what afterwards; a stopped static member is listed until it expires
   * @param moves the partitions that changed owner
   * @param stopped the static members that are down, and still own their partitions
   */
  public record Step(
      String event,
      int rebalances,
      int moved,
      int paused,
      int unread,
      int idle,
      @Nullable Boolean gotPartitionsBack,
      List<Member> members,
      List<Move> moves,
      List<String> stopped) {
    /** Copies the lists. */
    public Step {
      members = List.copyOf(members);
      moves = List.copyOf(moves);
      stopped = List.copyOf(stopped);
    }
  }

  /**
   * A partition changing owner.
   *
   * @param partition which one
   * @param from the member that last owned it
   * @param to the member that owns it now
   */
  public record Move(String partition, String from, String to) {}
}
