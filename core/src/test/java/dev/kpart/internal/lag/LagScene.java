package dev.kpart.internal.lag;

import dev.kpart.Key;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.groups.GroupSnapshot;
import dev.kpart.internal.lag.LagReport.NextRecord;
import dev.kpart.internal.offsets.PartitionId;
import dev.kpart.internal.offsets.TopicOffsets;
import dev.kpart.internal.table.CommittedEnds;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The samples of a group whose partitions are written and read at steady rates, twice a second for
 * 11 s.
 */
final class LagScene {
  static final long NOW = 1_800_000_000_000L;
  private static final long START = 100;

  private record Flow(String owner, long backlog, long in, long out) {}

  private final Map<PartitionId, Flow> flows = new TreeMap<>();
  private final Set<String> members = new TreeSet<>();
  private final Map<PartitionId, Backlog.KeySample> keys = new HashMap<>();
  private long commitMillis = 1_000;
  private long ageMillis = 10_000;
  private boolean rebalances;
  private long logStart;
  private Retention retention = new Retention(7 * 86_400, Double.POSITIVE_INFINITY);

  /** Adds the next partition of "orders". Without an owner, nobody reads it. */
  LagScene partition(String owner, long backlog, long in, long out) {
    flows.put(new PartitionId("orders", flows.size()), new Flow(owner, backlog, in, out));
    return owner == null ? this : idle(owner);
  }

  LagScene idle(String member) {
    members.add(member);
    return this;
  }

  LagScene commitsEvery(long millis) {
    commitMillis = millis;
    return this;
  }

  LagScene nextRecordsAge(long millis) {
    ageMillis = millis;
    return this;
  }

  /** The group starts at offset 100. */
  LagScene logStartsAt(long offset) {
    logStart = offset;
    return this;
  }

  LagScene retains(double seconds, double offsets) {
    retention = new Retention(seconds, offsets);
    return this;
  }

  LagScene rebalances() {
    rebalances = true;
    return this;
  }

  /** Gives the last partition's backlog, and what arrives there, these keys. */
  LagScene keys(IntFunction<String> key) {
    Backlog.KeySample sample = new Backlog.KeySample(0);
    IntStream.range(0, 1_000).forEach(i -> sample.add(i, Key.of(key.apply(i))));
    keys.put(new PartitionId("orders", flows.size() - 1), sample);
    return this;
  }

  ObservedGroup observed() {
    return new ObservedGroup(
        "billing",
        LongStream.rangeClosed(0, 22).mapToObj(i -> sample(500 * i)).toList(),
        ObservedGroup.Basis.WATCHED);
  }

  LagReport report() {
    return judge(
        observed(), ageMillis, new Backlog(keys, Map.of(), Map.of("orders", retention), Map.of()));
  }

  /** Judges a group whose unread records are recent. */
  static LagReport judge(ObservedGroup group) {
    return judge(group, 10_000, Backlog.NONE);
  }

  private static LagReport judge(ObservedGroup group, long ageMillis, Backlog backlog) {
    Map<PartitionId, NextRecord> next = new HashMap<>();
    group
        .lagging()
        .forEach(
            p ->
                next.put(
                    p.id,
                    new NextRecord(
                        p.position(),
                        Key.of("next"),
                        26,
                        Instant.ofEpochMilli(group.now() - ageMillis))));
    return new LagDiagnosis(
            group, new NextRecords(next, Set.of(), Map.of()), new KafkaTools("broker:9092"))
        .report(backlog, List.of());
  }

  private LagSample sample(long millis) {
    long[] ends = new long[flows.size()];
    Map<PartitionId, GroupCommits.Commit> commits = new HashMap<>();
    long committedAt = millis - millis % commitMillis;
    flows.forEach(
        (id, flow) -> {
          ends[id.partition()] = START + flow.backlog + flow.in * millis / 1_000;
          long read =
              Math.min(
                  flow.out * committedAt / 1_000, flow.backlog + flow.in * committedAt / 1_000);
          commits.put(id, new GroupCommits.Commit(START + Math.max(0, read), ""));
        });
    String generation = rebalances && millis > 5_000 ? "-2" : "-1";
    List<GroupMember> present =
        members.stream()
            .map(
                name ->
                    new GroupMember(
                        name + generation,
                        null,
                        name,
                        "10.0.0.1",
                        Set.of("orders"),
                        flows.keySet().stream()
                            .filter(id -> name.equals(flows.get(id).owner))
                            .collect(Collectors.toSet())))
            .toList();
    GroupSnapshot group =
        new GroupSnapshot(
            "billing",
            GroupSnapshot.Kind.CLASSIC,
            members.isEmpty() ? "Empty" : "Stable",
            "range",
            1,
            present,
            List.of(),
            new GroupCommits(commits, List.of()));
    return new LagSample(
        NOW - 11_000 + millis,
        Map.of("billing", group),
        Map.of(
            "orders",
            new TopicOffsets(
                "orders",
                LongStream.of(ends).map(end -> logStart).toArray(),
                new CommittedEnds(ends, ends))),
        Set.of());
  }
}
