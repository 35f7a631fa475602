package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.report.FindingCode;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The sentences for members that are working, and are held back by one thing. */
record BottleneckFindings(ObservedGroup group, List<ObservedMember> members) {
  /** Takes the others' rate; zero where those have finished and nothing is being written. */
  Finding slow(double usualRate) {
    List<String> rates = members.stream().map(member -> Words.rate(member.outRate())).toList();
    String message =
        usualRate > 0
            ? "The lag follows %s, reading %s %s where other members read %s."
                .formatted(
                    names(), Words.list(rates, Fault.NAMED), group.per(), Words.rate(usualRate))
            : "The lag follows %s. Other members were sent about as much and have finished, so it is slower or was stopped for a while."
                .formatted(names());
    return finding(
        LagCode.SLOW_MEMBER,
        message,
        "Look at that process and host: CPU limits, garbage collection, calls to other services."
            + " Restart or replace it. If the lag then stays with the same partitions, their"
            + " records cost more to handle. Another assignor, more consumers or more partitions"
            + " would leave it as slow.");
  }

  /** Takes whether one key alone arrives faster than its member reads. */
  Finding hotKeys(List<LagReport.HotKey> keys, boolean beyondOneMember) {
    String shares =
        keys.stream()
            .limit(Fault.NAMED)
            .map(BottleneckFindings::share)
            .collect(Collectors.joining());
    String fix =
        keys.stream().allMatch(key -> key.inRate() == 0)
            ? "No more of it is arriving. More consumers or partitions will not help with what is"
                + " there, since one member reads all of a key. Wait, or handle its records faster."
            : (beyondOneMember
                    ? "More consumers or partitions will not help: one member reads all of a key,"
                        + " and this key alone is too much for one."
                    : "More consumers or partitions can take only the other keys off that member,"
                        + " which still reads all of a hot one.")
                + " Use a finer key, slow its producer, or handle its records faster.";
    return finding(
        AuditCode.HOT_KEY,
        "%sThat holds back %s, reading %s a second."
            .formatted(shares, names(), Words.rate(members.get(0).outRate())),
        Prose.of("%s To weigh the keys:\n  %s", fix, skewCommand(keys.get(0).topic())));
  }

  private static String share(LagReport.HotKey key) {
    return "The key %s is %s of the backlog read on %s%s.\n"
        .formatted(
            key.key().quoted(),
            Words.percent(key.share()),
            new PartitionId(key.topic(), key.partition()),
            key.inRate() > 0 ? ", about " + Words.rate(key.inRate()) + " records a second" : "");
  }

  Finding busyPartitions(List<PartitionId> partitions) {
    return finding(
        LagCode.BUSY_PARTITION,
        "Far more records go to %s than to other partitions, which holds back %s. No key was seen to be the reason."
            .formatted(Words.list(partitions, Fault.NAMED), names()),
        Prose.of(
            "More consumers cannot share one partition. To see why it is busy, and whether more"
                + " partitions would help:\n  %s",
            skewCommand(partitions.get(0).topic())));
  }

  /**
   * The same members could share the load much better.
   *
   * @param share of the group's load that these members have
   * @param byCount whether the numbers of partitions differ, which an assignor can mend
   */
  Finding uneven(double share, long idle, boolean byCount) {
    String partitions = Words.number(group.partitions().size());
    return finding(
        LagCode.UNEVEN_ASSIGNMENT,
        "%s of the records go to %s, with %s of %s partitions, while %s."
            .formatted(
                Words.percent(share),
                names(),
                Words.number(members.stream().mapToInt(member -> member.partitions().size()).sum()),
                partitions,
                idle > 0
                    ? Words.count(idle, "member", "is", "are") + " idle"
                    : "other members keep up"),
        byCount && !group.after().runsStreams()
            ? Prose.of(
                "Spread the partitions better before adding consumers or partitions. To compare"
                    + " the assignors:\n  %s",
                NextStep.run("assign").with(Flag.GROUP, group.name()))
            : "Assignors count partitions and not records, so none is sure to part the busy ones. More consumers will help, up to %s in all."
                .formatted(partitions));
  }

