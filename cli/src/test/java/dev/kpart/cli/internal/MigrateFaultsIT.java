package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.Pause;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.KafkaRelease;
import dev.kpart.testkit.internal.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills the packaged command with SIGKILL in every phase, and under it takes brokers away, changes
 * topics, throttles it and leaves offsets pending. The system properties are in
 * docs/contributing/migration.md.
 */
@Tag("slow")
class MigrateFaultsIT {
  /** Seeds take turns. On one broker, only the first turn also restarts it. */
  private static final List<List<Phase>> AIMS =
      List.of(
          List.of(Phase.CHECKING, Phase.ORDERING, Phase.COPYING),
          List.of(Phase.SURVEYING, Phase.COPYING, Phase.RESTORING_SETTINGS),
          List.of(Phase.PREPARING, Phase.VERIFYING, Phase.MOVING_GROUPS));

  private static final int MOST_EXTRA_ROUNDS = 8;

  @TempDir Path tmp;

  private final Map<String, Integer> tally = new TreeMap<>();

  @Test
  void survivesKillsAndBrokerFailures() {
    String[] seeds = System.getProperty("kpart.faults.seeds", "1-4").split("-", -1);
    long first = Long.parseLong(seeds[0]);
    long last = Long.parseLong(seeds[seeds.length - 1]);
    int brokers = Integer.getInteger("kpart.faults.brokers", 1);
    assertThat(brokers).as("kpart.faults.brokers").isIn(1, 3);
    try (Sandbox three = brokers == 3 ? Sandbox.builder().threeBrokers().start() : null) {
      Sandbox sandbox = three == null ? SpareBroker.get() : three;
      for (long seed = first; seed <= last; seed++) {
        int turn = (int) (seed % AIMS.size());
        play(sandbox, brokers, seed, AIMS.get(turn), false, brokers == 3 || turn == 0);
      }
      // A kill can miss a short phase. Unless one seed is being replayed, aim again until none is
      // left.
      for (int extra = 1;
          last > first && extra <= MOST_EXTRA_ROUNDS && !missed().isEmpty();
          extra++) {
        play(sandbox, brokers, -extra, missed(), true, false);
      }
    } finally {
      tally.forEach((event, count) -> System.out.printf("%5d  %s%n", count, event));
    }
    if (last > first) {
      assertThat(missed()).as("phases that no kill landed in").isEmpty();
    }
  }

  @Test
  void everyModeSurvivesThemToo() {
    String[] seeds = System.getProperty("kpart.faults.seeds", "1-6").split("-", -1);
    try (Sandbox second = Sandbox.builder().property("broker.session.timeout.ms", "2000").start()) {
      for (long seed = Long.parseLong(seeds[0]);
          seed <= Long.parseLong(seeds[seeds.length - 1]);
          seed++) {
        try {
          new ModesFaultRound(SpareBroker.get(), second, seed, tmp, tally).play();
        } catch (AssertionError | RuntimeException e) {
          throw new AssertionError("Seed " + seed + " failed: " + e.getMessage(), e);
        }
        tally.merge("rounds passed", 1, Integer::sum);
        System.out.println("Seed " + seed + " passed");
      }
    } finally {
      tally.forEach((event, count) -> System.out.printf("%5d  %s%n", count, event));
    }
  }

  @Test
  void everyReaderGetsEachRecordOnceWhateverStrikesTheWrites() {
    String[] turns = System.getProperty("kpart.faults.turns", "0-2").split("-", -1);
    int width = Integer.getInteger("kpart.faults.width", 4);
    int brokers = Integer.getInteger("kpart.faults.brokers", 1);
    Sandbox.Builder builder =
        KafkaRelease.valueOf(
                "V" + System.getProperty("kpart.faults.kafka", "4.3.1").replace('.', '_'))
            .builder()
            .property("broker.session.timeout.ms", brokers == 1 ? "2000" : "6000")
            .property("producer.id.expiration.check.interval.ms", "500");
    try (Sandbox sandbox = (brokers == 3 ? builder.threeBrokers() : builder).start()) {
      for (long turn = Long.parseLong(turns[0]);
          turn <= Long.parseLong(turns[turns.length - 1]);
          turn++) {
        long started = System.nanoTime();
        List<Long> seeds = LongStream.range(turn * 100, turn * 100 + width).boxed().toList();
        try {
          new WriteFaults(sandbox, brokers, turn, seeds, tmp, tally).play();
        } catch (AssertionError | RuntimeException e) {
          throw new AssertionError("Turn " + turn + " failed: " + e.getMessage(), e);
        }
        tally.merge("rounds passed", width, Integer::sum);
        System.out.printf(
            "Turn %d passed in %d s%n",
            turn, Duration.ofNanos(System.nanoTime() - started).toSeconds());
      }
    } finally {
      tally.forEach((event, count) -> System.out.printf("%5d  %s%n", count, event));
    }
  }

