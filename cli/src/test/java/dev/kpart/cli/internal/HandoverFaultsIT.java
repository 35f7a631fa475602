package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.Pause;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Grows topics again and again on three brokers while applications run. A round is one growth of
 * one topic; the rounds that run side by side share a fault. See docs/contributing/handover.md for
 * longer runs.
 */
@Tag("slow")
class HandoverFaultsIT {
  private enum Mishap {
    KILL_KPART,
    FREEZE_KPART,
    SECOND_KPART,
    KILL_PRODUCER,
    FREEZE_PRODUCER,
    KILL_CONSUMER,
    FREEZE_CONSUMER,
    KILL_BROKER,
    FREEZE_BROKER
  }

  private static final int ROUNDS = Integer.getInteger("kpart.handover.rounds", 4);
  private static final int SIDE_BY_SIDE = Integer.getInteger("kpart.handover.topics", 2);
  private static final long SEED = Long.getLong("kpart.handover.seed", 1);
  private static final String FAULTS = System.getProperty("kpart.handover.faults", ".*");
  private static final boolean UNPROTECTED = Boolean.getBoolean("kpart.handover.unprotected");
  private static final List<String> STEPS =
      List.of("holding the", "groups to drain", "adding partitions", "giving the", "releasing the");
  private static final List<String> GROUPS = List.of("classic", "consumer");

  /** Longer than a hold, and shorter than the patient producers' delivery timeout. */
  private static final Duration FROZEN = Duration.ofSeconds(12);

  private record App(Process process, Path output) {
    String said() throws IOException {
      return Files.readString(output);
    }
  }

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private final Random random = new Random(SEED);
  private final List<String> topics =
      IntStream.range(0, SIDE_BY_SIDE).mapToObj(i -> "t" + i).toList();
  private final List<App> started = new ArrayList<>();
  private final Sandbox sandbox =
      Sandbox.builder()
          .threeBrokers()
          .property("group.consumer.session.timeout.ms", "6000")
          .start();
  private final Set<Long> killed = new HashSet<>();
  private App producer;
  private App consumer;

  @AfterEach
  void endEverything() {
    started.forEach(app -> app.process.destroyForcibly().onExit().join());
    sandbox.close();
  }

  @Test
  void keepsThePromiseThroughFaults() throws Exception {
    LiveJournal journal = new LiveJournal(directory.resolve("journal"), GROUPS);
    System.out.println("If this fails, the journal stays in " + directory);
    Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
    for (String topic : topics) {
      sandbox.createTopic(topic, 2);
      IntStream.range(0, 2)
          .forEach(p -> starts.put(new TopicPartition(topic, p), new OffsetAndMetadata(0)));
    }
    GROUPS.forEach(g -> Sandbox.get(sandbox.admin().alterConsumerGroupOffsets(g, starts).all()));
    start("consume", "-", topics);
    consumer = start("consume", "-", topics);
    start("produce", "steady", topics);
    start("hurry", LiveApps.HASTY, topics);
    producer = start("produce", "first", topics);
    topics.forEach(topic -> journal.awaitHandledOn(topic, 0));

    List<Mishap> mishaps = new ArrayList<>();
    for (int done = 0, to = 3; done < ROUNDS; done += topics.size(), to++) {
      if (UNPROTECTED) {
        for (String topic : topics) {
          sandbox.growTopic(topic, to);
          journal.awaitHandledOn(topic, to - 1);
        }
        journal.assertPromiseKept();
        continue;
      }
      if (mishaps.isEmpty()) {
        mishaps.addAll(List.of(Mishap.values()));
        Collections.shuffle(mishaps, random);
        mishaps.removeIf(one -> !one.name().matches(FAULTS));
      }
      Mishap mishap = mishaps.remove(0);
      String step = STEPS.get(random.nextInt(STEPS.size()));
      String flags =
          "--to %d --timeout 20s --wait 100s".formatted(to)
              + List.of("", "", " --to-scheme crc32", " --to-scheme murmur2")
                  .get(random.nextInt(4));
      App kpart = grow(flags, topics);
      Await.until(
          "kpart is at: " + step, () -> kpart.said().contains(step) || hasEnded(kpart, topics));
      boolean atStep = kpart.said().contains(step);
      inflict(mishap, kpart, flags);
      int runs = 1;
      for (List<String> left = unfinished(kpart, topics); !left.isEmpty(); runs++) {
        App again = grow(flags, left);
        left = unfinished(again, left);
        assertThat(left.isEmpty() || runs < 8).as("done after 8 runs: %s", again.said()).isTrue();
      }
      journal.assertPromiseKept();
      for (String topic : topics) {
        assertThat(Growing.partitions(sandbox, topic)).isEqualTo(to);
      }
      System.out.printf(
          "seed %d, %d rounds: %s at '%s', %s, %d runs, %d sends expired, %d members expelled%n",
          SEED,
          done + topics.size(),
          mishap,
          atStep ? step : "the end",
          flags,
          runs,
          journal.lines("expired").size(),
          journal.lines("expelled").size());
    }
  }

