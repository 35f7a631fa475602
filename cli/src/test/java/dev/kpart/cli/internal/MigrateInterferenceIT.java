package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run makes of topics that something else changes under it. */
class MigrateInterferenceIT {
  /** The offsets of the deleted key's records in {@link #withADeletedKey}. */
  private static final long VALUE = 2;

  private static final long TOMBSTONE = 3;

  @Test
  void aSecondRunFencesTheFirst() {
    Traffic source = new Traffic(4, Map.of()).add(1000, java(4)).send();
    Move move = new Move(source, "-n 6 --scheme murmur2");

    Run.Result first = move.run("--execute", "copying", move::execute);

    assertThat(first.expectExit(3).err()).contains("another run has taken over");
    move.check().assertFaithful();
  }

  @Test
  void saysWhenACrashLeftAbortedRecords() {
    Traffic source = new Traffic(2, Map.of()).add(100, java(2)).send();
    Move move = new Move(source, "-n 3 --scheme murmur2");
    move.precopy();
    try (var crashed = SharedBroker.get().producer(Map.of("transactional.id", move.stateTopic))) {
      crashed.initTransactions();
      crashed.beginTransaction();
      new Traffic(SharedBroker.get(), move.target, 1).add(10, java(3)).send(crashed);
      source.add(100, java(2)).send();

      assertThat(move.execute().get("findings").toString()).contains("read_committed");
    }
    move.check().assertFaithful();
    assertThat(MigrationChecker.read(SharedBroker.get(), move.target, "read_uncommitted"))
        .hasSize(210);
  }

  @Test
  void movesNoGroupIfVerificationFails() {
    Traffic source = new Traffic(2, Map.of()).add(100, java(2)).send();
    String group = SharedBroker.uniqueName("group");
    source.commit(group, 5, 5);
    Move move = new Move(source, "-n 3 --scheme murmur2 --group " + group);

    Run.Result result =
        move.run(
            "--execute --format json",
            "copying",
            () -> SharedBroker.write(move.target, List.of("x")));

    assertThat(InProcess.json(result.expectExit(1)).get("verified").asBoolean()).isFalse();
    assertThat(MigrationChecker.committed(SharedBroker.get(), group)).hasSize(2);
    move.run("--execute").expectExit(1);
  }

  @Test
  void failsVerificationIfTheTargetDropsPrecopiedRecords() {
    Traffic source = new Traffic(2, Map.of()).add(100, java(2)).send();
    Move move = new Move(source, "-n 3 --scheme murmur2");
    move.precopy();
    source.add(50, java(2)).send();

    Run.Result result = move.run("--execute", "surveying", () -> Move.dropRecords(move.target));

    assertThat(InProcess.prose(result.expectExit(1))).contains("p0 has dropped");
  }

  @Test
  void commitsNothingPastARecordThatTheSurveySawAndTheCopyDidNot() {
    Traffic source = withADeletedKey(Map.of());
    Move move = new Move(source, "-n 3 --scheme murmur2 --transaction-records 1");

    // No setting that the run has seen explains the loss.
    Run.Result result =
        move.run(
            "--precopy --execute",
            "copying",
            () -> compactUntilGone(source.configure(Map.of("cleanup.policy", "compact")), VALUE));

    assertThat(result.expectExit(3).err()).contains("offset 2 of " + source.topic + "-0");
    assertThat(move.copies()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "86400000"})
  void stopsForGoodIfATombstoneExpiresDuringTheRun(String retentionAtFirst) {
    Traffic source =
        withADeletedKey(
            Map.of(
                "cleanup.policy", "compact",
                "delete.retention.ms", retentionAtFirst,
                "min.compaction.lag.ms", "86400000"));
    Move move = new Move(source, "-n 3 --scheme murmur2 --transaction-records 1");
    Map<String, String> hasty = Map.of("delete.retention.ms", "1", "min.compaction.lag.ms", "0");

    Run.Result result =
        move.run(
            "--precopy --execute",
            "copying",
            () -> compactUntilGone(source.configure(hasty), TOMBSTONE));

    assertThat(result.expectExit(2).err()).contains("may have dropped tombstones");
    move.assertRefused("may have dropped tombstones");
  }

  private static Traffic withADeletedKey(Map<String, String> settings) {
    Map<String, String> eager = new HashMap<>(settings);
    eager.putAll(Map.of("segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
    Traffic source = new Traffic(1, eager);
    long time = source.clock();
    source.add(0, time, "a").add(0, time, "b").add(0, time, "deleted");
    return source.add(0, time, "deleted".getBytes(UTF_8), null).send();
  }

  /** The cleaner comes by only when a new segment is closed, so keep writing. */
  private static void compactUntilGone(Traffic source, long offset) {
    Await.until(
        source.topic + " is compacted",
        () -> {
          source.add(2, java(1)).send();
          return MigrationChecker.read(SharedBroker.get(), source.topic, "read_committed").stream()
              .noneMatch(record -> record.offset() == offset);
        });
  }
}
