package dev.kpart.cluster.internal.lag;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.lag.Bottleneck.BusyPartitions;
import dev.kpart.cluster.internal.lag.Bottleneck.CatchingUp;
import dev.kpart.cluster.internal.lag.Bottleneck.HotKeys;
import dev.kpart.cluster.internal.lag.Bottleneck.SlowMembers;
import dev.kpart.cluster.internal.lag.Bottleneck.TooFewConsumers;
import dev.kpart.cluster.internal.lag.Bottleneck.UnevenAssignment;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.lag.LagCode;
import dev.kpart.internal.lag.LagReport.Cause;
import java.util.Collections;
import java.util.Comparator;
import java.util.stream.Collectors;

/** The sentences for what holds working members back, and the cause that each stands for. */
record BottleneckFindings(ObservedGroup group) {
  private static final int NAMED = 4;

  record Explained(Cause cause, Finding finding) {}

  Explained of(Bottleneck found) {
    if (found instanceof SlowMembers slow) {
      return new Explained(Cause.SLOW_MEMBER, slow(slow));
    } else if (found instanceof HotKeys hot) {
      return new Explained(Cause.HOT_KEY, hot(hot));
    } else if (found instanceof UnevenAssignment uneven) {
      return new Explained(Cause.UNEVEN_ASSIGNMENT, uneven(uneven));
    } else if (found instanceof BusyPartitions busy) {
      return new Explained(Cause.UNEVEN_ASSIGNMENT, busy(busy));
    } else if (found instanceof TooFewConsumers few) {
      return new Explained(Cause.TOO_FEW_CONSUMERS, tooFew(few));
    } else if (found instanceof CatchingUp) {
      return new Explained(
          Cause.NONE,
          LagCode.CATCHING_UP.info(
              "The backlog of %s is from earlier. %s".formatted(names(found), trend(found)), null));
    }
    return new Explained(
        Cause.CANNOT_TELL,
        LagCode.NO_COMMIT_SEEN.info(
            "Only one commit was seen from %s, which is too few to measure a rate."
                .formatted(names(found)),
            StallFindings.watchLonger(group)));
  }

  private Finding slow(SlowMembers slow) {
    String message =
        slow.usualRate() > 0
            ? "The lag follows %s, reading %s a second where other members read %s."
                .formatted(
                    names(slow),
                    Words.list(
                        slow.members().stream()
                            .map(member -> Words.rate(member.outRate()))
                            .toList(),
                        NAMED),
                    Words.rate(slow.usualRate()))
            : "The lag follows %s. Other members were sent about as much and have finished, so it is slower or was stopped for a while."
                .formatted(names(slow));
    return LagCode.SLOW_MEMBER.errorIf(
        slow.growth() >= 0,
        message + " " + trend(slow),
        "Look at that process and host: CPU limits, garbage collection, calls to other services."
            + " Restart or replace it. If the lag then stays with the same partitions, their"
            + " records cost more to handle. Another assignor, more consumers or more partitions"
            + " would leave it as slow.");
  }

