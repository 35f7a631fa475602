package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A script that was written for release 0.2.0 finds all that it used. Additions pass. */
class ReleasedInterfaceIT {
  /** These objects are keyed by users' names, not by fields. */
  private static final Set<String> MAPS = Set.of("assign topics", "migrate settings");

  private static ReleasedScenarios situations;

  @BeforeAll
  static void runEveryCommand() throws IOException {
    situations = new ReleasedScenarios();
  }

  @Test
  void everyFindingCodeRemains() throws IOException {
    List<String> offered = FindingCodes.all().map(FindingCode::code).toList();

    assertThat(
            offered("finding-codes.tsv").stream()
                .map(row -> row.get(0))
                .filter(code -> !offered.contains(code)))
        .as("finding codes that are gone")
        .isEmpty();
  }

  @Test
  void everyFlagRemainsWithItsAliases() {
    Map<String, String> helps = new HashMap<>();
    assertSoftly(
        softly -> {
          for (List<String> row : offered("flags.tsv")) {
            String help = helps.computeIfAbsent(row.get(0), ReleasedInterfaceIT::help);
            List<String> names = List.of(row.get(1).split(" "));
            softly
                .assertThat(
                    flags(help, row.get(2).equals("value")).stream()
                        .anyMatch(flag -> flag.containsAll(names)))
                .as("%s is in the help", row)
                .isTrue();
          }
        });
  }

  @Test
  void everyExitCodeKeepsItsMeaning() {
    assertSoftly(
        softly -> {
          for (List<String> row : offered("exit-codes.tsv")) {
            Run.Result result = situations.of(row.get(0)).get(row.get(1));
            softly
                .assertThat(result.exit())
                .as("%s%n%s", row, result.err())
                .isEqualTo(Integer.parseInt(row.get(2)));
          }
        });
  }

  @Test
  void everyJsonFieldKeepsItsPathAndType() {
    Map<String, Set<String>> printed = new HashMap<>();
    // These have states that no scenario reaches, so their records are asked too.
    ReportFields.REPORTS.stream()
        .filter(report -> !report.commandLine().endsWith("offsets or sizes"))
        .forEach(report -> ReportFields.collect(report.command() + " ", report.type(), printed));
    // These are null only for pasted output, which no released script can have given to lag.
    printed.forEach(
        (field, types) -> {
          if (field.matches("lag (protocol|observedSeconds|.*(in|out)Rate)")) {
            types.remove("null");
          }
        });
    List<List<String>> released = offered("json-fields.tsv");
    for (String command : new TreeSet<>(released.stream().map(row -> row.get(0)).toList())) {
      situations.of(command).values().stream()
          .filter(result -> !result.out().isEmpty())
          .forEach(
              result ->
                  InProcess.json(result)
                      .forEachEntry(
                          (name, value) -> collect(command + " " + name, value, printed)));
    }

    assertSoftly(
        softly -> {
          for (List<String> row : released) {
            String field = row.get(0) + " " + row.get(1);
            List<String> allowed = List.of(row.get(2).split(" or "));
            softly
                .assertThat(printed.getOrDefault(field, Set.of()))
                .as(field)
                .contains(allowed.get(0))
                .isSubsetOf(allowed);
          }
        });
  }

  @Test
  void everyRouteOfTheLabAnswers() throws Exception {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    // One route checks the whole cluster, and would watch every group that other tests have left.
    try (Sandbox cluster = Sandbox.start();
        Run.Running lab =
            Run.kpart("lab", "--port", "0", "-b", cluster.bootstrapServers()).start()) {
      cluster.createTopic("orders", 3);
      Await.until("the lab starts", () -> lab.out().contains("\n") || !lab.process().isAlive());
      URI address = URI.create(Manual.matches("(http://\\S+)", lab.out()).get(0));
      for (List<String> row : offered("routes.tsv")) {
        var body =
            row.get(0).equals("POST")
                ? BodyPublishers.ofString("0\tKH01\n1\tKH02\n")
                : BodyPublishers.noBody();
        var request =
            HttpRequest.newBuilder(address.resolve(row.get(1)))
                .header("Authorization", "Bearer " + address.getQuery().replace("token=", ""))
                .method(row.get(0), body);
        var response = client.send(request.build(), BodyHandlers.ofString());

        assertThat(response.statusCode()).as("%s", row).isEqualTo(200);
        assertThat(response.body()).as("%s", row).contains(row.get(2));
      }
    }
  }

  /** The cells of each line below the header. */
  private static List<List<String>> offered(String file) {
    List<List<String>> rows =
        Manual.read(Programs.root().resolve("testdata/release-0.2.0").resolve(file))
            .lines()
            .skip(1)
            .map(line -> List.of(line.split("\t", -1)))
            .toList();
    assertThat(rows).as(file).isNotEmpty();
    return rows;
  }

  private static String help(String command) {
    return InProcess.typed(command.equals("kpart") ? "--help" : command + " --help")
        .expectExit(0)
        .out();
  }

  /** The names of each flag that takes a value, or of each that takes none. */
  private static List<List<String>> flags(String help, boolean withValue) {
    String line = "(?m)^ {2,6}((?:-[\\w-]+, )*-[\\w-]+)" + (withValue ? "=" : "(?: |$)");
    return Manual.matches(line, help).stream().map(names -> List.of(names.split(", "))).toList();
  }

  /** Notes the type of this field and of all within it. */
  private static void collect(String field, JsonNode node, Map<String, Set<String>> types) {
    String type =
        node.isIntegralNumber() ? "integer" : node.getNodeType().name().toLowerCase(Locale.ROOT);
    types.computeIfAbsent(field, unused -> new HashSet<>()).add(type);
    if (node.isArray()) {
      node.forEach(element -> collect(field + "[]", element, types));
    }
    node.forEachEntry(
        (name, value) -> collect(field + "." + (MAPS.contains(field) ? "*" : name), value, types));
  }
}
