package dev.kpart.cluster.internal.lag;

import dev.kpart.internal.lag.LagReport;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** What holds back members that are working. Such a member reads as fast as it can. */
sealed interface Bottleneck {
  /** The members that it holds back. */
  List<ObservedMember> members();

  default long lag() {
    return members().stream().mapToLong(ObservedMember::lag).sum();
  }

  /** Offsets a second by which their lag grows. */
  default double growth() {
    return members().stream().mapToDouble(member -> member.inRate() - member.outRate()).sum();
  }

  /**
   * They read less than others do.
   *
   * @param usualRate of the others; zero where those have finished and nothing is being written
   */
  record SlowMembers(List<ObservedMember> members, double usualRate) implements Bottleneck {}

  /**
   * A few keys bring most of the surplus of their partitions.
   *
   * @param beyondOneMember whether one key alone arrives faster than its member reads
   */
  record HotKeys(List<ObservedMember> members, List<LagReport.HotKey> keys, boolean beyondOneMember)
      implements Bottleneck {}

  /** One partition gets more than the others, and no key is the reason. */
  record BusyPartitions(List<ObservedMember> members, List<TopicPartition> partitions)
      implements Bottleneck {}

  /**
   * The same members could share the load much better.
   *
   * @param byCount whether the numbers of partitions differ, which an assignor can mend
   * @param share of the group's load that these members have
   */
  record UnevenAssignment(List<ObservedMember> members, double share, int idle, boolean byCount)
      implements Bottleneck {}

  /**
   * No member is to blame.
   *
   * @param needed how many members would keep up, at least
   * @param divisible whether any of these members has several partitions to give up
   * @param beyondOneMember whether one partition alone gets more than a member reads
   */
  record TooFewConsumers(
      List<ObservedMember> members,
      double memberRate,
      int needed,
      boolean divisible,
      boolean beyondOneMember)
      implements Bottleneck {}

  /** They are gaining on their backlog, and nothing is seen to be wrong now. */
  record CatchingUp(List<ObservedMember> members) implements Bottleneck {}

  /** They commit too rarely for their rates to be known. */
  record UnknownRates(List<ObservedMember> members) implements Bottleneck {}
}
