package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.Key;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a group is behind. Lag is in offsets, and rates are in offsets a second.
 *
 * @param protocol classic or consumer
 * @param cause that of the first finding
 * @param partitions the most lag first
 */
public record LagReport(
    String group,
    String protocol,
    double observedSeconds,
    Cause cause,
    String summary,
    long lag,
    double inRate,
    double outRate,
    List<Partition> partitions,
    List<Member> members,
    List<HotKey> hotKeys,
    List<Finding> findings) {
  /** The one answer for a script. */
  public enum Cause {
    NONE,
    HOT_KEY,
    SLOW_MEMBER,
    STUCK,
    NO_CONSUMER,
    UNEVEN_ASSIGNMENT,
    TOO_FEW_CONSUMERS,
    CANNOT_TELL
  }

  /** How one partition is doing. */
  public enum State {
    KEEPING_UP,
    BEHIND,
    STUCK,
    UNOWNED,
    CANNOT_TELL
  }

  /**
   * One partition.
   *
   * @param member its owner's client id
   * @param offset the committed one
   * @param next the record that is read next, where the partition is not keeping up
   */
  public record Partition(
      String topic,
      int partition,
      State state,
      @Nullable String member,
      @Nullable String memberId,
      @Nullable Long offset,
      long lag,
      double inRate,
      double outRate,
      @Nullable NextRecord next) {}

  /** A record, with the size of its key and value. */
  public record NextRecord(long offset, @Nullable Key key, long bytes, @Nullable Instant time) {}

  /**
   * One member, named by its client id.
   *
   * @param commits how many of the samples showed a new commit
   */
  public record Member(
      String member,
      String memberId,
      String host,
      int partitions,
      long lag,
      double inRate,
      double outRate,
      int commits) {}

  /**
   * A key that fills much of a busy partition's backlog.
   *
   * @param share of the records that were read there
   * @param inRate at which it arrived during the observation
   */
  public record HotKey(String topic, int partition, Key key, double share, double inRate) {}

  public boolean hasProblems() {
    return cause != Cause.NONE && cause != Cause.CANNOT_TELL;
  }
}
