package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run makes of topics that something else changes under it. */
class MigrateInterferenceIT {
  /** The offsets of the deleted key's records in {@link #withADeletedKey}. */
  private static final long VALUE = 2;

  private static final long TOMBSTONE = 3;

  @ParameterizedTest
  @ValueSource(strings = {"copying", "verifying", "restoring settings", "moving groups"})
  void aRunThatWakesUpAfterAnotherHasFinishedChangesNothing(String step) {
    String group = SharedBroker.uniqueName("group");
    Traffic source = new Traffic(2, Map.of()).add(300, java(2)).send().commit(group, 5, 5);
    Move move = new Move(source, "-n 3 --scheme murmur2 --group " + group);
    Traffic target = new Traffic(source.sandbox, move.target, 1);
    Supplier<List<?>> traces =
        () ->
            List.of(
                move.savedState(),
                move.targetSettings(),
                MigrationChecker.committed(source.sandbox, group));
    List<Object> before = new ArrayList<>();

    Run.Result first =
        move.run(
            "--execute",
            step,
            () -> {
              move.execute();
              target
                  .commit(group, target.ends())
                  .configure(Map.of("message.timestamp.after.max.ms", "5"));
              before.addAll(traces.get());
            });

    assertThat(first.expectExit(3).err()).contains("another run has taken over");
    assertThat(traces.get()).isEqualTo(before);
    move.check().assertFaithful();
  }

  @Test
  void aResumeWritesWhatCompactionHasLeftOfTheBatchesThatWereSavedAndNotSent() {
    Traffic source =
        withADeletedKey(Map.of("cleanup.policy", "compact", "min.compaction.lag.ms", "86400000"));
    String group = SharedBroker.uniqueName("group");
    Move move = new Move(source.commit(group, 1), "-n 1 --scheme murmur2 --group " + group);
    failToWrite(move, "--execute");
    compactUntilGone(source.configure(Map.of("min.compaction.lag.ms", "0")), VALUE);
    source.configure(Map.of("min.compaction.lag.ms", "86400000"));

    JsonNode report = move.execute();

    assertThat(move.copies()).hasSize(report.get("records").asInt());
    assertThat(move.copies().subList(0, 3))
        .extracting(copy -> new String(copy.key(), UTF_8))
        .containsExactly("a", "b", "deleted");
    assertThat(move.copies().get(2).value()).isNull();
    assertThat(report.at("/groups/0/unread").asInt()).isEqualTo(move.copies().size() - 1);
    assertThat(
            MigrationChecker.committed(source.sandbox, group)
                .get(new TopicPartition(move.target, 0))
                .offset())
        .isEqualTo(1);
  }

  @Test
  void anInterruptedCatchUpIsReportedAndDoesNotOvertakeWhenItResumes() {
    Traffic source = new Traffic(1, Map.of("cleanup.policy", "compact")).add(10, java(1)).send();
    Move move = new Move(source, "-n 1 --scheme murmur2");
    move.execute();
    source
        .add(0, source.clock(), "first")
        .add(0, source.clock(), "overtaken")
        .add(0, source.clock(), "last")
        .send();
    failToWrite(move, "--catch-up --execute");
    SharedBroker.write(move.target, List.of("overtaken"));

    assertThat(InProcess.json(move.run("--format json").expectExit(1)).get("lateRecords").asInt())
        .isEqualTo(3);
    assertThat(move.run("--catch-up --execute").expectExit(2).err()).contains("--overtaken skip");
    move.run("--catch-up --execute --overtaken skip").expectExit(0);

    assertThat(move.copies().stream().skip(10))
        .extracting(copy -> new String(copy.key(), UTF_8))
        .containsExactly("overtaken", "first", "last");
  }

  @Test
  void aSpellingThatFirstAppearsAfterAPrecopyIsMergedToo() {
    Traffic source = new Traffic(2, Map.of()).keys(30).add(200, java(2)).send();
    Move move = new Move(source, "-n 3 --scheme java --rekey canonical --newest-wins");
    move.precopy();
    source.spelled("\"%s\"").add(200, java(2)).send();

    move.execute();

    move.check()
        .rekeyed(record -> Staging.bytes(new String(record.key(), UTF_8).replace("\"", "")))
        .assertFaithful();
  }

  @Test
  void twoSpellingsThatWereCopiedApartAreRefusedOnceAKeyHasBoth() {
    Traffic source =
        new Traffic(2, Map.of())
            .keys(30)
            .add(200, java(2))
            .spelled("\"other-%s\"")
            .add(200, java(2))
            .send();
    Move move = new Move(source, "-n 3 --scheme java --rekey canonical --newest-wins");
    move.precopy();
    source.spelled("\"%s\"").add(200, java(2)).send();

    move.assertRefused("both have been copied as they are");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--execute", "--catch-up --execute"})
  void aResumeRaisesTheLimitAgainForABatchThatWasNotSent(String flags) {
    Traffic source = new Traffic(1, Map.of()).add(10, java(1)).send();
    Move move = new Move(source, "-n 1 --scheme murmur2");
    if (flags.contains("--catch-up")) {
      move.execute();
    }
    source.addLarge(1, 50_000, java(1)).send();
    failToWrite(move, flags);
    new Traffic(source.sandbox, move.target, 1).configure(Map.of("max.message.bytes", "5000"));

    move.run(flags).expectExit(0);

    move.check().assertFaithful();
  }

  /** Leaves batches that are saved and not sent, by a limit that the target has for one run. */
  private static void failToWrite(Move move, String flags) {
    Traffic target = new Traffic(move.source.sandbox, move.target, 1);
    move.run(flags, "copying", () -> target.configure(Map.of("max.message.bytes", "10")))
        .expectExit(3);
    assertThat(move.savedState().get("pending")).isNotEmpty();
    target.configure(Map.of("max.message.bytes", "1000000"));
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