  private void inflict(Mishap mishap, App kpart, String flags) throws IOException {
    int broker = random.nextInt(3);
    switch (mishap) {
      case KILL_KPART -> kpart.process.destroyForcibly().onExit().join();
      case FREEZE_KPART -> freeze(kpart);
      case SECOND_KPART -> unfinished(grow(flags, topics), topics);
      case KILL_PRODUCER -> {
        producer.process.destroyForcibly();
        LiveApps.reports(sandbox).stream()
            .filter(report -> report.name.contains("process " + producer.process.pid() + " "))
            .forEach(report -> killed.add(report.id));
        producer = start("produce", "after" + started.size(), topics);
      }
      case FREEZE_PRODUCER -> freeze(producer);
      case KILL_CONSUMER -> {
        consumer.process.destroyForcibly();
        consumer = start("consume", "-", topics);
      }
      case FREEZE_CONSUMER -> freeze(consumer);
      case KILL_BROKER -> {
        sandbox.kill(broker);
        sandbox.restart(broker);
      }
      case FREEZE_BROKER -> {
        sandbox.freeze(broker);
        Pause.of(FROZEN);
        sandbox.thaw(broker);
      }
    }
  }

  private static void freeze(App app) {
    String script = "kill -STOP $0; sleep " + FROZEN.toSeconds() + "; kill -CONT $0";
    Run.of("sh", "-c", script, String.valueOf(app.process.pid())).finish().expectExit(0);
  }

  private static boolean hasEnded(App kpart, List<String> asked) throws IOException {
    return !kpart.process.isAlive()
        || kpart.said().lines().filter(line -> line.startsWith("exit ")).count() == asked.size();
  }

  private static List<String> unfinished(App kpart, List<String> asked) throws IOException {
    Await.until("kpart has ended", () -> hasEnded(kpart, asked));
    kpart.process.destroyForcibly();
    List<String> said = kpart.said().lines().toList();
    // A producer that a fault has kept from confirming is the one risk that may be reported.
    assertThat(said)
        .filteredOn(line -> line.startsWith("exit 1 "))
        .allMatch(line -> line.endsWith(" unconfirmed"));
    return asked.stream().filter(topic -> !said.contains("exit 0 " + topic)).toList();
  }

  private App grow(String flags, List<String> its) throws IOException {
    return start(
        "grow",
        flags + killed.stream().map(id -> " --gone " + id).collect(Collectors.joining()),
        its);
  }

  private App start(String role, String name, List<String> its) throws IOException {
    Path output = directory.resolve(role + started.size());
    Stream<String> command =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            LiveApps.class.getName(),
            sandbox.bootstrapServers(),
            directory.resolve("journal").toString(),
            role,
            name);
    Process process =
        new ProcessBuilder(Stream.concat(command, its.stream()).toList())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    started.add(new App(process, output));
    return started.get(started.size() - 1);
  }
}
