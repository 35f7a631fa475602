package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.internal.Words;
import dev.kpart.sandbox.internal.Sandbox;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A producer with the handover plug-in and a consumer that checks order, to watch a growth by. */
record DemoTraffic(Sandbox sandbox, Consumer<String> say) {
  static final String TOPIC = "live-orders";

  private static final String PLUG_IN = "dev.kpart.producer.Handover";
  private static final int PARTITIONS = 3;
  private static final int KEYS = 200;

  /** They run until the program ends. */
  void start() {
    sandbox.createTopic(TOPIC, PARTITIONS);
    for (Runnable work : new Runnable[] {this::produce, this::consume}) {
      Thread thread = new Thread(work, "kpart-demo");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void produce() {
    try (var producer =
        sandbox.producer(Map.of("partitioner.class", PLUG_IN, "interceptor.classes", PLUG_IN))) {
      for (long n = 0; ; n++) {
        long began = System.nanoTime();
        byte[] key = ("order-" + n % KEYS).getBytes(UTF_8);
        var unused = producer.send(new ProducerRecord<>(TOPIC, key, ("" + n).getBytes(UTF_8)));
        long held = (System.nanoTime() - began) / 1_000_000;
        if (held > 1_000 && n > 0) {
          say.accept(TOPIC + ": the producer waited " + Words.duration(held) + ", and goes on.");
        }
        LockSupport.parkNanos(10_000_000);
      }
    }
  }

  private void consume() {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", sandbox.bootstrapServers(),
            "group.id", "shipping",
            "group.protocol", "consumer",
            "auto.offset.reset", "earliest");
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(TOPIC));
      Map<String, Long> last = new HashMap<>();
      long handled = 0;
      long wrong = 0;
      int highest = PARTITIONS - 1;
      long tellAt = -1;
      while (true) {
        for (var record : consumer.poll(Duration.ofMillis(200))) {
          long n = Long.parseLong(record.value());
          Long before = last.put(record.key(), n);
          wrong += n == (before == null ? n % KEYS : before + KEYS) ? 0 : 1;
          handled++;
          if (record.partition() > highest) {
            highest = record.partition();
            tellAt = handled + 2 * KEYS;
          }
          if (handled == tellAt) {
            say.accept(
                "%s: the consumer reads %s now. Of %s, %s out of turn."
                    .formatted(
                        TOPIC,
                        Words.count(highest + 1, "partition"),
                        Words.count(handled, "record"),
                        Words.count(wrong, "record", "was", "were")));
          }
        }
      }
    }
  }
}
