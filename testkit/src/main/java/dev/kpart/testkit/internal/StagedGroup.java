package dev.kpart.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.sandbox.internal.SandboxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * A group of real consumers on the shared broker, each on its own thread, with a producer that
 * keeps writing. Members read and the producer writes by the clock, so a busy machine does not
 * change their rates for long.
 */
public final class StagedGroup implements AutoCloseable {
  private static final long TICK_MILLIS = 100;
  private static final long RESTART_MILLIS = 2_000;

  /** How a member behaves. */
  public static final class Member {
    private final String clientId;
    private double rate = 1e9;
    private long commitMillis = 200;
    private @Nullable String failsOn;
    private boolean blocks;
    private boolean crashes;
    private long lifeMillis = Long.MAX_VALUE;
    private int restarts = Integer.MAX_VALUE;
    private long pollLimitMillis;

    private Member(String clientId) {
      this.clientId = clientId;
    }

    /** It handles at most so many records a second. */
    public Member rate(int recordsPerSecond) {
      rate = recordsPerSecond;
      return this;
    }

    public Member commitsEvery(Duration interval) {
      commitMillis = interval.toMillis();
      return this;
    }

    /** At this key it pauses the partition, and goes on with its others. */
    public Member pausesAt(String key) {
      failsOn = key;
      return this;
    }

    /** At this key it handles nothing more. */
    public Member blocksAt(String key) {
      blocks = true;
      return pausesAt(key);
    }

    /** At this key it commits what it has handled, closes, and starts again. */
    public Member crashesAt(String key) {
      crashes = true;
      return pausesAt(key);
    }

    /** It closes after this long and starts again, so many times. */
    public Member restarts(int times, Duration life) {
      restarts = times;
      lifeMillis = life.toMillis();
      return this;
    }

    /** This is its max.poll.interval.ms, and each poll with records takes half as long again. */
    public Member outlasts(Duration pollLimit) {
      pollLimitMillis = pollLimit.toMillis();
      return this;
    }
  }

  public final String name;
  public final List<String> topics;
  private final String protocol;
  private final int partitions;
  private final List<CompletableFuture<Void>> threads = new ArrayList<>();
  private volatile boolean closed;

  /** Makes the topics, on which the group starts with offsets of 0. */
  public StagedGroup(String prefix, String protocol, int topicCount, int partitions) {
    this.protocol = protocol;
    this.partitions = partitions;
    name = SharedBroker.uniqueName(prefix);
    topics =
        Stream.generate(() -> SharedBroker.topic(prefix, partitions)).limit(topicCount).toList();
    Map<Integer, Long> zeros =
        IntStream.range(0, partitions).boxed().collect(Collectors.toMap(p -> p, p -> 0L));
    topics.forEach(topic -> SharedBroker.commit(name, topic, zeros));
  }

  public static Member member(String clientId) {
    return new Member(clientId);
  }

  public String topic() {
    return topics.get(0);
  }

  /** Starts members that may never settle. */
  public StagedGroup launch(Member... members) {
    for (Member member : members) {
      start(
          () -> {
            for (int life = 0; !closed; life++) {
              consume(member, life < member.restarts ? member.lifeMillis : Long.MAX_VALUE);
              pause(RESTART_MILLIS);
            }
          });
    }
    return this;
  }

  /** Starts the members, under the range assignor, and waits until they own every partition. */
  public StagedGroup join(Member... members) {
    launch(members);
    Await.until(
        name + " has settled",
        () -> {
          ConsumerGroupDescription group;
          try {
            group = describe();
          } catch (SandboxException whileItChangesProtocol) {
            return false;
          }
          return group.groupState() == GroupState.STABLE
              && group.members().size() == members.length
              && group.members().stream()
                      .mapToInt(m -> m.assignment().topicPartitions().size())
                      .sum()
                  == partitions * topics.size();
        });
    return this;
  }

  /** Keeps writing so many records a second to each partition, each with a key of its own. */
  public StagedGroup writeEvenly(Producer<byte[], byte[]> producer, int rate) {
    return write(
        rate,
        i ->
            topics.forEach(
                topic ->
                    IntStream.range(0, partitions)
                        .forEach(p -> send(producer, topic, p, "key-" + p + "-" + i))));
  }

  /** Keeps writing to one partition, with a key for each record's number. */
  public StagedGroup writeTo(
      Producer<byte[], byte[]> producer, int partition, int rate, LongFunction<String> key) {
    return write(rate, i -> send(producer, topic(), partition, key.apply(i)));
  }

