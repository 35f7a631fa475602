package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.Words;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * One seeded round in which a topic is changed under a run. The command is paused at a random
 * point, so that it is known whether the groups had moved by then. Exit 0 must imply a right
 * target.
 */
final class TopicFaultRound {
  enum Fault {
    TARGET_DELETED,
    TARGET_RECREATED,
    SOURCE_RECREATED,
    FOREIGN_RECORD
  }

  private static final List<Phase> AIMS =
      List.of(Phase.COPYING, Phase.VERIFYING, Phase.RESTORING_SETTINGS, Phase.MOVING_GROUPS);

  private final Sandbox sandbox;
  private final SplittableRandom random;
  private final Fault fault;
  private final int partitions;
  private final String group = SharedBroker.uniqueName("group");
  private final Traffic source;
  private final Move move;
  private final List<String> args;

  TopicFaultRound(Sandbox sandbox, long seed, Path tmp) {
    this.sandbox = sandbox;
    random = new SplittableRandom(seed);
    fault = List.of(Fault.values()).get(Math.floorMod(seed, Fault.values().length));
    partitions = random.nextInt(1, 7);
    source = Traffic.on(sandbox, 3, Map.of("retention.ms", "604800000")).add(3000, java(3)).send();
    source.commit(group, random.nextInt(500), random.nextInt(500), random.nextInt(500));
    move = new Move(source, "");
    args =
        move.argsWith(
            "-n %s --scheme murmur2 --group %s --execute --timeout 5s --transaction-records 400 --tmp-dir %s"
                .formatted(partitions, group, tmp));
  }

  /** Plays the round, and returns what happened. */
  String play() {
    var originals = MigrationChecker.read(sandbox, source.topic, "read_committed");
    Phase aim = AIMS.get(random.nextInt(AIMS.size()));
    Run.Result first;
    try (Run.Running running = FaultRound.packaged(args).start()) {
      aim.await(running);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(aim.millis)));
      signal("STOP", running);
      if (!running.process().isAlive() || hasMoved()) {
        return "topic faults that came too late";
      }
      strike();
      signal("CONT", running);
      first = running.finish();
    }
    for (Run.Result result : List.of(first, InProcess.run(args))) {
      assertThat(result.exit()).as(result.err()).isIn(0, 1, 2, 3);
      assertThat(result.err()).doesNotContain("which is a bug");
      if (result.exit() == 0) {
        assertThat(fault)
            .as("exit 0 after a fault at %s%n%s", aim, result.out())
            .isEqualTo(Fault.SOURCE_RECREATED);
        new MigrationChecker(sandbox, source.topic, originals, move.target).assertFaithful();
      }
    }
    return Words.of(fault).replace('-', ' ') + ", exit " + first.exit();
  }

  private boolean hasMoved() {
    return MigrationChecker.committed(sandbox, group).keySet().stream()
        .anyMatch(partition -> partition.topic().equals(move.target));
  }

  private void strike() {
    switch (fault) {
      case TARGET_DELETED -> Sandbox.get(sandbox.admin().deleteTopics(List.of(move.target)).all());
      case TARGET_RECREATED -> Move.recreate(sandbox, move.target, partitions);
      case FOREIGN_RECORD -> new Traffic(sandbox, move.target, 1).add(1, java(partitions)).send();
      case SOURCE_RECREATED -> {
        // With other records at the same offsets, which a copy could take for the rest.
        long[] ends = source.ends();
        Move.recreate(sandbox, source.topic, ends.length);
        Traffic other = new Traffic(sandbox, source.topic, random.nextLong());
        IntStream.range(0, ends.length).forEach(p -> other.add((int) ends[p], key -> p));
        other.send();
      }
    }
  }

  static void signal(String name, Run.Running running) {
    Run.of("sh", "-c", "kill -" + name + " " + running.process().pid()).finish();
  }
}
