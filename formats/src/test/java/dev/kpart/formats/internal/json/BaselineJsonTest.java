package dev.kpart.formats.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Finding;
import dev.kpart.Schemes;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.check.Accepted;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.check.Measured;
import dev.kpart.internal.check.Size;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.writers.KnownWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BaselineJsonTest {
  private static final Path SAVED =
      Path.of(System.getProperty("kpart.root"), "testdata/baselines/version-1.json");

  @TempDir private Path dir;

  @Test
  void opensVersionOneAndSavesItWithoutItsKey() throws IOException {
    Baseline baseline = BaselineJson.read(SAVED);

    assertThat(baseline.topics()).hasSize(6);
    assertThat(baseline.topic("orders").orElseThrow().writers())
        .containsExactly(
            new KnownWriter(Schemes.CRC32, 12, null), new KnownWriter(Schemes.MURMUR2, 12, null));
    assertThat(baseline.topic("accounts").orElseThrow().findings())
        .containsExactly(
            new Accepted(
                "grown",
                "8",
                Finding.Severity.ERROR,
                Instant.parse("2026-12-26T20:16:00.629Z"),
                Size.UNKNOWN));
    assertThat(baseline.ofGroup("billing"))
        .extracting(Accepted::code)
        .containsExactly("no-consumer");
    Measured hot = Measured.of(AuditCode.HOT_KEY.warning("", null).about("cust-00004"));
    assertThat(written(baseline)).doesNotContain("cust-00004");
    for (Baseline opened : List.of(baseline, read(written(baseline)))) {
      assertThat(opened.topic("clicks").orElseThrow().findings())
          .singleElement()
          .matches(one -> one.covers(hot));
    }
  }

  @Test
  void opensVersionTwoAndWritesItAsItWas() {
    Path saved = SAVED.resolveSibling("version-2.json");
    Baseline baseline = BaselineJson.read(saved);
    Baseline.Topic orders = baseline.topic("orders").orElseThrow();

    assertThat(orders.main()).isEqualTo(new KnownWriter(Schemes.MURMUR2, 12, null));
    assertThat(orders.keyForms()).containsExactly(KeyForm.TEXT);
    assertThat(baseline.topic("clicks").orElseThrow().findings().get(0).size().records())
        .isEqualTo(0.25);
    assertThat(saved).hasContent(written(baseline));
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

    assertThat(baseline.topic("t").orElseThrow().writers())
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
          "version": 1            | "version": 3, "new": 1   | has version 3, but this kpart reads only up to version 2
          "version": 1,           | ''                       | it has no version
          "groups": [             | <<<<<<< HEAD             | it is not JSON at line
          "scheme": "crc32"       | "scheme": "crc33"        | Unknown scheme "crc33"
          "overBy"                | "overby"                 | /topics/0/findings/0/overby
          "overBy": "2026         | "overBy": "x2026         | could not be parsed
          "code": "grown",        | ''                       | /topics/0/findings/0/code
          "partitions": 12,       | "partitions": 0,         | is damaged
          "severity": "warning"   | "severity": "mild"       | "mild" is no severity
          "topic": "clicks"       | "topic": "orders"        | "orders" is listed twice
          "severity": "warning"   | "keyShare": 2, "severity": "warning" | at most 1, but is 2.0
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