  /** The first partition that a member owns. */
  public int partitionOf(String clientId) {
    return describe().members().stream()
        .filter(member -> member.clientId().equals(clientId))
        .flatMap(member -> member.assignment().topicPartitions().stream())
        .mapToInt(TopicPartition::partition)
        .min()
        .orElseThrow();
  }

  /** The committed offset on a partition of the first topic. */
  public long committed(int partition) {
    return requireNonNull(
            Sandbox.get(
                    SharedBroker.get()
                        .admin()
                        .listConsumerGroupOffsets(name)
                        .partitionsToOffsetAndMetadata())
                .get(new TopicPartition(topic(), partition)))
        .offset();
  }

  @Override
  public void close() {
    closed = true;
    threads.forEach(CompletableFuture::join);
  }

  private ConsumerGroupDescription describe() {
    return requireNonNull(
        Sandbox.get(SharedBroker.get().admin().describeConsumerGroups(List.of(name)).all())
            .get(name));
  }

  private StagedGroup write(int rate, LongConsumer send) {
    start(
        () -> {
          long start = System.nanoTime();
          for (long sent = 0; !closed; LockSupport.parkNanos(TICK_MILLIS * 1_000_000)) {
            while (sent < rate * ((System.nanoTime() - start) / 1e9)) {
              send.accept(sent++);
            }
          }
        });
    return this;
  }

  private static void send(
      Producer<byte[], byte[]> producer, String topic, int partition, String key) {
    var unused =
        producer.send(new ProducerRecord<>(topic, partition, key.getBytes(UTF_8), new byte[20]));
  }

  private void consume(Member member, long lifeMillis) {
    try (var consumer =
        new KafkaConsumer<>(
            settings(member), new StringDeserializer(), new ByteArrayDeserializer())) {
      consumer.subscribe(topics);
      Map<TopicPartition, OffsetAndMetadata> handled = new HashMap<>();
      long lastCommit = System.nanoTime();
      long busyUntil = lastCommit;
      long born = lastCommit;
      while (!closed && (System.nanoTime() - born) / 1_000_000 < lifeMillis) {
        var records = consumer.poll(Duration.ofMillis(TICK_MILLIS));
        for (var record : records) {
          TopicPartition partition = new TopicPartition(record.topic(), record.partition());
          if (record.key().equals(member.failsOn)) {
            if (member.crashes) {
              consumer.commitAsync(handled, null);
              return;
            }
            consumer.pause(member.blocks ? consumer.assignment() : Set.of(partition));
          } else if (!consumer.paused().contains(partition)) {
            handled.put(partition, new OffsetAndMetadata(record.offset() + 1));
          }
        }
        if (!records.isEmpty()) {
          pause(member.pollLimitMillis * 3 / 2);
        }
        // Up to a second that the machine took away is made up for.
        busyUntil =
            Math.max(busyUntil, System.nanoTime() - 1_000_000_000)
                + (long) (records.count() * 1e9 / member.rate);
        LockSupport.parkNanos(busyUntil - System.nanoTime());
        if (!handled.isEmpty()
            && System.nanoTime() - lastCommit > member.commitMillis * 1_000_000) {
          consumer.commitAsync(Map.copyOf(handled), null);
          handled.clear();
          lastCommit = System.nanoTime();
        }
      }
    }
  }

  private Map<String, Object> settings(Member member) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("bootstrap.servers", SharedBroker.bootstrapServers());
    settings.put("group.id", name);
    settings.put("group.protocol", protocol);
    settings.put("client.id", member.clientId);
    settings.put("enable.auto.commit", false);
    settings.put("enable.metrics.push", false);
    settings.put("metric.reporters", "");
    settings.put("max.poll.records", (int) Math.min(500, Math.max(1, member.rate / 5)));
    if (member.pollLimitMillis > 0) {
      settings.put("max.poll.interval.ms", (int) member.pollLimitMillis);
    }
    if (protocol.equals("classic")) {
      settings.put("heartbeat.interval.ms", 300);
    } else {
      settings.put("group.remote.assignor", "range");
    }
    return settings;
  }

  private void pause(long millis) {
    for (long left = millis; left > 0 && !closed; left -= TICK_MILLIS) {
      LockSupport.parkNanos(TICK_MILLIS * 1_000_000);
    }
  }

  private void start(Runnable work) {
    threads.add(CompletableFuture.runAsync(work, task -> new Thread(task).start()));
  }
}
