package dev.kpart.cli.internal;

import dev.kpart.plan.SkewReport;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Finds the codes in the source, where findings are made: the same word elsewhere is no code. */
final class FindingCodeLiterals {
  private static final String CALL =
      "(?:Finding\\.(?:error|warning|info)|new Finding|\\bwarn)\\(\\s*";

  private FindingCodeLiterals() {}

  static List<String> all() throws IOException {
    List<String> codes = new ArrayList<>();
    for (String module : List.of("core", "formats", "cluster", "cli")) {
      try (Stream<Path> files = Files.walk(Programs.root().resolve(module + "/src/main/java"))) {
        files
            .filter(Files::isRegularFile)
            .map(Manual::read)
            .forEach(source -> collect(source, codes));
      }
    }
    // Each cause of skew is also the code of its finding.
    for (SkewReport.Cause cause : SkewReport.Cause.values()) {
      codes.add(cause.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }
    return codes;
  }

  private static void collect(String source, List<String> codes) {
    codes.addAll(Manual.matches(CALL + "\"([^\"]+)\"", source));
    for (String constant : Manual.matches(CALL + "([A-Z_]+),", source)) {
      codes.addAll(Manual.matches("String " + constant + " = \"([^\"]+)\"", source));
    }
  }
}
