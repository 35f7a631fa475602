package dev.kpart.benchmarks.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.sandbox.internal.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/**
 * Runs the named comparisons, or all. The contenders take turns, and the first is the yardstick.
 */
public final class Benchmarks {
  private static final List<String> ALL =
      List.of("locate", "hash", "audit", "dump", "migrate", "shapes", "memory");
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final String USUAL_COUNTS = "\"records\": 20000000,\\s+\"keys\": 2000000,";
  private static final String KCAT =
      "kcat -b \"$1\" -C -t usual -e -q -X queued.min.messages=10000000 -X"
          + " queued.max.messages.kbytes=2000000 -f '%p\\t%k\\n"
          + "'";

  private final String kpart;
  private final Path scratch;
  private final Set<Workload> written = new HashSet<>();
  private @Nullable Sandbox broker;
  private int copies;

  private Benchmarks(String kpart, Path scratch) {
    this.kpart = kpart;
    this.scratch = scratch;
  }

  /**
   * Takes the path of bin/kpart, then names from {@link #ALL}, or "hold" to keep the broker up for
   * a profiler.
   */
  public static void main(String[] args) throws Exception {
    try (SpillDirectory scratch =
        new SpillDirectory(Path.of(System.getProperty("java.io.tmpdir")), 0)) {
      Benchmarks benchmarks = new Benchmarks(args[0], scratch.path());
      try {
        for (String name : args.length > 1 ? Arrays.asList(args).subList(1, args.length) : ALL) {
          benchmarks.run(name);
        }
      } finally {
        if (benchmarks.broker != null) {
          benchmarks.broker.close();
        }
      }
    }
  }

  private void run(String name) throws Exception {
    switch (name) {
      case "locate" ->
          race(
              41,
              new Contender(
                  "hello world",
                  List.of(
                      JAVA,
                      "-cp",
                      System.getProperty("java.class.path").split(File.pathSeparator, -1)[0],
                      Hello.class.getName()),
                  "hello"),
              new Contender("locate", List.of(kpart, "locate", "KH01", "-n", "8"), "\\b6\\b"));
      case "hash" ->
          new Runner(
                  new OptionsBuilder()
                      .include(Murmur2Benchmark.class.getName())
                      .addProfiler("gc")
                      .build())
              .run();
      case "audit" ->
          race(
              3,
              bareConsumer(Workload.USUAL),
              audit(Workload.USUAL),
              new Contender(
                      "kcat | sort | uniq",
                      shell(KCAT + " | sort -u | cut -f2 | sort | uniq -d | wc -l"),
                      "^0\n$")
                  .withEnvironment("LC_ALL", "C"),
              new Contender(
                  "find",
                  List.of(
                      kpart,
                      "find",
                      "customer-00004242",
                      "-b",
                      servers(Workload.USUAL),
                      "-t",
                      "usual",
                      "--format",
                      "csv"),
                  "(customer-00004242.*){10}"));
      case "dump" -> dump();
      case "migrate" -> migrate();
      case "shapes" -> shapes();
      case "memory" -> race(1, distinctKeys(5_000_000), distinctKeys(50_000_000));
      case "hold" -> {
        System.out.println("Topic usual is on " + servers(Workload.USUAL) + " until Ctrl-C.");
        new CountDownLatch(1).await();
      }
      default ->
          throw new IllegalArgumentException("No benchmark is called " + name + "; use " + ALL);
    }
  }

  private void dump() throws IOException, InterruptedException {
    String file = scratch.resolve("dump.tsv").toString();
    new Contender("kcat", shell(KCAT + " > \"$2\"; wc -l < \"$2\"", file), "20000000").run(scratch);
    race(
        5,
        new Contender("DuckDB", java(DuckDbGrouping.class, file), "2000000 keys, 0 split"),
        new Contender(
            "audit -i", List.of(kpart, "audit", "-i", file, "--format", "json"), USUAL_COUNTS),
        new Contender(
            "skew -i", List.of(kpart, "skew", "-i", file, "--format", "json"), USUAL_COUNTS));
  }

