package dev.kpart.benchmarks.internal;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.utils.Utils;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/**
 * Runs the named comparisons, or all. The contenders take turns, and the first is the yardstick.
 */
public final class Benchmarks {
  private static final List<String> ALL =
      List.of(
          "locate",
          "hash",
          "audit",
          "compressed",
          "registry",
          "order",
          "dump",
          "scale",
          "migrate",
          "follow",
          "shapes",
          "memory",
          "check",
          "watch");

  private final Stage stage;
  private final MigrationBenchmarks migrations;

  private Benchmarks(Stage stage) {
    this.stage = stage;
    migrations = new MigrationBenchmarks(stage);
  }

  /**
   * Takes the path of bin/kpart, then names from {@link #ALL}, or "hold" to keep the broker up for
   * a profiler.
   */
  public static void main(String[] args) throws Exception {
    Path scratch = Files.createTempDirectory("kpart-benchmarks-");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(scratch)));
    try (Stage stage = new Stage(args[0], scratch)) {
      Benchmarks benchmarks = new Benchmarks(stage);
      for (String name : args.length > 1 ? Arrays.asList(args).subList(1, args.length) : ALL) {
        benchmarks.run(name);
      }
    }
  }

  private static void remove(Path directory) {
    try {
      Utils.delete(directory.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void run(String name) throws Exception {
    ReadBenchmarks reads = new ReadBenchmarks(stage);
    switch (name) {
      case "locate" -> locate();
      case "hash" ->
          new Runner(
                  new OptionsBuilder()
                      .include(Murmur2Benchmark.class.getName())
                      .addProfiler("gc")
                      .build())
              .run();
      case "audit" -> reads.topic(Workload.USUAL, 5);
      case "compressed" -> reads.compressed();
      case "registry" -> reads.registry();
      case "order" -> reads.order();
      case "dump" -> reads.dump();
      case "scale" -> reads.scale();
      case "migrate" -> migrations.migrate();
      case "follow" -> migrations.follow();
      case "shapes" -> reads.shapes();
      case "memory" -> reads.memory();
      case "check" -> new RoutineBenchmarks(stage).check();
      case "watch" -> new RoutineBenchmarks(stage).watch();
      case "hold" -> {
        System.out.println("Topic usual is on " + stage.servers(Workload.USUAL) + " until Ctrl-C.");
        new CountDownLatch(1).await();
      }
      default ->
          throw new IllegalArgumentException("No benchmark is called " + name + "; use " + ALL);
    }
  }

  private void locate() throws IOException, InterruptedException {
    String ownJar = System.getProperty("java.class.path").split(File.pathSeparator, -1)[0];
    stage.race(
        41,
        new Contender(
            "hello world", List.of(Stage.JAVA, "-cp", ownJar, Hello.class.getName()), "hello"),
        new Contender("locate", stage.kpart("locate", "KH01", "-n", "8"), "\\b6\\b"));
  }
}
