package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Words;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The target's settings that are overridden while it is filled, and what becomes of them after. */
final class HeldSettings {
  private static final String RETENTION_MS = "retention.ms";
  private static final String RETENTION_BYTES = "retention.bytes";
  private static final String POLICY = "cleanup.policy";
  private static final String UNLIMITED = "-1";
  private static final String FOREVER = String.valueOf(Long.MAX_VALUE);
  private static final long SEGMENT_BYTES = 1L << 30;

  /** The least time for which copied records must outlive the restoring of retention. */
  private static final Duration GRACE = Duration.ofMinutes(5);

  private HeldSettings() {}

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
    if (target != null) {
      settings.putAll(Topics.ownSettings(target));
    }
    return settings;
  }

  /**
   * Notes in the state what must be held back, and returns all that the target must now have.
   *
   * @param inEffect the target's settings, inherited ones too; for a new target, the source's
   */
  static Map<String, String> hold(State state, Map<String, String> inEffect, int largestRecord) {
    Map<String, String> meant = new HashMap<>(inEffect);
    meant.putAll(state.setup.settings());
    meant.putAll(state.held);
    Map<String, String> settings = new TreeMap<>(state.setup.settings());
    overrides(meant, largestRecord)
        .forEach(
            (name, value) -> {
              // A name that is missing is one that this version of the broker does not know.
              String otherwise = meant.get(name);
              if (otherwise != null && !otherwise.equals(value)) {
                state.held.put(name, otherwise);
                settings.put(name, value);
              }
            });
    return settings;
  }

  private static Map<String, String> overrides(Map<String, String> meant, int largestRecord) {
    Map<String, String> overrides = new HashMap<>();
    overrides.put(RETENTION_MS, UNLIMITED);
    overrides.put(RETENTION_BYTES, UNLIMITED);
    overrides.put(POLICY, "delete");
    overrides.put("message.timestamp.type", "CreateTime");
    overrides.put("message.timestamp.before.max.ms", FOREVER);
    overrides.put("message.timestamp.after.max.ms", FOREVER);
    overrides.put("message.timestamp.difference.max.ms", FOREVER);
    // A segment expires by its latest timestamp, and a commit marker has the time of the copy. In
    // segments much larger than a transaction, old records get a whole retention period from then.
    if (deletes(meant) && number(meant, RETENTION_MS) >= 0) {
      overrides.put("segment.ms", FOREVER);
    }
    // Whatever the policy, a broker also refuses a batch that is larger than a segment.
    if (number(meant, "segment.bytes") < SEGMENT_BYTES) {
      overrides.put("segment.bytes", String.valueOf(SEGMENT_BYTES));
    }
    // The source's limit applied after compression, and the copy may compress less well.
    long largestBatch = largestRecord + largestRecord / 100L + 1024;
    if (largestBatch > number(meant, "max.message.bytes")) {
      overrides.put("max.message.bytes", String.valueOf(largestBatch));
    }
    return overrides;
  }

  /**
   * Returns the held settings that would drop copied records if restored, each with the reason.
   *
   * @param largestPartition the bytes of the target's largest partition, or null if not known
   */
  static Map<String, String> unsafeToRestore(
      State state, long now, Supplier<@Nullable Long> largestPartition) {
    Map<String, String> unsafe = new TreeMap<>();
    String policy = state.held.getOrDefault(POLICY, "delete");
    boolean keepsNullKeys = policy.contains("compact") && state.nullKeys > 0;
    if (keepsNullKeys) {
      String reason = "compaction would drop the " + Words.count(state.nullKeys, "record");
      unsafe.put(POLICY, reason + " without a key");
    }
    if (!policy.contains("delete")) {
      if (keepsNullKeys) {
        Stream.of(RETENTION_MS, RETENTION_BYTES)
            .filter(state.held::containsKey)
            .forEach(name -> unsafe.put(name, "it would delete records until compaction is on"));
      }
      return unsafe;
    }
    long millis = number(state.held, RETENTION_MS);
    if (millis >= 0 && millis < now - state.setup.startedAt() + GRACE.toMillis()) {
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

  private static boolean deletes(Map<String, String> settings) {
    return settings.getOrDefault(POLICY, "delete").contains("delete");
  }

  private static long number(Map<String, String> settings, String name) {
    return Long.parseLong(settings.getOrDefault(name, UNLIMITED));
  }
}
