package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.internal.check.Measured;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.records.Stretches;
import dev.kpart.internal.writers.WriterInference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * How far a watch has read one topic. It reads in rounds, each up to the ends of one listing, and
 * so knows up to which moment it has seen everything. The first round reads some earlier records.
 */
public final class FollowedTopic {
  private static final long UNKNOWN = -1;
  private static final int NO_EPOCH = -1;
  private static final int EARLIER_RECORDS = 3_000;

  /** Of a topic that appears during the watch, so many records of each partition count as new. */
  private static final int NEW_TOPIC_RECORDS = 100_000;

  /** A round that waits this long for some partition no longer holds up the others. */
  private static final long ROUND_MILLIS = 5_000;

  private static final long LEARNING_MILLIS = 60_000;
  private static final long RETRY_MILLIS = 5_000;
  private static final long GAP_MILLIS = Duration.ofMinutes(10).toMillis();

  /**
   * The offsets to fetch next.
   *
   * @param epoch the leader epoch of the batch before them, by which a leader tells that its log is
   *     no longer the one that was read; -1 if it is not known
   */
  public record Wanted(int partition, long from, long to, int epoch) {}

  private static final class Partition {
    long position = UNKNOWN;
    int epoch = NO_EPOCH;
    long listedEnd = UNKNOWN;
    long roundEnd = UNKNOWN;
    long records;
  }

  public final String id;
  private final WatchSettings settings;
  final TopicWatch watch;
  private final RuledTopic ruled;
  private final Runnable onBegin;
  private final List<Partition> partitions = new ArrayList<>();
  private CompletableFuture<@Nullable WriterInference> history =
      CompletableFuture.completedFuture(null);
  private boolean hasBegun;
  private boolean inRound;
  private long roundProves;
  private long roundListedAt = -1;
  private long listedAt;
  private boolean isWhollyListed;
  private long readUpTo;
  private long skipped;

  private @Nullable Finding gap;
  private long gapAt;
  private @Nullable String failure;
  private long failedAt;

  FollowedTopic(ListedTopic topic, WatchSettings settings, RuledTopic ruled, Runnable onBegin) {
    this.id = topic.id();
    this.settings = settings;
    this.ruled = ruled;
    this.onBegin = onBegin;
    watch = ruled.watch;
    addPartitions(topic.partitions(), UNKNOWN);
  }

  /**
   * Starts a little before the ends, or else, for a topic that is new, at its start.
   *
   * @param histories infers a topic's writers from its whole log, and gives null if it cannot
   */
  void start(
      ListedTopic listed,
      boolean isNew,
      Function<String, CompletableFuture<@Nullable WriterInference>> histories) {
    long[] ends = new long[partitions.size()];
    long[] sizes = new long[ends.length];
    Arrays.setAll(ends, p -> listed.ends().getOrDefault(p, isNew ? 0 : UNKNOWN));
    Arrays.setAll(sizes, p -> Math.max(0, ends[p] - listed.starts().getOrDefault(p, ends[p])));
    long[] shares = Stretches.shares(sizes, EARLIER_RECORDS);
    for (int p = 0; p < shares.length; p++) {
      partitions.get(p).position =
          ends[p] - Math.min(sizes[p], isNew ? NEW_TOPIC_RECORDS : shares[p]);
    }
    readUpTo = listed.askedAt();
    update(listed, listed.askedAt());
    if (isNew) {
      begin(listed.askedAt());
      return;
    }
    // The newest records may all be a newcomer's.
    if (watch.expected() == null && LongStream.of(sizes).sum() > 0) {
      history = histories.apply(listed.name());
    }
    startRound();
  }

  void update(ListedTopic listed, long now) {
    if (listed.partitions() > partitions.size()) {
      addPartitions(listed.partitions(), 0);
      watch.grow(listed.partitions(), now);
    }
    listedAt = listed.askedAt();
    isWhollyListed = true;
    for (int p = 0; p < partitions.size(); p++) {
      Partition partition = partitions.get(p);
      Long end = listed.ends().get(p);
      isWhollyListed &= end != null;
      if (end != null) {
        partition.listedEnd = end;
        partition.roundEnd = Math.min(partition.roundEnd, end);
        partition.position = partition.position == UNKNOWN ? end : partition.position;
      }
    }
  }

  /** Ends the round if it has been read, and returns what is left to fetch. */
  public List<Wanted> wanted(long now) {
    if (inRound
        && (hasBegun || history.isDone())
        && partitions.stream().allMatch(p -> p.position >= p.roundEnd && !isCutShort(p))) {
      inRound = false;
      failure = null;
      if (hasBegun) {
        watch.endWindow(now);
      } else {
        begin(now);
      }
      readUpTo = Math.max(readUpTo, roundProves);
    }
    if (!inRound && listedAt > roundListedAt) {
      startRound();
    }
    boolean overdue = now - roundListedAt > ROUND_MILLIS;
    // Earlier records are worth waiting for, but not for as long as a leader is down.
    if (!hasBegun && failure == null && now - roundListedAt > LEARNING_MILLIS) {
      begin(now);
    }
    List<Wanted> wanted = new ArrayList<>();
    for (int p = 0;
        p < partitions.size() && (failure == null || now - failedAt > RETRY_MILLIS);
        p++) {
      Partition partition = partitions.get(p);
      // Only a fetch past the end makes the leader say where its log was cut.
      long end =
          isCutShort(partition)
              ? partition.position + 1
              : overdue && hasBegun ? partition.listedEnd : partition.roundEnd;
      if (partition.position < end) {
        wanted.add(new Wanted(p, partition.position, end, partition.epoch));
      }
    }
    return wanted;
  }

