package dev.kpart.benchmarks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.sandbox.internal.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Times a producer with the handover plug-in against one without. Their runs are short and take
 * turns, so that whatever else slows the machine slows both of a pair.
 */
public final class HandoverBenchmark {
  private static final String PLUG_IN = "dev.kpart.producer.Handover";
  private static final int RECORDS = 50_000;
  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final int ROUNDS = 300;

  private static final List<byte[]> KEYS =
      IntStream.range(0, 10_000).mapToObj(i -> ("customer-" + i).getBytes(UTF_8)).toList();

  /** Records a second. */
  private record Pair(double without, double with) {
    double logRatio() {
      return Math.log(without / with);
    }
  }

  private HandoverBenchmark() {}

  /** Takes settings for both producers, each as NAME=VALUE. */
  public static void main(String[] args) {
    Map<String, String> settings =
        Stream.of(args)
            .map(setting -> setting.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    List<Pair> all = new ArrayList<>();

    try (Sandbox sandbox = Sandbox.builder().fullSpeed().start()) {
      sandbox.createTopic(HandoverProtocol.COMMANDS, 1);
      sandbox.createTopic(HandoverProtocol.MEMBERS, 1);
      sandbox.createTopic(
          "orders", 12, Map.of("retention.bytes", "20000000", "segment.bytes", "20000000"));
      for (long end = System.nanoTime() + WARM_UP.toNanos(); System.nanoTime() - end < 0; ) {
        round(sandbox, settings, false);
        round(sandbox, settings, true);
      }
      for (int i = 0; i < ROUNDS; i++) {
        all.add(round(sandbox, settings, i % 2 == 0));
      }
    }
    double mean = all.stream().mapToDouble(Pair::logRatio).average().orElseThrow();
    double squares = all.stream().mapToDouble(pair -> Math.pow(pair.logRatio() - mean, 2)).sum();
    System.out.printf(
        "The plug-in costs %.1f%% (standard error %.1f) of %,.0f records/s.%n",
        100 * (1 - Math.exp(-mean)),
        100 * Math.sqrt(squares / (ROUNDS - 1) / ROUNDS),
        all.stream().mapToDouble(Pair::without).average().orElseThrow());
  }

  /**
   * Two producers that are alike can differ by several percent for as long as they live. So rounds
   * are many and short, with new producers, which are made in either order.
   */
  private static Pair round(Sandbox sandbox, Map<String, String> settings, boolean plainFirst) {
    Map<String, String> withPlugIn = new HashMap<>(settings);
    withPlugIn.putAll(Map.of("partitioner.class", PLUG_IN, "interceptor.classes", PLUG_IN));
    try (var first = sandbox.producer(plainFirst ? settings : withPlugIn);
        var second = sandbox.producer(plainFirst ? withPlugIn : settings)) {
      rate(first);
      rate(second);
      double ofFirst = rate(first);
      double ofSecond = (rate(second) + rate(second)) / 2;
      ofFirst = (ofFirst + rate(first)) / 2;
      return plainFirst ? new Pair(ofFirst, ofSecond) : new Pair(ofSecond, ofFirst);
    }
  }

  private static double rate(KafkaProducer<byte[], byte[]> producer) {
    byte[] value = new byte[100];
    LongAdder stored = new LongAdder();
    long began = System.nanoTime();
    for (int i = 0; i < RECORDS; i++) {
      var unused =
          producer.send(
              new ProducerRecord<>("orders", KEYS.get(i % KEYS.size()), value),
              (metadata, failure) -> stored.add(failure == null ? 1 : 0));
    }
    producer.flush();
    if (stored.sum() != RECORDS) {
      throw new IllegalStateException("Only " + stored + " records were stored.");
    }
    return RECORDS * 1e9 / (System.nanoTime() - began);
  }
}
