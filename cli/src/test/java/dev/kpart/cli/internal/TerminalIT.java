package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import org.junit.jupiter.api.Test;

/** What the packaged command does differently on a terminal and in a pipe. */
class TerminalIT {
  private static final String COLOURED = "\033[1;31mFAIL";
  private static final String AUDIT = "\"$KPART\" audit -i testdata/dumps/kcat-pk-mixed.tsv";

  @Test
  void aTerminalGetsColourAndAProgressLine() {
    assertThat(onTerminal(AUDIT).expectExit(1).out()).contains(COLOURED, ProgressLine.ERASE);
  }

  @Test
  void noColorIsObeyed() {
    assertThat(onTerminal("NO_COLOR=1 " + AUDIT).out())
        .contains("FAIL", ProgressLine.ERASE)
        .doesNotContainPattern("\033\\[[\\d;]*m");
  }

  @Test
  void aPipeGetsNeitherEvenWhenItEndsOnATerminal() {
    assertThat(onTerminal(AUDIT + " 2>&1 | cat").out()).contains("FAIL").doesNotContain("\033");
  }

  @Test
  void aClosedPipeEndsQuietly() {
    String pipeline =
        "yes KH01 2>/dev/null | { \"$KPART\" locate -i - -n 8; echo \"exit $?\" >&2; } | head -n 1";

    Run.Result result = shell("sh", "-c", pipeline);

    assertThat(result).isEqualTo(new Run.Result(0, "KH01\t6\n", "exit 141\n"));
  }

  private static Run.Result onTerminal(String commandLine) {
    Programs.require("script");
    return shell("script", "-qec", commandLine, "/dev/null");
  }

  private static Run.Result shell(String... command) {
    return Run.of(command)
        .in(Programs.root())
        .env("KPART", Run.launcher().toString())
        .env("JAVA_HOME", System.getProperty("java.home"))
        .env("SHELL", "/bin/sh")
        .env("TERM", "xterm")
        .env("NO_COLOR", "")
        .finish();
  }
}
