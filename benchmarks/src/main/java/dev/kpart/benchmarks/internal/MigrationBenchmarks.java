package dev.kpart.benchmarks.internal;

import dev.kpart.sandbox.internal.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

final class MigrationBenchmarks {
  private static final int RATE = 20_000;
  private static final int TICKS_A_SECOND = 20;
  private static final int ROUNDS = 3;
  private static final String GROUP = "reader";

  private final Stage stage;
  private int copies;

  MigrationBenchmarks(Stage stage) {
    this.stage = stage;
  }

  void migrate() throws IOException, InterruptedException {
    String servers = stage.servers(Workload.USUAL);
    List<Supplier<Contender>> contenders =
        List.of(
            () -> {
              String target = "copy-" + ++copies;
              stage.broker().createTopic(target, 24);
              return new Contender(
                  "consume and produce",
                  Stage.java(PlainCopy.class, servers, "usual", target),
                  "20000000 records");
            },
            () -> {
              copies++;
              return new Contender(
                  "migrate", migration(), "(?=.*\"records\": 20000000,).*\"verified\": true");
            });
    stage.race(ROUNDS, contenders, () -> stage.delete("copy-" + copies));
  }

  /** Times the final run, which starts as the clients stop and ends once the group has moved. */
  void follow() throws IOException, InterruptedException {
    stage.servers(Workload.USUAL);
    copies++;
    commitEnds();
    Path log = stage.scratch.resolve("follow.log");
    Process follower =
        new ProcessBuilder(migration("--group", GROUP, "--precopy", "--follow"))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      // The first status comes once the 20 million are copied, and the next ones 5 s apart.
      write(() -> follower.isAlive() && statuses(log).size() < 6);
      double seconds =
          new Contender(
                  "final run",
                  migration("--group", GROUP),
                  "\"stage\": \"done\"(?=.*\"verified\": true)(?=.*\"abortedRecords\":"
                      + " false).*\"replays\": 0")
              .run(stage.scratch)
              .seconds();
      List<String> statuses = statuses(log);
      System.out.printf(
          Locale.ROOT,
          "pause after following %7.3f s; the follower exited with %d, and had last said:%n%s%n%n",
          seconds,
          follower.waitFor(),
          statuses.get(statuses.size() - 1));
    } finally {
      follower.destroyForcibly();
    }
    stage.delete("copy-" + copies);
    stage.delete("usual");
  }

  /** Writes at a steady rate, with a group that keeps up and commits each second. */
  @SuppressWarnings("FutureReturnValueIgnored") // Only the load matters.
  private void write(BooleanSupplier goesOn) throws InterruptedException {
    try (KafkaProducer<byte[], byte[]> producer = stage.broker().producer()) {
      long started = System.nanoTime();
      long sent = 0;
      for (long tick = 1; goesOn.getAsBoolean(); tick++) {
        for (; sent < tick * RATE / TICKS_A_SECOND; sent++) {
          producer.send(
              new ProducerRecord<>(
                  "usual", Workload.key(sent % Workload.USUAL.keys()), new byte[100]));
        }
        if (tick % TICKS_A_SECOND == 0) {
          commitEnds();
        }
        TimeUnit.NANOSECONDS.sleep(
            started + tick * 1_000_000_000 / TICKS_A_SECOND - System.nanoTime());
      }
    }
    commitEnds();
  }

  private void commitEnds() {
    Admin admin = stage.broker().admin();
    Map<TopicPartition, OffsetSpec> latest =
        IntStream.range(0, Workload.USUAL.partitions())
            .boxed()
            .collect(
                Collectors.toMap(p -> new TopicPartition("usual", p), p -> OffsetSpec.latest()));
    Map<TopicPartition, OffsetAndMetadata> ends =
        Sandbox.get(admin.listOffsets(latest).all()).entrySet().stream()
            .collect(
                Collectors.toMap(
                    Map.Entry::getKey, end -> new OffsetAndMetadata(end.getValue().offset())));
    Sandbox.get(admin.alterConsumerGroupOffsets(GROUP, ends).all());
  }

  private static List<String> statuses(Path log) {
    try {
      return Files.readAllLines(log).stream().filter(line -> line.contains("pause")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> migration(String... flags) {
    List<String> line =
        new ArrayList<>(
            stage.kpart(
                "migrate",
                "-b",
                stage.broker().bootstrapServers(),
                "-t",
                "usual",
                "--to-topic",
                "copy-" + copies,
                "-n",
                "24",
                "--scheme",
                "murmur2",
                "--execute",
                "--format",
                "json"));
    line.addAll(List.of(flags));
    return line;
  }
}
