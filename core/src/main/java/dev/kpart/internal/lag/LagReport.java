package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.audit.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a group is behind. Lag is in offsets, and rates are in offsets a second.
 *
 * @param protocol the group's protocol: classic, consumer, streams or share; null for pasted output
 * @param observedSeconds for how long it was watched; null, as all rates are, for pasted output
 *     whose times are not known
 * @param cause the main reason, which is that of the first finding
 * @param lag the offsets that are not yet committed
 * @param secondsBehind the age of the oldest unread record, if that is known
 * @param lostRecords the offsets that were deleted before the group had committed them
 * @param overtakenAt from when retention may delete unread records, if that is near
 * @param rebalances at least so many happened during the observation
 * @param inRate offsets written in a second
 * @param outRate offsets committed in a second
 * @param partitions the group's partitions, the most lag first
 * @param members the group's members
 * @param hotKeys keys that fill much of a busy partition's backlog
 */
public record LagReport(
    String group,
    @Nullable String protocol,
    @Nullable Double observedSeconds,
    Cause cause,
    String summary,
    long lag,
    @Nullable Long secondsBehind,
    long lostRecords,
    @Nullable Instant overtakenAt,
    int rebalances,
    @Nullable Double inRate,
    @Nullable Double outRate,
    List<Partition> partitions,
    List<Member> members,
    List<HotKey> hotKeys,
    List<Finding> findings) {
  /** The one answer for a script. */
  public enum Cause {
    NONE("The group keeps up."),
    HOT_KEY("A hot key holds the group back."),
    SLOW_MEMBER("A slow member holds the group back."),
    STUCK("The group is stuck at an offset."),
    NO_CONSUMER("Records are waiting that no member reads."),
    UNEVEN_ASSIGNMENT("Some members are sent far more than others."),
    TOO_FEW_CONSUMERS("The members are too few for the load."),
    OFFSET_OUT_OF_RANGE("The group's offset is past the end of the log."),
    RECORDS_EXPIRED("Records were deleted before the group read them."),
    MIXED_SUBSCRIPTIONS("Members with different topics share the group, and partitions go unread."),
    UNSTABLE("The group keeps rebalancing."),
    CANNOT_TELL("This observation cannot tell whether, or why, the group is behind.");

    final String summary;

    Cause(String summary) {
      this.summary = summary;
    }
  }

  /** How one partition is doing. */
  public enum State {
    KEEPING_UP,
    BEHIND,
    STUCK,
    UNOWNED,
    OUT_OF_RANGE,
    EXPIRED,
    CANNOT_TELL
  }

  /**
   * One partition.
   *
   * @param state how it is doing
   * @param member its owner's client id
   * @param memberId the id that tells apart members with one client id
   * @param offset the committed offset
   * @param lag the offsets that are not yet committed
   * @param secondsBehind the age of its oldest unread record, if that is known
   * @param lostRecords the offsets that were deleted unread
   * @param inRate offsets written in a second
   * @param outRate offsets committed in a second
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
      @Nullable Long secondsBehind,
      long lostRecords,
      @Nullable Double inRate,
      @Nullable Double outRate,
      @Nullable NextRecord next) {}

  /**
   * A record, with the size of its key and value.
   *
   * @param bytes the size of its key and value
   * @param time its timestamp
   */
  public record NextRecord(long offset, @Nullable Key key, long bytes, @Nullable Instant time) {}

  /**
   * One member, named by its client id.
   *
   * @param member its client id
   * @param memberId the id that the group gave it
   * @param host where it runs
   * @param partitions how many it owns
   * @param lag the sum over its partitions
   * @param inRate offsets written to them in a second
   * @param outRate offsets that it commits in a second
   * @param commits how many of the samples showed a new commit
   */
  public record Member(
      String member,
      String memberId,
      String host,
      int partitions,
      long lag,
      @Nullable Double inRate,
      @Nullable Double outRate,
      int commits) {}

  /**
   * A key that fills much of a busy partition's backlog.
   *
   * @param share its share of the records that were read there
   * @param inRate the rate at which it arrived during the observation
   */
  public record HotKey(String topic, int partition, Key key, double share, double inRate) {}

  public Verdict verdict() {
    return hasProblems()
        ? Verdict.PROBLEMS
        : cause == Cause.NONE ? Verdict.OK : Verdict.INCONCLUSIVE;
  }

  public boolean hasProblems() {
    return cause != Cause.NONE && cause != Cause.CANNOT_TELL;
  }

  Finding.Severity worst() {
    return findings.stream()
        .map(Finding::severity)
        .min(Comparator.naturalOrder())
        .orElse(Finding.Severity.INFO);
  }
}
