package dev.kpart.benchmarks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.benchmarks.internal.Workload.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The commands for every day: a check of many topics, and a watch of a busy one. */
record RoutineBenchmarks(Stage stage) {
  private static final int TOPICS = 500;
  private static final int WATCHED_LAPS = 5;
  private static final Pattern RECORDS = Pattern.compile("(?m)^kpart_records_total\\S+ (\\S+)");

  void check() throws IOException, InterruptedException {
    for (int i = 0; i < TOPICS; i++) {
      stage.servers(new Workload("many-" + i, 10, 20_000, 2_000, 100, Shape.EVEN));
    }
    stage.race(
        3,
        new Contender(
                "check -Xmx512m",
                stage.kpart("check", "-b", stage.broker().bootstrapServers(), "-t", "many-.*"),
                TOPICS + " healthy")
            .withEnvironment("KPART_OPTS", "-Xmx512m"));
    IntStream.range(0, TOPICS).forEach(i -> stage.delete("many-" + i));
  }

  /**
   * The watch is suspended while each lap is written, since two cores cannot do both at that rate.
   */
  void watch() throws IOException, InterruptedException {
    Workload lap = Workload.usual("watched", 12, Shape.EVEN, "lz4");
    Contender consumer = new ReadBenchmarks(stage).bareConsumer(lap);
    double yardstick = consumer.run(stage.scratch).seconds();
    ProcessBuilder builder =
        new ProcessBuilder(
            stage.kpart(
                "watch",
                "-b",
                stage.servers(lap),
                "-t",
                lap.topic(),
                "--port",
                "0",
                "--timeout",
                "10m"));
    builder.environment().put("KPART_OPTS", "-Xmx256m");
    Path log = stage.scratch.resolve("watch.log");
    Process watch = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      while (watch.isAlive() && !Files.readString(log).contains("WATCHING")) {
        Thread.sleep(50);
      }
      URL metrics =
          URI.create(Files.readString(log).replaceFirst("(?s).*(http\\S+).*", "$1")).toURL();
      for (int laps = 1; laps <= WATCHED_LAPS; laps++) {
        signal("-STOP", watch);
        lap.append(stage.broker());
        signal("-CONT", watch);
        long started = System.nanoTime();
        while (recordsRead(metrics) < laps * lap.records()) {
          Thread.sleep(100);
        }
        double seconds = (System.nanoTime() - started) / 1e9;
        System.out.printf(
            Locale.ROOT,
            "watch -Xmx256m, lap %d %7.3f s %6.2fx the bare consumer, %.1f million records a"
                + " second, %d MB%n",
            laps,
            seconds,
            seconds / yardstick,
            lap.records() / seconds / 1e6,
            Contender.peakBytes(watch) / 1_000_000);
      }
      System.out.println(
          "findings raised: "
              + Files.readAllLines(log).stream().filter(line -> line.contains(" RAISED ")).toList()
              + "\n");
    } finally {
      watch.destroyForcibly();
    }
    stage.delete(lap.topic());
  }

  private static double recordsRead(URL metrics) throws IOException {
    try (InputStream page = metrics.openStream()) {
      return RECORDS
          .matcher(new String(page.readAllBytes(), UTF_8))
          .results()
          .mapToDouble(count -> Double.parseDouble(count.group(1)))
          .sum();
    }
  }

  private static void signal(String signal, Process process)
      throws IOException, InterruptedException {
    new ProcessBuilder("sh", "-c", "kill " + signal + " " + process.pid()).start().waitFor();
  }
}
