package dev.kpart.internal.lag;

import dev.kpart.Finding;
import dev.kpart.internal.lag.LagReport.Cause;
import dev.kpart.internal.lag.LagReport.HotKey;
import dev.kpart.internal.lag.LagReport.State;
import dev.kpart.internal.offsets.PartitionId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Sorts the members that are behind by what holds each back. They read as fast as they can. */
final class Bottlenecks {
  /**
   * How many times faster than a slow member another must be that keeps up, or that is behind too.
   */
  private static final double FASTER_THAN_SLOW = 1.3;

  private static final double FASTER_THAN_SLOW_IF_BEHIND = 2;

  /** Another assignment counts as better if it leaves the busiest member at most this much. */
  private static final double BETTER_SHARE = 0.8;

  /** A member whose inflow is below this share of its rate is gaining on its backlog. */
  private static final double GAINING = 0.9;

  private static final double SOON_SECONDS = 60;

  /** What holds back some members, which have so much lag. */
  record Bottleneck(Cause cause, long lag, List<HotKey> hotKeys, Finding finding) {}

  private enum Kind {
    SLOW(Cause.SLOW_MEMBER),
    /** A few keys bring most of the surplus of their partitions. */
    HOT_KEY(Cause.HOT_KEY),
    UNEVEN(Cause.UNEVEN_ASSIGNMENT),
    /** One partition gets more than the others, and no key is the reason. */
    BUSY_PARTITION(Cause.UNEVEN_ASSIGNMENT),
    TOO_FEW(Cause.TOO_FEW_CONSUMERS),
    /** They are gaining on their backlog, and nothing is seen to be wrong now. */
    CATCHING_UP(Cause.NONE),
    /** They commit too rarely for their rates to be known. */
    UNKNOWN(Cause.CANNOT_TELL);

    final Cause cause;

    Kind(Cause cause) {
      this.cause = cause;
    }
  }

  private final ObservedGroup group;
  private final PartitionStates states;
  private final Backlog backlog;
  private final List<ObservedMember> members;

  Bottlenecks(ObservedGroup group, PartitionStates states, Backlog backlog) {
    this.group = group;
    this.states = states;
    this.backlog = backlog;
    members = group.members();
  }

  /** Returns them with the most lag first, and those that name no fault last. */
  List<Bottleneck> find() {
    if (group.isShared()) {
      return sharers();
    }
    Map<Kind, List<ObservedMember>> byKind = new EnumMap<>(Kind.class);
    members.stream()
        .filter(member -> !behind(member).isEmpty() && isWorking(member))
        .sorted(Comparator.comparingLong(member -> -member.lag()))
        .forEach(
            member ->
                byKind.computeIfAbsent(kind(member), unused -> new ArrayList<>()).add(member));
    return byKind.entrySet().stream()
        .map(kind -> bottleneck(kind.getKey(), kind.getValue()))
        .sorted(
            Comparator.comparing(
                    (Bottleneck found) ->
                        found.cause() == Cause.NONE || found.cause() == Cause.CANNOT_TELL)
                .thenComparing(found -> -found.lag()))
        .toList();
  }

  /** A share group's members draw on the same partitions, so only their sum can be judged. */
  private List<Bottleneck> sharers() {
    ObservedMember all = ObservedMember.unnamed(states.behind(group.partitions()));
    if (all.commits().isEmpty()) {
      return List.of();
    }
    Cause cause = isSoonDone(all) ? Cause.NONE : Cause.TOO_FEW_CONSUMERS;
    Finding finding = new BottleneckFindings(group, List.of(all)).sharers(isSoonDone(all));
    return List.of(new Bottleneck(cause, all.lag(), List.of(), finding));
  }

  private Kind kind(ObservedMember member) {
    if (isSlow(member)) {
      return Kind.SLOW;
    }
    if (!hotKeys(member).isEmpty()) {
      return Kind.HOT_KEY;
    }
    Inflow load = load(member);
    boolean othersHaveRoom =
        members.stream().anyMatch(other -> isWorking(other) && behind(other).isEmpty());
    if (othersHaveRoom && load.bestShare(members.size()) < BETTER_SHARE * load.of(member)) {
      return Kind.UNEVEN;
    }
    if (othersHaveRoom && busy(member).findAny().isPresent()) {
      return Kind.BUSY_PARTITION;
    }
    if (!hasRate(member)) {
      return Kind.UNKNOWN;
    }
    if (!isGaining(member)) {
      return Kind.TOO_FEW;
    }
    List<ObservedMember> peers = peers(member);
    if (!peers.isEmpty()
        && peers.stream().filter(peer -> behind(peer).isEmpty()).count() * 2 >= peers.size()) {
      // The others got through as much. While records arrive, this one is seen to be no slower now.
      return member.inRate() == 0 && usualRate(member) == 0 ? Kind.SLOW : Kind.CATCHING_UP;
    }
    return isSoonDone(member) ? Kind.CATCHING_UP : Kind.TOO_FEW;
  }

  private static boolean isSoonDone(ObservedMember member) {
    return member.lag() < SOON_SECONDS * (member.outRate() - member.inRate());
  }

  /** Two snapshots can show no more than one commit. */
  private boolean hasRate(ObservedMember member) {
    return member.showsItsInterval() || (group.isPasted() && !member.commits().isEmpty());
  }

