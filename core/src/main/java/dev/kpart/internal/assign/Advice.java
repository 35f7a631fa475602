package dev.kpart.internal.assign;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.plan.AssignReport.Outcome;
import dev.kpart.plan.AssignReport.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Explains the outcomes: why members are idle, what would be better, and what is left to chance.
 */
record Advice(
    Map<String, Integer> topics,
    List<Participant> members,
    Lag lag,
    List<Event> events,
    List<Outcome> outcomes) {

  /** Between equally good assignors, those that pause least come first. */
  private static final List<Assignor> PREFERENCE =
      List.of(
          Assignor.COOPERATIVE_STICKY,
          Assignor.UNIFORM,
          Assignor.ROUNDROBIN,
          Assignor.SERVER_RANGE,
          Assignor.RANGE,
          Assignor.STICKY);

  /** Below this, lag is the noise of a healthy group and no reason to change anything. */
  private static final long NOTABLE_LAG = 1_000;

  /** The share of the worst lag that a clearly better assignment would leave at most. */
  private static final double CLEAR_CUT = 0.8;

  private static int partitions(Outcome outcome) {
    return outcome.members().stream().mapToInt(member -> member.partitions().size()).sum();
  }

  /** Everything there is to say, with one outcome as the state of things. */
  List<Finding> all(Outcome now) {
    return Stream.of(
            idleMembers(now),
            floor(now),
            alternative(now),
            restarts(),
            growth(),
            unsubscribed(),
            chance())
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Finding> idleMembers(Outcome now) {
    if (now.idle() == 0) {
      return Optional.empty();
    }
    int busy = members.size() - now.idle();
    boolean splits = Assignor.find(now.assignor()).filter(Assignor::splitsEachTopic).isPresent();
    String cause;
    if (busy == partitions(now)) {
      cause = "a partition has one reader, and there are only " + Words.number(busy);
    } else if (!Shares.subscribeAlike(members)) {
      cause = "other members got every partition of the topics that they subscribe to";
    } else if (splits) {
      cause =
          "it splits each topic separately, so the same %s everything"
              .formatted(Words.count(busy, "member", "gets", "get"));
    } else {
      cause = "it gave them nothing, though others have several partitions";
    }
    String idle = Words.count(now.idle(), "member", "is", "are");
    return Optional.of(
        AssignCode.IDLE_MEMBERS.warning(
            "%s idle under %s: %s.".formatted(idle, now.assignor(), cause), null));
  }

  private Optional<Finding> floor(Outcome now) {
    List<String> limits = new ArrayList<>();
    List<PartitionId> worst = lag.worstFirst().limit(1).toList();
    long worstLag = Objects.requireNonNullElse(lag.of(worst), 0L);
    if (worstLag > 0) {
      limits.add(
          "%s alone has a lag of %s, which no assignor can divide."
              .formatted(worst.get(0), Words.number(worstLag)));
    }
    int surplus = members.size() - partitions(now);
    if (surplus > 0) {
      limits.add(
          "With %s, %s idle under any assignor."
              .formatted(
                  Words.count(partitions(now), "partition"),
                  Words.count(surplus, "member", "is", "are")));
    }
    return limits.isEmpty()
        ? Optional.empty()
        : Optional.of(AssignCode.FLOOR.info(String.join(" ", limits), null));
  }

  /** Looks only within the group's protocol: each has an assignor as even as the other's best. */
  private Optional<Finding> alternative(Outcome now) {
    Optional<Assignor> inUse = Assignor.find(now.assignor());
    if (inUse.isEmpty()) {
      return Optional.empty();
    }
    Optional<Finding> lagging = lagFollowsMember(now);
    if (lagging.isPresent()) {
      return lagging;
    }
    Outcome best = now;
    boolean compared = false;
    for (Assignor candidate : PREFERENCE) {
      for (Outcome outcome : outcomes) {
        if (candidate != inUse.get()
            && candidate.runsInBroker() == inUse.get().runsInBroker()
            && outcome.assignor().equals(candidate.label())) {
          compared = true;
          best = beats(outcome, best) ? outcome : best;
        }
      }
    }
    if (!best.equals(now)) {
      return Optional.of(
          AssignCode.BETTER_ASSIGNOR.info(
              gain(now, best), howToSwitch(Assignor.named(best.assignor()))));
    }
    return compared && now.current()
        ? Optional.of(
            AssignCode.BEST_ASSIGNOR.info(
                "No other assignor is sure to spread this group clearly better; keep "
                    + now.assignor()
                    + ".",
                null))
        : Optional.empty();
  }

  /**
   * Where the member with most lag has no more partitions than its share, the assignor is not at
   * fault. If that member is slow or stuck, the lag would follow it under any other.
   */
  private Optional<Finding> lagFollowsMember(Outcome now) {
    Long total = lag.of(lag.byPartition().keySet());
    Long worst = now.worstLag();
    if (!now.current()
        || total == null
        || worst == null
        || worst < NOTABLE_LAG
        || total > CLEAR_CUT * worst * members.size()) {
      return Optional.empty();
    }
    int share = (partitions(now) + members.size() - 1) / members.size();
    return now.members().stream()
        .filter(member -> worst.equals(member.lag()) && member.partitions().size() <= share)
        .findFirst()
        .map(
            member ->
                AssignCode.LAG_FOLLOWS_MEMBER.warning(
                    "Member %s has %s of the lag, with no more partitions than its share. A slow member, a stuck offset and a hot key all look like this, and another assignor mends none of them."
                        .formatted(
                            Key.of(member.member()).quoted(),
                            Words.percent((double) worst / total)),
                    Prose.of("To find the cause, run 'kpart lag' with the same %s.", Flag.GROUP)));
  }

  private static boolean beats(Outcome one, Outcome other) {
    if (one.idle() != other.idle()) {
      return one.idle() < other.idle();
    }
    return cutsLag(one, other)
        || (one.mostPartitions() < other.mostPartitions() && !cutsLag(other, one));
  }

  /** By a fifth at least, even with bad luck. */
  private static boolean cutsLag(Outcome one, Outcome other) {
    Long atMost = one.worstLagAtMost();
    Long before = other.worstLag();
    return atMost != null
        && before != null
        && before >= NOTABLE_LAG
        && atMost <= CLEAR_CUT * before;
  }

  private static String gain(Outcome now, Outcome best) {
    List<String> gains = new ArrayList<>();
    if (best.idle() != now.idle()) {
      gains.add("idle members from " + now.idle() + " to " + best.idle());
    }
    if (best.mostPartitions() != now.mostPartitions()) {
      gains.add(
          "the busiest member from %s to %s"
              .formatted(now.mostPartitions(), Words.count(best.mostPartitions(), "partition")));
    }
    Long before = now.worstLag();
    Long after = best.worstLagAtMost();
    if (before != null && after != null && !before.equals(after)) {
      String bound = after.equals(best.worstLag()) ? "" : "at most ";
      gains.add(
          "the worst lag from " + Words.number(before) + " to " + bound + Words.number(after));
    }
    boolean parts =
        now.keepsNumbersTogether() == Promise.YES && best.keepsNumbersTogether() != Promise.YES;
    String caveat =
        " It does not keep partition N of each topic on one member, so stay with %s if your code joins them."
            .formatted(now.assignor());
    return best.assignor() + " takes " + Words.list(gains) + "." + (parts ? caveat : "");
  }

  private static String howToSwitch(Assignor assignor) {
    String line = assignor.setting() + "\nSet it on every member. ";
    if (assignor.runsInBroker()) {
      return line + "The group changes over once most members ask for it.";
    }
    String twoSteps =
        "first roll out a list with both assignors, since members must always share one.";
    String inJava =
        line
            + (assignor == Assignor.COOPERATIVE_STICKY
                ? "From Java's default that is one rolling restart; otherwise "
                : "In a running group, ")
            + twoSteps;
    return assignor == Assignor.STICKY
        ? inJava
        : inJava
            + "\nlibrdkafka takes the name and not Java's class"
            + (assignor == Assignor.COOPERATIVE_STICKY
                ? ", and every member must stop for the change"
                : "")
            + ":\n  partition.assignment.strategy="
            + assignor.label();
  }

  private Optional<Finding> restarts() {
    List<Event.Stop> stops = Event.only(Event.Stop.class, events);
    if (stops.stream().anyMatch(stop -> !stop.forGood() && !stop.member().isStatic())) {
      return Optional.of(
          AssignCode.DYNAMIC_RESTARTS.info(
              "Each restart rebalances the group when the member stops and again when it starts,"
                  + " and each move is a chance of processing records twice.",
              Prose.of(
                  "Give each member its own lasting group.instance.id; %s shows the effect.",
                  Flag.STATIC)));
    }
    if (!stops.isEmpty() && members.stream().anyMatch(Participant::isStatic)) {
      return Optional.of(
          AssignCode.STATIC_MEMBERS.info(
              "Nobody reads a stopped static member's partitions until it is back or its session"
                  + " times out (45 s by default). Only a timeout rebalances the group.",
              null));
    }
    return Optional.empty();
  }

  private Optional<Finding> growth() {
    return Event.only(Event.Grow.class, events).isEmpty()
        ? Optional.empty()
        : Optional.of(
            AssignCode.KEYS_MOVE.info(
                "Adding partitions also moves keys between them, which is not counted here;"
                    + " 'kpart grow' shows how many.",
                null));
  }

  private Optional<Finding> unsubscribed() {
    Set<String> unread = new TreeSet<>(topics.keySet());
    members.forEach(member -> unread.removeAll(member.topics()));
    return unread.isEmpty()
        ? Optional.empty()
        : Optional.of(
            AssignCode.UNREAD_TOPICS.warning(
                "No member subscribes to " + Words.list(List.copyOf(unread), 10) + " at the start.",
                null));
  }

  private Optional<Finding> chance() {
    List<String> uncertain =
        outcomes.stream()
            .filter(outcome -> !outcome.ownersCertain())
            .map(Outcome::assignor)
            .toList();
    if (uncertain.isEmpty()) {
      return Optional.empty();
    }
    String which =
        uncertain.size() > 1 && uncertain.size() == outcomes.size()
            ? "Simulated owners"
            : "Simulated owners under " + Words.list(uncertain);
    return Optional.of(
        AssignCode.RANDOM_OWNERS.info(
            which
                + (events.isEmpty() ? "" : ", and so the moves,")
                + " are one possible outcome: they depend on random ids or the order of joining. "
                + (Shares.subscribeAlike(members)
                    ? "The partition counts per member do not."
                    : "With unequal subscriptions, so can the loads."),
            null));
  }
}
