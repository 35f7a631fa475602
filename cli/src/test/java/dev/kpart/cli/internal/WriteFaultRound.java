package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** One seeded migration whose writes are disturbed by {@link WriteFaults}, and its checks. */
final class WriteFaultRound {
  private static final Map<String, String> SETTINGS = Map.of("retention.ms", "31536000000");

  final long seed;
  final Move move;
  private final Sandbox sandbox;
  private final SplittableRandom random;
  private final Traffic source;
  private final int partitions;
  private final List<String> groups;
  private final String flags;

  WriteFaultRound(Sandbox sandbox, long seed, Path tmp) {
    this.sandbox = sandbox;
    this.seed = seed;
    random = new SplittableRandom(seed);
    partitions = random.nextInt(2, 5);
    source =
        new Traffic(sandbox, SharedBroker.uniqueName("source"), seed).keys(random.nextInt(20, 400));
    if (random.nextBoolean()) {
      // A broker forgets the producer of records this old at its next check.
      source.from(Instant.now().minus(Duration.ofDays(8)));
    }
    sandbox.createTopic(source.topic, partitions, SETTINGS);
    groups = List.of(source.topic + "-a", source.topic + "-b");
    move = new Move(source, "");
    // A small limit makes many batches for each partition between two saves.
    sandbox.createTopic(move.target, random.nextInt(1, 6), Map.of("max.message.bytes", "2000"));
    flags =
        "-n %s --scheme murmur2 --group %s --execute --format json --timeout 1m --transaction-records %s --compression %s --tmp-dir %s"
            .formatted(
                MigrationChecker.ends(sandbox, move.target).size(),
                String.join(" --group ", groups),
                random.nextInt(150, 500),
                List.of("lz4", "none", "zstd", "gzip", "snappy").get(random.nextInt(5)),
                tmp);
    source.add(random.nextInt(200, 600), java(partitions - 1));
    write();
    FaultRound.advance(groups, source, random);
  }

  void write() {
    source.add(random.nextInt(800, 1600), java(partitions)).add(0, source.clock(), null).send();
  }

  List<String> args(String more) {
    return move.argsWith((flags + " " + more).strip());
  }

  /**
   * Runs until it succeeds. Only a failing cluster or a rival run, exit 3, is a reason to repeat.
   */
  JsonNode finish(String more) {
    Run.Result result = InProcess.run(args(more));
    for (int retry = 0; retry < 6 && result.exit() == 3; retry++) {
      System.out.print(
          result
              .err()
              .lines()
              .reduce("", (first, last) -> "Seed " + seed + " again: " + last + "\n"));
      result = InProcess.run(args(more));
    }
    return InProcess.json(result.expectExit(0));
  }

  /** Tells from the saved state and the target's ends where the last run was when it stopped. */
  String whereItStopped() {
    JsonNode state = !Move.exists(sandbox, move.stateTopic) ? null : move.savedState();
    if (state == null || state.get("pending").isEmpty()) {
      return "with no write under way";
    }
    if (!state.get("outcome").isNull()) {
      return "within a catch-up's writes";
    }
    long stored =
        MigrationChecker.ends(sandbox, move.target).values().stream().mapToLong(end -> end).sum()
            - state
                .get("target")
                .valueStream()
                .mapToLong(partition -> partition.get("end").asLong())
                .sum();
    long pending =
        state.get("pending").valueStream().mapToLong(batch -> batch.get("records").asLong()).sum();
    return stored == 0
        ? "before its saved batches"
        : stored < pending ? "amid its saved batches" : "after its saved batches";
  }

  void check(JsonNode report, boolean withGroups) {
    MigrationChecker checker = MigrationChecker.of(source, sandbox, move.target).assertFaithful();
    assertThat(report.get("records").asInt()).isEqualTo(checker.records());
    assertThat(report.get("verified").asBoolean()).isTrue();
    for (String group : withGroups ? groups : List.<String>of()) {
      assertThat(checker.replaysWithoutSkips(group))
          .as(group)
          .isEqualTo(Move.replays(report, group));
    }
    assertThat(move.targetSettings())
        .containsAllEntriesOf(SETTINGS)
        .containsEntry("max.message.bytes", "2000")
        .hasSize(2);
  }

  /** Returns all that a run which wakes up late must leave as it is. */
  List<?> traces() {
    return List.of(
        move.savedState(),
        move.targetSettings(),
        groups.stream().map(group -> MigrationChecker.committed(sandbox, group)).toList());
  }

  void delete() {
    Sandbox.get(
        sandbox.admin().deleteTopics(List.of(source.topic, move.target, move.stateTopic)).all());
  }
}
