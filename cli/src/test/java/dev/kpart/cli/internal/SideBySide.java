package dev.kpart.cli.internal;

import dev.kpart.testkit.internal.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A process that runs several command lines at once, so that one start and one signal serve them
 * all. It prints each line's number with its log, and then with its exit code.
 */
final class SideBySide {
  private SideBySide() {}

  static Run.Running start(List<String> lines) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                SideBySide.class.getName()));
    command.addAll(lines);
    return Run.of(command).timeout(Duration.ofMinutes(10)).start();
  }

  public static void main(String[] lines) {
    for (int i = 0; i < lines.length; i++) {
      int number = i;
      new Thread(
              () -> {
                Run.Result result =
                    InProcess.run(
                        List.of(lines[number].split(" +", -1)),
                        log -> System.out.println(number + " " + log));
                System.out.println(number + " exit " + result.exit());
              })
          .start();
    }
  }
}
