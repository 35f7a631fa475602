package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the packaged command does differently on a terminal, in a pipe, in a locale and on a signal.
 */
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

  @Test
  void aLocaleWithItsOwnDigitsDoesNotGetIntoCommands() {
    Run grow = Run.kpart("grow", "-n", "12", "--to", "24").env("KPART_OPTS", "-Duser.language=fa");

    assertThat(grow.finish().expectExit(0).out()).contains("--to 24");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aKilledReadLeavesNoSpilledFiles(@TempDir Path spill) {
    String endless = "seq 999999999 | \"$KPART\" skew -i - -n 8 --tmp-dir \"$0\"";
    try (Run.Running shell =
        launching("sh", "-c", endless, spill.toString()).env("KPART_OPTS", "-Xmx32m").start()) {
      Await.until(
          "it spills",
          () -> shell.process().children().anyMatch(child -> hasUnlinkedFile(child, spill)));

      shell
          .process()
          .children()
          .filter(child -> hasUnlinkedFile(child, spill))
          .forEach(ProcessHandle::destroyForcibly);
      shell.finish().expectExit(137);
      assertThat(spill).isEmptyDirectory();
    }
  }

  private static boolean hasUnlinkedFile(ProcessHandle process, Path directory) {
    return Run.of("ls", "-l", "/proc/" + process.pid() + "/fd")
        .finish()
        .out()
        .lines()
        .anyMatch(line -> line.contains(directory.toString()) && line.endsWith("(deleted)"));
  }

  private static Run.Result onTerminal(String commandLine) {
    Programs.require("script");
    return shell("script", "-qec", commandLine, "/dev/null");
  }

  private static Run.Result shell(String... command) {
    return launching(command).finish();
  }

  private static Run launching(String... command) {
    return Run.of(command)
        .in(Programs.root())
        .env("KPART", Run.launcher().toString())
        .env("JAVA_HOME", System.getProperty("java.home"))
        .env("SHELL", "/bin/sh")
        .env("TERM", "xterm")
        .env("NO_COLOR", "");
  }
}
