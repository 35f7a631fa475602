package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the manual's Markdown, for the tests that keep it true. */
final class Manual {
  private Manual() {}

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Programs.root().resolve("docs"))) {
      return Stream.concat(
              Stream.of(Programs.root().resolve("README.md")),
              docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  /** Holds a page to what the code generates. With -Dkpart.generate it writes the page first. */
  static void assertGenerated(String name, String expected) throws IOException {
    if (System.getProperty("kpart.generate") != null) {
      Files.writeString(Programs.root().resolve("docs").resolve(name), expected);
    }
    assertThat(page(name)).as("%s; -Dkpart.generate rewrites it", name).isEqualTo(expected);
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

  /** The cells of each table row that starts with code. */
  static List<List<String>> rows(String text) {
    return text.lines()
        .filter(line -> line.startsWith("| `"))
        .map(line -> matches("\\|([^|]*)(?=\\|)", line.replace("`", "")))
        .map(cells -> cells.stream().map(String::strip).toList())
        .toList();
  }

  /** The first group of every match. */
  static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** The arguments of the kpart command in a shell line, which may be part of a pipeline. */
  static List<List<String>> commands(String shellLine) {
    return matches("(?:^|\\| )(?:\\./)?kpart ([^|>#]*)", shellLine.strip()).stream()
        .map(command -> matches("('[^']*'|\\S+)", command))
        .map(words -> words.stream().map(word -> word.replace("'", "")).toList())
        .toList();
  }
}
