package dev.kpart.cluster.internal.migrate.plan;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Topics;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Words;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The target's settings that are overridden while it is filled, and what becomes of them after. */
public final class HeldSettings {
  public static final String POLICY = "cleanup.policy";

  private static final String RETENTION_MS = "retention.ms";
  private static final String RETENTION_BYTES = "retention.bytes";
  private static final String TIMESTAMP_TYPE = "message.timestamp.type";
  public static final String MESSAGE_BYTES = "max.message.bytes";
  private static final String COMPACTION_LAG = "min.compaction.lag.ms";
  static final String BEFORE = "message.timestamp.before.max.ms";
  static final String AFTER = "message.timestamp.after.max.ms";

  /** Up to Kafka 3.9 it stands for both of the above, where they are not set. */
  static final String DIFFERENCE = "message.timestamp.difference.max.ms";

  private static final String UNLIMITED = "-1";
  private static final long SEGMENT_BYTES = 1L << 30;

  /** 292 years: the most milliseconds that Redpanda, which counts in nanoseconds, can hold. */
  static final long FOREVER = Long.MAX_VALUE / 1_000_000;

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
    // A later pass may find any timestamp.
    Stream.of(BEFORE, AFTER, DIFFERENCE).forEach(name -> raise(overrides, name, FOREVER));
    limits(meant, surveyed)
        .forEach(
            (name, least) ->
                overrides.merge(
                    name, least, (a, b) -> Long.parseLong(a) > Long.parseLong(b) ? a : b));
    // A segment expires by its latest timestamp, so in a large one old records stay with new ones.
    if (deletes() && number(meant, RETENTION_MS) >= 0) {
      raise(overrides, "segment.ms", FOREVER);
    }
    raise(overrides, "segment.bytes", SEGMENT_BYTES);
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

  /**
   * Returns those of a topic's limits that would refuse one of these records, raised to take it.
   */
  public static Map<String, String> limits(Map<String, String> inEffect, Totals surveyed) {
    long now = System.currentTimeMillis();
    // The source's limit applied after compression, and the copy may compress less well.
    long bytes = surveyed.largestRecord + surveyed.largestRecord / 100L + 1024;
    // A record without a timestamp gets that of the migration's start.
    long age =
        surveyed.untimedRecords > 0
            ? FOREVER
            : now - surveyed.earliestTime + Duration.ofDays(1).toMillis();
    long lead = surveyed.latestTime - now + GRACE.toMillis();
    Map<String, String> raised = new TreeMap<>();
    Map.of(
            MESSAGE_BYTES,
            bytes,
            "segment.bytes",
            bytes,
            BEFORE,
            age,
            AFTER,
            lead,
            DIFFERENCE,
            Math.max(age, lead))
        .forEach(
            (name, least) -> {
              if (surveyed.records > 0
                  && inEffect.containsKey(name)
                  && number(inEffect, name) < least) {
                // A producer that stamps microseconds is further ahead than FOREVER.
                raised.put(
                    name,
                    String.valueOf(
                        name.endsWith(".bytes")
                            ? least
                            : least > FOREVER ? Long.MAX_VALUE : FOREVER));
              }
            });
    return raised;
  }

  /** Notes in the state what these overridden settings are meant to be. */
  void hold(Set<String> names) {
    names.forEach(name -> state.held.put(name, requireNonNull(meant.get(name))));
  }

  /**
   * Returns the held settings that would drop copied records if restored, each with the reason.
   *
   * @param largestPartition the bytes of the target's largest partition, or null if not known
   * @param losesRecords whether it would be a loss if retention took the records from before this
   *     time
   */
  Map<String, String> unsafeToRestore(
      Supplier<@Nullable Long> largestPartition, LongPredicate losesRecords) {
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
        && losesRecords.test(Math.max(0, System.currentTimeMillis() + GRACE.toMillis() - millis))) {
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

  boolean compacts() {
    return meant.getOrDefault(POLICY, "delete").contains("compact");
  }

  private boolean deletes() {
    return meant.getOrDefault(POLICY, "delete").contains("delete");
  }

  private static long number(Map<String, String> settings, String name) {
    return Long.parseLong(settings.getOrDefault(name, UNLIMITED));
  }
}
