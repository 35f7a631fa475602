package dev.kpart.cluster.internal.grow;

import static dev.kpart.internal.handover.HandoverProtocol.COMMANDS;
import static dev.kpart.internal.handover.HandoverProtocol.MEMBERS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.KafkaErrors;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Retry;
import dev.kpart.internal.grow.GrowthCertificate;
import dev.kpart.internal.grow.OutcomeFindings;
import dev.kpart.internal.grow.Roster;
import dev.kpart.internal.handover.HandoverLog;
import dev.kpart.internal.handover.HandoverProtocol;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * kpart's end of the handover protocol's two topics. Until they are opened, one that is missing or
 * forbidden reads as empty.
 */
public final class ControlTopics implements AutoCloseable {
  private static final Map<String, Map<String, String>> NEEDED =
      Map.of(
          COMMANDS,
          Map.of("cleanup.policy", "delete", "retention.ms", "-1", "retention.bytes", "-1"),
          MEMBERS,
          Map.of("cleanup.policy", "delete", "message.timestamp.type", "LogAppendTime"));

  private final Connection connection;
  private final HandoverLog log = new HandoverLog();
  private final Roster roster = new Roster();
  private final List<GrowthCertificate> certificates = new ArrayList<>();
  private final Map<String, KafkaConsumer<String, String>> readers = new HashMap<>();
  private @Nullable KafkaProducer<byte[], byte[]> writer;
  private boolean opened;
  private long clockMillis = System.currentTimeMillis();
  private long clockNanos = System.nanoTime();

  ControlTopics(Connection connection) {
    this.connection = connection;
  }

  /** Returns the growths that kpart has certified, as far as this principal can read them. */
  public static List<GrowthCertificate> certificates(Connection connection) {
    try (ControlTopics control = new ControlTopics(connection)) {
      control.log();
      return control.certificates;
    } catch (IncompleteException | BadInputException e) {
      return List.of();
    }
  }

  /** Returns the state after every command that was written before this call. */
  HandoverLog log() {
    read(
        COMMANDS,
        (line, time) -> {
          log.apply(line);
          GrowthCertificate.parse(line).ifPresent(certificates::add);
        });
    return log;
  }

  /** The same for the producers' reports. */
  Roster roster() {
    read(MEMBERS, roster::apply);
    return roster;
  }

  /** Returns the time by the clock that stamps the reports, once {@link #open} has asked for it. */
  long now() {
    return clockMillis + (System.nanoTime() - clockNanos) / 1_000_000;
  }

  /**
   * Creates the topics if need be, and makes sure that they can be relied on. Returns whether a
   * producer may still take them for missing.
   */
  boolean open(int replicas) {
    boolean areNew = !exists(MEMBERS) || !log().hasHadHold();
    for (String name : List.of(COMMANDS, MEMBERS)) {
      TopicInfo topic = create(name, replicas);
      Map<String, String> needed = Objects.requireNonNull(NEEDED.get(name));
      if (topic.partitions() != 1
          || needed.entrySet().stream()
              .anyMatch(setting -> !setting.getValue().equals(topic.config(setting.getKey())))) {
        throw new IncompleteException(
            "Nothing was changed: topic %s must have one partition and %s, and this principal needs DescribeConfigs on it."
                .formatted(name, new TreeMap<>(needed)));
      }
    }
    clockMillis = write(MEMBERS, HandoverProtocol.VERSION + " clock");
    clockNanos = System.nanoTime();
    // What was read so far began at a time by this machine's clock.
    Optional.ofNullable(readers.remove(MEMBERS)).ifPresent(KafkaConsumer::close);
    opened = true;
    roster();
    return areNew;
  }

  void command(String line) {
    write(COMMANDS, line);
  }

  /** A growth is as good without its certificate, so a failure here is only a note. */
  List<Finding> certify(GrowthCertificate certificate, int replicas) {
    try {
      create(COMMANDS, replicas);
      command(certificate.line());
      return List.of();
    } catch (IncompleteException | BadInputException e) {
      return List.of(OutcomeFindings.uncertified());
    }
  }

  private TopicInfo create(String name, int replicas) {
    if (!exists(name)) {
      Map<String, String> settings = new HashMap<>(Objects.requireNonNull(NEEDED.get(name)));
      if (name.equals(MEMBERS)) {
        settings.putAll(Map.of("retention.ms", "3600000", "retention.bytes", "-1"));
      }
      NewTopic topic = new NewTopic(name, 1, (short) replicas).configs(settings);
      connection.awaitUnless(
          TopicExistsException.class,
          "create topic " + name,
          connection.admin().createTopics(List.of(topic)).all());
    }
    return Retry.until(connection.timeout(), () -> describe(name), Optional::isPresent)
        .orElseGet(() -> connection.describe(name));
  }

  /** The broker that is asked for a new topic's settings may not have heard of it yet. */
  private Optional<TopicInfo> describe(String name) {
    try {
      return connection.describeIfExists(name);
    } catch (IncompleteException | BadInputException e) {
      if (KafkaErrors.isCausedBy(e, UnknownTopicOrPartitionException.class)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private boolean exists(String name) {
    return connection.topicNames().contains(name);
  }

  private long write(String topic, String line) {
    if (writer == null) {
      writer =
          connection.producer(
              Map.of("linger.ms", 0, "delivery.timeout.ms", (int) connection.timeout().toMillis()));
    }
    return connection
        .await(
            "write to " + topic,
            writer.send(new ProducerRecord<>(topic, 0, null, line.getBytes(UTF_8))))
        .timestamp();
  }

  private void read(String topic, ObjLongConsumer<String> sink) {
    if (!opened && !readers.containsKey(topic) && !exists(topic)) {
      return;
    }
    TopicPartition only = new TopicPartition(topic, 0);
    try {
      KafkaConsumer<String, String> reader = readers.computeIfAbsent(topic, this::reader);
      long end = Objects.requireNonNull(reader.endOffsets(List.of(only)).get(only));
      long deadline = System.nanoTime() + connection.timeout().toNanos();
      while (reader.position(only) < end) {
        if (System.nanoTime() - deadline > 0) {
          throw new IncompleteException("Reading " + topic + " timed out.");
        }
        for (var record : reader.poll(Duration.ofMillis(50))) {
          sink.accept(Objects.requireNonNullElse(record.value(), ""), record.timestamp());
        }
      }
    } catch (KafkaException e) {
      if (opened || !(e instanceof AuthorizationException)) {
        throw connection.explain("read " + topic, e);
      }
    }
  }

  private KafkaConsumer<String, String> reader(String topic) {
    KafkaConsumer<String, String> reader =
        connection.reader(
            null,
            Map.of("isolation.level", "read_uncommitted", "fetch.max.wait.ms", 10),
            settings ->
                new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer()),
            KafkaConsumer::metrics);
    TopicPartition only = new TopicPartition(topic, 0);
    try {
      reader.assign(List.of(only));
      reader.seekToBeginning(List.of(only));
      if (topic.equals(MEMBERS)) {
        long since = now() - HandoverProtocol.EXPIRY_MILLIS * 3 / 2;
        long end = Objects.requireNonNull(reader.endOffsets(List.of(only)).get(only));
        var first = reader.offsetsForTimes(Map.of(only, since)).get(only);
        reader.seek(only, first == null ? end : first.offset());
      }
      return reader;
    } catch (KafkaException e) {
      reader.close();
      throw e;
    }
  }

  @Override
  public void close() {
    readers.values().forEach(KafkaConsumer::close);
    if (writer != null) {
      writer.close(Duration.ZERO);
    }
  }
}
