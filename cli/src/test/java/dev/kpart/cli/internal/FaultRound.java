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
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** One seeded round of the fault test: a source, a migration that keeps dying, and the checker. */
final class FaultRound {
  /** The steps as the command logs them, with about how long each takes here. */
  enum Phase {
    CHECKING(300),
    SURVEYING(150),
    ORDERING(80),
    PREPARING(400),
    COPYING(700),
    VERIFYING(60),
    RESTORING_SETTINGS(15),
    MOVING_GROUPS(40);

    private final int millis;

    Phase(int millis) {
      this.millis = millis;
    }

    /** Returns the last phase that a log names, or null. */
    static Phase last(String log) {
      return log.lines()
          .flatMap(line -> Stream.of(values()).filter(phase -> phase.isNamedBy(line)))
          .reduce((first, second) -> second)
          .orElse(null);
    }

    private boolean isNamedBy(String line) {
      return line.endsWith("Z " + name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }
  }

  private static final List<Phase> PRECOPY_AIMS =
      List.of(Phase.PREPARING, Phase.COPYING, Phase.VERIFYING);
  private static final int KILLED = 137;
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
    // The run that loses a broker must have something left to copy, and may well finish.
    aims.stream()
        .filter(aim -> !disturbBroker || aim.compareTo(Phase.COPYING) <= 0)
        .forEach(aim -> kill(aim, atOnce));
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
    long[] ends = source.ends();
    for (String group : groups) {
      Map<TopicPartition, OffsetAndMetadata> before = MigrationChecker.committed(sandbox, group);
      boolean drained = random.nextInt(4) == 0;
      long[] offsets = new long[partitions];
      for (int p = 0; p < partitions; p++) {
        OffsetAndMetadata from = before.get(new TopicPartition(source.topic, p));
        offsets[p] =
            drained ? ends[p] : random.nextLong(from == null ? 0 : from.offset(), ends[p] + 1);
      }
      source.commit(group, offsets);
    }
  }

  private void kill(Phase aim, boolean atOnce, String... flags) {
    long delay = TimeUnit.MILLISECONDS.toNanos(random.nextInt(aim.millis));
    try (Run.Running running = command(flags).start()) {
      awaitPhase(running, aim);
      LockSupport.parkNanos(atOnce ? 0 : delay);
      running.process().destroyForcibly();
      Run.Result result = running.finish();
      if (result.exit() != KILLED) {
        assertThat(result.exit()).as(result.err()).isIn(0, 3);
      }
      boolean landed = result.exit() == KILLED && result.out().isEmpty();
      count(landed ? String.valueOf(Phase.last(result.err())) : "kills that came too late");
    }
  }

  /** Takes the target's leader away during the copy. Returns it if it is left stopped, or -1. */
  private int disturbBroker() {
    long delay = TimeUnit.MILLISECONDS.toNanos(random.nextInt(200));
    boolean cleanly = brokers > 1 && random.nextBoolean();
    try (Run.Running running = command().start()) {
      awaitPhase(running, Phase.COPYING);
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
    return result.expectExit(0);
  }

  private void check(JsonNode report) {
    MigrationChecker checker = new MigrationChecker(sandbox, source.topic, target).assertFaithful();
    assertThat(report.get("records").asInt()).isEqualTo(checker.records());
    assertThat(report.get("verified").asBoolean()).isTrue();
    assertThat(report.get("doubtfulKeys").asLong()).isZero();
    for (String group : groups) {
      assertThat(checker.replaysWithoutSkips(group)).isEqualTo(Move.replays(report, group));
    }
    boolean aborted =
        MigrationChecker.read(sandbox, target, "read_uncommitted").size() > checker.records();
    assertThat(report.get("abortedRecords").asBoolean()).isEqualTo(aborted);
    assertThat(MigrationChecker.ownSettings(sandbox, target))
        .isEqualTo(Map.of("retention.ms", "604800000"));
    if (aborted) {
      count("rounds that left aborted records");
    }
  }

  /** Polls closely, since some phases last only milliseconds. */
  private static void awaitPhase(Run.Running running, Phase aim) {
    long deadline = System.nanoTime() + Duration.ofMinutes(5).toNanos();
    while (running.process().isAlive()) {
      Phase now = Phase.last(running.err());
      if (now != null && now.compareTo(aim) >= 0) {
        return;
      }
      assertThat(deadline - System.nanoTime()).as("time left to reach %s", aim).isPositive();
      LockSupport.parkNanos(2_000_000);
    }
  }

  private List<String> argsWith(String... flags) {
    return Stream.concat(args.stream(), Stream.of(flags)).toList();
  }

  private Run command(String... flags) {
    List<String> all = argsWith(flags);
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
