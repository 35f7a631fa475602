package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs the command in this JVM, which spares a launch, and reads what it printed. */
final class InProcess {
  private InProcess() {}

  static Run.Result run(List<String> args) {
    return run(args, line -> {});
  }

  /** Runs it, and lets the test act on each line of standard error before the command goes on. */
  static Run.Result run(List<String> args, Consumer<String> onErrorLine) {
    return run(args, InputStream.nullInputStream(), new StringWriter(), onErrorLine);
  }

  /** Output reaches {@code out} only when the command flushes it, as on a real pipe. */
  static Run.Result run(
      List<String> args, InputStream in, StringWriter out, Consumer<String> onErrorLine) {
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
        new Terminal(in, new PrintWriter(new BufferedWriter(out)), watched, false, false);
    int exit = Kpart.run(terminal, args.toArray(String[]::new));
    return new Run.Result(exit, out.toString(), err.toString());
  }

  /** Runs a command line whose words are separated by single spaces. */
  static Run.Result typed(String commandLine) {
    return typed(commandLine, "");
  }

  static Run.Result typed(String commandLine, String stdin) {
    return run(
        List.of(commandLine.split(" ", -1)),
        new ByteArrayInputStream(stdin.getBytes(UTF_8)),
        new StringWriter(),
        line -> {});
  }

  static JsonNode typedJson(String commandLine, String stdin) {
    return json(typed(commandLine + " --format json", stdin).expectExit(0));
  }

  /** Runs a command on the shared broker. */
  static Run.Result ask(String command, String... args) {
    return run(
        List.of(plus(args, command, "-b", SharedBroker.bootstrapServers(), "--timeout", "2m")));
  }

  static JsonNode askJson(int exit, String command, String... args) {
    return json(ask(command, plus(args, "--format", "json")).expectExit(exit));
  }

  /** The JSON of one topic's audit. */
  static JsonNode audit(int exit, String topic, String... flags) {
    return askJson(exit, "audit", plus(flags, "-t", topic)).at("/topics/0");
  }

  /** For commands that each wait for the same thing. */
  static <T> CompletableFuture<T> inParallel(Supplier<T> command) {
    return CompletableFuture.supplyAsync(command, task -> new Thread(task).start());
  }

  static JsonNode json(Run.Result result) {
    try {
      return new ObjectMapper().readTree(result.out());
    } catch (IOException e) {
      throw new AssertionError(result.out() + result.err(), e);
    }
  }

  /**
   * Standard output, with line breaks and indents as single spaces. All but a command to paste must
   * fit 80 columns.
   */
  static String prose(Run.Result result) {
    assertThat(result.out().lines().filter(line -> !line.matches(" +kpart .*")))
        .allSatisfy(line -> assertThat(line).hasSizeLessThan(81));
    return result.out().replaceAll("\\s+", " ");
  }

  /** One field of each element of an array, as text. */
  static List<String> each(JsonNode parent, String array, String field) {
    return parent.get(array).valueStream().map(element -> element.get(field).asText()).toList();
  }

  static List<String> findings(JsonNode report) {
    return each(report, "findings", "code");
  }

  /** The one finding that has this code. */
  static JsonNode finding(JsonNode report, String code) {
    List<JsonNode> matching =
        report
            .get("findings")
            .valueStream()
            .filter(finding -> finding.get("code").asText().equals(code))
            .toList();
    assertThat(matching).as("%s in %s", code, report.get("findings")).hasSize(1);
    return matching.get(0);
  }

  static String message(JsonNode report, String code) {
    return finding(report, code).get("message").asText();
  }

  /** Each as "murmur2:12". */
  static List<String> writers(JsonNode audit) {
    return audit
        .get("writers")
        .valueStream()
        .map(w -> w.get("scheme").asText() + ":" + w.get("partitions"))
        .toList();
  }

  private static String[] plus(String[] rest, String... first) {
    return Stream.concat(Stream.of(first), Stream.of(rest)).toArray(String[]::new);
  }
}
