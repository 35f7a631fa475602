package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.rekey.Rekeyer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.scan.OffsetRange;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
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

  private final Set<Key> late = ConcurrentHashMap.newKeySet();
  private final Set<Key> overtaken = ConcurrentHashMap.newKeySet();
  private final long[] readTo;

  /** Reads the late records' keys, and what the target has gained. */
  OvertakenKeys(Context context, RunStart runStart, State state) {
    readLateKeys(context, runStart, Rekeyer.of(state.setup, context.options().codecs()));
    TopicInfo target = requireNonNull(runStart.target());
    long[] from = Offsets.max(state.ofTarget(p -> p.end), context.targetTopics().starts(target));
    readTo = Offsets.max(from, context.targetCluster().ends(target).committed());
    // An earlier catch-up's records are older than those that are late now.
    OffsetRuns own = new OffsetRuns(state.caughtUp == null ? List.of() : state.caughtUp.runs);
    if (!late.isEmpty()) {
      context
          .silent()
          .targetReader()
          .scan(
              target,
              OffsetRange.between(target, from, readTo),
              () ->
                  record -> {
                    if (!own.contains(record.partition, record.offset)) {
                      received(record.key());
                    }
                  });
    }
  }

  /** Returns how far each partition of the target has been looked at. */
  long[] readTo() {
    return readTo.clone();
  }

  /** Notes the key of a record that one of the target's own producers has written. */
  void received(@Nullable Key key) {
    if (key != null && late.contains(key)) {
      overtaken.add(key);
    }
  }

  boolean contains(byte @Nullable [] key) {
    return key != null && overtaken.contains(Key.of(key));
  }

  List<Key> sorted() {
    return overtaken.stream().sorted().toList();
  }

  private void readLateKeys(Context context, RunStart runStart, Rekeyer rekeyer) {
    AtomicLong room = new AtomicLong(context.options().memoryBytes() / 2);
    context
        .silent()
        .sourceReader(() -> {})
        .scan(
            runStart.source(),
            OffsetRange.between(runStart.source(), runStart.from(), runStart.ends().committed()),
            () ->
                rekeyer.visitor(
                    record -> {
                      if (record.keyLength >= 0
                          && late.add(requireNonNull(record.key()))
                          && room.addAndGet(-HEAP_BYTES_PER_KEY - (long) record.keyLength) < 0) {
                        throw new BadInputException(
                            "The late records have over %s keys, which is more than fit in memory; give Java more with KPART_OPTS=-Xmx."
                                .formatted(Words.number(late.size() - 1L)));
                      }
                    },
                    unkeyable -> {}));
  }
}
