package dev.kpart.cluster.internal.batches;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.MetadataRecoveryStrategy;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.RequestCompletionHandler;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.internals.ClusterResourceListeners;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.metrics.stats.Max;
import org.apache.kafka.common.network.NetworkReceive;
import org.apache.kafka.common.network.NetworkSend;
import org.apache.kafka.common.network.Selector;
import org.apache.kafka.common.network.TransferableChannel;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.LogContext;
import org.apache.kafka.common.utils.Time;

/**
 * Kafka's own network client, which does TLS, SASL and throttling, aimed at some topics' leaders.
 */
final class Leaders implements AutoCloseable {
  final FetchBuffers buffers = new FetchBuffers();
  final Set<String> topics = new HashSet<>();

  /** Asked as late as can be: with no call to the system before the socket is written. */
  BooleanSupplier maySend = () -> true;

  private final ConsumerConfig config;
  private final Metrics metrics;
  private final Metadata metadata;
  private final NetworkClient client;

  Leaders(Map<String, Object> properties) {
    Map<String, Object> all = new HashMap<>(properties);
    all.put("key.deserializer", ByteArrayDeserializer.class);
    all.put("value.deserializer", ByteArrayDeserializer.class);
    config = new ConsumerConfig(all);
    metrics =
        new Metrics(
            new MetricConfig()
                .samples(config.getInt("metrics.num.samples"))
                .timeWindow(config.getLong("metrics.sample.window.ms"), TimeUnit.MILLISECONDS));
    Sensor throttle = metrics.sensor("fetch-throttle-time");
    throttle.add(metrics.metricName("fetch-throttle-time-max", "batches"), new Max());
    metadata =
        new Metadata(
            config.getLong("retry.backoff.ms"),
            config.getLong("retry.backoff.max.ms"),
            config.getLong("metadata.max.age.ms"),
            new LogContext(),
            new ClusterResourceListeners()) {
          @Override
          protected MetadataRequest.Builder newMetadataRequestBuilder() {
            return new MetadataRequest.Builder(List.copyOf(topics), false);
          }
        };
    metadata.bootstrap(ClientUtils.parseAndValidateAddresses(config));
    LogContext log = new LogContext();
    Selector selector =
        new Selector(
            NetworkReceive.UNLIMITED,
            config.getLong("connections.max.idle.ms"),
            metrics,
            Time.SYSTEM,
            "batches",
            Map.of(),
            false,
            false,
            ClientUtils.createChannelBuilder(config, Time.SYSTEM, log),
            buffers,
            log) {
          @Override
          public void send(NetworkSend request) {
            super.send(
                new NetworkSend(request.destinationId(), request) {
                  @Override
                  public long writeTo(TransferableChannel channel) throws IOException {
                    return maySend.getAsBoolean() ? super.writeTo(channel) : 0;
                  }
                });
          }
        };
    client =
        new NetworkClient(
            selector,
            metadata,
            config.getString("client.id"),
            1,
            config.getLong("reconnect.backoff.ms"),
            config.getLong("reconnect.backoff.max.ms"),
            config.getInt("send.buffer.bytes"),
            config.getInt("receive.buffer.bytes"),
            config.getInt("request.timeout.ms"),
            config.getLong("socket.connection.setup.timeout.ms"),
            config.getLong("socket.connection.setup.timeout.max.ms"),
            Time.SYSTEM,
            true,
            new ApiVersions(),
            throttle,
            log,
            MetadataRecoveryStrategy.forName(config.getString("metadata.recovery.strategy")));
  }

  ConsumerConfig config() {
    return config;
  }

  Map<MetricName, ? extends Metric> metrics() {
    return metrics.metrics();
  }

  /** Returns the partition's leader and its epoch, and asks for them if the leader is not known. */
  Metadata.LeaderAndEpoch of(TopicPartition partition) {
    Metadata.LeaderAndEpoch known = metadata.currentLeader(partition);
    if (known.leader.isEmpty()) {
      refresh();
    }
    return known;
  }

  /** Returns a replica of the partition, unless it is known to be down or cannot be reached. */
  Optional<Node> follower(TopicPartition partition, int id) {
    Optional<Node> known = metadata.fetch().nodeIfOnline(partition, id);
    if (known.isEmpty()) {
      refresh();
    }
    return known.filter(
        node ->
            !client.connectionFailed(node)
                || client.connectionDelay(node, Time.SYSTEM.milliseconds()) == 0);
  }

  /** Returns a broker that can take a request now, if there is one. */
  Optional<Node> anyReady() {
    return Optional.ofNullable(client.leastLoadedNode(Time.SYSTEM.milliseconds()).node())
        .filter(this::isReady);
  }

  void refresh() {
    metadata.requestUpdate(false);
  }

  /** Returns whether the broker can take a request now, and connects to it if need be. */
  boolean isReady(Node broker) {
    if (client.connectionFailed(broker)) {
      AuthenticationException refusal = client.authenticationException(broker);
      if (refusal != null) {
        throw refusal;
      }
      refresh();
    }
    return client.ready(broker, Time.SYSTEM.milliseconds());
  }

  /** The handler runs within a later {@link #poll}, also if the connection is lost. */
  void send(Node broker, AbstractRequest.Builder<?> request, RequestCompletionHandler handler) {
    long now = Time.SYSTEM.milliseconds();
    client.send(
        client.newClientRequest(
            broker.idString(), request, now, true, config.getInt("request.timeout.ms"), handler),
        now);
  }

  void poll(long millis) {
    client.poll(millis, Time.SYSTEM.milliseconds());
    metadata.maybeThrowAnyException();
  }

  @Override
  public void close() {
    client.close();
    metrics.close();
  }
}
