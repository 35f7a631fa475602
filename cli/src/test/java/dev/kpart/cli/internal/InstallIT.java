package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive as a user gets it: unpacked under a path with spaces, and run through a symlink. */
class InstallIT {
  private static final String NAME = "kpart-" + System.getProperty("kpart.version");
  private static final Path TAR = Programs.root().resolve("cli/target/" + NAME + ".tar.gz");

  @TempDir private static Path directory;
  private static Path home;
  private static Path link;

  @BeforeAll
  static void unpack() throws IOException {
    assumeTrue(System.getProperty("quick") == null, "-Dquick builds no archive");
    Path parent = Files.createDirectory(directory.resolve("my tools"));
    Run.of("tar", "-xzf", TAR.toString(), "-C", parent.toString()).finish().expectExit(0);
    home = parent.resolve(NAME);
    link = Files.createSymbolicLink(directory.resolve("kpart"), home.resolve("bin/kpart"));
  }

  @Test
  void theDemoRunsOnThisJdk() throws IOException {
    assertDemoRuns(System.getProperty("java.home"));
  }

  @Test
  void theDemoRunsOnJava25() throws IOException {
    Optional<String> jdk =
        Optional.ofNullable(System.getenv("KPART_TEST_JDK25"))
            .or(
                () ->
                    Stream.ofNullable(new File("/usr/lib/jvm").listFiles())
                        .flatMap(Stream::of)
                        .filter(installed -> installed.getName().contains("25"))
                        .map(File::getPath)
                        .findFirst());
    Programs.require(jdk.isPresent(), "JDK 25 (KPART_TEST_JDK25)");

    assertThat(Run.of(jdk.orElseThrow() + "/bin/java", "-version").finish().err())
        .contains("version \"25");
    assertDemoRuns(jdk.orElseThrow());
  }

  @Test
  void theZipHasTheSameFiles() throws IOException {
    List<String> inTar = files(Run.of("tar", "-tzf", TAR.toString()).finish().out().lines());

    try (ZipFile zip = new ZipFile(TAR.resolveSibling(NAME + ".zip").toFile())) {
      assertThat(files(zip.stream().map(ZipEntry::getName)))
          .containsExactlyInAnyOrderElementsOf(inTar)
          .contains(
              "bin/kpart",
              "bin/kpart.cmd",
              "plugins/" + NAME.replace("kpart", "kpart-producer") + ".jar",
              "LICENSE",
              "README.md",
              "docs/runbook.md",
              "docs/reference/commands.md");
    }
  }

  @Test
  void theNoticesCoverEveryJar() throws IOException {
    String notices = Files.readString(home.resolve("THIRD-PARTY-NOTICES.txt"));
    List<String> covered =
        Manual.matches("(?m)^  (\\S+)  ", notices).stream()
            .map(name -> name.replace("*", ".*") + "-\\d.*")
            .toList();

    assertThat(
            Stream.of("lib", "lib/logins")
                .flatMap(folder -> Stream.of(home.resolve(folder).toFile().list())))
        .filteredOn(file -> file.endsWith(".jar") && !file.startsWith("kpart"))
        .isNotEmpty()
        .allMatch(jar -> covered.stream().anyMatch(jar::matches));
  }

  /** Presses Tab in a real interactive shell, where kpart stands for a command that echoes. */
  @ParameterizedTest
  @CsvSource({"bash, --norc", "zsh, -f"})
  void completionOffersCommandsAndFlags(String shell, String plain) throws IOException {
    Programs.require(shell);
    Programs.require("script");
    Path profiles = Files.createDirectories(directory.resolve("config/kpart"));
    Files.writeString(profiles.resolve("staging.properties"), "");
    String typed =
        """
        source "$COMPLETION"; kpart() { echo "ran <$*>"; }
        kpart copar\t
        kpart audit --all-g\t
        kpart audit --profile sta\t
        exit
        """;

    assertThat(
            Run.of("script", "-qec", shell + " " + plain + " -i", "/dev/null")
                .env("COMPLETION", home.resolve("completion/kpart." + shell).toString())
                .env("HOME", directory.toString())
                .env("XDG_CONFIG_HOME", directory.resolve("config").toString())
                .env("TERM", "xterm")
                .stdin(typed)
                .finish()
                .out())
        .contains("ran <copartition>", "ran <audit --all-groups>", "ran <audit --profile staging>");
  }

  private static void assertDemoRuns(String javaHome) throws IOException {
    Path temporary = Files.createTempDirectory(directory, "tmp");
    Run.Result demo =
        Run.of(link.toString(), "demo")
            .env("JAVA_HOME", javaHome)
            .env("KPART_OPTS", "-Djava.io.tmpdir=" + temporary)
            .in(directory)
            .finish();

    assertThat(demo.expectExit(0).out())
        .containsSubsequence(
            "OK",
            "payments",
            "FAIL",
            "orders",
            "crc32",
            "FAIL",
            "accounts",
            "6 -> 8",
            "billing REORDERED",
            "trips-key",
            "use.schema.id");
    String shown =
        Files.readString(home.resolve("README.md"))
            .replaceFirst("(?s).*?(\\$ kpart audit -t orders.*?)```.*", "$1");
    assertThat(demo.out())
        .as("the README's example")
        .containsSubsequence(shown.split("\\.\\.\\.\n", -1));
    assertThat(temporary).isEmptyDirectory();
    assertThat(demo.err()).as("no warning from the JVM").hasLineCount(1);
    // The launcher makes it in the background, which must end before the directory is deleted.
    Await.until("the start-up archive is made", InstallIT::hasOnlyFinishedStartUpArchives);
  }

  private static boolean hasOnlyFinishedStartUpArchives() {
    File[] archives = home.resolve("lib").toFile().listFiles((lib, name) -> name.contains(".jsa"));
    return archives.length > 0
        && Stream.of(archives).allMatch(f -> f.getName().endsWith(".jsa") && f.length() > 0);
  }

  private static List<String> files(Stream<String> entries) {
    return entries
        .filter(entry -> !entry.endsWith("/"))
        .map(entry -> Path.of(NAME).relativize(Path.of(entry)).normalize().toString())
        .toList();
  }
}
