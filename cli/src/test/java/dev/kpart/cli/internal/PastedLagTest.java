package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.json;
import static dev.kpart.cli.internal.InProcess.prose;
import static dev.kpart.cli.internal.InProcess.typed;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** lag on what people paste. */
class PastedLagTest {
  private static final Path PASTED = Programs.root().resolve("testdata/lag/pasted");
  private static final String HEADER =
      "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n";

  @Test
  void twoRealOutputsTellWhatMovesWorstFirst() {
    JsonNode report = json(files("all-groups-before.txt", "all-groups-after.txt").expectExit(1));
    Map<String, String> causes = new HashMap<>();
    report.get("groups").forEach(g -> causes.put(g.get("group").asText(), g.get("cause").asText()));

    assertThat(causes)
        .hasSize(27)
        .containsEntry("paused-classic-11", "stuck")
        .containsEntry("slow-classic-29", "slow-member")
        .containsEntry("past\tend", "offset-out-of-range")
        .containsEntry("my lost group", "no-consumer")
        .containsEntry("minute-classic-27", "cannot-tell")
        .containsEntry("flap-classic-1", "cannot-tell")
        .containsEntry("kcat-served", "none");
    assertThat(each(report, "groups", "cause")).startsWith("stuck").endsWith("none");
    assertThat(report.at("/groups/0/inRate").isNull()).isTrue();
  }

  @Test
  void aCauseThatIsOnlyAWarningIsOneInTheHeadlineAndTheTableToo() {
    String before = PASTED.resolve("all-groups-before.txt").toString();

    assertThat(
            InProcess.run(List.of("lag", "-i", before, "--group", "my lost group"))
                .expectExit(1)
                .out())
        .startsWith("WARN  Records are waiting")
        .contains("WARN  Group \"my lost group\" has no members");
    assertThat(InProcess.run(List.of("lag", "-i", before)).expectExit(1).out())
        .startsWith("FAIL")
        .containsPattern("WARN +my lost group .* no-consumer")
        .containsPattern("FAIL .* offset-out-of-range");
  }

  @Test
  void theNextStepQuotesAGroupsNameOnce() {
    String before = PASTED.resolve("all-groups-before.txt").toString();

    assertThat(InProcess.run(List.of("lag", "-i", before)).out())
        .contains("NEXT  add --group 'my lost group'\n");
  }

  @Test
  void oneOutputDoesNotShowWhetherLagIsBeingRead() {
    JsonNode report = json(files("verbose.txt").expectExit(0));

    assertThat(report.get("cause").asText()).isEqualTo("cannot-tell");
    assertThat(report.get("lag").asLong()).isEqualTo(52 + 8_777);
    assertThat(each(report, "members", "member")).containsExactly("b", "a");
  }

  @Test
  void rpkAlsoShowsWhatExpired() {
    JsonNode report = json(files("rpk.txt").expectExit(1));

    assertThat(findings(report)).containsExactly("records-expired", "unowned-partitions");
    assertThat(report.get("group").asText()).isEqualTo("billing");
    assertThat(report.get("lostRecords").asLong()).isEqualTo(600);
    assertThat(report.at("/members/0/host").asText()).isEqualTo("10.0.4.17");
  }

  /** Partition 0, of member a, goes from 995 of 1,000 to 1,995 of 2,000. This is member b's. */
  @ParameterizedTest
  @CsvSource({
    "990, 1000, 1980, 2000, none",
    "17,  1000,   17, 2000, stuck",
    "500, 1000,  600, 2000, slow-member",
    "995, 1000,  995, 1002, cannot-tell",
    "900, 1000,  300, 2000, cannot-tell"
  })
  void twoRunsInOnePaste(long before, long endBefore, long after, long endAfter, String cause) {
    String paste =
        HEADER
            + row(0, 995, 1000, "a")
            + row(1, before, endBefore, "b")
            + HEADER
            + row(0, 1995, 2000, "a")
            + row(1, after, endAfter, "b");

    assertThat(pasted(paste, "").get("cause").asText()).isEqualTo(cause);
    assertThat(pasted(paste, " --observe 100s").at("/members/1/outRate").asDouble())
        .isBetween(9.9, 10.0);
  }

