package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Programs;
import java.nio.file.Path;
import java.util.List;

/** Reads what release 0.1.0 offered and wrote, from the test data. */
final class Released {
  private Released() {}

  static String text(String file) {
    return Manual.read(Programs.root().resolve(Path.of("testdata/release-0.1.0", file)));
  }

  /** The cells of each line below the header. */
  static List<List<String>> rows(String file) {
    List<List<String>> rows =
        text(file).lines().skip(1).map(line -> List.of(line.split("\t", -1))).toList();
    assertThat(rows).as(file).isNotEmpty();
    return rows;
  }
}
