package dev.kpart.benchmarks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.sandbox.internal.Sandbox;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Times one producer with the handover plug-in against one without, in alternating runs. */
public final class HandoverBenchmark {
  private static final String PLUG_IN = "dev.kpart.producer.Handover";
  private static final int RECORDS = 1_000_000;
  private static final int WARM_UP = 4;
  private static final int PAIRS = 21;
  private static final List<byte[]> KEYS =
      IntStream.range(0, 10_000).mapToObj(i -> ("customer-" + i).getBytes(UTF_8)).toList();

  private HandoverBenchmark() {}

  /** Takes the size of a value in bytes, 100 by default. */
  public static void main(String[] args) {
    byte[] value = new byte[args.length == 0 ? 100 : Integer.parseInt(args[0])];
    try (Sandbox sandbox = Sandbox.builder().fullSpeed().start()) {
      sandbox.createTopic(HandoverProtocol.COMMANDS, 1);
      sandbox.createTopic(HandoverProtocol.MEMBERS, 1);
      sandbox.createTopic(
          "orders", 12, Map.of("retention.bytes", "20000000", "segment.bytes", "20000000"));
      double[] costs = new double[PAIRS];
      try (var plain = sandbox.producer();
          var plugged =
              sandbox.producer(
                  Map.of("partitioner.class", PLUG_IN, "interceptor.classes", PLUG_IN))) {
        for (int i = -WARM_UP; i < PAIRS; i++) {
          boolean plainFirst = i % 2 == 0;
          double first = rate(plainFirst ? plain : plugged, value);
          double second = rate(plainFirst ? plugged : plain, value);
          double without = plainFirst ? first : second;
          double with = plainFirst ? second : first;
          if (i >= 0) {
            costs[i] = 100 * (1 - with / without);
            System.out.printf("%,.0f records/s without, %,.0f with%n", without, with);
          }
        }
      }
      Arrays.sort(costs);
      System.out.printf(
          "The plug-in costs %.1f%% (median; quartiles %.1f%% and %.1f%%).%n",
          costs[PAIRS / 2], costs[PAIRS / 4], costs[3 * PAIRS / 4]);
    }
  }

  private static double rate(KafkaProducer<byte[], byte[]> producer, byte[] value) {
    long began = System.nanoTime();
    for (int i = 0; i < RECORDS; i++) {
      var unused = producer.send(new ProducerRecord<>("orders", KEYS.get(i % KEYS.size()), value));
    }
    producer.flush();
    return RECORDS * 1e9 / (System.nanoTime() - began);
  }
}