  /**
   * No member is to blame.
   *
   * @param needed how many members would keep up, at least
   * @param divisible whether any of these members has several partitions to give up
   * @param beyondOneMember whether one partition alone gets more than a member reads
   */
  Finding tooFew(double memberRate, int needed, boolean divisible, boolean beyondOneMember) {
    int partitions = group.partitions().size();
    CharSequence fix;
    if (!divisible) {
      fix =
          Prose.of(
              "More consumers alone will not help: each of these has one partition. Handle"
                  + " records faster, or add both partitions and consumers. %s",
              grow(needed));
    } else if (beyondOneMember || needed > partitions) {
      fix =
          Prose.of(
              "More consumers will help, up to %s, but not enough: one partition gets more than a"
                  + " member reads. Handle records faster, or add partitions too. %s",
              Words.number(partitions), grow(needed));
    } else {
      fix =
          "More consumers will help, unless they all wait for one database or service. Run at least %s; the partitions allow %s, so no more partitions are needed."
              .formatted(Words.number(needed), Words.number(partitions));
    }
    return finding(
        LagCode.TOO_FEW_CONSUMERS,
        "%s of %s %s behind, reading about %s %s each, and the group is sent %s."
            .formatted(
                Words.number(members.size()),
                Words.count(group.after().members().size(), "member"),
                members.size() == 1 ? "is" : "are",
                Words.rate(memberRate),
                group.per(),
                Words.rate(group.inRate())),
        fix);
  }

  /** Names a multiple of the busiest topic's count, which moves fewest keys. */
  private Prose grow(int needed) {
    List<ObservedPartition> owned = members.get(0).partitions();
    String topic =
        Collections.max(owned, Comparator.comparingLong(ObservedPartition::lag)).id.topic();
    long now = group.partitions().stream().filter(p -> p.id.topic().equals(topic)).count();
    long to = now * Math.max(2, (needed + now - 1) / now);
    return Prose.of(
        "To see what adding partitions would do:\n  %s",
        NextStep.run("grow").with(Flag.TOPIC, topic).with(Flag.TO, to));
  }

  /** For a share group, whose one member here stands for them all. */
  Finding sharers(boolean soonDone) {
    ObservedMember all = members.get(0);
    String message =
        "On %s, the group's %s %s records a second, and %s come in."
            .formatted(
                Fault.names(all.partitions()),
                Words.count(group.after().members().size(), "member", "finishes", "finish"),
                Words.rate(all.outRate()),
                Words.rate(all.inRate()));
    return soonDone
        ? LagCode.CATCHING_UP.info(message + " " + trend(), null)
        : finding(
            LagCode.TOO_FEW_CONSUMERS,
            message,
            "More consumers will help, unless they all wait for one database or service. In a"
                + " share group they may outnumber the partitions.");
  }

  Finding catchingUp() {
    return LagCode.CATCHING_UP.info(
        "The backlog of %s is from earlier. %s".formatted(names(), trend()), null);
  }

  Finding unknownRates() {
    return LagCode.NO_COMMIT_SEEN.info(
        "Only one commit was seen from %s, which is too few to measure a rate.".formatted(names()),
        StallFindings.watchLonger(group));
  }

  /** It is only a warning where the lag is shrinking. */
  private Finding finding(FindingCode code, String message, CharSequence fix) {
    return code.errorIf(growth() >= 0, message + " " + trend(), fix);
  }

  /** Offsets a second by which their lag grows. */
  private double growth() {
    return members.stream().mapToDouble(member -> member.inRate() - member.outRate()).sum();
  }

  private String trend() {
    long lag = members.stream().mapToLong(ObservedMember::lag).sum();
    double growth = growth();
    String trend;
    if (!group.isTimed()) {
      String offsets = Words.number(Math.round(Math.abs(growth)));
      trend = "%s by %s %s".formatted(growth >= 0 ? "grew" : "fell", offsets, group.per());
    } else if (growth >= 0) {
      trend = "grows by " + Words.rate(growth) + " a second";
    } else {
      trend = "at this pace is gone in " + Words.duration(Math.round(1000 * lag / -growth));
    }
    return "The lag there is %s, and %s.".formatted(Words.number(lag), trend);
  }

  private String names() {
    return Words.list(
        members.stream().map(member -> member.member().shown()).toList(), Fault.NAMED);
  }

  private static NextStep skewCommand(String topic) {
    return NextStep.run("skew").with(Flag.TOPIC, topic).with(Flag.SINCE, "1h");
  }
}
