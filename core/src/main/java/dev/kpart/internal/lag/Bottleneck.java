package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.lag.LagReport.Cause;
import dev.kpart.internal.offsets.PartitionId;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** What holds back members that are working. Such a member reads as fast as it can. */
sealed interface Bottleneck {
  /** The members that it holds back. */
  List<ObservedMember> members();

  Cause cause();

  Finding finding(ObservedGroup group);

  default long lag() {
    return members().stream().mapToLong(ObservedMember::lag).sum();
  }

  /** Offsets a second by which their lag grows. */
  default double growth() {
    return members().stream().mapToDouble(member -> member.inRate() - member.outRate()).sum();
  }

  default String trend(ObservedGroup group) {
    String lag = "The lag there is " + Words.number(lag());
    if (!group.isTimed()) {
      return "%s, and %s by %s %s."
          .formatted(
              lag,
              growth() >= 0 ? "grew" : "fell",
              Words.number(Math.round(Math.abs(growth()))),
              group.per());
    }
    return growth() >= 0
        ? lag + ", and grows by " + Words.rate(growth()) + " a second."
        : lag
            + ", and at this pace is gone in "
            + Words.duration(Math.round(1000 * lag() / -growth()))
            + ".";
  }

  default String names() {
    return Words.list(
        members().stream().map(member -> member.member().shown()).toList(), Fault.NAMED);
  }

  private static NextStep skewCommand(String topic) {
    return NextStep.run("skew").with(Flag.TOPIC, topic).with(Flag.SINCE, "1h");
  }

  /**
   * They read less than others do.
   *
   * @param usualRate of the others; zero where those have finished and nothing is being written
   */
  record SlowMembers(List<ObservedMember> members, double usualRate) implements Bottleneck {
    @Override
    public Cause cause() {
      return Cause.SLOW_MEMBER;
    }

    @Override
    public Finding finding(ObservedGroup group) {
      String message =
          usualRate > 0
              ? "The lag follows %s, reading %s %s where other members read %s."
                  .formatted(
                      names(),
                      Words.list(
                          members.stream().map(member -> Words.rate(member.outRate())).toList(),
                          Fault.NAMED),
                      group.per(),
                      Words.rate(usualRate))
              : "The lag follows %s. Other members were sent about as much and have finished, so it is slower or was stopped for a while."
                  .formatted(names());
      return LagCode.SLOW_MEMBER.errorIf(
          growth() >= 0,
          message + " " + trend(group),
          "Look at that process and host: CPU limits, garbage collection, calls to other services."
              + " Restart or replace it. If the lag then stays with the same partitions, their"
              + " records cost more to handle. Another assignor, more consumers or more partitions"
              + " would leave it as slow.");
    }
  }

  /**
   * A few keys bring most of the surplus of their partitions.
   *
   * @param beyondOneMember whether one key alone arrives faster than its member reads
   */
  record HotKeys(List<ObservedMember> members, List<LagReport.HotKey> keys, boolean beyondOneMember)
      implements Bottleneck {
    @Override
    public Cause cause() {
      return Cause.HOT_KEY;
    }

    @Override
    public Finding finding(ObservedGroup group) {
      String shares =
          keys.stream()
              .limit(Fault.NAMED)
              .map(
                  key ->
                      "The key %s is %s of the backlog read on %s-%d%s.\n"
                          .formatted(
                              key.key().quoted(),
                              Words.percent(key.share()),
                              key.topic(),
                              key.partition(),
                              key.inRate() > 0
                                  ? ", about " + Words.rate(key.inRate()) + " records a second"
                                  : ""))
              .collect(Collectors.joining());
      return AuditCode.HOT_KEY.errorIf(
          growth() >= 0,
          shares
              + "That holds back %s, reading %s a second. %s"
                  .formatted(names(), Words.rate(members.get(0).outRate()), trend(group)),
          Prose.of("%s To weigh the keys:\n  %s", hotKeyFix(), skewCommand(keys.get(0).topic())));
    }

    private String hotKeyFix() {
      if (keys.stream().allMatch(key -> key.inRate() == 0)) {
        return "No more of it is arriving. More consumers or partitions will not help with what is"
            + " there, since one member reads all of a key. Wait, or handle its records"
            + " faster.";
      }
      return (beyondOneMember
              ? "More consumers or partitions will not help: one member reads all of a key, and"
                  + " this key alone is too much for one."
              : "More consumers or partitions can take only the other keys off that member, which"
                  + " still reads all of a hot one.")
          + " Use a finer key, slow its producer, or handle its records faster.";
    }
  }

  /** One partition gets more than the others, and no key is the reason. */
  record BusyPartitions(List<ObservedMember> members, List<PartitionId> partitions)
      implements Bottleneck {
    @Override
    public Cause cause() {
      return Cause.UNEVEN_ASSIGNMENT;
    }

    @Override
    public Finding finding(ObservedGroup group) {
      return LagCode.BUSY_PARTITION.errorIf(
          growth() >= 0,
          "Far more records go to %s than to other partitions, which holds back %s. No key was seen to be the reason. %s"
              .formatted(Words.list(partitions, Fault.NAMED), names(), trend(group)),
          Prose.of(
              "More consumers cannot share one partition. To see why it is busy, and whether more"
                  + " partitions would help:\n  %s",
              skewCommand(partitions.get(0).topic())));
    }
  }

