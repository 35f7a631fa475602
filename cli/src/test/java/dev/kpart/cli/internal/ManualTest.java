package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Manual.matches;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.kpart.internal.Words;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the manual to the code. {@link ManualIT} does so where that takes a broker. */
class ManualTest {
  private static final List<String> OTHER_TOOLS_FLAGS =
      List.of("--jars", "--print-data-log", "--print-headers", "--property");

  static Set<String> commands() {
    return Manual.parser().getSubcommands().keySet();
  }

  @Test
  void examplesShowWhatTheirCommandsPrint() throws IOException {
    assertThat(Manual.examples())
        .filteredOn(example -> !example.needsCluster())
        .isNotEmpty()
        .allSatisfy(Manual.Example::assertPrinted);
  }

  @Test
  void commandLinesParse() throws IOException {
    List<List<String>> examples = new ArrayList<>();
    for (Path page : Manual.pages()) {
      for (String block : matches("(?s)```\\w*\n(.*?)```", Manual.read(page))) {
        block.lines().forEach(line -> examples.addAll(Manual.commands(line.replace("$ ", ""))));
      }
    }
    assertThat(examples).isNotEmpty().allSatisfy(ManualTest::assertParses);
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
    examples.forEach(ManualTest::assertParses);
  }

  @Test
  void everyFlagThatTheProseNamesExists() throws IOException {
    Set<String> flags = new TreeSet<>(OTHER_TOOLS_FLAGS);
    Manual.parser()
        .getSubcommands()
        .values()
        .forEach(command -> flags.addAll(command.getCommandSpec().optionsMap().keySet()));

    for (Path page : Manual.pages()) {
      assertThat(matches("`(--[a-z][a-z-]*)", withoutCode(page))).as("%s", page).isSubsetOf(flags);
    }
  }

  @Test
  void theUsersPagesStayShort() throws IOException {
    assertThat(usersPages().mapToInt(page -> matches("(\\S+)", Manual.read(page)).size()).sum())
        .as("words; detail goes to docs/contributing, and lists to docs/reference")
        .isLessThanOrEqualTo(20_000);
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
  void theReadmeListsEveryPageForUsers() throws IOException {
    assertThat(matches("(?m)^\\| \\[.*]\\(docs/([^/]*)\\) ", Manual.read(Manual.pages().get(0))))
        .containsExactlyInAnyOrderElementsOf(
            usersPages().map(page -> page.getFileName().toString()).toList());
  }

  @Test
  void theTableOfWhatFailsACheckHasEveryCodeThatCanBeAnError() {
    String table =
        Manual.section(Manual.page("runbook.md"), "which-findings-fail-ci")
            .replaceAll("(?m)^[^|].*", "");
    String source = source("core", "audit", "order", "check", "policy", "lag", "groups");
    // Those that a helper makes a finding of count too.
    List<String> errors =
        matches("(?:Code\\.(?=\\w+\\s*\\.error)|finding\\(\\s*\\w+Code\\.)([A-Z0-9_]+)", source);

    assertThat(errors).contains("SPLIT_KEYS", "SLOW_MEMBER");
    assertThat(matches("`([a-z][a-z-]*)`", table))
        .isSubsetOf(FindingCodes.all().map(FindingCode::code).toList())
        .contains("grown")
        .containsAll(
            FindingCodes.all()
                .filter(code -> errors.contains(code.name()))
                .map(FindingCode::code)
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"load.md", "contributing/judging.md"})
  void everyCauseOfLagIsExplained(String page) {
    assertThat(matches("`([a-z][a-z-]*)`", Manual.section(Manual.page(page), "lag")))
        .containsAll(
            EnumSet.complementOf(EnumSet.of(LagReport.Cause.NONE)).stream()
                .map(Words::of)
                .toList());
  }

  @Test
  void everyCodeIsGivenSomewhereAndOnlyThroughTheList() {
    String source =
        Stream.of("core", "formats", "cluster", "cli", "lab", "spark")
            .map(module -> source(module, ".*"))
            .collect(joining());

    assertThat(FindingCodes.all().map(FindingCode::code)).doesNotHaveDuplicates();
    assertThat(matches("Code\\.([A-Z0-9_]+)", source))
        .containsAll(FindingCodes.all().map(FindingCode::name).toList());
    assertThat(matches("Finding(?:\\.\\w+)?\\(\\s*(\"[^\"]*\")", source)).isEmpty();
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

  private static Stream<Path> usersPages() throws IOException {
    return Manual.pages().stream()
        .filter(page -> page.getParent().equals(Programs.root().resolve("docs")));
  }

  /** All the main code of a module in the packages whose last names match. */
  private static String source(String module, String... packages) {
    try (Stream<Path> files = Files.walk(Programs.root().resolve(module + "/src/main/java"))) {
      return files
          .filter(Files::isRegularFile)
          .filter(
              file -> file.getParent().getFileName().toString().matches(String.join("|", packages)))
          .map(Manual::read)
          .collect(joining());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void assertParses(List<String> example) {
    String[] args = example.toArray(String[]::new);
    assertThatCode(() -> Manual.parser(args).parseArgs(args))
        .as("%s", example)
        .doesNotThrowAnyException();
  }

  private static List<String> anchors(Path page) {
    return matches("(?m)^#+ (.*)", withoutCode(page)).stream().map(Manual::anchor).toList();
  }

  private static String withoutCode(Path page) {
    return Manual.read(page).replaceAll("(?s)```.*?```", "");
  }
}
