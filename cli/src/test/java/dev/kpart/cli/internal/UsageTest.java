package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @Test
  void kpartAloneGroupsEveryCommandByItsJobOnOneScreen() {
    String usage = InProcess.run(List.of()).expectExit(2).err();

    assertThat(usage)
        .containsSubsequence(
            "what went wrong",
            "  audit",
            "Watch every day",
            "  check",
            "Change a topic",
            "  grow",
            "  migrate",
            "Learn",
            "  locate",
            "Port",
            "  vectors");
    assertThat(usage.lines()).hasSizeLessThan(45).allMatch(line -> line.length() <= 80);
  }

  /** Each line is refused later for its --threads, so that no cluster is needed. */
  @ParameterizedTest
  @CsvSource({
    "audit -t orders --key-type long, --key-type",
    "skew -t orders --schema-id 4, --schema-id",
    "audit -i - -b broker:1, --bootstrap-server",
    "copartition -i a -i b -b broker:1, --bootstrap-server",
    "grow -n 2 --to 4 --wait 5, --wait",
    "find -t orders --where header:a=b --key-type long, --key-type"
  })
  void aFlagThatWouldBeIgnoredGetsAWarning(String line, String flag) {
    assertThat(InProcess.typed(line + " --threads 0").err()).contains(flag + " has no effect");
  }

  @Test
  void aFlagThatIsUsedGetsNone() {
    assertThat(InProcess.typed("skew -i - -n 3 --key-type long", "1\n2\n").expectExit(0).err())
        .isEmpty();
  }

  @Test
  void everyDurationTakesABareNumberAsSeconds() {
    InProcess.typed("grow -n 2 --to 4 --wait 5 --settle 5 --timeout 5").expectExit(0);
    assertThat(InProcess.typed("grow -n 2 --to 4 --settle soon").expectExit(2).err())
        .contains("--settle takes a time from");
  }
}
