package dev.kpart.cluster.internal.migrate.cutover;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.cluster.internal.OffsetLister;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.copy.UnsentBatches;
import dev.kpart.cluster.internal.migrate.plan.RunStart;
import dev.kpart.cluster.internal.migrate.rekey.Rekeyer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The keys of late records that the target has received from its own producers since the cut-over.
 * A late record of such a key lands after newer ones.
 */
final class OvertakenKeys {
  private static final int HEAP_BYTES_PER_KEY = 150;

  private final Context context;
  private final TopicInfo target;
  private final State state;
  private final Set<Key> late = ConcurrentHashMap.newKeySet();
  private final Set<Key> overtaken = ConcurrentHashMap.newKeySet();
  private final AtomicLong room;
  private long[] readTo;

  /** Reads the late records' keys, and what the target has gained. */
  OvertakenKeys(Context context, RunStart runStart, State state, UnsentBatches unsent) {
    this.context = context.silent();
    this.target = requireNonNull(runStart.target());
    this.state = state;
    room = new AtomicLong(context.options().memoryBytes() / 2);
    unsent.visit((batch, record) -> addLate(record));
    Rekeyer rekeyer =
        Rekeyer.of(requireNonNull(runStart.saved()).setup, context.options().codecs());
    context.scanSource(
        runStart.source(),
        runStart.from(),
        runStart.ends().committed(),
        () -> rekeyer.visitor(this::addLate, unkeyable -> {}));
    readTo = state.ofTarget(p -> p.end);
    readOn();
  }

  /** Looks at what the target has gained since the last look, and returns where it ends. */
  long[] readOn() {
    OffsetLister offsets = context.targetCluster().offsets();
    long[] from = Offsets.max(readTo, offsets.starts(target));
    long[] committed = Offsets.max(from, offsets.committed(target));
    long[] written = Offsets.max(committed, offsets.written(target));
    // An earlier catch-up's records are older than those that are late now.
    OffsetRuns own = new OffsetRuns(state.caughtUp == null ? List.of() : state.caughtUp.runs);
    RecordVisitor visitor =
        record -> {
          if (!own.contains(record.partition, record.offset)) {
            received(record.key());
          }
        };
    if (!late.isEmpty()) {
      context
          .targetReader()
          .scan(target, OffsetRange.between(target, from, committed), () -> visitor);
      // An open transaction may yet commit, and its records lie before the late ones.
      context
          .targetReader()
          .uncommitted()
          .scan(target, OffsetRange.between(target, committed, written), () -> visitor);
    }
    readTo = written;
    return written.clone();
  }

  /** Notes the key of a record that one of the target's own producers has written. */
  void received(@Nullable Key key) {
    if (key != null && late.contains(key)) {
      overtaken.add(key);
    }
  }

  boolean contains(@Nullable Key key) {
    return key != null && overtaken.contains(key);
  }

  List<Key> sorted() {
    return overtaken.stream().sorted().toList();
  }

  private void addLate(RecordView record) {
    if (record.keyLength >= 0
        && late.add(requireNonNull(record.key()))
        && room.addAndGet(-HEAP_BYTES_PER_KEY - (long) record.keyLength) < 0) {
      throw new BadInputException(
          "The late records have over %s keys, which is more than fit in memory; give Java more with KPART_OPTS=-Xmx."
              .formatted(Words.number(late.size() - 1L)));
    }
  }
}