  @ParameterizedTest
  @ValueSource(longs = {1000, 1200})
  void membersThatCommitEachMinuteAreNotStuckBetweenTwoCommits(long end) {
    // At 10 records a second, 20 s apart: only a's commit fell between the runs.
    String paste =
        HEADER
            + row(0, 500, 1000, "a")
            + row(1, 700, 1000, "b")
            + HEADER
            + row(0, 1100, 1200, "a")
            + row(1, 700, end, "b");

    assertThat(pasted(paste, "").get("cause").asText()).isEqualTo("cannot-tell");
  }

  static Stream<UnaryOperator<String>> pastings() {
    return Stream.of(
        text ->
            "ops@box:~$ date; kafka-consumer-groups.sh --describe --group billing\n"
                + "Wed Dec 30 05:09:03 UTC 2026\n"
                + "[2026-12-30 05:09:03,120] WARN The configuration 'x' was supplied but isn't a"
                + " known config.\n\n"
                + text
                + "ops@box:~$ ",
        text -> "\ufeff" + text.replace("\n", "\r\n"),
        text -> "```\n" + text.replaceAll("(?m)^", "> ") + "```",
        text -> text.replace(" ", "\u00a0\u00a0"),
        text -> text.replace(" ", "\t"),
        text ->
            text.replaceAll("(?m)^|$", "|").replace(" ", " | ").replaceFirst("\n", "\n|---|---|\n"),
        text -> text.replace(HEADER, "").replace("billing", "\033[01;31m\033[Kbilling\033[m\033[K"),
        text ->
            "Consumer group 'billing' is described below\n$ describe --group billing\n"
                + text.replaceAll("(?m)^\\S+ ", ""),
        text ->
            text + "\nGROUP CONSUMER-ID HOST CLIENT-ID #PARTITIONS\nbilling a-1 /10.0.0.1 a 2\n");
  }

  @ParameterizedTest
  @MethodSource("pastings")
  void howItWasPastedChangesNothing(UnaryOperator<String> pasting) {
    String plain = HEADER + row(0, 5000, 100, "a") + row(1, 7, 90, "a");

    assertThat(pasted(pasting.apply(plain), "")).isEqualTo(pasted(plain, ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG\norders 0 5 90 85",
        "Warning: Consumer group 'billing' is rebalancing.\n"
            + HEADER
            + "billing orders 0 5 90 85 - - -",
        HEADER + "billing orders 0 - 90 - a-1 /10.0.0.1 a",
        HEADER + "billing orders 0 5 - - a-1 /10.0.0.1 a",
        HEADER + "billing orders 1 90 90 0 a-1 /10.0.0.1 a"
      })
  void whatThePasteLacksIsNeitherBlamedNorOk(String paste) {
    assertThat(pasted(paste, "").get("cause").asText()).isEqualTo("cannot-tell");
  }

  @ParameterizedTest
  @CsvSource({
    "billing orders 0 5 9, Line 2 of standard input",
    "billing orders 0 5 90 8 a-1 /h a, Line 2 of standard input",
    "'billing orders 0 5 1,090 1,085 a-1 /h a', Line 2 of standard input",
    "Error: Consumer group does not exist., has no rows of offsets"
  })
  void damageIsRefused(String line, String error) {
    assertThat(typed("lag -i -", HEADER + line).expectExit(2).err()).contains(error);
  }

  @Test
  void refusesTheWrongOrderAndAMissingGroup() {
    assertThat(files("all-groups-after.txt", "all-groups-before.txt").expectExit(2).err())
        .contains("give the older one first");
    assertThat(typed("lag -i - --group other", HEADER + row(0, 1, 1, "a")).expectExit(2).err())
        .contains("only \"billing\"");
  }

  @Test
  void untimedCountsAreNotCalledRates() {
    String paste = HEADER + row(0, 0, 1000, "a") + HEADER + row(0, 400, 2000, "a");

    assertThat(prose(typed("lag -i -", paste).expectExit(1)))
        .contains("grew by 600 between the snapshots")
        .doesNotContain("a second");
  }

  private static String row(int partition, long committed, long end, String member) {
    return "billing orders %d %d %d %d %s-1 /10.0.0.1 %s\n"
        .formatted(partition, committed, end, end - committed, member, member);
  }

  private static JsonNode pasted(String text, String flags) {
    return json(typed("lag -i - --format json" + flags, text));
  }

  private static Run.Result files(String... names) {
    List<String> args = new ArrayList<>(List.of("lag", "--format", "json"));
    Stream.of(names).forEach(name -> args.addAll(List.of("-i", PASTED.resolve(name).toString())));
    return InProcess.run(args);
  }
}
