package dev.kpart.formats.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Finding;
import dev.kpart.Schemes;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.baseline.Accepted;
import dev.kpart.internal.baseline.Baseline;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.writers.KnownWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BaselineJsonTest {
  private static final Path SAVED =
      Path.of(System.getProperty("kpart.root"), "testdata/baselines/version-1.json");

  @TempDir private Path dir;

  @Test
  void opensVersionOneAndWritesItAsItWas() {
    Baseline baseline = BaselineJson.read(SAVED);

    assertThat(baseline.topics()).hasSize(6);
    assertThat(baseline.writersOf("orders"))
        .containsExactly(
            new KnownWriter(Schemes.CRC32, 12, null), new KnownWriter(Schemes.MURMUR2, 12, null));
    assertThat(baseline.ofTopic("accounts"))
        .containsExactly(
            new Accepted(
                "grown", "8", Finding.Severity.ERROR, Instant.parse("2026-12-26T20:16:00.629Z")));
    assertThat(baseline.ofGroup("billing"))
        .extracting(Accepted::code)
        .containsExactly("no-consumer");
    assertThat(SAVED).hasContent(written(baseline));
  }

  @Test
  void keepsLayoutsAndWritersThatAreNoScheme() throws IOException {
    Baseline baseline =
        read(
            """
            {"version": 1, "groups": [], "topics": [{"topic": "t", "partitions": 4, "findings": [], "writers": [
              {"scheme": "other"}, {"scheme": "murmur2", "partitions": 4, "keyLayout": "%s"}]}]}
            """
                .formatted(KeyCodecs.LAYOUTS.get(0).id()));

    assertThat(baseline.writersOf("t"))
        .containsExactly(
            KnownWriter.OTHER, new KnownWriter(Schemes.MURMUR2, 4, KeyCodecs.LAYOUTS.get(0).id()));
    assertThat(read(written(baseline))).isEqualTo(baseline);
  }

  @Test
  void readsItAsWindowsSavesIt() throws IOException {
    assertThat(read("\ufeff" + Files.readString(SAVED).replace("\n", "\r\n")))
        .isEqualTo(BaselineJson.read(SAVED));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version": 1            | "version": 2, "new": 1   | has version 2, but this kpart reads only up to version 1
          "version": 1,           | ''                       | it has no version
          "groups": [             | <<<<<<< HEAD             | it is not JSON at line
          "scheme": "crc32"       | "scheme": "crc33"        | Unknown scheme "crc33"
          "overBy"                | "overby"                 | /topics/0/findings/0/overby
          "overBy": "2026         | "overBy": "x2026         | could not be parsed
          "code": "grown",        | ''                       | /topics/0/findings/0/code
          "partitions": 12,       | "partitions": 0,         | is damaged
          "severity": "warning"   | "severity": "mild"       | "mild" is no severity
          "topic": "clicks"       | "topic": "orders"        | "orders" is listed twice
          "findings": []          | "findings": [null]       | /topics/2/findings/0
          """)
  void refusesADamagedOrLaterFileAndSaysWhy(String original, String changed, String expected)
      throws IOException {
    String text = Files.readString(SAVED).replace(original, changed);

    assertThatThrownBy(() -> read(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(expected)
        .hasMessageContaining("baseline.json");
  }

  @Test
  void refusesEveryCutOffFile() throws IOException {
    String whole = Files.readString(SAVED).strip();
    for (int length = 0; length < whole.length(); length += 7) {
      String text = whole.substring(0, length);
      assertThatThrownBy(() -> read(text))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("is damaged");
    }
  }

  private Baseline read(String text) throws IOException {
    return BaselineJson.read(Files.writeString(dir.resolve("baseline.json"), text));
  }

  private static String written(Baseline baseline) {
    StringWriter out = new StringWriter();
    BaselineJson.write(baseline, out);
    return out.toString();
  }
}
