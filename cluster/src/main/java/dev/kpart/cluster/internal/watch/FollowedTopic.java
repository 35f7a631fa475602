package dev.kpart.cluster.internal.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.batches.BatchFetcher;
import dev.kpart.cluster.internal.batches.BatchWalker;
import dev.kpart.cluster.internal.batches.Fetched;
import dev.kpart.cluster.internal.scan.OffsetRange;
import dev.kpart.internal.baseline.RaisedFindings;
import dev.kpart.internal.check.CheckWording;
import dev.kpart.internal.watch.TopicWatch;
import dev.kpart.internal.watch.WatchEvent;
import dev.kpart.internal.watch.WatchSettings;
import dev.kpart.internal.watch.WatchStatus;
import dev.kpart.internal.watch.WatchWording;
import dev.kpart.internal.writers.Rule;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * How far a watch has read one topic. It reads in rounds, each up to the ends of one listing, and
 * so knows up to which moment it has seen everything. The first round reads some earlier records.
 */
final class FollowedTopic {
  private static final long UNKNOWN = -1;
  private static final int EARLIER_RECORDS = 3_000;

  /** Of a topic that appears during the watch, so many records of each partition count as new. */
  private static final int NEW_TOPIC_RECORDS = 100_000;

  /** A round that waits this long for some partition no longer holds up the others. */
  private static final long ROUND_MILLIS = 5_000;

  private static final long LEARNING_MILLIS = 60_000;
  private static final long RETRY_MILLIS = 5_000;
  private static final long GAP_MILLIS = Duration.ofMinutes(10).toMillis();

  private static final class Partition {
    final TopicPartition name;
    long position = UNKNOWN;
    long listedEnd = UNKNOWN;
    long roundEnd = UNKNOWN;
    long records;

    Partition(TopicPartition name) {
      this.name = name;
    }
  }

  final Uuid id;
  private final WatchSettings settings;
  private final TopicWatch watch;
  private final RaisedFindings raised;
  private final Consumer<WatchEvent> events;
  private final List<Partition> partitions = new ArrayList<>();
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

  FollowedTopic(
      TopicDescription topic,
      WatchSettings settings,
      RaisedFindings raised,
      Consumer<WatchEvent> events) {
    this.id = topic.topicId();
    this.settings = settings;
    this.raised = raised;
    this.events = events;
    watch = new TopicWatch(settings, topic.partitions().size());
    addPartitions(topic.partitions().size(), UNKNOWN);
  }

  /** Starts a little before the ends, or else, for a topic that is new, at its start. */
  void start(Listing listing, boolean isNew) {
    List<OffsetRange> all =
        partitions.stream()
            .map(
                p -> {
                  long end = listing.ends().getOrDefault(p.name, isNew ? 0 : UNKNOWN);
                  return new OffsetRange(p.name, listing.starts().getOrDefault(p.name, end), end);
                })
            .toList();
    long[] shares = OffsetRange.shares(all, EARLIER_RECORDS);
    for (int p = 0; p < shares.length; p++) {
      partitions.get(p).position = all.get(p).newest(isNew ? NEW_TOPIC_RECORDS : shares[p]).from();
    }
    readUpTo = listing.askedAt();
    update(listing, listing.askedAt());
    if (isNew) {
      begin(listing.askedAt());
    } else {
      startRound();
    }
  }

  void update(Listing listing, long now) {
    int count = requireNonNull(listing.topics().get(settings.topic())).partitions().size();
    if (count > partitions.size()) {
      addPartitions(count, 0);
      watch.grow(count, now);
    }
    listedAt = listing.askedAt();
    isWhollyListed = true;
    for (Partition partition : partitions) {
      Long end = listing.ends().get(partition.name);
      isWhollyListed &= end != null;
      if (end != null) {
        partition.listedEnd = end;
        partition.position = partition.position == UNKNOWN ? end : partition.position;
      }
    }
  }

