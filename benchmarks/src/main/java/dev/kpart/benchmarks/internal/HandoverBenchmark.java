package dev.kpart.benchmarks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.sandbox.internal.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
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
  private static final int ROUNDS = 10;
  private static final Duration ROUND = Duration.ofSeconds(8);
  private static final List<byte[]> KEYS =
      IntStream.range(0, 10_000).mapToObj(i -> ("customer-" + i).getBytes(UTF_8)).toList();

  /** Records a second. */
  private record Pair(double without, double with) {
    double cost() {
      return 100 * (1 - with / without);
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
    double[] costs = new double[ROUNDS];
    try (Sandbox sandbox = Sandbox.builder().fullSpeed().start()) {
      sandbox.createTopic(HandoverProtocol.COMMANDS, 1);
      sandbox.createTopic(HandoverProtocol.MEMBERS, 1);
      sandbox.createTopic(
          "orders", 12, Map.of("retention.bytes", "20000000", "segment.bytes", "20000000"));
      round(sandbox, settings, WARM_UP);
      for (int i = 0; i < ROUNDS; i++) {
        List<Pair> pairs = round(sandbox, settings, ROUND);
        costs[i] = median(pairs, Pair::cost);
        all.addAll(pairs);
        System.out.printf(
            "%,.0f records/s without, %,.0f with; the median of %d pairs costs %.1f%%%n",
            median(pairs, Pair::without), median(pairs, Pair::with), pairs.size(), costs[i]);
      }
    }
    double mean = DoubleStream.of(costs).average().orElseThrow();
    double squares = DoubleStream.of(costs).map(cost -> (cost - mean) * (cost - mean)).sum();
    System.out.printf(
        "The plug-in costs %.1f%% (standard error %.1f) of %,.0f records/s.%n",
        mean, Math.sqrt(squares / (ROUNDS - 1) / ROUNDS), median(all, Pair::without));
  }

  /** With new producers, since two that are alike can differ in speed for as long as they live. */
  private static List<Pair> round(Sandbox sandbox, Map<String, String> settings, Duration time) {
    Map<String, String> withPlugIn = new HashMap<>(settings);
    withPlugIn.putAll(Map.of("partitioner.class", PLUG_IN, "interceptor.classes", PLUG_IN));
    List<Pair> pairs = new ArrayList<>();
    try (var plain = sandbox.producer(settings);
        var plugged = sandbox.producer(withPlugIn)) {
      rate(plain);
      rate(plugged);
      for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() - end < 0; ) {
        pairs.add(new Pair(rate(plain), rate(plugged)));
        double with = rate(plugged);
        pairs.add(new Pair(rate(plain), with));
      }
    }
    return pairs;
  }

  private static double rate(KafkaProducer<byte[], byte[]> producer) {
    byte[] value = new byte[100];
    long began = System.nanoTime();
    for (int i = 0; i < RECORDS; i++) {
      var unused = producer.send(new ProducerRecord<>("orders", KEYS.get(i % KEYS.size()), value));
    }
    producer.flush();
    return RECORDS * 1e9 / (System.nanoTime() - began);
  }

  private static double median(List<Pair> pairs, ToDoubleFunction<Pair> figure) {
    return pairs.stream().mapToDouble(figure).sorted().toArray()[pairs.size() / 2];
  }
}
