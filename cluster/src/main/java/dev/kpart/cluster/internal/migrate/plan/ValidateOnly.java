package dev.kpart.cluster.internal.migrate.plan;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Topics;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Asks the cluster whether it would create or change a topic, with calls that write nothing. Each
 * method returns the cluster's reason for a refusal.
 *
 * @param needsPermission whether a missing permission is a failure, and not just a question
 *     unanswered
 */
public record ValidateOnly(Connection connection, boolean needsPermission) {
  public Optional<String> create(
      String name, int partitions, int replicas, Map<String, String> settings) {
    NewTopic topic = new NewTopic(name, partitions, (short) replicas).configs(settings);
    return refusal(
        "create topic " + name,
        connection
            .admin()
            .createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(true))
            .all());
  }

  /** Asks about making these a topic's own settings. */
  public Optional<String> configure(TopicInfo topic, Map<String, String> wanted) {
    return configure(topic.name(), Topics.ownSettings(topic), wanted);
  }

  /** Asks about adding these to a topic's own settings. */
  public Optional<String> add(TopicInfo topic, Map<String, String> more) {
    Map<String, String> wanted = Topics.ownSettings(topic);
    wanted.putAll(more);
    return configure(topic, wanted);
  }

  /** Of a topic that does not exist yet, this tells only whether settings can be changed at all. */
  public Optional<String> configure(
      String name, Map<String, String> own, Map<String, String> wanted) {
    List<AlterConfigOp> changes = Topics.changes(own, wanted);
    if (changes.isEmpty()) {
      return Optional.empty();
    }
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, name);
    return refusal(
        "change the settings of " + name,
        connection
            .admin()
            .incrementalAlterConfigs(
                Map.of(resource, changes), new AlterConfigsOptions().validateOnly(true))
            .all());
  }

  /**
   * Returns those of some settings that the cluster refuses, each with its reason.
   *
   * @param trial asks about a choice of them
   */
  public static Map<String, String> refusedAmong(
      Set<String> names, Function<Set<String>, Optional<String>> trial) {
    Map<String, String> refused = new TreeMap<>();
    if (names.isEmpty() || trial.apply(names).isEmpty()) {
      return refused;
    }
    Set<String> taken = new HashSet<>();
    // Twice, since one may need another, as a least compaction lag needs a greatest above it.
    for (int round = 0; round < 2; round++) {
      for (String name : round == 0 ? new TreeSet<>(names) : new TreeSet<>(refused.keySet())) {
        taken.add(name);
        refused.remove(name);
        trial.apply(taken).ifPresent(reason -> refused.put(name, reason));
        taken.removeAll(refused.keySet());
      }
    }
    return refused;
  }

  private Optional<String> refusal(String what, Future<Void> answer) {
    try {
      answer.get();
      return Optional.empty();
    } catch (ExecutionException | InterruptedException e) {
      Throwable cause = e.getCause();
      boolean forbidden = cause instanceof AuthorizationException;
      if (cause instanceof TopicExistsException
          || cause instanceof UnknownTopicOrPartitionException
          || (forbidden && !needsPermission)) {
        return Optional.empty();
      }
      if (cause instanceof ApiException
          && !forbidden
          && !(cause instanceof RetriableException)
          && !(cause instanceof AuthenticationException)) {
        return Optional.of(connection.quote(cause));
      }
      throw connection.explain(what, e);
    }
  }
}
