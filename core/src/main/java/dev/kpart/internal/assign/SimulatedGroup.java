package dev.kpart.internal.assign;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.plan.AssignReport.Member;
import dev.kpart.plan.AssignReport.Move;
import dev.kpart.plan.AssignReport.Step;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** One group under one assignor, living through a scenario. */
final class SimulatedGroup {
  private final Assignor assignor;
  private final Protocol protocol;
  private final Lag lag;
  private final SplittableRandom random = new SplittableRandom(1);
  private final Map<String, AssignedMember> owners = new LinkedHashMap<>();
  private final Map<String, Integer> rank = new HashMap<>();
  private final Map<PartitionId, String> lastOwner = new TreeMap<>();
  private final Map<String, Set<PartitionId>> ownedAtStop = new HashMap<>();
  private Map<String, Integer> topics;

  SimulatedGroup(Assignor assignor, Protocol protocol, Map<String, Integer> topics, Lag lag) {
    this.assignor = assignor;
    this.topics = topics;
    this.lag = lag;
    this.protocol = protocol;
  }

  /** Lets all members join at once. */
  List<AssignedMember> form(List<Participant> members) {
    // Any order of random ids is as likely as another, so start with the one that reads best.
    Iterator<String> ids =
        Stream.generate(this::randomId).limit(members.size()).sorted().iterator();
    members.forEach(member -> owner(newSeat(member, ids.next())));
    rebalance();
    return settled();
  }

  /** Starts from a live group's real ids and owners. */
  List<AssignedMember> resume(List<AssignedMember> live) {
    live.forEach(owner -> owner(owner.copy()));
    return settled();
  }

  Step apply(Event event) {
    Protocol.Cost cost;
    Boolean gotBack = null;
    if (event instanceof Event.Start start) {
      cost = start(start.member());
      if (start.again()) {
        gotBack = seatOf(start.member()).owned.equals(ownedAtStop.get(start.member().name()));
      }
    } else if (event instanceof Event.Stop stop) {
      AssignedMember owner = seatOf(stop.member());
      owner.running = false;
      ownedAtStop.put(stop.member().name(), owner.owned);
      cost = stop.member().isStatic() ? Protocol.Cost.NONE : remove(stop.member());
    } else if (event instanceof Event.Expire expire) {
      cost = remove(expire.member());
    } else {
      cost = grow(((Event.Grow) event).topics());
    }
    List<Move> moves = recordOwners();
    int read =
        owners.values().stream()
            .filter(owner -> owner.running)
            .mapToInt(owner -> owner.owned.size())
            .sum();
    List<Member> members = Shares.members(inOrder(), lag);
    return new Step(
        event.text(),
        cost.rebalances(),
        moves.size(),
        cost.paused(),
        lastOwner.size() - read,
        Shares.idle(members),
        gotBack,
        members,
        moves,
        inOrder().stream()
            .filter(owner -> !owner.running)
            .map(owner -> owner.participant.name())
            .toList());
  }

  private Protocol.Cost start(Participant member) {
    AssignedMember kept = owners.get(member.name());
    if (kept != null) {
      kept.running = true;
      return Protocol.Cost.NONE;
    }
    owner(newSeat(member, randomId()));
    return rebalance();
  }

  private Protocol.Cost remove(Participant member) {
    owners.remove(member.name());
    return owners.isEmpty() ? Protocol.Cost.NONE : rebalance();
  }

  private Protocol.Cost grow(Map<String, Integer> grown) {
    Map<String, Integer> before = topics;
    topics = grown;
    boolean noticed =
        owners.values().stream()
            .flatMap(owner -> owner.participant.topics().stream())
            .anyMatch(topic -> !Objects.equals(before.get(topic), grown.get(topic)));
    return noticed ? rebalance() : Protocol.Cost.NONE;
  }

  private Protocol.Cost rebalance() {
    return protocol.rebalance(owners.values(), topics);
  }

  /** Notes who owns each partition now, and returns those that had another owner before. */
  private List<Move> recordOwners() {
    Map<PartitionId, Move> moves = new TreeMap<>();
    owners.forEach(
        (name, owner) -> {
          for (PartitionId partition : owner.owned) {
            String before = lastOwner.put(partition, name);
            if (before != null && !before.equals(name)) {
              moves.put(partition, new Move(partition.toString(), before, name));
            }
          }
        });
    return List.copyOf(moves.values());
  }

  /** A copy of the owners as they are at the start, which later events leave alone. */
  private List<AssignedMember> settled() {
    recordOwners();
    return inOrder().stream().map(AssignedMember::copy).toList();
  }

  /** A restarted member keeps its place in the listing. */
  private List<AssignedMember> inOrder() {
    return owners.values().stream()
        .sorted(Comparator.comparing(owner -> rank.get(owner.participant.name())))
        .toList();
  }

  private void owner(AssignedMember owner) {
    owners.put(owner.participant.name(), owner);
    rank.putIfAbsent(owner.participant.name(), rank.size());
  }

  private AssignedMember seatOf(Participant member) {
    return requireNonNull(owners.get(member.name()));
  }

  private AssignedMember newSeat(Participant member, String randomId) {
    return new AssignedMember(
        member, assignor.runsInBroker() ? randomId : member.idPrefix() + "-" + randomId, Set.of());
  }

  private String randomId() {
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }
}
