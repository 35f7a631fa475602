package dev.kpart.benchmarks.internal;

import dev.kpart.sandbox.internal.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the benchmarks share: the command, a scratch directory, and a broker with the topics that
 * they ask for.
 */
final class Setup implements AutoCloseable {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  final Path scratch;
  private final String launcher;
  private final Set<Workload> written = new HashSet<>();
  private @Nullable Sandbox broker;

  Setup(String launcher, Path scratch) {
    this.launcher = launcher;
    this.scratch = scratch;
  }

  Sandbox broker() {
    if (broker == null) {
      broker = Sandbox.builder().fullSpeed().start();
    }
    return broker;
  }

  /** Writes the topic if it is not there yet, and returns the broker's address. */
  String servers(Workload workload) {
    if (written.add(workload)) {
      System.err.println("writing " + workload.topic() + "...");
      workload.write(broker());
    }
    return broker().bootstrapServers();
  }

  void delete(String topic) {
    written.removeIf(workload -> workload.topic().equals(topic));
    Sandbox.get(broker().admin().deleteTopics(List.of(topic)).all());
  }

  List<String> kpart(String... args) {
    return Stream.concat(Stream.of(launcher), Stream.of(args)).toList();
  }

  /** Returns the command line of a peer that is one of these classes. */
  static List<String> java(Class<?> main, String... args) {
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

  /** Times the contenders in turns, and prints each beside the first. */
  void race(int rounds, Contender... contenders) throws IOException, InterruptedException {
    race(
        rounds,
        Stream.of(contenders).<Supplier<Contender>>map(contender -> () -> contender).toList(),
        () -> {});
  }

  void race(int rounds, List<Supplier<Contender>> contenders, Runnable cleanUp)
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

  @Override
  public void close() {
    if (broker != null) {
      broker.close();
    }
  }

  private static double[] sortedSeconds(List<Contender.Timing> runs) {
    return runs.stream().mapToDouble(Contender.Timing::seconds).sorted().toArray();
  }
}
