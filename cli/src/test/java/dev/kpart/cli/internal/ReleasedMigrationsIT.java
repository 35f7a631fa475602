package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The present code goes on from the states that each release saved. */
class ReleasedMigrationsIT {
  private static final List<String> SAME_AS_RELEASED =
      List.of(
          "stage",
          "verified",
          "records",
          "bytes",
          "precopied",
          "remaining",
          "doubtfulKeys",
          "abortedRecords",
          "settings");

  @ParameterizedTest
  @CsvSource({"0.1.0, precopied", "0.1.0, killed", "0.2.0, killed", "0.2.0, killed-catch-up"})
  void finishesAMigrationThatTheReleaseBegan(String release, String name) throws Exception {
    try (SavedMigration saved = new SavedMigration(release, name)) {
      // This one is compacted and has a doubtful key, of which its release only warned.
      boolean needsAChoice = name.equals("precopied");
      if (needsAChoice) {
        assertThat(saved.resume("").expectExit(2).err()).contains("--accept-doubtful");
      }
      Run.Result result = saved.resume(needsAChoice ? " --accept-doubtful" : "").expectExit(0);
      assertDone(saved, InProcess.json(result));
      if (name.equals("killed")) {
        assertThat(result.err().replaceAll("\\s+", " "))
            .containsSubsequence("left aborted records", "start again", "Z copying");
      }
    }
  }

  /** It waits for an answer from the follower, which is dead. */
  @Test
  @Tag("slow")
  void takesOverFromTheReleasesFollower() throws Exception {
    finishesAMigrationThatTheReleaseBegan("0.2.0", "following");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.1.0", "0.2.0"})
  void reportsAFinishedMigrationAgainAndWritesNothing(String release) throws Exception {
    try (SavedMigration saved = new SavedMigration(release, "done")) {
      List<?> before = ends(saved);

      JsonNode report = InProcess.json(saved.resume("").expectExit(0));

      assertDone(saved, report);
      assertThat(InProcess.each(report, "groups", "replays"))
          .isEqualTo(InProcess.each(saved.releasedReport, "groups", "replays"));
      assertThat(InProcess.findings(report)).containsAll(InProcess.findings(saved.releasedReport));
      assertThat(ends(saved)).isEqualTo(before);
    }
  }

  private static void assertDone(SavedMigration saved, JsonNode report) {
    JsonNode released = saved.releasedReport;
    SAME_AS_RELEASED.forEach(
        field ->
            assertThat(report.get(field)).as(field).isNotNull().isEqualTo(released.get(field)));
    assertThat(InProcess.each(report, "groups", "unread"))
        .isEqualTo(InProcess.each(released, "groups", "unread"));

    MigrationChecker checker =
        new MigrationChecker(SharedBroker.get(), saved.topic("source"), saved.topic("target"));
    checker.assertFaithfulIfCommitted();
    for (String group : InProcess.each(released, "groups", "group")) {
      assertThat(checker.replaysWithoutSkips(group))
          .as("replays of %s", group)
          .isEqualTo(Move.replays(report, group));
    }
    Map<String, String> settings = new HashMap<>();
    released.get("settings").forEachEntry((name, value) -> settings.put(name, value.asText()));
    assertThat(MigrationChecker.ownSettings(SharedBroker.get(), saved.topic("target")))
        .isEqualTo(settings);
  }

  private static List<?> ends(SavedMigration saved) {
    return Stream.of("target", "state")
        .map(role -> MigrationChecker.ends(SharedBroker.get(), saved.topic(role)))
        .toList();
  }
}
