package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.testkit.internal.Run.Result;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Runs a command line in this JVM. Its words are separated by single spaces. */
final class TypedCommand {
  private TypedCommand() {}

  static Result run(String commandLine) {
    return run(commandLine, "");
  }

  static Result run(String commandLine, String stdin) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(stdin.getBytes(UTF_8)),
            new PrintWriter(out),
            new PrintWriter(err),
            false,
            false);
    int exit = Kpart.run(terminal, commandLine.split(" ", -1));
    return new Result(exit, out.toString(), err.toString());
  }

  static JsonNode json(String commandLine, String stdin) throws IOException {
    return new ObjectMapper()
        .readTree(run(commandLine + " --format json", stdin).expectExit(0).out());
  }
}
