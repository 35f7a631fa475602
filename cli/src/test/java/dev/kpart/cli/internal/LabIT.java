package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabIT {
  @Test
  void printsItsAddressAndServesThePage() throws IOException {
    try (Run.Running lab = Run.kpart("lab", "--port", "0").start()) {
      Await.until("the lab starts", () -> lab.out().contains("\n") || !lab.process().isAlive());
      String address = lab.out().replaceAll("(?s).*(http://\\S+).*", "$1");

      assertThat(address).as(lab.err()).startsWith("http://127.0.0.1:");
      try (InputStream page = URI.create(address).toURL().openStream()) {
        assertThat(new String(page.readAllBytes(), UTF_8)).contains("<title>kpart lab</title>");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "audit, 1, Partitions over time",
    "skew, 0, Load per partition",
    "grow --to 24, 0, The safe way"
  })
  void htmlIsWrittenBesideTheUsualOutput(
      String command, int exit, String heading, @TempDir Path directory) {
    Path html = directory.resolve("report.html");
    String dump = Programs.root().resolve("testdata/dumps/kcat-J-mixed.jsonl").toString();
    List<String> line = new ArrayList<>(List.of(command.split(" ")));
    line.addAll(List.of("-i", dump, "-n", "12", "--html", html.toString()));

    assertThat(Run.kpart(line).finish().expectExit(exit).out()).contains("kcat-J-mixed.jsonl");
    assertThat(html).content(UTF_8).startsWith("<!doctype html>").contains(heading);
  }
}
