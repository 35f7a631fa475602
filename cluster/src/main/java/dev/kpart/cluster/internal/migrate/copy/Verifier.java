package dev.kpart.cluster.internal.migrate.copy;

import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.Step;
import dev.kpart.cluster.internal.migrate.state.Checksum;
import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.scan.ConsumedRecord;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.Words;
import dev.kpart.internal.records.RecordView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Reads back what the target has gained since it was last verified. Each partition must hold the
 * very records that were written to it, in that order, and each key must be where the scheme puts
 * it. A key is in one partition, so this is also its order.
 */
public final class Verifier {
  private static final String REPLACED = "it was deleted, re-created or grown during the run";

  private final Context context;
  private final State state;
  private final Placer placer;
  private final List<Checksum> found;
  private final long[] misplaced;
  private long[] checkedTo;

  public Verifier(Context context, State state) {
    this.context = context;
    this.state = state;
    this.placer = state.targetPlacer();
    this.found = state.target.stream().map(partition -> partition.verified.copy()).toList();
    this.misplaced = new long[found.size()];
    this.checkedTo = state.ofTarget(partition -> partition.verifiedTo);
  }

  /** Returns what is wrong. If nothing is, the state notes how far the target is verified. */
  List<String> verify() {
    TopicInfo target = target().orElse(null);
    if (target == null) {
      return List.of(REPLACED);
    }
    long[] from = state.ofTarget(partition -> partition.verifiedTo);

    long[] to =
        Offsets.max(context.targetCluster().offsets().written(target), state.ofTarget(p -> p.end));
    Step.VERIFYING.start(context.progress(), Offsets.between(from, to));
    // As an ordinary consumer reads, unless the report already warns against that.
    RangeReader reader = context.targetReader();
    (state.abortedRecords ? reader : reader.uncommitted())
        .read(
            target,
            OffsetRange.between(target, from, to),
            () -> {
              ConsumedRecord view = new ConsumedRecord();
              return record -> add(view.at(record));
            });
    long[] starts = context.targetCluster().offsets().starts(target);
    List<String> faults =
        IntStream.range(0, to.length)
            .mapToObj(p -> fault(p, starts[p]))
            .flatMap(Optional::stream)
            .toList();
    for (int p = 0; p < to.length && faults.isEmpty(); p++) {
      state.target.get(p).verified = found.get(p);
      state.target.get(p).verifiedTo = to[p];
    }

    return faults;
  }

  /**
   * Returns what has changed since the target was verified. A transaction's marker is no record.
   */
  public List<String> changes() {
    TopicInfo target = target().orElse(null);
    if (target == null) {
      return List.of(REPLACED);
    }
    long[] starts = context.targetCluster().offsets().starts(target);
    long[] ends = context.targetCluster().offsets().written(target);
    long[] added = new long[ends.length];
    new RangeReader(context.targetCluster())
        .uncommitted()
        .readInOrder(
            target, Offsets.max(checkedTo, starts), ends, record -> added[record.partition()]++);
    List<String> changes = new ArrayList<>();
    for (int p = 0; p < ends.length; p++) {
      if (starts[p] > state.target.get(p).start || ends[p] < state.target.get(p).end) {
        changes.add("p%s has dropped records since it was verified".formatted(p));
      } else if (added[p] > 0) {
        changes.add(
            "p%s got %s from elsewhere after it was verified"
                .formatted(p, Words.count(added[p], "record")));
      }
    }
    checkedTo = ends;
    // Asked again, since those offsets are of whichever topic had the name.
    return changes.isEmpty() && target().isEmpty() ? List.of(REPLACED) : changes;
  }

  private Optional<String> fault(int p, long start) {
    // What an earlier run verified is not read again, but it must still be there.
    if (start > state.target.get(p).start) {
      return Optional.of("p%s has dropped its records below offset %s".formatted(p, start));
    }
    Checksum expected = state.target.get(p).copied;
    Checksum actual = found.get(p);
    if (actual.records != expected.records) {
      return Optional.of(
          "p%s has %s, not %s"
              .formatted(p, Words.count(actual.records, "record"), Words.number(expected.records)));
    }
    if (misplaced[p] > 0) {
      return Optional.of("p%s has %s".formatted(p, Words.count(misplaced[p], "misplaced record")));
    }
    return actual.hash == expected.hash
        ? Optional.empty()
        : Optional.of("the records of p%s differ in content or order".formatted(p));
  }

  /** One thread reads the whole of a partition, so each checksum has one writer. */
  private void add(RecordView record) {
    found.get(record.partition).add(record, record.time);
    // A record that may go anywhere stays in the partition that it is in.
    if (placer.partition(record) != record.partition) {
      misplaced[record.partition]++;
    }
  }

  /** Returns the target as it is now, unless it is no longer the topic that was copied to. */
  private Optional<TopicInfo> target() {
    return context
        .targetCluster()
        .describeIfExists(state.setup.target())
        .filter(
            target ->
                target.id().toString().equals(state.targetId)
                    && target.partitions() == found.size());
  }
}
