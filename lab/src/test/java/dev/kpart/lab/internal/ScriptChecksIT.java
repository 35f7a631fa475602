package dev.kpart.lab.internal;

import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lints every script in the repository, and type-checks the page's. */
class ScriptChecksIT {
  @ParameterizedTest(name = "{0}")
  @CsvSource({"eslint, --max-warnings=0", "tsc, --project lab"})
  void scriptsPass(String tool, String arguments) {
    Programs.require("node");
    Path program = Programs.root().resolve("node_modules/.bin").resolve(tool);
    Programs.require(Files.isExecutable(program), tool + " (npm install)");
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(List.of(arguments.split(" ")));

    Run.of(command).in(Programs.root()).finish().expectExit(0);
  }
}
