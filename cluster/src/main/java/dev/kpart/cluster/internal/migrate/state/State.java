package dev.kpart.cluster.internal.migrate.state;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kpart.Finding;
import dev.kpart.Schemes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A migration's progress. It is saved in every transaction, so it always describes exactly the
 * committed records of the target. Times are epoch milliseconds.
 */
public final class State {
  /**
   * Version 2 adds {@link Setup#keyLayout}. A migration without one is still saved as version 1.
   */
  public static final int VERSION = 2;

  /** Stands for an offset or a time that there is none of. */
  public static final long NONE = -1;

  public int version;
  public final Setup setup;

  /** Null between saving the first state and creating the target. */
  public @Nullable String targetId;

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
  public boolean abortedRecords;

  /** Null until the groups are moved; then what the last run had to say. */
  public @Nullable List<Finding> outcome;

  /** Offsets in one partition of the source. */
  public static final class SourcePartition {
    /** Where the copy began. */
    public long start;

    /** Everything below is copied, and nothing else. */
    public long next;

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

    public long unread;
    public long replays;
  }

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
    version = setup.keyLayout() == null ? 1 : VERSION;
  }

  /** Returns the state of a migration that has copied nothing. */
  public static State begin(Setup setup, int sources, int targets, List<String> groups) {
    State state = new State(setup);
    state.source = Stream.generate(SourcePartition::new).limit(sources).toList();
    state.target = Stream.generate(TargetPartition::new).limit(targets).toList();
    for (String name : groups) {
      Group group = new Group();
      group.committed = new long[sources];
      group.resumeAt = LongStream.generate(() -> NONE).limit(targets).toArray();
      state.groups.put(name, group);
    }
    return state;
  }

  public long records() {
    return target.stream().mapToLong(partition -> partition.copied.records).sum();
  }

  public boolean done() {
    return outcome != null;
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
