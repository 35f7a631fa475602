package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.internal.handover.MemberReport;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.ForeignReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Applications that append what they send and handle to one journal, so that it has the order in
 * which things happened. They run on threads, or as a process that can be killed and frozen.
 */
final class LiveApps implements AutoCloseable {
  static final String PLUG_IN = "dev.kpart.producer.Handover";

  /** The producer whose sends may time out and fail those behind them, as without the plug-in. */
  static final String HASTY = "hasty";

  /** Even partitions are handled this late, so that a key which moves unprotected overtakes. */
  private static final int DELAY_MILLIS = 600;

  private final String servers;
  private final FileOutputStream journal;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final List<KafkaProducer<String, String>> producers = new ArrayList<>();
  private final List<Process> processes = new ArrayList<>();
  private final Path file;
  private volatile boolean closed;

  LiveApps(String servers, String journal) throws IOException {
    this.servers = servers;
    this.file = Path.of(journal);
    this.journal = new FileOutputStream(journal, true);
  }

  /** Takes SERVERS JOURNAL ROLE NAME TOPIC..., and runs until its input ends. */
  public static void main(String[] args) throws Exception {
    List<String> topics = List.of(args).subList(4, args.length);
    try (LiveApps apps = new LiveApps(args[0], args[1])) {
      switch (args[2]) {
        case "produce" -> apps.produce(args[3], topics, Map.of("request.timeout.ms", 4_000));
        case "hurry" ->
            apps.produce(
                args[3], topics, Map.of("delivery.timeout.ms", 5_000, "request.timeout.ms", 3_000));
        case "consume" -> {
          apps.consume("classic", "classic", topics);
          // Automatic commits on this protocol can run ahead of the work, so that a kill or a
          // freeze would lose or reorder records even with no growth.
          apps.consume("consumer", "consumer", topics, false);
        }
        default -> topics.forEach(topic -> apps.start(() -> apps.grow(topic, args[3])));
      }
      System.in.read();
    }
  }

  private void grow(String topic, String flags) {
    String line = "grow -b %s -t %s --execute %s".formatted(servers, topic, flags);
    var result = InProcess.run(List.of(line.split(" ", -1)), System.out::println);
    System.out.println(
        "exit "
            + result.exit()
            + " "
            + topic
            + (result.out().contains("The handover is in force, but") ? " unconfirmed" : ""));
  }

  static KafkaProducer<String, String> producer(String servers, Map<String, ?> overrides) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("bootstrap.servers", servers);
    settings.put("partitioner.class", PLUG_IN);
    settings.put("interceptor.classes", PLUG_IN);
    settings.putAll(overrides);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  static int send(KafkaProducer<String, String> producer, String topic, String key) {
    try {
      return producer.send(new ProducerRecord<>(topic, key, "v")).get().partition();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  /** Returns all that producers with the plug-in have reported. */
  static List<MemberReport> reports(Sandbox sandbox) {
    List<TopicPartition> only = List.of(new TopicPartition(HandoverProtocol.MEMBERS, 0));
    List<MemberReport> reports = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(
            Map.<String, Object>of("bootstrap.servers", sandbox.bootstrapServers()),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.assign(only);
      consumer.seekToBeginning(only);
      long end = consumer.endOffsets(only).get(only.get(0));
      while (consumer.position(only.get(0)) < end) {
        consumer
            .poll(Duration.ofMillis(100))
            .forEach(record -> MemberReport.parse(record.value()).ifPresent(reports::add));
      }
    }
    return reports;
  }

  /** Starts a member of a group that is not Java's. */
  void consume(String group, ForeignReader client, List<String> topics) throws IOException {
    processes.add(client.start(servers, group, topics, file));
  }

  /** Numbers the records of keys of its own, and sends one in nine without a key. */
  void produce(String name, List<String> topics, Map<String, ?> overrides) {
    Map<String, Object> settings = new HashMap<>(Map.of("client.id", name));
    settings.put("metadata.max.age.ms", 2_000);
    settings.putAll(overrides);
    var producer = producer(servers, settings);
    producers.add(producer);
    for (String topic : topics) {
      start(
          () -> {
            for (int n = 0; !closed; n++) {
              String key = n % 9 == 8 ? null : name + "-" + n % 9;
              String value = "%s %s %d".formatted(topic, key == null ? "-" + name : key, n);
              var unused =
                  producer.send(
                      new ProducerRecord<>(topic, key, value),
                      (at, failure) ->
                          note(
                              failure == null
                                  ? "sent " + value
                                  : (name.equals(HASTY) ? "expired " : "failed ")
                                      + name
                                      + " "
                                      + failure));
              LockSupport.parkNanos(40_000_000);
            }
          });
    }
  }

  /** Starts a member that would skip to the end of a partition on which it had no offset. */
  void consume(String group, String protocol, List<String> topics) {
    consume(group, protocol, topics, true);
  }

  private void consume(String group, String protocol, List<String> topics, boolean autoCommit) {
    Map<String, Object> settings = new HashMap<>(Map.of("enable.auto.commit", autoCommit));
    settings.putAll(Map.of("bootstrap.servers", servers, "group.id", group));
    settings.putAll(Map.of("group.protocol", protocol, "auto.offset.reset", "latest"));
    settings.putAll(Map.of("auto.commit.interval.ms", 500, "metadata.max.age.ms", 3_000));
    settings.putAll(Map.of("request.timeout.ms", 5_000, "fetch.max.wait.ms", 200));
    if (protocol.equals("classic")) {
      settings.putAll(Map.of("session.timeout.ms", 6_000, "heartbeat.interval.ms", 500));
    }
    start(
        () -> {
          try (var consumer =
              new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(topics);
            for (int polls = 1; !closed; polls++) {
              var records = poll(consumer);
              for (TopicPartition partition : records.partitions()) {
                for (var record : records.records(partition)) {
                  if (partition.partition() % 2 == 0
                      && System.currentTimeMillis() - record.timestamp() < DELAY_MILLIS) {
                    consumer.seek(partition, record.offset());
                    break;
                  }
                  note("handled " + record.value() + " " + group + " " + record.partition());
                }
              }
              if (!autoCommit && polls % 3 == 0) {
                consumer.commitAsync();
              }
              LockSupport.parkNanos(150_000_000);
            }
          }
        });
  }

  /** Kafka's KIP-848 consumer throws if it asks for offsets just when its session has run out. */
  private ConsumerRecords<String, String> poll(KafkaConsumer<String, String> consumer) {
    try {
      return consumer.poll(Duration.ofMillis(200));
    } catch (UnknownMemberIdException e) {
      note("expelled " + e);
      return ConsumerRecords.empty();
    }
  }

  private void start(Runnable work) {
    Thread thread = new Thread(work);
    thread.setUncaughtExceptionHandler((unused, failure) -> note("failed " + failure));
    threads.add(thread);
    thread.start();
  }

  private void note(String line) {
    try {
      journal.write((line.replace('\n', ' ') + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    processes.forEach(process -> process.destroyForcibly().onExit().join());
    for (Thread thread : threads) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        throw new IOException(e);
      }
    }
    producers.forEach(KafkaProducer::close);
    journal.close();
  }
}
