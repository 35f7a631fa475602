package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.internal.Words;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * One seeded round that mixes the modes: a follower and its take-over, a group that is added,
 * another cluster, another key and a catch-up. One of its runs is killed, or loses either cluster.
 */
final class ModesFaultRound {
  private enum Stage {
    FOLLOW,
    FINAL,
    CATCH_UP
  }

  private enum Rekey {
    NONE,
    FIELD,
    CANONICAL
  }

  private static final int MOST_RETRIES = 6;

  private final SplittableRandom random;
  private final Map<String, Integer> tally;
  private final Traffic source;
  private final Sandbox targetCluster;
  private final String target;
  private final int partitions;
  private final Rekey rekey;
  private final Stage struck;
  private final boolean losesCluster;
  private final List<String> groups;
  private final String flags;
  private boolean wasDisturbed;

  ModesFaultRound(Sandbox first, Sandbox second, long seed, Path tmp, Map<String, Integer> tally) {
    this.tally = tally;
    random = new SplittableRandom(seed);
    struck = Stage.values()[(int) (seed % 3)];
    losesCluster = seed % 20 == 4;
    targetCluster = losesCluster || seed % 2 == 0 ? second : first;
    rekey = Rekey.values()[(int) (seed / 2 % 3)];
    partitions = random.nextInt(2, 7);
    source =
        new Traffic(first, SharedBroker.uniqueName("source"), seed)
            .keys(random.nextInt(20, 400))
            .tenants(random.nextInt(3, 60));
    first.createTopic(source.topic, partitions, Map.of("retention.ms", "604800000"));
    target = source.topic + (targetCluster == first ? "-copy" : "");
    groups = List.of(source.topic + "-named", source.topic + "-forgotten");
    flags =
        "migrate -b %s -t %s %s -n %s --scheme murmur2 --execute --format json --settle 0s --timeout 1m --transaction-records %s --tmp-dir %s --group %s%s"
            .formatted(
                first.bootstrapServers(),
                source.topic,
                targetCluster == first
                    ? "--to-topic " + target
                    : "--to-bootstrap-server " + second.bootstrapServers(),
                random.nextInt(1, 10),
                random.nextInt(100, 400),
                tmp,
                groups.get(0),
                switch (rekey) {
                  case NONE -> "";
                  case FIELD -> " --rekey header:tenant";
                  case CANONICAL -> " --rekey canonical --newest-wins";
                });
  }

  void play() {
    write(partitions - 1, rekey == Rekey.CANONICAL ? "\"%s\"" : "%s");
    write(partitions, "%s");
    FaultRound.advance(groups, source, random);
    CompletableFuture<Run.Result> follower =
        struck == Stage.FOLLOW || random.nextBoolean() ? follow() : null;

    String addsGroup = random.nextBoolean() ? "--all-groups" : "--group " + groups.get(1);
    if (struck == Stage.FINAL) {
      strike(
          addsGroup,
          List.of(
              Phase.CHECKING,
              Phase.SURVEYING,
              Phase.COPYING,
              Phase.COPYING,
              Phase.VERIFYING,
              Phase.MOVING_GROUPS));
    }
    JsonNode report = finish(addsGroup);
    if (follower != null) {
      Run.Result yielded = follower.join();
      assertThat(yielded.exit()).as(yielded.err()).isIn(wasDisturbed ? List.of(0, 3) : List.of(0));
      count("take-overs from a follower that exited " + yielded.exit());
    }
    MigrationChecker checker = check(report);
    groups.forEach(
        group ->
            assertThat(checker.replaysWithoutSkips(group))
                .as(group)
                .isEqualTo(Move.replays(report, group)));

    if (struck == Stage.CATCH_UP || random.nextInt(4) == 0) {
      catchUp();
    }
    count("rounds with rekey " + Words.of(rekey));
    count(targetCluster == source.sandbox ? "rounds on one cluster" : "rounds on two clusters");
  }

