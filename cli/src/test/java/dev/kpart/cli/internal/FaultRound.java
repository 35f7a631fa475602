package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static dev.kpart.cli.internal.Traffic.librdkafka;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** One seeded round of the fault test: a source, a migration that keeps dying, and the checker. */
final class FaultRound {

  private static final List<Phase> PRECOPY_AIMS =
      List.of(Phase.PREPARING, Phase.COPYING, Phase.VERIFYING);
  static final int KILLED = 137;
  private static final int MOST_RETRIES = 6;

  private final Sandbox sandbox;
  private final int brokers;
  private final SplittableRandom random;
  private final Map<String, Integer> tally;
  private final Traffic source;
  private final String target;
  private final int partitions;
  private final List<String> groups;
  private final List<String> args;
  private final boolean leavesOffsetsPending;

  /** Counts what happened in {@code tally}: a kill under its phase's name. */
  FaultRound(Sandbox sandbox, int brokers, long seed, Path tmp, Map<String, Integer> tally) {
    this.sandbox = sandbox;
    this.brokers = brokers;
    this.tally = tally;
    random = new SplittableRandom(seed);
    partitions = random.nextInt(3, 9);
    source =
        new Traffic(sandbox, SharedBroker.uniqueName("source"), seed).keys(random.nextInt(20, 800));
    sandbox.createTopic(source.topic, partitions, Map.of("retention.ms", "604800000"));
    target = source.topic + "-copy";
    groups =
        IntStream.range(0, random.nextInt(1, 4))
            .mapToObj(g -> source.topic + "-group-" + g)
            .toList();
    String line =
        "migrate -b %s -t %s --to-topic %s -n %s --scheme murmur2 --execute --format json"
            + " --settle 0s --timeout 1m --transaction-records %s --group %s";
    String filled =
        line.formatted(
            sandbox.bootstrapServers(),
            source.topic,
            target,
            random.nextInt(1, 13),
            random.nextInt(200, 600),
            String.join(" --group ", groups));
    args = new ArrayList<>(List.of(filled.split(" ", -1)));
    args.addAll(List.of("--tmp-dir", tmp.toString()));
    leavesOffsetsPending = Math.floorMod(seed, 4) == 2;
    if (Math.floorMod(seed, 5) == 1) {
      String client =
          Quota.clientId(
              sandbox, Map.of("producer_byte_rate", 10_000, "consumer_byte_rate", 100_000));
      args.addAll(List.of("-X", "client.id=" + client));
    }
  }

  /**
   * Plays the round.
   *
   * @param aims the phases to kill the final run in, in order
   * @param atOnce whether to kill as each begins, and not at a random point
   */
  void play(List<Phase> aims, boolean atOnce, boolean disturbBroker) {
    write(partitions - 1 - random.nextInt(2));
    write(partitions);
    advanceGroups();
    if (random.nextInt(3) == 0) {
      kill(PRECOPY_AIMS.get(random.nextInt(PRECOPY_AIMS.size())), false, "--precopy");
      if (random.nextBoolean()) {
        finish("--precopy");
      }
      write(partitions);
      advanceGroups();
      count("rounds with a precopy");
    }
    CompletableFuture<Void> pending =
        leavesOffsetsPending ? leaveOffsetsPending() : CompletableFuture.completedFuture(null);
    // The run that loses a broker must have something left to copy, and may well finish.
    aims.stream()
        .filter(aim -> !disturbBroker || aim.compareTo(Phase.COPYING) <= 0)
        .forEach(aim -> kill(aim, atOnce));
    pending.join();
    int stopped = disturbBroker ? disturbBroker() : -1;
    check(InProcess.json(finish()));
    if (stopped >= 0) {
      sandbox.restart(stopped);
    }
  }

  /**
   * Writes as a Java producer at this count, among aborted records, null keys and another client.
   */
  private void write(int count) {
    try (var aborted = source.add(30, java(count)).sendUncommitted()) {
      aborted.abortTransaction();
    }
    boolean mixed = random.nextInt(3) == 0;
    for (int burst = 0; burst < 20; burst++) {
      source.add(random.nextInt(200), java(count)).add(mixed ? 20 : 0, librdkafka(count));
      source.add(random.nextInt(count), source.clock(), null);
    }
    source.add(0, source.clock() + Duration.ofMinutes(100).toMillis(), "clock-" + source.clock());
    source.send();
  }

  private void advanceGroups() {
    advance(groups, source, random);
  }

  /** Moves each group on to random offsets, and now and then to the end. */
  static void advance(List<String> groups, Traffic source, SplittableRandom random) {
    long[] ends = source.ends();
    for (String group : groups) {
      Map<TopicPartition, OffsetAndMetadata> before =
          MigrationChecker.committed(source.sandbox, group);
      boolean drained = random.nextInt(4) == 0;
      long[] offsets = new long[ends.length];
      for (int p = 0; p < ends.length; p++) {
        OffsetAndMetadata from = before.get(new TopicPartition(source.topic, p));
        offsets[p] =
            drained ? ends[p] : random.nextLong(from == null ? 0 : from.offset(), ends[p] + 1);
      }
      source.commit(group, offsets);
    }
  }