  /**
   * The same members could share the load much better.
   *
   * @param byCount whether the numbers of partitions differ, which an assignor can mend
   * @param share of the group's load that these members have
   */
  record UnevenAssignment(List<ObservedMember> members, double share, int idle, boolean byCount)
      implements Bottleneck {
    @Override
    public Cause cause() {
      return Cause.UNEVEN_ASSIGNMENT;
    }

    @Override
    public Finding finding(ObservedGroup group) {
      return LagCode.UNEVEN_ASSIGNMENT.errorIf(
          growth() >= 0,
          "%s of the records go to %s, with %s of %s partitions, while %s. %s"
              .formatted(
                  Words.percent(share),
                  names(),
                  Words.number(
                      members.stream().mapToInt(member -> member.partitions().size()).sum()),
                  Words.number(group.partitions().size()),
                  idle > 0
                      ? Words.count(idle, "member", "is", "are") + " idle"
                      : "other members keep up",
                  trend(group)),
          byCount && !group.after().runsStreams()
              ? Prose.of(
                  "Spread the partitions better before adding consumers or partitions. To compare"
                      + " the assignors:\n"
                      + "  %s",
                  NextStep.run("assign").with(Flag.GROUP, group.name()))
              : "Assignors count partitions and not records, so none is sure to part the busy ones."
                  + " More consumers will help, up to "
                  + Words.number(group.partitions().size())
                  + " in all.");
    }
  }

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
      implements Bottleneck {
    @Override
    public Cause cause() {
      return Cause.TOO_FEW_CONSUMERS;
    }

    @Override
    public Finding finding(ObservedGroup group) {
      int partitions = group.partitions().size();
      Prose grow =
          Prose.of(
              "To see what adding partitions would do:\n  %s",
              NextStep.run("grow")
                  .with(Flag.TOPIC, busiestTopic())
                  .with(Flag.TO, grownCount(group)));
      CharSequence fix;
      if (!divisible) {
        fix =
            Prose.of(
                "More consumers alone will not help: each of these has one partition. Handle"
                    + " records faster, or add both partitions and consumers. %s",
                grow);
      } else if (beyondOneMember || needed > partitions) {
        fix =
            Prose.of(
                "More consumers will help, up to %s, but not enough: one partition gets more than a"
                    + " member reads. Handle records faster, or add partitions too. %s",
                Words.number(partitions), grow);
      } else {
        fix =
            "More consumers will help, unless they all wait for one database or service. Run at least %s; the partitions allow %s, so no more partitions are needed."
                .formatted(Words.number(needed), Words.number(partitions));
      }
      return LagCode.TOO_FEW_CONSUMERS.errorIf(
          growth() >= 0,
          "%s of %s behind, reading about %s %s each, and the group is sent %s. %s"
              .formatted(
                  Words.number(members.size()),
                  Words.count(group.after().members().size(), "member")
                      + (members.size() == 1 ? " is" : " are"),
                  Words.rate(memberRate),
                  group.per(),
                  Words.rate(
                      group.partitions().stream().mapToDouble(ObservedPartition::inRate).sum()),
                  trend(group)),
          fix);
    }

    private String busiestTopic() {
      return Collections.max(
              members.get(0).partitions(), Comparator.comparingLong(ObservedPartition::lag))
          .id
          .topic();
    }

    /** A multiple of today's count, which moves fewest keys. */
    private long grownCount(ObservedGroup group) {
      String topic = busiestTopic();
      long now = group.partitions().stream().filter(p -> p.id.topic().equals(topic)).count();
      return now * Math.max(2, (needed + now - 1) / now);
    }
  }

  /**
   * A share group's members draw on the same partitions, so only their sum can be judged.
   *
   * @param all one member that stands for them all, with the partitions that are behind
   */
  record TooFewSharers(ObservedMember all) implements Bottleneck {
    @Override
    public List<ObservedMember> members() {
      return List.of(all);
    }

    @Override
    public Cause cause() {
      return Bottlenecks.isSoonDone(all) ? Cause.NONE : Cause.TOO_FEW_CONSUMERS;
    }

    @Override
    public Finding finding(ObservedGroup group) {
      String message =
          "On %s, the group's %s %s records a second, and %s come in. %s"
              .formatted(
                  Fault.names(all.partitions()),
                  Words.count(group.after().members().size(), "member", "finishes", "finish"),
                  Words.rate(all.outRate()),
                  Words.rate(all.inRate()),
                  trend(group));
      return cause() == Cause.NONE
          ? LagCode.CATCHING_UP.info(message, null)
          : LagCode.TOO_FEW_CONSUMERS.errorIf(
              growth() >= 0,
              message,
              "More consumers will help, unless they all wait for one database or service. In a"
                  + " share group they may outnumber the partitions.");
    }
  }

  /** They are gaining on their backlog, and nothing is seen to be wrong now. */
  record CatchingUp(List<ObservedMember> members) implements Bottleneck {
    @Override
    public Cause cause() {
      return Cause.NONE;
    }

    @Override
    public Finding finding(ObservedGroup group) {
      return LagCode.CATCHING_UP.info(
          "The backlog of %s is from earlier. %s".formatted(names(), trend(group)), null);
    }
  }

  /** They commit too rarely for their rates to be known. */
  record UnknownRates(List<ObservedMember> members) implements Bottleneck {
    @Override
    public Cause cause() {
      return Cause.CANNOT_TELL;
    }

    @Override
    public Finding finding(ObservedGroup group) {
      return LagCode.NO_COMMIT_SEEN.info(
          "Only one commit was seen from %s, which is too few to measure a rate."
              .formatted(names()),
          StallFindings.watchLonger(group));
    }
  }
}