  /** Returns the follower, which is still at work. */
  private CompletableFuture<Run.Result> follow() {
    if (struck == Stage.FOLLOW) {
      strike("--precopy --follow", List.of(Phase.PREPARING, Phase.COPYING, Phase.VERIFYING));
    }
    AtomicBoolean following = new AtomicBoolean();
    CompletableFuture<Run.Result> follower =
        CompletableFuture.supplyAsync(
            () -> {
              Run.Result result;
              int runs = 0;
              do {
                result =
                    InProcess.run(
                        args("--precopy --follow"),
                        line -> following.compareAndSet(false, line.endsWith("Z verifying")));
              } while (result.exit() == 3 && !following.get() && runs++ < MOST_RETRIES);
              return result;
            },
            task -> new Thread(task).start());
    Await.until("it follows", () -> following.get() || follower.isDone());
    for (int bursts = random.nextInt(1, 3); bursts > 0; bursts--) {
      write(partitions, "%s");
      FaultRound.advance(groups, source, random);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(500)));
    }
    return follower;
  }

  private void catchUp() {
    write(partitions, "%s");
    source.add(60, Traffic.librdkafka(partitions)).send();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> ownProducer =
        CompletableFuture.runAsync(
            () -> {
              try (var producer = targetCluster.producer()) {
                for (int i = 0; !done.get(); i++) {
                  var unused =
                      producer.send(
                          new ProducerRecord<>(
                              target, Staging.bytes("customer-" + i % 20), new byte[1]));
                  LockSupport.parkNanos(5_000_000);
                }
              }
            },
            task -> new Thread(task).start());
    JsonNode report;
    try {
      if (struck == Stage.CATCH_UP) {
        strike("--catch-up", List.of(Phase.SURVEYING, Phase.COPYING, Phase.COPYING));
      }
      report = finish("--catch-up");
    } finally {
      done.set(true);
    }
    ownProducer.join();
    check(report);
    assertThat(report.get("lateRecords").asInt()).isZero();

    count("catch-ups");
  }

  private void write(int count, String spelling) {
    try (var aborted = source.spelled(spelling).add(10, java(count)).sendUncommitted()) {
      aborted.abortTransaction();
    }
    source.add(random.nextInt(300, 1_200), java(count)).send();
  }

  private void strike(String more, List<Phase> aims) {
    wasDisturbed = true;
    Phase aim = losesCluster ? Phase.COPYING : aims.get(random.nextInt(aims.size()));
    try (Run.Running running = FaultRound.packaged(args(more)).start()) {
      aim.await(running);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(aim.millis / 2)));
      if (losesCluster) {
        Sandbox lost = random.nextBoolean() ? source.sandbox : targetCluster;
        lost.kill(0);
        count(
            (lost == targetCluster ? "target" : "source")
                + " clusters lost"
                + (running.out().isEmpty() ? " under a run" : " too late"));
        lost.restart(0);
      }
      // A follower never ends by itself.
      if (!losesCluster || struck == Stage.FOLLOW) {
        running.process().destroyForcibly();
      }
      Run.Result result = running.finish();
      assertThat(result.exit()).as(result.err()).isIn(0, 3, FaultRound.KILLED);
      if (!losesCluster) {
        count(
            result.out().isEmpty()
                ? "kills in a run of " + Words.of(struck)
                : "kills that came too late");
      }
    }
  }

  private JsonNode finish(String more) {
    Run.Result result = InProcess.run(args(more));
    for (int retry = 0; retry < MOST_RETRIES && result.exit() == 3; retry++) {
      assertThat(wasDisturbed).as(result.err()).isTrue();
      count("runs repeated after exit 3");
      result = InProcess.run(args(more));
    }
    return InProcess.json(result.expectExit(0));
  }

  private MigrationChecker check(JsonNode report) {
    MigrationChecker checker =
        MigrationChecker.of(source, targetCluster, target)
            .rekeyed(
                record ->
                    switch (rekey) {
                      case NONE -> record.key();
                      case FIELD -> record.headers().lastHeader("tenant").value();
                      case CANONICAL ->
                          Staging.bytes(new String(record.key(), UTF_8).replace("\"", ""));
                    })
            .assertFaithful();
    assertThat(report.get("records").asInt()).isEqualTo(checker.records());
    assertThat(report.get("verified").asBoolean()).isTrue();
    assertThat(report.get("abortedRecords").asBoolean()).isFalse();
    return checker;
  }

  private List<String> args(String more) {
    return List.of((flags + " " + more).split(" ", -1));
  }

  private void count(String event) {
    tally.merge(event, 1, Integer::sum);
  }
}
