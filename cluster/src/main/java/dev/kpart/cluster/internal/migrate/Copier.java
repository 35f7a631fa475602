package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.migrate.order.Merge;
import dev.kpart.cluster.internal.migrate.order.RecordSize;
import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Progress;
import dev.kpart.internal.migrate.Doubt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Writes the records that a merge hands it, keeps the state in step, and ends transactions. */
final class Copier {
  /** Well below the size of a segment: see {@link HeldSettings}. */
  private static final long TRANSACTION_BYTES = 256L << 20;

  /** Well below the transaction timeout, and all the work that a crash can cost. */
  private static final long TRANSACTION_NANOS = Duration.ofSeconds(5).toNanos();

  /** The offset of the first record that a group has not read, once it is acknowledged. */
  private record ResumePoint(State.Group group, int partition, Future<RecordMetadata> write) {}

  private final State state;
  private final Merge merge;
  private final CopiedOffsetsCheck offsetsCheck;
  private final Destination destination;
  private final Progress progress;
  private final Runnable checkpoint;
  private final int transactionRecords;
  private final Placer placer;
  private final Placer sourcePlacer;
  private final State.Group[] groups;
  private final long startedAt = System.currentTimeMillis();
  private final List<@Nullable Future<RecordMetadata>> lastWrites;
  private final List<ResumePoint> resumePoints = new ArrayList<>();

  private long tombstones;
  private int pendingRecords;
  private long pendingBytes;
  private long pendingSince;
  private long copied;

  Copier(
      Context context,
      State state,
      Merge merge,
      CopiedOffsetsCheck offsetsCheck,
      Destination destination) {
    this.state = state;
    this.merge = merge;
    this.offsetsCheck = offsetsCheck;
    this.destination = destination;
    this.transactionRecords = context.request().transactionRecords();
    this.progress = context.progress();
    this.checkpoint = context.checkpoint();
    this.placer = state.targetPlacer();
    this.sourcePlacer = state.sourcePlacer();
    this.groups = state.groups.values().toArray(State.Group[]::new);
    this.lastWrites = new ArrayList<>(Collections.nCopies(state.target.size(), null));
  }

  void copy(ConsumerRecord<byte[], byte[]> record) {
    int size = RecordSize.of(record);
    makeRoomFor(size);
    offsetsCheck.requireNext(record.partition(), record.offset());
    int partition = placer.partition(record);
    // The producer refuses a record without a timestamp.
    long time = record.timestamp() < 0 ? startedAt : record.timestamp();
    Future<RecordMetadata> write = destination.write(partition, record, time, size);
    lastWrites.set(partition, write);
    state.target.get(partition).copied.add(record, time);
    for (State.Group group : groups) {
      follow(group, record, partition, write);
    }
    count(record, size);
    if (++copied % 1024 == 0) {
      progress.advance(1024);
    }
  }

  void doubt(Doubt doubt) {
    makeRoomFor(doubt.key().length());
    destination.doubt(doubt);
  }

  /** Keeps a transaction from timing out while no record comes, and a yield from aborting it. */
  void betweenFetches() {
    try {
      checkpoint.run();
    } catch (YieldSignal.Yielding yielding) {
      commit();
      throw yielding;
    }
    if (isDue(Duration.ZERO)) {
      commit();
    }
  }

  /** Returns how many tombstones this run has copied. */
  long tombstones() {
    return tombstones;
  }

  /** Brings the state up to date with all that has been written. */
  void settle() {
    destination.flush();
    for (int partition = 0; partition < lastWrites.size(); partition++) {
      Future<RecordMetadata> write = lastWrites.set(partition, null);
      if (write != null) {
        state.target.get(partition).end = offsetOf(write) + 1;
      }
    }
    resumePoints.forEach(point -> point.group.resumeAt[point.partition] = offsetOf(point.write));
    resumePoints.clear();
    long[] next = merge.next();
    offsetsCheck.requireAllBelow(next);
    for (int partition = 0; partition < next.length; partition++) {
      state.source.get(partition).next = next[partition];
    }
  }

  /** Commits before a write rather than after, so the last commit is always the caller's. */
  private void makeRoomFor(int bytes) {
    Duration pause = destination.pause();
    if (pendingRecords >= transactionRecords || pendingBytes >= TRANSACTION_BYTES || isDue(pause)) {
      commit();
    }
    if (!pause.isZero()) {
      Pause.of(destination.pause());
    }
    if (pendingRecords++ == 0) {
      pendingSince = System.nanoTime();
    }
    pendingBytes += bytes;
  }

  /** Returns whether the open transaction would be too old after this pause. */
  private boolean isDue(Duration pause) {
    return pendingRecords > 0
        && System.nanoTime() + pause.toNanos() - pendingSince > TRANSACTION_NANOS;
  }

  private void commit() {
    settle();
    destination.commit(state);
    pendingRecords = 0;
    pendingBytes = 0;
  }

  /**
   * A group resumes at the first record that it has not read; any read one after it is a replay.
   */
  private void follow(
      State.Group group,
      ConsumerRecord<byte[], byte[]> record,
      int partition,
      Future<RecordMetadata> write) {
    boolean resumed = group.resumeAt[partition] != State.NONE;
    if (record.offset() < group.committed[record.partition()]) {
      group.replays += resumed ? 1 : 0;
      return;
    }
    group.unread++;
    if (!resumed) {
      // The start skips nothing, and stands in until the real offset is acknowledged.
      group.resumeAt[partition] = state.target.get(partition).start;
      resumePoints.add(new ResumePoint(group, partition, write));
    }
  }

  private void count(ConsumerRecord<byte[], byte[]> record, int size) {
    long time = record.timestamp();
    state.bytes += size;
    state.untimedRecords += time < 0 ? 1 : 0;
    if (record.key() == null) {
      state.nullKeys++;
      return;
    }
    tombstones += record.value() == null ? 1 : 0;
    // One stamp in the future would make every later arrival look late.
    if (time > startedAt || time <= Math.min(state.latestAtHome, state.latestAway)) {
      return;
    }
    if (sourcePlacer.partition(record.key()) == record.partition()) {
      state.latestAtHome = Math.max(state.latestAtHome, time);
    } else {
      state.latestAway = Math.max(state.latestAway, time);
    }
  }

  private long offsetOf(Future<RecordMetadata> write) {
    RecordMetadata written = destination.await(write);
    if (!written.hasOffset()) {
      throw new IncompleteException(
          "A broker accepted a record without telling its offset; run the same command again.");
    }
    return written.offset();
  }
}
