package dev.kpart.cluster.internal.migrate.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.kpart.Finding;
import dev.kpart.Schemes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A migration's progress. It is saved before each write to the target, so the target holds what it
 * counts, some of its pending batches, and nothing else. Times are epoch milliseconds.
 */
@JsonPropertyOrder({"version", "setup"})
public final class State {
  public static final int VERSION = 3;

  /** Stands for an offset or a time that there is none of. */
  public static final long NONE = -1;

  public Setup setup;

  /** Null between saving the first state and creating the target. */
  public @Nullable String targetId;

  /** Of every batch that any run writes to the target. */
  public long producerId = NONE;

  /** The batches that may or may not be in the target, in order within each partition. */
  public List<PendingBatch> pending = new ArrayList<>();

  public List<SourcePartition> source = List.of();
  public List<TargetPartition> target = List.of();
  public Map<String, Group> groups = new TreeMap<>();

  /** The target's overridden settings, each with the value that it is meant to have. */
  public Map<String, String> held = new TreeMap<>();

  public TombstoneWindow tombstones = new TombstoneWindow();

  /** The latest timestamp copied from where the source's scheme puts the key. */
  public long latestAtHome = NONE;

  /** The latest timestamp copied from anywhere else. */
  public long latestAway = NONE;

  public long bytes;
  public long nullKeys;
  public long untimedRecords;
  public long precopied;

  /** Whether a release that copied in transactions has left aborted records in the target. */
  public boolean abortedRecords;

  /** Whether a follower is at work, which the next run should ask to yield. */
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  public boolean following;

  /** Null until late records are copied. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public @Nullable CaughtUp caughtUp;

  /** Null until the cut-over is confirmed; then what the last run had to say. */
  public @Nullable List<Finding> outcome;

  /** Offsets in one partition of the source. */
  public static final class SourcePartition {
    /** Where the copy began. */
    public long start;

    /** Everything below is copied or pending, and nothing else. */
    public long next;

    /** The leader epoch of the last batch that was read, by which a truncation shows. */
    public int epoch = -1;

    /** Records from here on were not there when the order was last worked out. */
    public long surveyedTo;

    /** The end at {@link TombstoneWindow#markedAt}. */
    public long mark;
  }

  /** Offsets in one partition of the target, and what lies below them. */
  public static final class TargetPartition {
    public long start;

    /** Just past the last record copied. */
    public long end;

    /**
     * Where to look for pending batches, if that is past the end: a catch-up's lie among others.
     */
    public long tail;

    /** Of the first record of the next batch. */
    public int sequence;

    public Checksum copied = new Checksum();
    public long verifiedTo;
    public Checksum verified = new Checksum();
  }

  /** One consumer group. */
  public static final class Group {
    /** By source partition. */
    public long[] committed = {};

    /** By target partition, the first record that the group has not read, or {@link #NONE}. */
    public long[] resumeAt = {};

    /** {@link #NONE} for a group that was added later, until a final run counts it. */
    public long unread;

    public long replays;

    /**
     * A group resumes at the first record that it has not read; any read one after it is a replay.
     */
    private void follow(PendingBatch batch, long offset) {
      long at = offset;
      for (PendingBatch.Span span : batch.spans) {
        boolean resumed = resumeAt[batch.partition] != NONE;
        if (span.from < committed[span.partition]) {
          replays += resumed ? span.records : 0;
        } else {
          unread += span.records;
          resumeAt[batch.partition] = resumed ? resumeAt[batch.partition] : at;
        }
        at += span.records;
      }
    }
  }

  /** What has become of the records that reached the source after the cut-over. */
  public static final class CaughtUp {
    public long records;
    public long skipped;

    /** The offsets that the source had dropped before they could be copied. */
    public long expired;

    /**
     * The settings that are raised for the late records, each with the target's own value or "".
     */
    public Map<String, String> held = new TreeMap<>();

    /** Where the records are, among those of the target's own producers. */
    public List<Run> runs = new ArrayList<>();
  }

