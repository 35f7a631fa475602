package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Schemes;
import dev.kpart.formats.internal.keys.SchemaKeys;
import dev.kpart.internal.IncompleteException;
import dev.kpart.sandbox.internal.Sandbox;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Stages the demo's topics with the real Java producer. Each tells of the last few hours. */
record DemoTopics(Sandbox sandbox) {
  static final String HEALTHY = "payments";
  static final String MIXED = "orders";
  static final String GROWN = "accounts";
  static final String SKEWED = "clicks";
  static final String JOINED = "customers";
  static final String COMPACTED = "profiles";
  static final String EVOLVED = "trips";
  static final String GROUP = "billing";

  /** The second version adds a field with a default, which every compatibility check allows. */
  static final List<String> KEY_SCHEMAS =
      Stream.of("", ",{'name':'depot','type':'string','default':'porto'}")
          .map(
              added ->
                  "{'type':'record','name':'TripKey','fields':[{'name':'trip_no','type':'long'}"
                      + added
                      + "]}")
          .toList();

  private static final int CUSTOMERS = 1_000;
  private static final long EVENT_MILLIS = Duration.ofHours(1).toMillis() / CUSTOMERS;

  /** A record to send. With no partition the producer hashes the key; with no value it deletes. */
  @SuppressWarnings("ArrayRecordComponent") // Events are never compared.
  private record Event(
      String service, byte[] key, @Nullable Integer partition, @Nullable String value) {
    /** Each customer has one event an hour. */
    static Event number(int i) {
      return new Event(
          "checkout",
          customer(i % CUSTOMERS).getBytes(UTF_8),
          null,
          "{\"step\":" + (1 + i / CUSTOMERS) + "}");
    }

    Event byLibrdkafka(int partitions) {
      return new Event("refunds", key, Schemes.CRC32.partition(key, partitions), value);
    }

    Event deleted() {
      return new Event(service, key, partition, null);
    }
  }

  /** Stages the topics that the demo audits. */
  void stageAudited() {
    sandbox.createTopic(HEALTHY, 6);
    write(HEALTHY, 4, 4 * CUSTOMERS, Event::number);

    sandbox.createTopic(MIXED, 12);
    write(
        MIXED,
        4,
        4 * CUSTOMERS,
        i ->
            i % 37 == 4 || i % CUSTOMERS >= 950
                ? Event.number(i).byLibrdkafka(12)
                : Event.number(i));

    sandbox.createTopic(GROWN, 6);
    write(GROWN, 4, 2 * CUSTOMERS, Event::number);
    sandbox.growTopic(GROWN, 8);
    Map<TopicPartition, OffsetAndMetadata> read =
        write(GROWN, 2, 2 * CUSTOMERS, i -> Event.number(2 * CUSTOMERS + i));
    // The group has kept up, except on one partition where it is stuck before the growth.
    read.put(new TopicPartition(GROWN, 2), new OffsetAndMetadata(200));
    Sandbox.get(sandbox.admin().alterConsumerGroupOffsets(GROUP, read).all());

    sandbox.createTopic(EVOLVED, 6);
    for (int version = 1; version <= KEY_SCHEMAS.size(); version++) {
      SchemaKeys keys = SchemaKeys.avro(KEY_SCHEMAS.get(version - 1).replace('\'', '"'), version);
      write(
          EVOLVED,
          3 - version,
          CUSTOMERS,
          i -> new Event("dispatch", keys.encode("{\"trip_no\":" + i % 200 + "}"), null, "{}"));
    }
  }

  /** Stages the topics that are left for the user to look into. */
  void stageExercises() {
    sandbox.createTopic(SKEWED, 12);
    write(SKEWED, 4, 4 * CUSTOMERS, i -> Event.number(i % 4 == 0 ? 4 : i));

    sandbox.createTopic(JOINED, 6);
    write(JOINED, 1, CUSTOMERS, i -> Event.number(i).byLibrdkafka(6));

    sandbox.createTopic(COMPACTED, 6, Map.of("cleanup.policy", "compact"));
    write(COMPACTED, 4, CUSTOMERS, Event::number);
    sandbox.growTopic(COMPACTED, 8);
    write(COMPACTED, 1, CUSTOMERS / 5, i -> Event.number(i).deleted());
  }

  static String customer(int number) {
    return String.format(Locale.ROOT, "cust-%05d", number);
  }

  /** Returns the end offset of each partition that was written. */
  private Map<TopicPartition, OffsetAndMetadata> write(
      String topic, int hoursAgo, int count, IntFunction<Event> events) {
    long start = Instant.now().minus(Duration.ofHours(hoursAgo)).toEpochMilli();
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    Map<TopicPartition, OffsetAndMetadata> ends = new HashMap<>();
    // librdkafka is not idempotent by default, so the second client has no producer id.
    try (Producer<byte[], byte[]> producer = sandbox.producer();
        Producer<byte[], byte[]> second = sandbox.producer(Map.of("enable.idempotence", false))) {
      for (int i = 0; i < count; i++) {
        if (i % CUSTOMERS == 0) {
          // Or the two would race on a customer, which is another story than the demo's.
          producer.flush();
          second.flush();
        }
        Event event = events.apply(i);

        byte[] value = event.value() == null ? null : event.value().getBytes(UTF_8);
        var record =
            new ProducerRecord<>(
                topic, event.partition(), start + i * EVENT_MILLIS, event.key(), value);
        record.headers().add("service", event.service().getBytes(UTF_8));
        sent.add((event.partition() == null ? producer : second).send(record));
      }
      for (Future<RecordMetadata> record : sent) {
        RecordMetadata at = record.get();
        ends.put(new TopicPartition(topic, at.partition()), new OffsetAndMetadata(at.offset() + 1));
      }
    } catch (ExecutionException | InterruptedException e) {
      throw new IncompleteException("The demo's broker did not take its records; run it again.", e);
    }
    return ends;
  }
}
