package dev.kpart.cluster.internal;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.report.ReadNotes;
import dev.kpart.internal.table.CommittedEnds;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * A cluster that has answered once. It makes clients, and turns their failures into a {@link
 * BadInputException} or an {@link IncompleteException}. Thread-safe.
 *
 * <p>Each {@code what} parameter completes "Cannot ...", as in "describe group billing".
 */
public final class Connection implements AutoCloseable {

  private final ClientSettings settings;
  private final KafkaErrors errors;
  private final Admin admin;
  private final int brokers;
  private final @Nullable String clusterId;
  private final Throttling throttling;
  private final AtomicLong lastProgress = new AtomicLong();
  private final RateLimit readLimit;
  private final RateLimit writeLimit;

  private Connection(ClientSettings settings, long maxRate) {
    settings.requireMatchingLogin();
    this.settings = settings;
    errors = new KafkaErrors(settings);
    admin = create(() -> Admin.create(settings.admin()));
    try {
      DescribeClusterResult cluster = admin.describeCluster();
      brokers = new FirstContact(errors, settings).await(cluster.nodes()).size();
      clusterId = cluster.clusterId().get();
    } catch (ExecutionException | InterruptedException e) {
      admin.close(Duration.ZERO);
      throw explain("connect to " + bootstrapServers(), e);
    } catch (RuntimeException e) {
      admin.close(Duration.ZERO);
      throw e;
    }
    throttling = new Throttling();
    readLimit = new RateLimit(maxRate);
    writeLimit = new RateLimit(maxRate);
  }

  /** Connects with no client properties, and patience enough for a sandbox on a busy machine. */
  public static Connection open(String bootstrapServers) {
    return open(bootstrapServers, Map.of(), Duration.ofMinutes(1));
  }

  /** Connects, or says why not within the timeout. */
  public static Connection open(
      String bootstrapServers, Map<String, String> properties, Duration timeout) {
    return open(bootstrapServers, properties, timeout, RateLimit.NONE);
  }

  /** The same, to read at most {@code maxRate} bytes a second, and to write at most as many. */
  public static Connection open(
      String bootstrapServers, Map<String, String> properties, Duration timeout, long maxRate) {
    return new Connection(new ClientSettings(bootstrapServers, properties, timeout), maxRate);
  }

  /** Names this cluster for a report that is made now. */
  public ClusterStamp stamp() {
    return ClusterStamp.now(clusterId, bootstrapServers());
  }

  public String bootstrapServers() {
    return settings.bootstrapServers();
  }

  public Duration timeout() {
    return settings.timeout();
  }

  /** Starts the clock of a wait on one of this connection's clients. */
  public Deadline deadline() {
    return new Deadline(timeout(), throttling, lastProgress);
  }

  /** How long to wait for another client's transaction to end. */
  public Duration transactionWait() {
    return Collections.min(List.of(CommittedEnds.TRANSACTION_WAIT, timeout()));
  }

  public RateLimit readLimit() {
    return readLimit;
  }

  public RateLimit writeLimit() {
    return writeLimit;
  }

  /** Acts, on another thread, when a broker first throttles a client. */
  public void onThrottled(Runnable action) {
    throttling.onFirst(action);
  }

  /** Returns what a report must say of this connection so far. */
  public List<Finding> notes() {
    return throttling.seen() ? List.of(ReadNotes.throttled()) : List.of();
  }

