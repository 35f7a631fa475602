package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Words;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The target's settings that are overridden while it is filled, and what becomes of them after. */
final class HeldSettings {
  static final String POLICY = "cleanup.policy";

  private static final String RETENTION_MS = "retention.ms";
  private static final String RETENTION_BYTES = "retention.bytes";
  private static final String TIMESTAMP_TYPE = "message.timestamp.type";
  private static final String MESSAGE_BYTES = "max.message.bytes";
  private static final String COMPACTION_LAG = "min.compaction.lag.ms";
  private static final String UNLIMITED = "-1";
  private static final long SEGMENT_BYTES = 1L << 30;

  /** 292 years: the most milliseconds that Redpanda, which counts in nanoseconds, can hold. */
  private static final long FOREVER = Long.MAX_VALUE / 1_000_000;

  /** The least time for which copied records must outlive the restoring of retention. */
  private static final Duration GRACE = Duration.ofMinutes(5);

  /** What the target has in effect once the migration is done. */
  private final Map<String, String> meant;

  private final State state;

  /** Takes the target's settings, inherited ones too; for a new target, the source's. */
  HeldSettings(State state, Map<String, String> inEffect) {
    this.state = state;
    meant = new HashMap<>(inEffect);
    meant.putAll(state.setup.settings());
    meant.putAll(state.held);
  }

  /** Returns the settings that the target is to have: the source's own, then the target's own. */
  static Map<String, String> finalSettings(
      TopicInfo source, @Nullable TopicInfo target, int partitions) {
    Map<String, String> settings = new TreeMap<>(Topics.ownSettings(source));
    settings.keySet().removeIf(name -> name.endsWith(".replication.throttled.replicas"));
    // The limit is per partition, so fewer partitions need more each to hold as much.
    long bytes = number(Topics.settingsInEffect(source), RETENTION_BYTES);
    if (bytes > 0 && partitions < source.partitions()) {
      double scaled = Math.ceil((double) bytes * source.partitions() / partitions);
      settings.put(RETENTION_BYTES, String.valueOf((long) scaled));
    }
    settings.putAll(MessageFormat.forTransactions(source));
    if (target != null) {
      settings.putAll(Topics.ownSettings(target));
    }
    return settings;
  }

  /** Returns whether a copy is sure to fail, or to lose records, without this override. */
  static boolean isEssential(String name) {
    return Set.of(POLICY, RETENTION_MS, RETENTION_BYTES, TIMESTAMP_TYPE, MESSAGE_BYTES)
        .contains(name);
  }

  /** Returns the overrides that these records need, where they differ from what is meant. */
  Map<String, String> overrides(Totals surveyed) {
    Map<String, String> overrides = new TreeMap<>();
    // Services restrict changes of policy, so it is changed only where a lag will not do.
    boolean policyHeld =
        compacts()
            && (state.held.containsKey(POLICY)
                || surveyed.nullKeys > 0
                || !meant.containsKey(COMPACTION_LAG));
    if (policyHeld) {
      overrides.put(POLICY, "delete");
    } else if (compacts()) {
      raise(overrides, COMPACTION_LAG, FOREVER);
      raise(overrides, "max.compaction.lag.ms", FOREVER);
    }
    if (policyHeld || deletes()) {
      overrides.put(RETENTION_MS, UNLIMITED);
      overrides.put(RETENTION_BYTES, UNLIMITED);
    }
    overrides.put(TIMESTAMP_TYPE, "CreateTime");
    // A producer that stamps microseconds is further ahead than that.
    long farthest = surveyed.latestTime > FOREVER ? Long.MAX_VALUE : FOREVER;
    raise(overrides, "message.timestamp.before.max.ms", FOREVER);
    raise(overrides, "message.timestamp.after.max.ms", farthest);
    raise(overrides, "message.timestamp.difference.max.ms", farthest);
    // A segment expires by its latest timestamp, and a commit marker has the time of the copy. In
    // segments much larger than a transaction, old records get a whole retention period from then.
    if (deletes() && number(meant, RETENTION_MS) >= 0) {
      raise(overrides, "segment.ms", FOREVER);
    }
    // Whatever the policy, a broker also refuses a batch that is larger than a segment.
    raise(overrides, "segment.bytes", SEGMENT_BYTES);
    // The source's limit applied after compression, and the copy may compress less well.
    raise(overrides, MESSAGE_BYTES, surveyed.largestRecord + surveyed.largestRecord / 100L + 1024);
    // A name that is missing is one that this version of the broker does not know.
    overrides
        .entrySet()
        .removeIf(
            override ->
                meant
                    .getOrDefault(override.getKey(), override.getValue())
                    .equals(override.getValue()));
    return overrides;
  }

  /** Notes in the state what these overridden settings are meant to be. */
  void hold(Set<String> names) {
    names.forEach(name -> state.held.put(name, requireNonNull(meant.get(name))));
  }

  /**
   * Returns the held settings that would drop copied records if restored, each with the reason.
   *
   * @param largestPartition the bytes of the target's largest partition, or null if not known
   * @param oldestSegment the time from which retention counts for the target's oldest segment
   */
  Map<String, String> unsafeToRestore(
      Supplier<@Nullable Long> largestPartition, LongSupplier oldestSegment) {
    Map<String, String> unsafe = new TreeMap<>();
    boolean keepsNullKeys = compacts() && state.nullKeys > 0;
    if (keepsNullKeys) {
      String reason = "compaction would drop the " + Words.count(state.nullKeys, "record");
      unsafe.put(POLICY, reason + " without a key");
    }
    if (!deletes()) {
      if (keepsNullKeys) {
        Stream.of(RETENTION_MS, RETENTION_BYTES)
            .filter(state.held::containsKey)
            .forEach(name -> unsafe.put(name, "it would delete records until compaction is on"));
      }
      return unsafe;
    }
    long millis = number(state.held, RETENTION_MS);
    if (millis >= 0
        && millis < System.currentTimeMillis() - oldestSegment.getAsLong() + GRACE.toMillis()) {
      unsafe.put(RETENTION_MS, "copied records would be deleted within minutes");
    }
    long bytes = number(state.held, RETENTION_BYTES);
    if (bytes >= 0) {
      Long largest = largestPartition.get();
      if (largest == null) {
        unsafe.put(RETENTION_BYTES, "the cluster did not tell how large the partitions are");
      } else if (largest > bytes) {
        unsafe.put(RETENTION_BYTES, "a partition already holds " + Words.bytes(largest));
      }
    }
    return unsafe;
  }

  private void raise(Map<String, String> overrides, String name, long least) {
    if (number(meant, name) < least) {
      overrides.put(name, String.valueOf(least));
    }
  }

  private boolean compacts() {
    return meant.getOrDefault(POLICY, "delete").contains("compact");
  }

  private boolean deletes() {
    return meant.getOrDefault(POLICY, "delete").contains("delete");
  }

  private static long number(Map<String, String> settings, String name) {
    return Long.parseLong(settings.getOrDefault(name, UNLIMITED));
  }
}
