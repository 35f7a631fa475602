package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.KafkaErrors;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Retry;
import dev.kpart.internal.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Creating, configuring and measuring topics. */
public record Topics(Connection connection) {

  /** Returns the settings made on the topic itself. Inherited ones are "not default" too. */
  public static Map<String, String> ownSettings(TopicInfo topic) {
    return settings(
        topic, entry -> entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG);
  }

  public static Map<String, String> settingsInEffect(TopicInfo topic) {
    return settings(topic, entry -> true);
  }

  /** Returns those of some settings that have these names. */
  public static Map<String, String> only(Set<String> names, Map<String, String> settings) {
    Map<String, String> chosen = new TreeMap<>(settings);
    chosen.keySet().retainAll(names);
    return chosen;
  }

  /** Creates a topic unless it exists, and waits until it can be described. */
  public TopicInfo create(String name, int partitions, int replicas, Map<String, String> settings) {
    NewTopic topic = new NewTopic(name, partitions, (short) replicas).configs(settings);
    String what = "create topic " + name;
    connection.awaitUnless(
        TopicExistsException.class, what, connection.admin().createTopics(List.of(topic)).all());
    return eventually(
        what,
        () -> {
          try {
            return connection.describeIfExists(name);
          } catch (IncompleteException e) {
            // Its description and its settings may come from two brokers, of which one knows it.
            if (KafkaErrors.isCausedBy(e, UnknownTopicOrPartitionException.class)) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  /** Deletes topics that this run has created and not used. Returns false if it may not. */
  public boolean delete(List<String> names) {
    KafkaFuture<Boolean> deleted =
        connection.admin().deleteTopics(names).all().thenApply(unused -> true);
    return connection
        .awaitUnless(ApiException.class, "delete " + Words.list(names), deleted)
        .isPresent();
  }

  /**
   * Makes these the topic's own settings, in one step, and waits until a broker shows the change.
   *
   * <p>Fails if another run has taken over.
   */
  public void configure(
      TopicInfo topic, Map<String, String> settings, Transactions transactions, State state) {
    Map<String, String> before = ownSettings(topic);
    List<AlterConfigOp> changes = changes(before, settings);
    if (changes.isEmpty()) {
      return;
    }
    String what = "change the settings of " + topic.name();
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
    transactions.commit(state);
    // The client drops a call that it has not sent in its time, as when this process was suspended.
    for (Duration patience = Transactions.LEASE; ; patience = patience.multipliedBy(2)) {
      transactions.requireLease(state);
      KafkaFuture<Boolean> changed =
          connection
              .admin()
              .incrementalAlterConfigs(
                  Map.of(resource, changes),
                  new AlterConfigsOptions().timeoutMs((int) patience.toMillis()))
              .all()
              .thenApply(unused -> true);
      if (patience.compareTo(connection.timeout().dividedBy(2)) >= 0
          ? connection.await(what, changed)
          : connection.awaitUnless(TimeoutException.class, what, changed).isPresent()) {
        break;
      }
    }
    // Not the very values: a service may clamp one, or ignore a setting that it does not have.
    eventually(
        what,
        () ->
            Optional.of(ownSettings(connection.describe(topic.name())))
                .filter(
                    now ->
                        !now.equals(before)
                            || changes.stream()
                                .allMatch(
                                    change -> topic.config(change.configEntry().name()) == null)));
  }

  public static List<AlterConfigOp> changes(Map<String, String> own, Map<String, String> wanted) {
    List<AlterConfigOp> changes = new ArrayList<>();
    wanted.forEach(
        (name, value) -> {
          if (!value.equals(own.get(name))) {
            changes.add(new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET));
          }
        });
    for (String name : own.keySet()) {
      if (!wanted.containsKey(name)) {
        changes.add(new AlterConfigOp(new ConfigEntry(name, null), AlterConfigOp.OpType.DELETE));
      }
    }
    return changes;
  }

  /** Returns the size on disk of the largest partition, or null if the cluster does not tell. */
  public @Nullable Long largestPartition(TopicInfo topic) {
    if (topic.mayBeTiered()) {
      return null;
    }
    String what = "measure " + topic.name();
    List<Integer> brokers = connection.nodes().stream().map(Node::id).toList();
    Map<TopicPartition, Long> sizes = new HashMap<>();
    connection
        .awaitUnless(
            ApiException.class, what, connection.admin().describeLogDirs(brokers).allDescriptions())
        .stream()
        .flatMap(byBroker -> byBroker.values().stream())
        .flatMap(byDirectory -> byDirectory.values().stream())
        .flatMap(directory -> directory.replicaInfos().entrySet().stream())
        .filter(replica -> replica.getKey().topic().equals(topic.name()))
        .forEach(replica -> sizes.merge(replica.getKey(), replica.getValue().size(), Math::max));
    return sizes.size() < topic.partitions() ? null : Collections.max(sizes.values());
  }

  private <T> T eventually(String what, Supplier<Optional<T>> attempt) {
    return Retry.until(connection.timeout(), attempt, Optional::isPresent)
        .orElseThrow(() -> connection.explain(what, new TimeoutException()));
  }

  private static Map<String, String> settings(TopicInfo topic, Predicate<ConfigEntry> wanted) {
    Config configs = topic.configs();
    if (configs == null) {
      throw new IncompleteException(
          "Cannot read the settings of %s; grant this principal DescribeConfigs on it. On a cluster that does not offer that call, kpart cannot migrate."
              .formatted(topic.name()));
    }
    Map<String, String> settings = new TreeMap<>();
    configs.entries().stream()
        .filter(entry -> entry.value() != null && wanted.test(entry))
        .forEach(entry -> settings.put(entry.name(), entry.value()));
    return settings;
  }
}