  private Bottleneck bottleneck(Kind kind, List<ObservedMember> held) {
    BottleneckFindings words = new BottleneckFindings(group, held);
    List<HotKey> hot =
        kind == Kind.HOT_KEY
            ? held.stream().flatMap(member -> hotKeys(member).stream()).toList()
            : List.of();
    Finding finding =
        switch (kind) {
          case SLOW -> words.slow(usualRate(held.get(0)));
          case HOT_KEY -> words.hotKeys(hot, held.stream().anyMatch(this::isOutrunByOneKey));
          case UNEVEN -> uneven(held, words);
          case BUSY_PARTITION -> words.busyPartitions(held.stream().flatMap(this::busy).toList());
          case TOO_FEW -> tooFew(held, words);
          case CATCHING_UP -> words.catchingUp();
          case UNKNOWN -> words.unknownRates();
        };
    return new Bottleneck(
        kind.cause, held.stream().mapToLong(ObservedMember::lag).sum(), hot, finding);
  }

  private boolean isOutrunByOneKey(ObservedMember member) {
    return hotKeys(member).stream().anyMatch(key -> key.inRate() > member.outRateAtMost());
  }

  private Finding uneven(List<ObservedMember> held, BottleneckFindings words) {
    Inflow load = load(held.get(0));
    int fewest =
        members.stream().mapToInt(member -> member.partitions().size()).min().orElseThrow();
    return words.uneven(
        held.stream().mapToDouble(load::of).sum() / load.total(),
        members.stream().filter(member -> member.partitions().isEmpty()).count(),
        held.get(0).partitions().size() > fewest + 1);
  }

  private Finding tooFew(List<ObservedMember> held, BottleneckFindings words) {
    double rate = held.stream().mapToDouble(ObservedMember::outRate).average().orElseThrow();
    double inflow = members.stream().mapToDouble(ObservedMember::inRate).sum();
    long working = members.stream().filter(member -> !member.partitions().isEmpty()).count();
    return words.tooFew(
        rate,
        (int) Math.max(working + 1.0, Math.ceil(inflow / rate)),
        held.stream().anyMatch(member -> member.partitions().size() > 1),
        held.stream()
            .flatMap(member -> member.partitions().stream())
            .anyMatch(p -> p.inRate() > rate));
  }

  /**
   * A member that keeps up shows only the least that it can do, and one that is behind its most.
   */
  private boolean isSlow(ObservedMember member) {
    return medianPeer(member)
        .filter(
            peer ->
                peer.outRate()
                    > member.outRateAtMost()
                        * (behind(peer).isEmpty() ? FASTER_THAN_SLOW : FASTER_THAN_SLOW_IF_BEHIND))
        .isPresent();
  }

  private double usualRate(ObservedMember member) {
    return medianPeer(member).map(ObservedMember::outRate).orElse(0.0);
  }

  private Optional<ObservedMember> medianPeer(ObservedMember member) {
    List<ObservedMember> peers =
        peers(member).stream()
            .filter(this::hasRate)
            .sorted(Comparator.comparingDouble(ObservedMember::outRate))
            .toList();
    return peers.isEmpty() ? Optional.empty() : Optional.of(peers.get(peers.size() / 2));
  }

  /**
   * Another topic's records may cost more or less, so only members with the same topics compare.
   */
  private List<ObservedMember> peers(ObservedMember member) {
    Set<String> topics = member.topics();
    return members.stream()
        .filter(
            other ->
                !other.member().id().equals(member.member().id())
                    && isWorking(other)
                    && other.topics().equals(topics))
        .toList();
  }

  private List<HotKey> hotKeys(ObservedMember member) {
    List<HotKey> hot = new ArrayList<>();
    for (ObservedPartition p : behind(member)) {
      Backlog.KeySample sample = backlog.keys().get(p.id);
      if (sample != null && carries(member, p)) {
        hot.addAll(load(member).hotKeys(p, sample, member.outRateAtMost()));
      }
    }
    return hot;
  }

  private Stream<PartitionId> busy(ObservedMember member) {
    return behind(member).stream()
        .filter(p -> carries(member, p) && load(member).isBusy(p))
        .map(p -> p.id);
  }

  /** A skewed partition of a quiet topic is not what keeps its member busy. */
  private boolean carries(ObservedMember member, ObservedPartition p) {
    Inflow load = load(member);
    return load.of(p) >= load.of(member) / Math.min(5, member.partitions().size() + 1);
  }

  /** Today's traffic explains a lag that grows, and the traffic since it began one that shrinks. */
  private Inflow load(ObservedMember member) {
    return new Inflow(
        group,
        isGaining(member) && !backlog.written().isEmpty()
            ? p -> backlog.written().getOrDefault(p.id, 0L)
            : ObservedPartition::inRate);
  }

  private static boolean isGaining(ObservedMember member) {
    return member.inRate() < GAINING * member.outRate();
  }

  /** The rate of a member that is stuck, or has stopped, says nothing of what it could do. */
  private boolean isWorking(ObservedMember member) {
    return member.partitions().stream().noneMatch(p -> states.of(p) == State.STUCK)
        && (!behind(member).isEmpty()
            || member.partitions().stream().noneMatch(p -> states.of(p) == State.CANNOT_TELL));
  }

  private List<ObservedPartition> behind(ObservedMember member) {
    return states.behind(member.partitions());
  }
}