  /** The offsets of a target partition from one up to, but not including, another. */
  public record Run(int partition, long from, long to) {}

  /** For how long the tombstones that are not yet copied are sure to stay in the source. */
  public static final class TombstoneWindow {
    public long since;

    /** The source's delete.retention.ms at that time; {@link #NONE} if it was not compacted. */
    public long millis = NONE;

    /** What {@link #since} becomes when the copy has passed every partition's mark. */
    public long markedAt;
  }

  @JsonCreator
  public State(@JsonProperty(value = "setup", required = true) Setup setup) {
    this.setup = setup;
  }

  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public int version() {
    return VERSION;
  }

  /** Returns the state of a migration that has copied nothing. */
  public static State begin(Setup setup, int sources, int targets) {
    State state = new State(setup);
    state.source = Stream.generate(SourcePartition::new).limit(sources).toList();
    state.target = Stream.generate(TargetPartition::new).limit(targets).toList();
    return state;
  }

  /** Makes these the groups that move. */
  public void useGroups(List<String> names) {
    groups.keySet().retainAll(names);
    for (String name : names) {
      groups.computeIfAbsent(
          name,
          unused -> {
            Group group = new Group();
            group.committed = new long[source.size()];
            group.resumeAt = LongStream.generate(() -> NONE).limit(target.size()).toArray();
            group.unread = records() == 0 ? 0 : NONE;
            return group;
          });
    }
  }

  /** Counts the pending records too, but not those of a catch-up. */
  public long records() {
    return target.stream().mapToLong(partition -> partition.copied.records).sum()
        + (done() ? 0 : pendingRecords());
  }

  public long pendingRecords() {
    return pending.stream().mapToLong(batch -> batch.records).sum();
  }

  /**
   * Counts the first pending batch of its partition, which was found at this offset, or at {@link
   * #NONE} if it is known to have been stored and is gone.
   */
  public void stored(PendingBatch batch, long foundAt) {
    pending.remove(batch);
    TargetPartition partition = target.get(batch.partition);
    long offset = foundAt == NONE ? Math.max(partition.end, partition.tail) : foundAt;
    partition.sequence = (partition.sequence + batch.records) & Integer.MAX_VALUE;
    bytes += batch.bytes;
    if (done()) {
      partition.tail = foundAt == NONE ? offset : offset + batch.records;
      requireNonNull(caughtUp).records += batch.records;
      caughtUp.runs.add(new Run(batch.partition, offset, partition.tail));
      return;
    }
    partition.end = offset + batch.records;
    partition.copied.records += batch.records;
    partition.copied.hash = batch.hash;
    nullKeys += batch.nullKeys;
    untimedRecords += batch.untimedRecords;
    groups.values().stream()
        .filter(group -> group.unread != NONE)
        .forEach(group -> group.follow(batch, offset));
  }

  /** Counts the pending batches as if they were written, for a plan. */
  public void assumeStored() {
    List.copyOf(pending).forEach(batch -> stored(batch, NONE));
  }

  /** Returns how many of the records have not been read back yet. */
  public long unverified() {
    return records() - target.stream().mapToLong(partition -> partition.verified.records).sum();
  }

  public boolean done() {
    return outcome != null;
  }

  /** Returns how far the copy has come in each partition of the source. */
  public long[] next() {
    return ofSource(partition -> partition.next);
  }

  public long[] ofSource(ToLongFunction<SourcePartition> offset) {
    return source.stream().mapToLong(offset).toArray();
  }

  public long[] ofTarget(ToLongFunction<TargetPartition> offset) {
    return target.stream().mapToLong(offset).toArray();
  }

  /** Returns where keys go in the target. */
  public Placer targetPlacer() {
    return new Placer(Schemes.named(setup.scheme()), target.size(), setup.hashedPart());
  }

  /** Returns where keys are in their own partition in the source. */
  public Placer sourcePlacer() {
    return new Placer(Schemes.named(setup.sourceScheme()), source.size(), setup.hashedPart());
  }
}
