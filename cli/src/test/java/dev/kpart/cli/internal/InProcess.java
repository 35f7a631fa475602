package dev.kpart.cli.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.testkit.internal.Run;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Consumer;

/** Runs the command in this JVM, which spares a launch. */
final class InProcess {
  private InProcess() {}

  static Run.Result run(List<String> args) {
    return run(args, line -> {});
  }

  /** Runs it, and lets the test act on each line of standard error before the command goes on. */
  static Run.Result run(List<String> args, Consumer<String> onErrorLine) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    PrintWriter watched =
        new PrintWriter(err) {
          @Override
          public void println(String line) {
            super.println(line);
            onErrorLine.accept(line);
          }
        };
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), new PrintWriter(out), watched, false, false);
    int exit = Kpart.run(terminal, args.toArray(String[]::new));
    return new Run.Result(exit, out.toString(), err.toString());
  }

  static JsonNode json(Run.Result result) {
    try {
      return new ObjectMapper().readTree(result.out());
    } catch (IOException e) {
      throw new AssertionError(result.out(), e);
    }
  }

  static List<String> findings(JsonNode report) {
    return report.get("findings").findValuesAsText("code");
  }
}