  private Finding hot(HotKeys hot) {
    String keys =
        hot.keys().stream()
            .limit(NAMED)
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
        hot.growth() >= 0,
        keys
            + "That holds back %s, reading %s a second. %s"
                .formatted(names(hot), Words.rate(hot.members().get(0).outRate()), trend(hot)),
        hotKeyFix(hot) + " To weigh the keys:\n  " + skewCommand(hot.keys().get(0).topic()));
  }

  private static String hotKeyFix(HotKeys hot) {
    if (hot.keys().stream().allMatch(key -> key.inRate() == 0)) {
      return "No more of it is arriving. More consumers or partitions will not help with what is"
          + " there, since one member reads all of a key. Wait, or handle its records"
          + " faster.";
    }
    return (hot.beyondOneMember()
            ? "More consumers or partitions will not help: one member reads all of a key, and this"
                + " key alone is too much for one."
            : "More consumers or partitions can take only the other keys off that member, which"
                + " still reads all of a hot one.")
        + " Use a finer key, slow its producer, or handle its records faster.";
  }

  private Finding uneven(UnevenAssignment uneven) {
    return LagCode.UNEVEN_ASSIGNMENT.errorIf(
        uneven.growth() >= 0,
        "%s of the records go to %s, with %s of %s partitions, while %s. %s"
            .formatted(
                Words.percent(uneven.share()),
                names(uneven),
                Words.number(
                    uneven.members().stream().mapToInt(member -> member.partitions().size()).sum()),
                Words.number(group.partitions().size()),
                uneven.idle() > 0
                    ? Words.count(uneven.idle(), "member", "is", "are") + " idle"
                    : "other members keep up",
                trend(uneven)),
        uneven.byCount()
            ? "Spread the partitions better before adding consumers or partitions. To compare the"
                + " assignors:\n"
                + "  kpart assign --group "
                + Words.shellWord(group.name())
            : "Assignors count partitions and not records, so none is sure to part the busy ones."
                + " More consumers will help, up to "
                + Words.number(group.partitions().size())
                + " in all.");
  }

  private Finding busy(BusyPartitions busy) {
    return LagCode.BUSY_PARTITION.errorIf(
        busy.growth() >= 0,
        "Far more records go to %s than to other partitions, which holds back %s. No key was seen to be the reason. %s"
            .formatted(Words.list(busy.partitions(), NAMED), names(busy), trend(busy)),
        "More consumers cannot share one partition. To see why it is busy, and whether more"
            + " partitions would help:\n"
            + "  "
            + skewCommand(busy.partitions().get(0).topic()));
  }

  private Finding tooFew(TooFewConsumers few) {
    int partitions = group.partitions().size();
    String grow =
        "To see what adding partitions would do:\n  kpart grow -t %s --to %d"
            .formatted(Words.shellWord(busiestTopic(few)), grownCount(few));
    String fix;
    if (!few.divisible()) {
      fix =
          "More consumers alone will not help: each of these has one partition. Handle records"
              + " faster, or add both partitions and consumers. "
              + grow;
    } else if (few.beyondOneMember() || few.needed() > partitions) {
      fix =
          "More consumers will help, up to %s, but not enough: one partition gets more than a member reads. Handle records faster, or add partitions too. %s"
              .formatted(Words.number(partitions), grow);
    } else {
      fix =
          "More consumers will help, unless they all wait for one database or service. Run at least %s; the partitions allow %s, so no more partitions are needed."
              .formatted(Words.number(few.needed()), Words.number(partitions));
    }
    return LagCode.TOO_FEW_CONSUMERS.errorIf(
        few.growth() >= 0,
        "%s of %s behind, reading about %s a second each, and the group is sent %s. %s"
            .formatted(
                Words.number(few.members().size()),
                Words.count(group.after().members().size(), "member")
                    + (few.members().size() == 1 ? " is" : " are"),
                Words.rate(few.memberRate()),
                Words.rate(
                    group.partitions().stream().mapToDouble(ObservedPartition::inRate).sum()),
                trend(few)),
        fix);
  }

  private static String busiestTopic(Bottleneck found) {
    return Collections.max(
            found.members().get(0).partitions(), Comparator.comparingLong(ObservedPartition::lag))
        .id
        .topic();
  }

  /** A multiple of today's count, which moves fewest keys. */
  private long grownCount(TooFewConsumers few) {
    String topic = busiestTopic(few);
    long now = group.partitions().stream().filter(p -> p.id.topic().equals(topic)).count();
    return now * Math.max(2, (few.needed() + now - 1) / now);
  }

  private static String trend(Bottleneck found) {
    String lag = "The lag there is " + Words.number(found.lag());
    return found.growth() >= 0
        ? lag + ", and grows by " + Words.rate(found.growth()) + " a second."
        : lag
            + ", and at this pace is gone in "
            + Words.duration(Math.round(1000 * found.lag() / -found.growth()))
            + ".";
  }

  private static String names(Bottleneck found) {
    return Words.list(
        found.members().stream().map(member -> StallFindings.member(member.member())).toList(),
        NAMED);
  }

  private static String skewCommand(String topic) {
    return "kpart skew -t " + Words.shellWord(topic) + " --since 1h";
  }
}
