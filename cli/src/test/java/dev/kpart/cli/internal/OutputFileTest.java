package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputFileTest {
  @ParameterizedTest
  @CsvSource({
    "--keys-out,",
    "--html,",
    "--keys-out, rw-------",
    "--html, rw-------",
    "--html, rw-rw-r--"
  })
  void aNewFileIsPrivateAndAnOldOneKeepsItsMode(String flag, String mode, @TempDir Path directory)
      throws IOException {
    Path file = directory.resolve("out");
    if (mode != null) {
      Files.writeString(file, "earlier\n".repeat(50_000));
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
    }

    InProcess.typed("audit -i - -n 2 " + flag + " " + file, "0\tann\n1\tann\n").expectExit(1);

    assertThat(file).content().contains("ann").doesNotContain("earlier\nearlier");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo(mode == null ? "rw-------" : mode);
    assertThat(directory.toFile().list()).containsExactly("out");
  }
}
