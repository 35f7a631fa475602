package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Manual.matches;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kpart.Clients;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
  @Test
  void consoleBlocksShowWhatTheirCommandsPrint() throws IOException {
    String root = Programs.root() + "/";
    List<String> blocks = new ArrayList<>();
    for (Path page : Manual.pages()) {
      blocks.addAll(matches("(?s)```console\n\\$ (.*?)```", Manual.read(page)));
    }

    assertThat(blocks).anyMatch(block -> block.startsWith("kpart audit"));
    for (String block : blocks) {
      String[] commandAndOutput = block.replace("testdata/", root + "testdata/").split("\n", 2);
      List<String> args =
          Manual.commands(block.lines().findFirst().orElseThrow()).get(0).stream()
              .map(word -> word.startsWith("testdata/") ? root + word : word)
              .toList();
      // The longer path of the dump moves the line breaks.
      assertThat(InProcess.run(args).out()).isEqualToNormalizingWhitespace(commandAndOutput[1]);
    }
  }

  @Test
  void relativeLinksResolve() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : Manual.pages()) {
      for (String link : matches("]\\((?!https?:)([^)\\s]+)\\)", withoutCode(page))) {
        String[] parts = link.split("#", -1);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        if (!Files.exists(target) || (parts.length > 1 && !anchors(target).contains(parts[1]))) {
          broken.add(page.getFileName() + ": " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    List<Path> pages = Manual.pages();

    assertThat(matches("(?m)^\\| \\[.*]\\(docs/(.*)\\) ", Manual.read(pages.get(0))))
        .containsExactlyInAnyOrderElementsOf(
            pages.stream().skip(1).map(page -> page.getFileName().toString()).toList());
  }

  @Test
  void theClientTableIsTheOneInTheCode() {
    assertThat(clientsRows("the-client-table"))
        .containsExactlyElementsOf(
            Clients.all().stream()
                .map(
                    client ->
                        List.of(
                            client.name(),
                            client.library() + " " + client.version(),
                            client.setting(),
                            Objects.toString(client.scheme(), "none"),
                            client.nullKey(),
                            Objects.toString(client.fix(), ""),
                            client.evidence(),
                            Objects.toString(client.note(), "")))
                .toList());
  }

  @Test
  void everySchemeIsDescribed() {
    assertThat(clientsRows("schemes").stream().map(row -> Schemes.named(row.get(0))))
        .containsExactlyElementsOf(Schemes.all());
  }

  @Test
  void schemesAgreeAsOftenAsTheTableSays() {
    SplittableRandom random = new SplittableRandom(1);
    List<byte[]> keys =
        Stream.generate(() -> new UUID(random.nextLong(), random.nextLong()))
            .map(id -> Key.of(id.toString()).bytes())
            .limit(50_000)
            .toList();
    List<String> counts = matches("\\| (\\d+) (?=.*\n\\|---)", Manual.page("clients.md"));

    assertThat(clientsRows("how-often-schemes-agree"))
        .isNotEmpty()
        .allSatisfy(
            row -> {
              Scheme one = Schemes.named(row.get(0));
              Scheme other = Schemes.named(row.get(1));
              for (int column = 2; column < row.size(); column++) {
                int n = Integer.parseInt(counts.get(column - 2));
                long same =
                    keys.stream().filter(k -> one.partition(k, n) == other.partition(k, n)).count();
                assertThat(100.0 * same / keys.size())
                    .isCloseTo(Double.parseDouble(row.get(column)), within(1.0));
              }
            });
  }

  @Test
  void theListOfFindingCodesIsTheOneInTheCode() throws IOException {
    Manual.assertGenerated("findings.md", FindingCodes.page());
    assertThat(FindingCodes.all().map(FindingCode::code)).doesNotHaveDuplicates();
  }

  @Test
  void everyOtherTableOfFindingsNamesRealCodes() throws IOException {
    List<String> listed = new ArrayList<>();
    for (Path page : Manual.pages()) {
      for (String table :
          matches("(?m)^\\| (?:Code \\| Severity|Finding) .*\n((?:\\|.*\n)+)", Manual.read(page))) {
        Manual.rows(table).forEach(row -> listed.addAll(List.of(row.get(0).split(", ", -1))));
      }
    }
    assertThat(listed)
        .contains("grown", "group-lag")
        .isSubsetOf(FindingCodes.all().map(FindingCode::code).toList());
  }

  @Test
  void everyCodeIsGivenSomewhereAndOnlyThroughTheList() throws IOException {
    StringBuilder source = new StringBuilder();
    for (String module : List.of("core", "formats", "cluster", "cli", "lab", "spark")) {
      try (Stream<Path> files = Files.walk(Programs.root().resolve(module + "/src/main/java"))) {
        files.filter(Files::isRegularFile).map(Manual::read).forEach(source::append);
      }
    }
    assertThat(matches("Code\\.([A-Z0-9_]+)", source.toString()))
        .containsAll(FindingCodes.all().map(FindingCode::name).toList());
    assertThat(matches("Finding(?:\\.\\w+)?\\(\\s*(\"[^\"]*\")", source.toString())).isEmpty();
  }

  @Test
  void theLibrarysAuditExamplesAreOnesThatRun() {
    List<String> examples =
        matches(
            "(?s)```java\n(.*?)```",
            Manual.section(Manual.page("library.md"), "auditing-from-a-test"));

    assertThat(examples).hasSize(2);
    assertThat(
            Manual.read(
                Programs.root().resolve(".ci/library-user/src/main/java/example/Example.java")))
        .containsIgnoringWhitespaces(examples.get(0));
    assertThat(
            Manual.read(
                Programs.root()
                    .resolve("cluster/src/test/java/dev/kpart/cluster/LiveAuditIT.java")))
        .containsIgnoringWhitespaces(examples.get(1));
  }

  private static List<List<String>> clientsRows(String anchor) {
    return Manual.rows(Manual.section(Manual.page("clients.md"), anchor));
  }

  private static List<String> anchors(Path page) {
    return matches("(?m)^#+ (.*)", withoutCode(page)).stream().map(Manual::anchor).toList();
  }

  private static String withoutCode(Path page) {
    return Manual.read(page).replaceAll("(?s)```.*?```", "");
  }
}
