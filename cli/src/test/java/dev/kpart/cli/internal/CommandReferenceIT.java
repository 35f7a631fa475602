package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Manual.matches;
import static dev.kpart.cli.internal.Staging.customers;
import static dev.kpart.cli.internal.Staging.hoursAgo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** Holds docs/commands.md, the help and the manual's command lines to the real commands. */
class CommandReferenceIT {
  private static final String REFERENCE = Manual.page("commands.md");

  /** These objects are keyed by users' names, not by fields. */
  private static final Set<String> MAPS = Set.of("topics", "settings");

  static Set<String> commands() {
    return parser().getSubcommands().keySet();
  }

  @Test
  void everyCommandHasASection() {
    assertThat(matches("(?m)^## kpart (.*)", REFERENCE))
        .containsExactlyInAnyOrderElementsOf(commands());
  }

  @ParameterizedTest
  @MethodSource("commands")
  void theFlagsListedAreExactlyThoseTaken(String command) {
    String section = Manual.section(REFERENCE, "kpart-" + command);
    List<String> listed = new ArrayList<>(List.of("-h", "--help", "-V", "--version"));
    Stream.concat(
            Stream.of(section),
            matches("\\(#([a-z-]+)\\)", section).stream().map(to -> Manual.section(REFERENCE, to)))
        .flatMap(text -> Manual.rows(text).stream())
        .forEach(row -> listed.addAll(matches("(?:^|, )(--?[a-zA-Z][a-z-]*)", row.get(0))));

    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            parser().getSubcommands().get(command).getCommandSpec().optionsMap().keySet());
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpFitsTheScreenAndHasExamplesThatParse(String command) {
    Run.Result help = InProcess.typed(command + " --help").expectExit(0);
    assertThat(InProcess.typed("help " + command)).isEqualTo(help);
    List<List<String>> examples =
        help.out()
            .lines()
            .dropWhile(line -> !line.equals("Examples:"))
            .flatMap(line -> Manual.commands(line).stream())
            .toList();

    assertThat(InProcess.prose(help)).startsWith("Usage: kpart " + command);
    assertThat(examples).anyMatch(example -> example.get(0).equals(command));
    examples.forEach(CommandReferenceIT::assertParses);
  }

  @Test
  void theManualsCommandLinesParse() throws IOException {
    List<List<String>> examples = new ArrayList<>();
    for (Path page : Manual.pages()) {
      for (String block : matches("(?s)```\\w*\n(.*?)```", Manual.read(page))) {
        block.lines().forEach(line -> examples.addAll(Manual.commands(line.replace("$ ", ""))));
      }
    }
    assertThat(examples).isNotEmpty().allSatisfy(CommandReferenceIT::assertParses);
  }

  @Test
  void everyJsonFieldIsListed() {
    String topic = SharedBroker.topic("reference", 3, Map.of("cleanup.policy", "compact"));
    Staging.write(topic, customers(0, 300), hoursAgo(2), "value");
    SharedBroker.get().growTopic(topic, 4);
    Staging.write(topic, customers(0, 100), hoursAgo(1), null);
    String other = SharedBroker.topic("reference", 2);
    SharedBroker.write(other, customers(0, 300));
    String group = SharedBroker.uniqueName("reference");
    SharedBroker.commit(group, topic, Map.of(0, 1L));
    String cluster = " --timeout 2m -b " + SharedBroker.bootstrapServers();

    List<String> lines =
        List.of(
            "locate KH01 -n 8 --explain",
            "clients",
            "check -t " + topic + cluster,
            "profiles",
            "audit -t " + topic + " --group " + group + cluster,
            "copartition " + topic + " " + other + cluster,
            "find cust-00004 -t " + topic + cluster,
            "skew -t " + topic + cluster,
            "skew -i - -n 3 --key-column tenant --key-column id",
            "grow -t " + topic + " --to 8 --matrix 4,8" + cluster,
            "assign --group " + group + " --consumers 2 --scenario join,restart" + cluster,
            "lag --observe 1s --group " + group + cluster,
            "unkeyed -n 6 --records 30 --producer all",
            "vectors",
            "migrate -t " + topic + " --to-topic to -n 8 --scheme java --group " + group + cluster,
            "repair -t " + topic + cluster);
    for (String line : lines) {
      Run.Result result = InProcess.typed(line + " --format json", "tenant,id\na,1\nb,2\n");
      Set<String> printed = new TreeSet<>();
      collectFields(InProcess.json(result), printed);
      String listed =
          Manual.section(REFERENCE, "kpart-" + line.split(" ", -1)[0])
              + Manual.section(REFERENCE, "format");

      assertThat(printed)
          .as("%s%n%s", line, result.err())
          .isNotEmpty()
          .isSubsetOf(matches("`(\\w+)(?:\\[])?`", listed));
    }
  }

  private static void collectFields(JsonNode node, Set<String> fields) {
    if (node.isArray()) {
      node.forEach(element -> collectFields(element, fields));
    }
    node.forEachEntry(
        (name, value) -> {
          fields.add(name);
          if (!(value.isObject() && MAPS.contains(name))) {
            collectFields(value, fields);
          }
        });
  }

  private static void assertParses(List<String> example) {
    String[] args = example.toArray(String[]::new);
    assertThatCode(() -> parser(args).parseArgs(args)).as("%s", example).doesNotThrowAnyException();
  }

  private static CommandLine parser(String... args) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    return Kpart.commandLine(
            new Terminal(InputStream.nullInputStream(), nowhere, nowhere, false, false), args)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }
}
