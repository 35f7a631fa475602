package dev.kpart.internal.assign;

import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.plan.AssignReport.Member;
import dev.kpart.plan.AssignReport.Outcome;
import dev.kpart.plan.AssignReport.Promise;
import dev.kpart.plan.AssignReport.Step;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Measures an assignment, and decides how much of it can be promised.
 *
 * @param assignor null for one that Kafka does not ship, of which nothing is known
 * @param current whether the owners are a live group's
 */
record Shares(
    @Nullable Assignor assignor,
    boolean current,
    List<AssignedMember> owners,
    Map<String, Integer> topics,
    Lag lag) {

  static List<Member> members(List<AssignedMember> owners, Lag lag) {
    return owners.stream()
        .map(
            owner ->
                new Member(
                    owner.participant.name(),
                    owner.owned.stream().sorted().map(PartitionId::toString).toList(),
                    lag.of(owner.owned)))
        .toList();
  }

  static int idle(List<Member> members) {
    return (int) members.stream().filter(member -> member.partitions().isEmpty()).count();
  }

  static boolean subscribeAlike(Collection<Participant> members) {
    return members.stream().map(Participant::topics).distinct().count() == 1;
  }

  Outcome outcome(String name, List<Event> events, List<Step> steps) {
    List<Participant> starters = owners.stream().map(owner -> owner.participant).toList();
    Set<Participant> everyone = new HashSet<>(starters);
    Event.only(Event.Start.class, events).forEach(start -> everyone.add(start.member()));
    List<Member> members = members(owners, lag);
    int most = owners.stream().mapToInt(owner -> owner.owned.size()).max().orElse(0);
    Long worstLag =
        members.stream()
            .map(Member::lag)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(null);
    // Random ids only decide who gets each bundle of partitions, unless subscriptions differ.
    boolean bundlesCertain =
        current || ownersCertain(starters) || (!remembersOwners() && subscribeAlike(starters));
    return new Outcome(
        name,
        current,
        idle(members),
        most,
        worstLag,
        bundlesCertain ? worstLag : lag.ofWorst(most),
        keepsNumbersTogether(),
        (current && steps.isEmpty()) || ownersCertain(everyone),
        members,
        steps.stream().mapToInt(Step::rebalances).sum(),
        steps.stream().mapToInt(Step::moved).sum(),
        steps.stream().mapToInt(Step::paused).sum(),
        restartsGetPartitionsBack(steps, ownersCertain(everyone)),
        steps);
  }

  private boolean remembersOwners() {
    return assignor == null || assignor.remembersOwners();
  }

  private boolean ownersCertain(Collection<Participant> members) {
    if (members.size() == 1) {
      return true;
    }
    if (remembersOwners()) {
      return false;
    }
    List<String> clientIds =
        members.stream().filter(m -> !m.isStatic()).map(Participant::clientId).sorted().toList();
    if (assignor == Assignor.SERVER_RANGE) {
      return clientIds.size() <= 1;
    }
    // "app" and "app-2" sort by chance too: the first id goes on with a dash and a random digit.
    return IntStream.range(1, clientIds.size())
        .noneMatch(i -> sortByChance(clientIds.get(i - 1), clientIds.get(i)));
  }

  private static boolean sortByChance(String clientId, String next) {
    return next.equals(clientId) || next.startsWith(clientId + "-");
  }

  private @Nullable Promise keepsNumbersTogether() {
    record Slot(int topicSize, int number) {}
    Map<Slot, AssignedMember> bySlot = new HashMap<>();
    boolean compared = false;
    for (AssignedMember owner : owners) {
      for (PartitionId partition : owner.owned) {
        AssignedMember other =
            bySlot.putIfAbsent(
                new Slot(topics.getOrDefault(partition.topic(), 0), partition.partition()), owner);
        if (other != null && !other.equals(owner)) {
          return Promise.NO;
        }
        compared |= other != null;
      }
    }
    if (!compared) {
      return null;
    }
    return assignor != null && assignor.splitsEachTopic() ? Promise.YES : Promise.BY_CHANCE;
  }

  private static @Nullable Promise restartsGetPartitionsBack(
      List<Step> steps, boolean ownersCertain) {
    List<Step> returns = steps.stream().filter(step -> step.gotPartitionsBack() != null).toList();
    if (returns.isEmpty()) {
      return null;
    }
    if (!ownersCertain && returns.stream().anyMatch(step -> step.rebalances() > 0)) {
      return Promise.BY_CHANCE;
    }
    return returns.stream().allMatch(step -> Objects.equals(step.gotPartitionsBack(), true))
        ? Promise.YES
        : Promise.NO;
  }
}
