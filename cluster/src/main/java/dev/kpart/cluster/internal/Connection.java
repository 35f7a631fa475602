package dev.kpart.cluster.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * A cluster that has answered once. It makes clients, and turns their failures into a {@link
 * BadInputException} or an {@link IncompleteException}. Thread-safe.
 *
 * <p>Each {@code what} parameter completes "Cannot ...", as in "describe group billing".
 */
public final class Connection implements AutoCloseable {
  private static final Pattern TOPIC_NAME = Pattern.compile("[\\w.-]+");

  private final ClientSettings settings;
  private final Diagnosis diagnosis;
  private final Admin admin;
  private final int brokers;

  private Connection(ClientSettings settings) {
    settings.requireMatchingLogin();
    this.settings = settings;
    diagnosis = new Diagnosis(settings);
    admin = create(() -> Admin.create(settings.admin()));
    try {
      brokers = new Greeting(diagnosis, timeout()).await(admin.describeCluster().nodes()).size();
    } catch (ExecutionException | InterruptedException e) {
      admin.close(Duration.ZERO);
      throw explain("connect to " + bootstrapServers(), e);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
  }

  /** Connects with no client properties, and patience enough for a sandbox on a busy machine. */
  public static Connection open(String bootstrapServers) {
    return open(bootstrapServers, Map.of(), Duration.ofMinutes(1));
  }

  /** Connects, or says why not within the timeout. */
  public static Connection open(
      String bootstrapServers, Map<String, String> properties, Duration timeout) {
    return new Connection(new ClientSettings(bootstrapServers, properties, timeout));
  }

  public String bootstrapServers() {
    return settings.bootstrapServers();
  }

  public Duration timeout() {
    return settings.timeout();
  }

  /** How many brokers were up at the start. */
  public int brokers() {
    return brokers;
  }

  /** This connection's own admin client. Do not close it. */
  public Admin admin() {
    return admin;
  }

  public KafkaConsumer<byte[], byte[]> consumer(Map<String, ?> overrides) {
    return consumer(new ByteArrayDeserializer(), new ByteArrayDeserializer(), overrides);
  }

  /**
   * Makes a consumer of committed records that has no group, creates no topic and never resets its
   * position, whatever the user's properties say. Only the overrides can change that.
   */
  public <K, V> KafkaConsumer<K, V> consumer(
      Deserializer<K> keys, Deserializer<V> values, Map<String, ?> overrides) {
    return create(() -> new KafkaConsumer<>(settings.consumer(overrides), keys, values));
  }

  /** Makes an idempotent producer. It creates a missing topic where the broker allows that. */
  public KafkaProducer<byte[], byte[]> producer(Map<String, ?> overrides) {
    return create(
        () ->
            new KafkaProducer<>(
                settings.producer(overrides),
                new ByteArraySerializer(),
                new ByteArraySerializer()));
  }

  public <T> T await(String what, Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException | InterruptedException e) {
      throw explain(what, e);
    }
  }

  /** The same, but empty if the call fails with this kind of exception. */
  public <T> Optional<T> awaitUnless(
      Class<? extends KafkaException> tolerated, String what, Future<T> future) {
    try {
      return Optional.ofNullable(future.get());
    } catch (ExecutionException | InterruptedException e) {
      if (tolerated.isInstance(e.getCause())) {
        return Optional.empty();
      }
      throw explain(what, e);
    }
  }

  /** The exception to throw in place of one from a Kafka client. */
  public RuntimeException explain(String what, Throwable failure) {
    if (failure instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return diagnosis.ofCall(what, failure);
  }

  /** Describes a topic that must exist. */
  public TopicInfo describe(String topic) {
    return describeIfExists(topic)
        .orElseThrow(
            () ->
                new BadInputException(
                    "Topic "
                        + Key.of(topic).quoted()
                        + " does not exist on "
                        + bootstrapServers()
                        + "; check its name and the cluster's address."));
  }

  public Optional<TopicInfo> describeIfExists(String topic) {
    return description(topic)
        .map(
            description ->
                new TopicInfo(
                    topic,
                    description.topicId(),
                    description.partitions().size(),
                    description.partitions().get(0).replicas().size(),
                    description.isInternal(),
                    configs(topic).orElse(null)));
  }

  /**
   * Call after a read. Growth counts too: what was read at the old count is no longer the truth.
   */
  public void requireUnchanged(TopicInfo topic) {
    boolean same =
        description(topic.name())
            .filter(now -> now.topicId().equals(topic.id()))
            .filter(now -> now.partitions().size() == topic.partitions())
            .isPresent();
    if (!same) {
      throw new IncompleteException(
          "Topic " + topic.name() + " was grown or deleted while it was read; run this again.");
    }
  }

  /** Whether {@link #topics} takes this as a regular expression: no topic can have that name. */
  public static boolean isPattern(String nameOrPattern) {
    return !TOPIC_NAME.matcher(nameOrPattern).matches();
  }

  /** The one topic named, or in order all but internal ones whose whole name matches. Not empty. */
  public List<String> topics(String nameOrPattern) {
    if (!isPattern(nameOrPattern)) {
      return List.of(nameOrPattern);
    }
    String shown = Key.of(nameOrPattern).quoted();
    Pattern pattern;
    try {
      pattern = Pattern.compile(nameOrPattern);
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          shown
              + " is neither a topic's name nor a regular expression ("
              + e.getDescription()
              + "); '.*' matches every topic.",
          e);
    }
    List<String> topics =
        await("list the topics", admin.listTopics().names()).stream()
            .filter(pattern.asMatchPredicate())
            .filter(name -> !name.startsWith(TopicInfo.STATE_PREFIX))
            .sorted()
            .toList();
    if (topics.isEmpty()) {
      throw new BadInputException(
          "No topic that this principal may see matches "
              + shown
              + "; the expression must match the whole name, as in 'orders.*'.");
    }
    return topics;
  }

  /** One offset for each partition; -1 where no record is as late as the time asked for. */
  public long[] offsets(TopicInfo topic, OffsetSpec spec, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    topic.topicPartitions().forEach(partition -> request.put(partition, spec));
    var answers =
        await(
            "list the offsets of " + topic.name(),
            admin.listOffsets(request, new ListOffsetsOptions(isolation)).all());
    return topic.topicPartitions().stream()
        .mapToLong(partition -> requireNonNull(answers.get(partition)).offset())
        .toArray();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private Optional<TopicDescription> description(String topic) {
    return awaitUnless(
            UnknownTopicOrPartitionException.class,
            "describe topic " + Key.of(topic).quoted(),
            admin.describeTopics(List.of(topic)).allTopicNames())
        .map(all -> all.get(topic));
  }

  private Optional<Config> configs(String topic) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    return awaitUnless(
            AuthorizationException.class,
            "describe the settings of " + topic,
            admin.describeConfigs(List.of(resource)).all())
        .map(all -> all.get(resource));
  }

  private <T> T create(Supplier<T> client) {
    try {
      return client.get();
    } catch (KafkaException | IllegalArgumentException e) {
      throw diagnosis.ofProperties(e);
    }
  }
}
