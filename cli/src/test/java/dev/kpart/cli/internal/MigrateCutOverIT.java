package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.finding;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.json;
import static dev.kpart.cli.internal.InProcess.message;
import static dev.kpart.cli.internal.InProcess.prose;
import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * "Done" is said only of the topic that was verified, and only while the source has nothing more.
 */
class MigrateCutOverIT {
  private final String group = SharedBroker.uniqueName("group");
  private final Traffic source =
      new Traffic(2, Map.of()).add(200, java(2)).send().commit(group, 5, 5);
  private final Move move = new Move(source, "-n 3 --scheme murmur2 --group " + group);

  @ParameterizedTest
  @ValueSource(strings = {"restoring settings", "moving groups"})
  void aTargetThatIsCreatedAgainAfterVerificationFails(String step) {
    Run.Result result =
        move.run(
            "--execute --format json", step, () -> Move.recreate(source.sandbox, move.target, 3));

    assertFailed(result, "re-created");
    move.assertRefused("re-created");
  }

  @ParameterizedTest
  @ValueSource(strings = {"restoring settings", "moving groups"})
  void recordsFromElsewhereAfterVerificationFail(String step) {
    Run.Result result =
        move.run(
            "--execute --format json", step, () -> SharedBroker.write(move.target, List.of("x")));

    assertFailed(result, "got 1 record from elsewhere");
    assertThat(move.run("--execute").expectExit(2).err()).contains("records from elsewhere");
  }

  @Test
  void aTargetThatDropsRecordsOrGrowsAfterVerificationFails() {
    assertFailed(
        move.run("--execute --format json", "moving groups", () -> Move.dropRecords(move.target)),
        "has dropped records");
    Move grown = new Move(source, "-n 3 --scheme murmur2 --group " + group);
    assertFailed(
        grown.run(
            "--execute --format json",
            "moving groups",
            () -> source.sandbox.growTopic(grown.target, 4)),
        "grown");
  }

  @Test
  void aRunThatWakesUpAfterMovingTheGroupsDoesNotTakeBackAnotherRunsDone() {
    Run.Result first =
        move.run(
            "--execute",
            "confirming",
            () -> {
              assertThat(move.execute().get("stage").asText()).isEqualTo("done");
              SharedBroker.write(move.target, List.of("x"));
            });

    assertThat(first.expectExit(3).err()).contains("another run has taken over");
    assertThat(move.plan().get("stage").asText()).isEqualTo("done");
  }

  @Test
  void aRecordFromElsewhereJustAsTheGroupsMoveFails() {
    Run.Result result =
        move.run("--execute", "confirming", () -> SharedBroker.write(move.target, List.of("x")));

    assertThat(prose(result.expectExit(1))).contains("The groups had just got offsets there");
    assertThat(move.run("--execute").expectExit(2).err()).contains("records from elsewhere");
  }

  @Test
  void recordsThatAnotherProducerAbortedAmongTheCopiesFail() {
    assertFailed(
        move.run("--execute --format json", "copying", this::abortInTheTarget), "does not hold");
  }

  @Test
  void recordsThatAnotherProducerAbortedBetweenRunsAreRefused() {
    move.precopy();
    abortInTheTarget();

    move.assertRefused("records from elsewhere");
  }

  @Test
  void onceDoneTheTargetMayGrow() {
    move.execute();
    SharedBroker.write(move.target, List.of("x"));
    source.sandbox.growTopic(move.target, 4);

    assertThat(move.execute().get("stage").asText()).isEqualTo("done");
  }

  @Test
  void warnsOfCopiesThatTheTargetDropsAfterwards() {
    move.execute();
    Move.dropRecords(move.target);

    assertThat(message(move.execute(), "copies-dropped")).contains("up to 200 records");
  }

  @Test
  void countsTheCommittedRecordsThatReachTheSourceAfterwards() {
    assertThat(move.execute().get("lateRecords").asLong()).isZero();
    try (var aborted = source.add(40, java(2)).sendUncommitted()) {
      aborted.abortTransaction();
    }
    assertThat(findings(move.execute())).containsExactly("written-since");

    source.add(280, java(2)).send();
    source.sandbox.growTopic(source.topic, 3);
    source.add(10, key -> 2).send();
    for (String flags : List.of("--execute", "")) {
      JsonNode report = json(move.run(flags + " --format json").expectExit(1));
      assertThat(report.get("lateRecords").asLong()).isEqualTo(290);
      assertThat(findings(report)).containsExactly("late-records", "written-since");
      assertThat(finding(report, "late-records").get("severity").asText()).isEqualTo("error");
    }
    assertThat(prose(move.run("--execute")))
        .startsWith("FAIL")
        .contains("Do not delete")
        .doesNotContain("To cut over");

    Move.dropRecords(source.topic);
    assertThat(message(json(move.run("--format json").expectExit(1)), "late-records"))
        .contains("were deleted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--execute", "--precopy --execute"})
  void namesASourceThatIsCreatedAgainDuringTheCopy(String flags) {
    Run.Result result =
        move.run(
            flags,
            "copying",
            () -> {
              Move.recreate(source.sandbox, source.topic, 2);
              source.add(400, java(2)).send();
            });

    assertThat(result.expectExit(3).err())
        .contains(source.topic + " was deleted and re-created during this run");
  }

  @Test
  void copiesAHeaderNameThatIsNotUtf8AsItIs() {
    String kcat =
        Programs.require("kcat")
            + " -b "
            + source.sandbox.bootstrapServers()
            + " -P -p 1 -k key -t ";
    Run.of("sh", "-c", kcat + source.topic + " -H \"$(printf 'a\\377=1')\"")
        .stdin("v\n")
        .finish()
        .expectExit(0);

    move.execute();

    assertThat(
            InProcess.askJson(0, "find", "key", "-t", move.target)
                .at("/records/0/headers/0/key")
                .asText())
        .isEqualTo("0x61ff");
  }

  private void abortInTheTarget() {
    try (var other =
        new Traffic(source.sandbox, move.target, 1).add(5, java(3)).sendUncommitted()) {
      other.abortTransaction();
    }
  }

  private void assertFailed(Run.Result result, String reason) {
    JsonNode report = json(result.expectExit(1));
    assertThat(report.get("stage").asText()).isEqualTo("failed");
    assertThat(report.get("verified").asBoolean()).isFalse();
    assertThat(message(report, "verification-failed")).contains(reason, "No group was moved");
    assertThat(MigrationChecker.committed(source.sandbox, group).keySet())
        .allMatch(partition -> partition.topic().equals(source.topic));
  }
}
