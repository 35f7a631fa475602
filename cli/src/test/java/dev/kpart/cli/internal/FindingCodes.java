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
  private FindingCodes() {}

  static Stream<FindingCode> all() {
    return enums().stream().flatMap(FindingCodes::codes);
  }

  static String text() {
    StringBuilder text = new StringBuilder();
    for (Class<?> feature : enums()) {
      text.append("\n## " + feature.getSimpleName().replace("Code", "") + "\n\n")
          .append(
              Manual.table(
                  "Code, Meaning",
                  codes(feature).map(c -> Manual.row("`" + c.code() + "`", c.meaning()))));
    }
    return text.toString();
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