  private void migrate() throws IOException, InterruptedException {
    String servers = servers(Workload.USUAL);
    Sandbox sandbox = requireNonNull(broker);
    List<Supplier<Contender>> contenders =
        List.of(
            () -> {
              String target = "copy-" + ++copies;
              sandbox.createTopic(target, 24);
              return new Contender(
                  "consume and produce",
                  java(PlainCopy.class, servers, "usual", target),
                  "20000000 records");
            },
            () ->
                new Contender(
                    "migrate",
                    List.of(
                        kpart,
                        "migrate",
                        "-b",
                        servers,
                        "-t",
                        "usual",
                        "--to-topic",
                        "copy-" + ++copies,
                        "-n",
                        "24",
                        "--scheme",
                        "murmur2",
                        "--execute",
                        "--format",
                        "json"),
                    "(?=.*\"records\": 20000000,).*\"verified\": true"));
    race(
        1,
        contenders,
        () -> Sandbox.get(sandbox.admin().deleteTopics(List.of("copy-" + copies)).all()));
  }

  private void shapes() throws IOException, InterruptedException {
    for (Workload shape :
        List.of(
            new Workload("1000-partitions", 1_000, 20_000_000, 2_000_000, 100, false, 0),
            new Workload("one-hot-key", 12, 20_000_000, 2_000_000, 100, true, 0),
            new Workload("1MB-values", 12, 2_000, 2_000, 1_000_000, false, 0))) {
      race(1, bareConsumer(shape), audit(shape).withEnvironment("KPART_OPTS", "-Xmx512m"));
      Sandbox.get(requireNonNull(broker).admin().deleteTopics(List.of(shape.topic())).all());
    }
  }

  private Contender distinctKeys(int keys) {
    Workload workload = new Workload(keys + "-keys", 12, keys, keys, 10, false, 1_000);
    return new Contender(
            "audit -Xmx512m " + workload.topic(),
            audit(workload).command(),
            "\"keys\": " + keys + ",.*\"splitKeys\": " + keys / 1_000 + ",")
        .withEnvironment("KPART_OPTS", "-Xmx512m");
  }

  private Contender bareConsumer(Workload workload) {
    return new Contender(
        "bare consumer " + workload.topic(),
        java(BareConsumer.class, servers(workload), workload.topic()),
        workload.records() + " records");
  }

  private Contender audit(Workload workload) {
    return new Contender(
        "audit " + workload.topic(),
        List.of(
            kpart, "audit", "-b", servers(workload), "-t", workload.topic(), "--format", "json"),
        "\"verdict\": \"ok\".*\"records\": "
            + workload.records()
            + ",\\s+\"keys\": "
            + workload.keys()
            + ",");
  }

  private String servers(Workload workload) {
    if (broker == null) {
      broker = Sandbox.builder().fullSpeed().start();
    }
    if (written.add(workload)) {
      System.err.println("writing " + workload.topic() + "...");
      workload.write(broker);
    }
    return broker.bootstrapServers();
  }

  private List<String> shell(String script, String... args) {
    return Stream.concat(
            Stream.of("sh", "-c", script, "sh", servers(Workload.USUAL)), Stream.of(args))
        .toList();
  }

  private static List<String> java(Class<?> main, String... args) {
    return Stream.concat(
            Stream.of(
                JAVA,
                "-Xms2g",
                "-Xmx2g",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            Stream.of(args))
        .toList();
  }

  private void race(int rounds, Contender... contenders) throws IOException, InterruptedException {
    race(
        rounds,
        Stream.of(contenders).<Supplier<Contender>>map(contender -> () -> contender).toList(),
        () -> {});
  }

  private void race(int rounds, List<Supplier<Contender>> contenders, Runnable cleanUp)
      throws IOException, InterruptedException {
    Map<String, List<Contender.Timing>> timings = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (Supplier<Contender> next : contenders) {
        Contender contender = next.get();
        timings
            .computeIfAbsent(contender.name(), unused -> new ArrayList<>())
            .add(contender.run(scratch));
        cleanUp.run();
      }
    }
    double yardstick = sortedSeconds(timings.values().iterator().next())[rounds / 2];
    timings.forEach(
        (name, runs) -> {
          double[] seconds = sortedSeconds(runs);
          System.out.printf(
              Locale.ROOT,
              "%-32s %7.3f s (%.3f to %.3f) %6.2fx %6d MB%n",
              name,
              seconds[rounds / 2],
              seconds[0],
              seconds[rounds - 1],
              seconds[rounds / 2] / yardstick,
              runs.stream().mapToLong(Contender.Timing::peakBytes).max().orElse(0) / 1_000_000);
        });
    System.out.println();
  }

  private static double[] sortedSeconds(List<Contender.Timing> runs) {
    return runs.stream().mapToDouble(Contender.Timing::seconds).sorted().toArray();
  }
}
