package dev.kpart.cli.internal;

import dev.kpart.internal.report.FindingCode;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Every feature's codes. They are looked for, so that a new enum needs no entry anywhere. */
final class FindingCodes {
  private static final String INTRODUCTION =
      """
      # Finding codes

      Each finding has a code that stays the same from one release to the next, so that scripts can act on it. Its `subject`
      says what it is about, such as a scheme, a group or a form of key, and is null where the code alone identifies it. Its
      severity depends on the command and on the harm done; each command's page has the details. A code is listed under the
      feature that it belongs to, and other commands may give it too.
      """;

  private FindingCodes() {}

  static Stream<FindingCode> all() {
    return enums().stream().flatMap(FindingCodes::codes);
  }

  static String page() {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    for (Class<?> feature : enums()) {
      page.append("\n## ").append(feature.getSimpleName().replace("Code", ""));
      page.append("\n\n| Code | Meaning |\n|---|---|\n");
      codes(feature).forEach(c -> page.append("| `" + c.code() + "` | " + c.meaning() + " |\n"));
    }
    return page.toString();
  }

  private static Stream<FindingCode> codes(Class<?> feature) {
    return Stream.of(feature.getEnumConstants()).map(FindingCode.class::cast);
  }

  private static List<Class<?>> enums() {
    Path source = Programs.root().resolve("core/src/main/java");
    try (Stream<Path> files = Files.walk(source)) {
      return files
          .map(file -> source.relativize(file).toString())
          .filter(file -> file.endsWith("Code.java"))
          .sorted()
          .<Class<?>>map(file -> load(file.replace(".java", "").replace('/', '.')))
          .filter(type -> type.isEnum() && FindingCode.class.isAssignableFrom(type))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}