  /** Ends the round if it has been read, and has the fetcher get what is left. */
  void fetchWith(BatchFetcher fetcher, long now) {
    if (inRound && partitions.stream().allMatch(p -> p.position >= p.roundEnd)) {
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
    for (Partition partition : partitions) {
      long end = overdue && hasBegun ? partition.listedEnd : partition.roundEnd;
      if (partition.position < end
          && !fetcher.isFetching(partition.name)
          && (failure == null || now - failedAt > RETRY_MILLIS)) {
        fetcher.add(partition.name, id, partition.position, end);
      }
    }
  }

  void read(Fetched fetched, BatchWalker walker, long now) {
    Partition partition = partitions.get(fetched.partition().partition());
    if (fetched.to() <= partition.position) {
      return;
    }
    try {
      walker.walk(
          fetched,
          !hasBegun
              ? watch::addEarlier
              : record -> {
                partition.records++;
                watch.add(record, now);
              });
      partition.position = fetched.to();
    } catch (KafkaException damaged) {
      skipTo(fetched.partition(), fetched.to(), String.valueOf(damaged.getMessage()), now);
    }
  }

  /** Goes on from the nearest offset that the partition still has. */
  void resume(TopicPartition partition, long start, long end, long now) {
    Partition lost = partitions.get(partition.partition());
    boolean expired = lost.position < start;
    lost.roundEnd = Math.min(lost.roundEnd, end);
    lost.listedEnd = Math.min(lost.listedEnd, end);
    skipTo(
        partition,
        expired ? start : end,
        "p"
            + partition.partition()
            + (expired ? " lost its oldest records before they were read" : " was truncated"),
        now);
  }

  void fail(String reason, long now) {
    failure = reason;
    failedAt = now;
  }

  void stopFetchingWith(BatchFetcher fetcher) {
    partitions.forEach(partition -> fetcher.remove(partition.name));
  }

  /**
   * Raises and clears findings. {@code clusterFailure} is why the cluster cannot be reached, if so.
   */
  WatchStatus judge(long now, long patience, @Nullable String clusterFailure) {
    List<Finding> holding = new ArrayList<>();
    if (hasBegun) {
      watch
          .alarms(now, readUpTo)
          .forEach(alarm -> holding.addAll(WatchWording.of(alarm, settings)));
    }
    long lag = partitions.stream().mapToLong(p -> Math.max(0, p.listedEnd - p.position)).sum();
    boolean isLate = now - readUpTo > patience;
    if (failure != null) {
      holding.add(WatchWording.unreadable(failure));
    } else if (isLate && (clusterFailure != null || !isWhollyListed || lag == 0)) {
      holding.add(
          WatchWording.unreadable(
              requireNonNullElse(clusterFailure, "The leader of some partition does not answer.")));
    } else if (isLate) {
      holding.add(WatchWording.behind(lag, now - readUpTo));
    }
    if (gap != null && now - gapAt < GAP_MILLIS) {
      holding.add(gap);
    }
    raised.update(holding, this::tell);
    return new WatchStatus(
        settings.topic(),
        partitions.stream().map(p -> p.records).toList(),
        watch.misplacedRecords(),
        skipped,
        lag,
        settings.options().clock().instant().minusMillis(now - readUpTo),
        watch.expected() != null,
        raised.list());
  }

  /** Clears what was raised, and says that the topic is no longer there. */
  void end() {
    raised.update(List.of(CheckWording.gone(List.of(settings.topic()))), this::tell);
    raised.update(List.of(), this::tell);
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
    partitions.forEach(
        partition -> partition.position = Math.max(partition.position, partition.roundEnd));
    watch.begin(now);
    tell(WatchEvent.Kind.WATCHING, null);
  }

  private void skipTo(TopicPartition name, long offset, String reason, long now) {
    Partition partition = partitions.get(name.partition());
    if (hasBegun) {
      skipped += Math.max(0, offset - partition.position);
      gap = WatchWording.gap(reason);
      gapAt = now;
    }
    partition.position = offset;
  }

  private void addPartitions(int count, long position) {
    while (partitions.size() < count) {
      Partition partition = new Partition(new TopicPartition(settings.topic(), partitions.size()));
      partition.position = position;
      partitions.add(partition);
    }
  }

  private void tell(WatchEvent.Kind kind, @Nullable Finding finding) {
    Rule writer = watch.expected();
    events.accept(
        new WatchEvent(
            settings.options().clock().instant().truncatedTo(ChronoUnit.MILLIS),
            settings.topic(),
            kind,
            finding,
            partitions.size(),
            writer == null ? null : WatchWording.name(writer)));
  }
}
