package dev.kpart.producer;

import static dev.kpart.internal.handover.HandoverProtocol.COMMANDS;
import static dev.kpart.internal.handover.HandoverProtocol.MEMBERS;

import dev.kpart.internal.handover.HandoverLog;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** The plug-in's own two clients, which connect as the application's producer does. */
final class ControlClients implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 5_000;
  private static final TopicPartition LOG = new TopicPartition(COMMANDS, 0);

  final HandoverLog log = new HandoverLog();
  private final Map<String, Object> common;
  private final KafkaConsumer<String, String> reader;
  private @Nullable KafkaProducer<String, String> writer;

  ControlClients(Map<String, ?> application) {
    // Settings that Kafka does not know stay, since a login handler may read them.
    Set<String> dropped = new HashSet<>(ProducerConfig.configNames());
    dropped.addAll(ConsumerConfig.configNames());
    dropped.removeAll(AdminClientConfig.configNames());
    dropped.addAll(List.of("retries", "metric.reporters", "config.providers"));
    common = new HashMap<>(application);
    common.keySet().removeIf(name -> dropped.contains(name) || name.startsWith("kpart."));
    common.put("client.id", application.get("client.id") + "-kpart");
    common.put("request.timeout.ms", TIMEOUT_MILLIS * 3 / 5);
    common.put("default.api.timeout.ms", TIMEOUT_MILLIS);
    common.put("enable.metrics.push", false);
    Map<String, Object> settings = new HashMap<>(common);
    settings.put("allow.auto.create.topics", false);
    settings.put("auto.offset.reset", "none");
    settings.put("fetch.max.wait.ms", 250);
    reader = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
  }

  /** Returns false if a control topic is missing or hidden. It never creates one. */
  boolean find() {
    try {
      if (writer == null && exists(COMMANDS) && exists(MEMBERS)) {
        reader.assign(List.of(LOG));
        reader.seekToBeginning(List.of(LOG));
        Map<String, Object> settings = new HashMap<>(common);
        settings.put("acks", "all");
        settings.put("enable.idempotence", false);
        settings.put("linger.ms", 0);
        settings.put("max.block.ms", TIMEOUT_MILLIS);
        settings.put("delivery.timeout.ms", TIMEOUT_MILLIS);
        writer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
      }
      return writer != null;
    } catch (AuthorizationException e) {
      return false;
    }
  }

  private boolean exists(String topic) {
    var partitions = reader.partitionsFor(topic);
    return partitions != null && !partitions.isEmpty();
  }

  /** Returns false if this principal may not write there. */
  boolean write(String topic, String line) throws InterruptedException {
    try {
      Objects.requireNonNull(writer).send(new ProducerRecord<>(topic, 0, null, line)).get();
      return true;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof AuthorizationException) {
        return false;
      }
      throw new KafkaException(e.getCause());
    }
  }

  void poll() {
    reader
        .poll(Duration.ofMillis(50))
        .forEach(record -> log.apply(Objects.requireNonNullElse(record.value(), "")));
  }

  /** Reads every command that was written before this call. */
  void readToEnd() {
    long deadline = System.nanoTime() + Duration.ofMillis(TIMEOUT_MILLIS).toNanos();
    long position = reader.position(LOG);
    long end = Objects.requireNonNull(reader.endOffsets(List.of(LOG)).get(LOG));
    if (end < position) {
      throw new KafkaException(COMMANDS + " was created anew.");
    }
    while (reader.position(LOG) < end) {
      if (System.nanoTime() - deadline > 0) {
        throw new TimeoutException("Reading " + COMMANDS + " timed out.");
      }
      poll();
    }
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close(Duration.ZERO);
    }
    reader.close();
  }
}