  /**
   * Describes a topic, if it exists, with little patience: for a look after a failure, which may
   * have been a timeout.
   */
  public Optional<TopicDescription> glance(String topic) {
    var answer = admin.describeTopics(List.of(topic)).allTopicNames();
    try {
      return Optional.ofNullable(
          answer.get(timeout().toMillis() / 8, TimeUnit.MILLISECONDS).get(topic));
    } catch (ExecutionException | InterruptedException | java.util.concurrent.TimeoutException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException) {
        return Optional.empty();
      }
      throw explain("describe topic " + Key.of(topic).quoted(), e);
    }
  }

  /** How many brokers were up at the start. */
  public int brokers() {
    return brokers;
  }

  /** This connection's own admin client. Do not close it. */
  public Admin admin() {
    return admin;
  }

  /**
   * Makes a consumer of a topic's committed records that has no group, creates no topic and never
   * resets its position, whatever the user's properties say. Only the overrides can change that.
   */
  public <K, V> KafkaConsumer<K, V> consumer(
      TopicInfo topic, Deserializer<K> keys, Deserializer<V> values, Map<String, ?> overrides) {
    return reader(
        topic,
        overrides,
        properties -> new KafkaConsumer<>(properties, keys, values),
        KafkaConsumer::metrics);
  }

  /**
   * Makes any client that fetches, from the properties that such a consumer gets. No topic stands
   * for any.
   */
  public <C> C reader(
      @Nullable TopicInfo topic,
      Map<String, ?> overrides,
      Function<Map<String, Object>, C> maker,
      Function<C, Map<MetricName, ? extends Metric>> metrics) {
    C client = create(() -> maker.apply(settings.consumer(topic, overrides)));
    throttling.follow(ClientMetrics.named(metrics.apply(client), "fetch-throttle-time-max"));
    return client;
  }

  /** Makes an idempotent producer. It creates a missing topic where the broker allows that. */
  public KafkaProducer<byte[], byte[]> producer(Map<String, ?> overrides) {
    KafkaProducer<byte[], byte[]> producer =
        create(
            () ->
                new KafkaProducer<>(
                    settings.producer(overrides),
                    new ByteArraySerializer(),
                    new ByteArraySerializer()));
    throttling.follow(ClientMetrics.named(producer.metrics(), "produce-throttle-time-max"));
    return producer;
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

  /** Returns the first line of what a Kafka client said, without any secret. */
  public String quote(Throwable failure) {
    return errors.quote(failure);
  }

  /** The exception to throw in place of one from a Kafka client. */
  public RuntimeException explain(String what, Throwable failure) {
    if (failure instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return errors.ofCall(what, failure);
  }

  /** Returns the topics that this principal may see, without Kafka's own. */
  public Set<String> topicNames() {
    return await("list the topics", admin.listTopics().names());
  }

  /** Returns the brokers that are up now. */
  public Collection<Node> nodes() {
    return await("list the brokers", admin.describeCluster().nodes());
  }

  /** Describes a topic that must exist. */
  public TopicInfo describe(String topic) {
    return describeIfExists(topic)
        .orElseThrow(
            () ->
                new BadInputException(
                    "Topic %s does not exist on %s; check its name and the cluster's address."
                        .formatted(Key.of(topic).quoted(), bootstrapServers())));
  }

  /** Returns the leader and the replicas of each partition of a topic that has just been read. */
  public List<TopicPartitionInfo> partitions(String topic) {
    return description(topic).orElseThrow(() -> changed(topic)).partitions();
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
    if (description(topic.name())
        .filter(now -> now.topicId().equals(topic.id()))
        .filter(now -> now.partitions().size() == topic.partitions())
        .isEmpty()) {
      throw changed(topic.name());
    }
  }

  private static IncompleteException changed(String topic) {
    return new IncompleteException(
        "Topic " + topic + " was grown or deleted while it was read; run this again.");
  }

  public OffsetLister offsets() {
    return new OffsetLister(this);
  }

  /** Returns where the topic ends, after a wait for the transactions that are open now. */
  public CommittedEnds ends(TopicInfo topic) {
    return CommittedEnds.await(
        offsets().written(topic), () -> offsets().committed(topic), transactionWait());
  }

  @Override
  public void close() {
    throttling.close();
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
    try {
      return Optional.ofNullable(
          admin.describeConfigs(List.of(resource)).all().get().get(resource));
    } catch (ExecutionException | InterruptedException e) {
      if (e.getCause() instanceof AuthorizationException
          || e.getCause() instanceof UnsupportedVersionException) {
        return Optional.empty();
      }
      throw explain("describe the settings of " + topic, e);
    }
  }

  private <T> T create(Supplier<T> client) {
    try {
      return LoginPlugins.with(settings.loginClasses(), client);
    } catch (BadInputException e) {
      throw e;
    } catch (KafkaException | IllegalArgumentException e) {
      throw errors.ofProperties(e);
    }
  }
}
