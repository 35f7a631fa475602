package dev.kpart.benchmarks.internal;

import dev.kpart.benchmarks.internal.Contender.Timing;
import dev.kpart.sandbox.internal.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the benchmarks share: the command, a scratch directory, and a broker with the topics that
 * they ask for.
 */
final class Stage implements AutoCloseable {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  final Path scratch;
  private final String launcher;
  private final Set<Workload> written = new HashSet<>();
  private @Nullable Sandbox broker;

  Stage(String launcher, Path scratch) {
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

  /**
   * Returns the command line of a peer that is one of these classes. A young generation that is
   * used again and again spares it the page faults of a large heap, which can take a third of its
   * time.
   */
  static List<String> java(Class<?> main, String... args) {
    return Stream.concat(
            Stream.of(
                JAVA,
                "-XX:+UseParallelGC",
                "-Xmn256m",
                "-XX:+UseTransparentHugePages",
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
    Map<String, List<Timing>> timings = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (Supplier<Contender> next : contenders) {
        Contender contender = next.get();
        timings
            .computeIfAbsent(contender.name(), unused -> new ArrayList<>())
            .add(warmRun(contender));
        cleanUp.run();
      }
    }
    double yardstick = sorted(timings.values().iterator().next(), Timing::seconds)[rounds / 2];
    timings.forEach(
        (name, runs) -> {
          double[] seconds = sorted(runs, Timing::seconds);
          System.out.printf(
              Locale.ROOT,
              "%-32s %7.3f s (%.3f to %.3f) %6.2fx  CPU %6.2f s, broker %5.2f s %6.0f MB%n",
              name,
              seconds[rounds / 2],
              seconds[0],
              seconds[rounds - 1],
              seconds[rounds / 2] / yardstick,
              sorted(runs, Timing::cpuSeconds)[rounds / 2],
              sorted(runs, Timing::brokerSeconds)[rounds / 2],
              sorted(runs, Timing::peakBytes)[rounds - 1] / 1e6);
        });
    System.out.println();
  }

  @Override
  public void close() {
    if (broker != null) {
      broker.close();
    }
  }

  /** So that a run waits for the disk neither to read its input nor to write that out. */
  private Timing warmRun(Contender contender) throws IOException, InterruptedException {
    List<Path> inputs = new ArrayList<>(List.of(scratch));
    for (Workload workload : written) {
      for (int p = 0;
          contender.command().contains(workload.topic()) && p < workload.partitions();
          p++) {
        inputs.add(broker().logDirectory(0, workload.topic(), p));
      }
    }
    for (Path directory : inputs) {
      try (Stream<Path> files = Files.list(directory)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          try (FileChannel channel = FileChannel.open(file)) {
            channel.force(false);
            Channels.newInputStream(channel).transferTo(OutputStream.nullOutputStream());
          }
        }
      }
    }
    return contender.run(scratch);
  }

  private static double[] sorted(List<Timing> runs, ToDoubleFunction<Timing> figure) {
    return runs.stream().mapToDouble(figure).sorted().toArray();
  }
}
