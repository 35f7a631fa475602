package dev.kpart.cli.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Reads and writes the manual's Markdown, for the tests that keep it true. */
final class Manual {
  private Manual() {}

  /** The README, the changelog and everything in docs. */
  static List<Path> pages() throws IOException {
    try (Stream<Path> docs =
        Files.walk(Programs.root().resolve("docs"), FileVisitOption.FOLLOW_LINKS)) {
      return Stream.concat(
              Stream.of("README.md", "CHANGELOG.md").map(Programs.root()::resolve),
              docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  /** A {@code console} block: a command, and what it prints with "..." for what is left out. */
  record Example(List<String> args, String output) {
    boolean needsCluster() {
      return args.contains("-t");
    }

    void assertPrinted(String... moreArgs) {
      String root = Programs.root() + "/";
      List<String> all = new ArrayList<>();
      args.forEach(word -> all.add(word.startsWith("testdata/") ? root + word : word));
      all.addAll(List.of(moreArgs));
      Run.Result result = InProcess.run(all);
      // The longer path of a dump moves the line breaks.
      assertThat(oneLine(result.out().replace(root, "")))
          .as("%s%n%s%s", args, result.out(), result.err())
          .matches(
              Stream.of(oneLine(output).split(" ?\\.\\.\\. ?", -1))
                  .map(Pattern::quote)
                  .collect(joining(".*")));
    }

    private static String oneLine(String text) {
      return text.strip().replaceAll("\\s+", " ");
    }
  }

  static List<Example> examples() throws IOException {
    return pages().stream()
        .flatMap(page -> matches("(?s)```console\n\\$ (.*?)```", read(page)).stream())
        .map(block -> block.split("\n", 2))
        .map(block -> new Example(commands(block[0]).get(0), block[1]))
        .toList();
  }

  static CommandLine parser(String... args) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    return Kpart.commandLine(
            new Terminal(InputStream.nullInputStream(), nowhere, nowhere, false, false), args)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  static String page(String name) {
    return read(Programs.root().resolve("docs").resolve(name));
  }

  static String read(Path page) {
    try {
      return Files.readString(page);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The text under the heading that has this anchor, up to the next heading. */
  static String section(String text, String anchor) {
    return Stream.of(text.split("(?m)^#+ ", -1))
        .filter(section -> anchor(section.lines().findFirst().orElse("")).equals(anchor))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No heading for #" + anchor));
  }

  static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9 _-]", "").replace(' ', '-');
  }

  /** A table under headings that have commas between them. */
  static String table(String headings, Stream<String> rows) {
    String[] cells = headings.split(", ", -1);
    return row(cells) + "|---".repeat(cells.length) + "|\n" + rows.collect(joining());
  }

  static String row(String... cells) {
    return Stream.of(cells).map(c -> c.replace("|", "\\|")).collect(joining(" | ", "| ", " |\n"));
  }

  static String codes(List<String> words) {
    return words.stream().map(word -> "`" + word + "`").collect(joining(", "));
  }

  /** The first group of every match. */
  static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** The arguments of the kpart command in a shell line, which may be part of a pipeline. */
  static List<List<String>> commands(String shellLine) {
    return matches("(?:^|\\| )(?:\\./)?kpart ((?:'[^']*'|[^|>#])*)", shellLine.strip()).stream()
        .map(command -> matches("('[^']*'|\\S+)", command))
        .map(words -> words.stream().map(word -> word.replace("'", "")).toList())
        .toList();
  }
}
