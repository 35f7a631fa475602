package dev.kpart.internal.lag;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.offsets.TopicOffsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What was seen of one group, in samples that all have it. */
public final class ObservedGroup {
  /** Where the samples came from. */
  public enum Basis {
    WATCHED,
    /** Two outputs of a tool, a known time apart. */
    PASTED,
    /** One output, or two that count as a second apart, so that each rate is a plain count. */
    PASTED_UNTIMED
  }

  private final String name;
  private final List<LagSample> samples;
  private final Basis basis;
  private final Map<PartitionId, GroupMember> owners;
  private final Churn churn;
  private final List<ObservedPartition> all;
  private final List<ObservedPartition> partitions;

  public ObservedGroup(String name, List<LagSample> taken, Basis basis) {
    this.name = name;
    // A new group that is in its first rebalance shows no topics yet.
    this.samples =
        IntStream.range(0, taken.size())
            .dropWhile(i -> i < taken.size() - 1 && snapshot(taken.get(i)).topics().isEmpty())
            .mapToObj(taken::get)
            .toList();
    this.basis = basis;
    owners = after().owners();
    churn =
        new Churn(
            samples.stream().map(this::snapshot).toList(),
            samples.stream()
                .map(sample -> (sample.millis() - samples.get(0).millis()) / 1e3)
                .toList());
    all =
        topics().stream()
            .flatMap(topic -> Stream.ofNullable(last().topics().get(topic)))
            .flatMap(topic -> topic.partitions().stream())
            .filter(id -> samples.stream().allMatch(sample -> has(sample, id)))
            .map(id -> new ObservedPartition(id, name, samples))
            .toList();
    // Offsets outlive a subscription, so a topic counts only where the group may still read it.
    Set<String> read = readTopics();
    partitions =
        read.isEmpty() || !churn.sawAssignments()
            ? all
            : all.stream().filter(p -> read.contains(p.id.topic())).toList();
  }

  public String name() {
    return name;
  }

  public GroupSnapshot after() {
    return snapshot(last());
  }

  /** Returns the partitions that it reads, or would if it ran. */
  public List<ObservedPartition> partitions() {
    return partitions;
  }

  /** Returns the partitions on which more than a marker is unread. */
  public List<ObservedPartition> lagging() {
    return partitions.stream().filter(ObservedPartition::lags).toList();
  }

  /** Returns its topics of which some offsets could not be had. */
  public List<String> unseen() {
    return topics().stream()
        .filter(topic -> samples.stream().anyMatch(sample -> sample.unseen().contains(topic)))
        .toList();
  }

  /** Returns the topics that a member was seen to own, to want or to commit on. */
  public Set<String> readTopics() {
    Set<String> read = new TreeSet<>();
    for (LagSample sample : samples) {
      read.addAll(snapshot(sample).assignedTopics());
      read.addAll(snapshot(sample).subscribedTopics());
    }
    all.stream().filter(p -> !p.commits().isEmpty()).forEach(p -> read.add(p.id.topic()));
    return read;
  }

  /** Returns the group as if it had no offsets on these topics. */
  public ObservedGroup without(Set<String> left) {
    return new ObservedGroup(
        name,
        samples.stream()
            .map(
                sample -> {
                  Map<String, TopicOffsets> kept = new HashMap<>(sample.topics());
                  kept.keySet().removeAll(left);
                  return new LagSample(sample.millis(), sample.groups(), kept, sample.unseen());
                })
            .toList(),
        basis);
  }

  /** Returns the partitions of every topic that it has to do with. */
  public List<ObservedPartition> all() {
    return all;
  }

  /** Returns whether members may come and go too quickly for samples to show them. */
  public boolean isRestless() {
    return rebalanced() || (after().members().isEmpty() && !waiting().isEmpty());
  }

  /** Returns what was seen since the last rebalance, if that is enough to judge by. */
  ObservedGroup sinceRebalance() {
    return rebalanced() && !churn.isLoop() && churn.quietSeconds() >= WatchLength.USUAL.toSeconds()
        ? new ObservedGroup(name, samples.subList(churn.lastChange(), samples.size()), basis)
        : this;
  }

  /** Returns the partitions on which records waited all along, and nothing was committed. */
  List<ObservedPartition> waiting() {
    return partitions.stream().filter(ObservedPartition::isWaiting).toList();
  }

  /** In a share group, one of several. */
  @Nullable GroupMember owner(ObservedPartition partition) {
    return owners.get(partition.id);
  }

  Churn churn() {
    return churn;
  }

  boolean rebalanced() {
    return churn.rebalances() > 0;
  }

  /** Pasted output may lack their columns. */
  boolean hidesMembers() {
    return after().hasMembers() && after().members().isEmpty();
  }

  boolean isShared() {
    return after().kind() == GroupSnapshot.Kind.SHARE;
  }

  boolean isPasted() {
    return basis != Basis.WATCHED;
  }

  boolean isTimed() {
    return basis != Basis.PASTED_UNTIMED;
  }

  boolean isOneSnapshot() {
    return samples.size() == 1;
  }

  /** What follows a rate in a sentence. */
  String per() {
    return isTimed() ? "a second" : "between the snapshots";
  }

  /** What follows "no commit" in a sentence. */
  String span() {
    return isTimed()
        ? "in " + Words.duration(Math.round(seconds() * 1000))
        : "between the snapshots";
  }

  String shown() {
    return GroupNotes.shown(name);
  }

  double seconds() {
    return (now() - samples.get(0).millis()) / 1e3;
  }

  /** The time of the last sample. */
  long now() {
    return last().millis();
  }

  long lag() {
    return partitions.stream().mapToLong(ObservedPartition::lag).sum();
  }

  double inRate() {
    return partitions.stream().mapToDouble(ObservedPartition::inRate).sum();
  }

  /** Every member, with or without partitions, in order of name. */
  List<ObservedMember> members() {
    Map<PartitionId, ObservedPartition> byId =
        all.stream().collect(Collectors.toMap(p -> p.id, p -> p));
    return after().members().stream()
        .map(
            member ->
                ObservedMember.of(
                    member,
                    member.assignment().stream()
                        .sorted()
                        .flatMap(id -> Stream.ofNullable(byId.get(id)))
                        .toList()))
        .toList();
  }

  private Set<String> topics() {
    Set<String> topics = new TreeSet<>();
    for (LagSample sample : samples) {
      topics.addAll(snapshot(sample).topics());
      topics.addAll(snapshot(sample).subscribedTopics());
    }
    return topics;
  }

  private static boolean has(LagSample sample, PartitionId id) {
    TopicOffsets topic = sample.topics().get(id.topic());
    return topic != null
        && id.partition() < topic.written().length
        && topic.written()[id.partition()] != LagSample.UNKNOWN;
  }

  private GroupSnapshot snapshot(LagSample sample) {
    return requireNonNull(sample.groups().get(name));
  }

  private LagSample last() {
    return samples.get(samples.size() - 1);
  }
}