  /** One run must refuse them. Their transaction then ends while the next run starts. */
  private CompletableFuture<Void> leaveOffsetsPending() {
    int partition = random.nextInt(partitions);
    var transaction =
        source.commitInTransaction(groups.get(0), partition, source.ends()[partition]);
    assertThat(InProcess.run(args).expectExit(2).err()).contains(groups.get(0), "pending");
    count("rounds with pending offsets");
    Runnable end =
        random.nextBoolean() ? transaction::commitTransaction : transaction::abortTransaction;
    return CompletableFuture.runAsync(
            end, CompletableFuture.delayedExecutor(random.nextInt(3000), TimeUnit.MILLISECONDS))
        .thenRun(transaction::close);
  }

  private void kill(Phase aim, boolean atOnce, String... flags) {
    long delay = TimeUnit.MILLISECONDS.toNanos(random.nextInt(aim.millis));
    try (Run.Running running = command(flags).start()) {
      aim.await(running);
      LockSupport.parkNanos(atOnce ? 0 : delay);
      running.process().destroyForcibly();
      Run.Result result = running.finish();
      if (result.exit() != KILLED) {
        assertThat(result.exit()).as(result.err()).isIn(0, 3);
      }
      countThrottling(result);
      boolean landed = result.exit() == KILLED && result.out().isEmpty();
      count(landed ? String.valueOf(Phase.last(result.err())) : "kills that came too late");
    }
  }

  /** Takes the target's leader away during the copy. Returns it if it is left stopped, or -1. */
  private int disturbBroker() {
    long delay = TimeUnit.MILLISECONDS.toNanos(random.nextInt(200));
    boolean cleanly = brokers > 1 && random.nextBoolean();
    try (Run.Running running = command().start()) {
      Phase.COPYING.await(running);
      var described = Sandbox.get(sandbox.admin().describeTopics(List.of(target)).allTopicNames());
      int leader = described.get(target).partitions().get(0).leader().id();
      LockSupport.parkNanos(delay);
      if (cleanly) {
        sandbox.stop(leader);
      } else {
        sandbox.kill(leader);
      }
      String fault = brokers > 1 ? "leaders stopped" : "broker restarts";
      count(fault + (running.out().isEmpty() ? " under a run" : " that came too late"));
      if (brokers == 1) {
        sandbox.restart(leader);
      }
      Run.Result result = running.finish();
      assertThat(result.exit()).as(result.err()).isIn(0, 3);
      return brokers > 1 ? leader : -1;
    }
  }

  /**
   * Runs until it succeeds, in this JVM since nothing kills it. Only a failing cluster, exit 3, is
   * a reason to run it again.
   */
  private Run.Result finish(String... flags) {
    Run.Result result = InProcess.run(argsWith(flags));
    for (int retry = 0; retry < MOST_RETRIES && result.exit() == 3; retry++) {
      count("runs repeated after exit 3");
      System.out.print(result.err());
      result = InProcess.run(argsWith(flags));
    }
    countThrottling(result);
    return result.expectExit(0);
  }

  private void countThrottling(Run.Result result) {
    if (result.err().contains("throttling")) {
      count("runs that were throttled");
    }
  }

  private void check(JsonNode report) {
    MigrationChecker checker = new MigrationChecker(sandbox, source.topic, target).assertFaithful();
    assertThat(report.get("records").asInt()).isEqualTo(checker.records());
    assertThat(report.get("verified").asBoolean()).isTrue();
    assertThat(report.get("doubtfulKeys").asLong()).isZero();
    for (String group : groups) {
      assertThat(checker.replaysWithoutSkips(group)).isEqualTo(Move.replays(report, group));
    }
    assertThat(report.get("abortedRecords").asBoolean()).isFalse();
    assertThat(MigrationChecker.ownSettings(sandbox, target))
        .isEqualTo(Map.of("retention.ms", "604800000"));
  }

  private List<String> argsWith(String... flags) {
    return Stream.concat(args.stream(), Stream.of(flags)).toList();
  }

  private Run command(String... flags) {
    return packaged(argsWith(flags));
  }

  static Run packaged(List<String> all) {
    String launcher = System.getProperty("kpart.faults.launcher");
    Run run =
        launcher == null
            ? Run.kpart(all)
            : Run.of(Stream.concat(Stream.of(launcher), all.stream()).toList());
    return run.env("KPART_OPTS", "-XX:TieredStopAtLevel=1 -XX:-UsePerfData");
  }

  private void count(String event) {
    tally.merge(event, 1, Integer::sum);
  }
}