  /** Takes a partition's records up to an offset, which {@code records} passes to a visitor. */
  public void read(int number, long to, int epoch, Consumer<RecordVisitor> records, long now) {
    Partition partition = partitions.get(number);
    if (to > partition.position) {
      records.accept(record -> add(partition, record, now));
      partition.position = to;
      partition.epoch = epoch;
    }
  }

  /** Goes on from the nearest offset that the partition still has. */
  public void outOfRange(int number, long start, long end, long now) {
    if (partitions.get(number).position < start) {
      skipTo(number, start, "p" + number + " lost its oldest records before they were read", now);
    } else if (partitions.get(number).position > end) {
      truncated(number, end, now);
    }
  }

  /** Goes back to the offset from which the partition's log is not the one that was read. */
  public void truncated(int number, long offset, long now) {
    Partition partition = partitions.get(number);
    if (hasBegun) {
      gap = WatchGaps.truncated(number, partition.position, offset);
      gapAt = now;
    }
    partition.position = offset;
    partition.epoch = NO_EPOCH;
    // The listed end may be that of the old log. The next listing has the new one.
    partition.roundEnd = Math.min(partition.roundEnd, offset);
    partition.listedEnd = offset;
    ruled.forget(number);
    roundProves = readUpTo;
  }

  public void skipTo(int number, long offset, String reason, long now) {
    Partition partition = partitions.get(number);
    if (hasBegun) {
      skipped += Math.max(0, offset - partition.position);
      gap = WatchGaps.gap(reason);
      gapAt = now;
    }
    ruled.forget(number);
    partition.position = offset;
    partition.epoch = NO_EPOCH;
  }

  public void fail(String reason, long now) {
    failure = reason;
    failedAt = now;
  }

  public int partitions() {
    return partitions.size();
  }

  /** Returns what holds now. {@code clusterFailure} is why the cluster cannot be reached, if so. */
  List<Measured> holding(long now, long patience, @Nullable String clusterFailure) {
    List<Measured> holding = new ArrayList<>(hasBegun ? ruled.alarms(now, readUpTo) : List.of());
    boolean isLate = now - readUpTo > patience;
    if (failure != null) {
      holding.add(Measured.of(WatchGaps.unreadable(failure)));
    } else if (isLate && (clusterFailure != null || !isWhollyListed || lag() == 0)) {
      holding.add(
          Measured.of(
              WatchGaps.unreadable(
                  requireNonNullElse(
                      clusterFailure, "The leader of some partition does not answer."))));
    } else if (isLate) {
      holding.add(Measured.of(WatchGaps.behind(lag(), now - readUpTo)));
    }
    if (gap != null && now - gapAt < GAP_MILLIS) {
      holding.add(Measured.of(gap));
    }
    return ruled.underRules(holding, partitions(), readUpTo);
  }

  WatchStatus status(long now, List<Finding> raised) {
    OrderWatch order = ruled.order;
    return new WatchStatus(
        settings.topic(),
        ruled.rules.owner(),
        partitions.stream().map(p -> p.records).toList(),
        watch.misplacedRecords(),
        order == null ? null : Long.valueOf(order.outOfOrderRecords),
        order == null ? 0 : order.repeatedRecords,
        skipped,
        lag(),
        settings.options().clock().instant().minusMillis(now - readUpTo),
        watch.expected() != null,
        raised);
  }

  private void add(Partition partition, RecordView record, long now) {
    if (hasBegun) {
      partition.records++;
      ruled.add(record, now);
    } else {
      ruled.addEarlier(record);
    }
  }

  private long lag() {
    return partitions.stream().mapToLong(p -> Math.max(0, p.listedEnd - p.position)).sum();
  }

  private static boolean isCutShort(Partition partition) {
    return partition.listedEnd != UNKNOWN && partition.listedEnd < partition.position;
  }

  private void startRound() {
    inRound = true;
    roundListedAt = listedAt;
    // A round without some partition's end proves nothing about that moment.
    roundProves = isWhollyListed ? listedAt : readUpTo;
    partitions.forEach(partition -> partition.roundEnd = partition.listedEnd);
  }

  private void begin(long now) {
    hasBegun = true;
    for (Partition partition : partitions) {
      if (partition.position < partition.roundEnd) {
        partition.position = partition.roundEnd;
        partition.epoch = NO_EPOCH;
      }
    }
    watch.begin(history.getNow(null), now);
    history = CompletableFuture.completedFuture(null);
    onBegin.run();
  }

  private void addPartitions(int count, long position) {
    while (partitions.size() < count) {
      Partition partition = new Partition();
      partition.position = position;
      partitions.add(partition);
    }
  }
}