  /** The broker would take its batches again, so only the run itself can keep from sending them. */
  @Test
  void aRunThatIsSuspendedAmidItsBatchesSendsNoneOnceTheBrokerHasForgottenItsProducer() {
    try (Sandbox sandbox =
        Sandbox.builder().property("producer.id.expiration.check.interval.ms", "100").start()) {
      Traffic source =
          Traffic.on(sandbox, 1, Map.of())
              .from(Instant.now().minus(Duration.ofDays(2)))
              .add(2_000, java(1))
              .send();
      Move move = new Move(source, "-n 1 --scheme java");
      sandbox.createTopic(move.target, 1, Map.of("max.message.bytes", "2000"));
      TopicPartition partition = new TopicPartition(move.target, 0);

      try (Run.Running old = move.start("--execute --max-rate 20000", "copying")) {
        move.awaitCopies();
        TopicFaultRound.signal("STOP", old);
        assertThat(move.copies().size()).as("records that it has sent").isLessThan(2_000);
        move.execute();
        Await.until(
            "the producer is forgotten",
            () ->
                Sandbox.get(
                        sandbox
                            .admin()
                            .describeProducers(List.of(partition))
                            .partitionResult(partition))
                    .activeProducers()
                    .isEmpty());
        TopicFaultRound.signal("CONT", old);

        assertThat(old.finish().expectExit(3).err()).contains("another run has taken over");
      }
      move.check().assertFaithful();
    }
  }

  /** Up to Kafka 4.0 a write names its topic, and so reaches one that was created again. */
  @Test
  void aRunThatIsSuspendedAmidItsBatchesSendsNoneToAMigrationThatWasStartedAgain() {
    try (Sandbox sandbox = KafkaRelease.V3_9_1.builder().start()) {
      Traffic source = Traffic.on(sandbox, 1, Map.of()).add(30, java(1)).send();
      Move move = new Move(source, "-n 1 --scheme java");
      sandbox.createTopic(move.target, 1, Map.of("max.message.bytes", "2000"));
      // So that the first state topic grows longer than the second.
      move.run("--precopy --execute --transaction-records 1").expectExit(0);
      source.add(2_000, java(1)).send();

      try (Run.Running old = move.start("--execute --max-rate 20000", "copying")) {
        Await.until("it has sent a batch", () -> move.copies().size() > 30);
        TopicFaultRound.signal("STOP", old);
        assertThat(move.copies().size()).as("records that it has sent").isLessThan(2_030);
        Move.delete(sandbox, move.target);
        Move.delete(sandbox, move.stateTopic);
        move.execute();
        Pause.of(Transactions.LEASE);
        TopicFaultRound.signal("CONT", old);
        Run.Result result = old.finish();

        move.check().assertFaithful();
        assertThat(result.expectExit(3).err()).contains("another run has taken over");
      }
    }
  }

  /** No consumer sees such a batch yet, and the broker would take it again. */
  @Test
  void aBatchThatWaitsForASlowReplicaIsNotSentAgain() {
    try (Sandbox sandbox =
        Sandbox.builder()
            .threeBrokers()
            .property("producer.id.expiration.check.interval.ms", "100")
            .property("replica.fetch.min.bytes", "1000000")
            .property("replica.fetch.wait.max.ms", "20000")
            .property("default.replication.factor", "1")
            .property("min.insync.replicas", "1")
            .property("transaction.state.log.replication.factor", "1")
            .property("transaction.state.log.min.isr", "1")
            .start()) {
      Traffic source = new Traffic(sandbox, "source", 1);
      Move move = new Move(source, "-n 1 --scheme java");
      create(sandbox, source.topic, 1, 1);
      create(sandbox, move.stateTopic, 2, 1);
      source.from(Instant.now().minus(Duration.ofDays(2))).add(100, java(1)).send();
      // Its replica alone is slow: it fetches every twenty seconds.
      create(sandbox, move.target, 1, 2);

      assertThat(move.run("--execute --timeout 6s").exit()).isIn(0, 3);
      move.execute();

      move.check().assertFaithful();
    }
  }

  private static void create(Sandbox sandbox, String topic, int partitions, int replicas) {
    Sandbox.get(
        sandbox
            .admin()
            .createTopics(List.of(new NewTopic(topic, partitions, (short) replicas)))
            .all());
  }

  private void play(
      Sandbox sandbox, int brokers, long seed, List<Phase> aims, boolean atOnce, boolean disturb) {
    long started = System.nanoTime();
    try {
      new FaultRound(sandbox, brokers, seed, tmp, tally).play(aims, atOnce, disturb);
      tally.merge(new TopicFaultRound(sandbox, seed, tmp).play(), 1, Integer::sum);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed " + seed + " failed: " + e.getMessage(), e);
    }
    tally.merge("rounds passed", 1, Integer::sum);
    long seconds = Duration.ofNanos(System.nanoTime() - started).toSeconds();
    System.out.printf("Seed %d passed in %d s, aiming at %s%n", seed, seconds, aims);
  }

  private List<Phase> missed() {
    return Stream.of(Phase.values()).filter(phase -> !tally.containsKey(phase.name())).toList();
  }
}
