package dev.kpart.cluster.internal.migrate.plan;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.ApiException;
import org.jspecify.annotations.Nullable;

/**
 * The source as it would be on the target's cluster, from which a new target takes its settings.
 */
public final class TargetModel {
  /**
   * These decide which records are taken and which stay, so they keep their values where the
   * clusters' defaults differ.
   */
  private static final Set<String> KEPT =
      Set.of(
          "cleanup.policy",
          "retention.ms",
          "retention.bytes",
          "delete.retention.ms",
          "min.compaction.lag.ms",
          "max.compaction.lag.ms",
          HeldSettings.BEFORE,
          HeldSettings.AFTER,
          HeldSettings.DIFFERENCE,
          "max.message.bytes",
          "message.timestamp.type");

  private static final String MIN_REPLICAS = "min.insync.replicas";
  private static final int USUAL_REPLICAS = 3;

  private TargetModel() {}

  public static TopicInfo of(
      TopicInfo source, @Nullable TopicInfo target, Connection targetCluster, Request request) {
    if (!request.otherCluster()) {
      return source;
    }
    // Never fewer than the source has: a broker that is down does not show in the count.
    int replicas =
        target != null
            ? target.replicationFactor()
            : Math.max(
                source.replicationFactor(), Math.min(USUAL_REPLICAS, targetCluster.brokers()));
    Map<String, String> inEffect = Topics.settingsInEffect(source);
    Map<String, String> defaults =
        target != null
            ? Topics.settingsInEffect(target)
            : defaults(targetCluster, request, Math.min(replicas, targetCluster.brokers()));
    Map<String, String> own = Topics.ownSettings(source);
    String difference = inEffect.get(HeldSettings.DIFFERENCE);
    if (difference != null) {
      Stream.of(HeldSettings.BEFORE, HeldSettings.AFTER)
          .forEach(
              name ->
                  inEffect.merge(name, difference, (set, unset) -> isUnlimited(set) ? unset : set));
    }
    inEffect.forEach(
        (name, value) -> {
          String usual = defaults.get(name);
          boolean differs =
              !value.equals(usual) && !(isUnlimited(value) && usual != null && isUnlimited(usual));
          boolean lessDurable =
              name.equals(MIN_REPLICAS)
                  && usual != null
                  && Integer.parseInt(usual) < Integer.parseInt(value);
          if ((KEPT.contains(name) && differs) || lessDurable) {
            own.put(name, value);
          }
        });
    // Another release or vendor has other settings.
    own.keySet()
        .removeIf(
            name ->
                name.equals(MessageFormat.SETTING)
                    || (!defaults.isEmpty() && !defaults.containsKey(name)));
    own.computeIfPresent(
        MIN_REPLICAS, (name, value) -> Integer.parseInt(value) > replicas ? null : value);
    Map<String, String> all = new HashMap<>(defaults.isEmpty() ? inEffect : defaults);
    all.putAll(own);
    List<ConfigEntry> entries =
        all.entrySet().stream()
            .map(
                setting ->
                    new ConfigEntry(
                        setting.getKey(),
                        setting.getValue(),
                        own.containsKey(setting.getKey())
                            ? ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG
                            : ConfigEntry.ConfigSource.DEFAULT_CONFIG,
                        false,
                        false,
                        List.of(),
                        ConfigEntry.ConfigType.UNKNOWN,
                        null))
            .toList();
    return new TopicInfo(
        source.name(), source.id(), source.partitions(), replicas, false, new Config(entries));
  }

  private static boolean isUnlimited(String value) {
    return value.matches("\\d+") && Long.parseLong(value) >= HeldSettings.FOREVER;
  }

  /** Returns none if the cluster does not tell this principal. */
  private static Map<String, String> defaults(Connection cluster, Request request, int replicas) {
    NewTopic trial = new NewTopic(request.target(), request.partitions(), (short) replicas);
    return cluster
        .awaitUnless(
            ApiException.class,
            "ask for the default settings",
            cluster
                .admin()
                .createTopics(List.of(trial), new CreateTopicsOptions().validateOnly(true))
                .config(request.target()))
        .stream()
        .flatMap(config -> config.entries().stream())
        .filter(entry -> entry.value() != null)
        .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
  }
}
