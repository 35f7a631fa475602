package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;

/** What a command said when it was run in this process against a real broker. */
record Answer(int exit, String out, String err) {
  static Answer of(List<String> args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintWriter(out),
            new PrintWriter(err),
            false,
            false);
    int exit = Kpart.run(terminal, args.toArray(String[]::new));
    return new Answer(exit, out.toString(), err.toString());
  }

  /** Runs a command on the shared broker. */
  static Answer ask(String command, String... args) {
    List<String> line =
        new ArrayList<>(List.of(command, "-b", SharedBroker.bootstrapServers(), "--timeout", "2m"));
    line.addAll(List.of(args));
    return of(line);
  }

  static JsonNode json(int exit, String command, String... args) {
    List<String> line = new ArrayList<>(List.of("--format", "json"));
    line.addAll(List.of(args));
    return ask(command, line.toArray(String[]::new)).exits(exit).json();
  }

  JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (JsonProcessingException e) {
      throw new AssertionError(out + err, e);
    }
  }

  /** The JSON of one topic's audit. */
  static JsonNode audit(int exit, String topic, String... flags) {
    List<String> line = new ArrayList<>(List.of("-t", topic));
    line.addAll(List.of(flags));
    return json(exit, "audit", line.toArray(String[]::new)).at("/topics/0");
  }

  /** One field of each element of an array, as text. */
  static List<String> each(JsonNode parent, String array, String field) {
    return parent.get(array).valueStream().map(element -> element.get(field).asText()).toList();
  }

  static List<String> codes(JsonNode report) {
    return each(report, "findings", "code");
  }

  /** Each as "murmur2:12". */
  static List<String> writers(JsonNode audit) {
    return audit
        .get("writers")
        .valueStream()
        .map(w -> w.get("scheme").asText() + ":" + w.get("partitions"))
        .toList();
  }

  Answer exits(int expected) {
    assertThat(exit).as("%s%s", out, err).isEqualTo(expected);
    return this;
  }

  /** Standard output with its line breaks and indents as single spaces. */
  String prose() {
    assertThat(out.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(80));
    return out.replaceAll("\\s+", " ");
  }
}
