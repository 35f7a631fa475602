package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.typed;
import static dev.kpart.cli.internal.InProcess.typedJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import org.junit.jupiter.api.Test;

/** Skew from the figures of Kafka's tools. */
class SkewFiguresTest {
  @Test
  void readsWhatTheRealToolsPrint() {
    String command = "skew -i " + Programs.root().resolve("testdata/figures");

    assertThat(each(typedJson(command + "/get-offsets.txt", ""), "load", "records"))
        .hasSize(6)
        .containsOnly("200");
    JsonNode sizes = typedJson(command + "/log-dirs.txt -t orders", "");
    assertThat(each(sizes, "load", "bytes")).hasSize(6).startsWith("15044", "14979");
    assertThat(each(sizes, "brokers", "partitions")).containsExactly("6", "6", "6");
  }

  @Test
  void judgesOffsetsAmongAPromptAndWarnings() {
    JsonNode report =
        typedJson(
            "skew -i -",
            "$ kafka-get-offsets --topic t\r\nt:1:1000\r\nt:0:7000\r\nt:2:2000\r\n$\r\n");

    assertThat(report.get("summary").asText())
        .isEqualTo("p0 has 70.0% of 10,000 offsets; the ideal is 33.3%");
    assertThat(report.get("cause").asText()).isEqualTo("cannot-tell");
  }

  @Test
  void twoRunsGiveTheOffsetsBetweenThem() {
    JsonNode report = typedJson("skew -i - -n 2", "t:0:9000\nt:1:10\nt:0:9500\nt:1:520\n");

    assertThat(each(report, "load", "records")).containsExactly("500", "510");
    assertThat(report.get("cause").asText()).isEqualTo("even");
  }

  @Test
  void oneOfSeveralTopicsMustBeChosen() {
    String two = "a:0:1\na:1:2\nb:0:3\nb:2:3\n";

    assertThat(typed("skew -i -", two).expectExit(2).err()).contains("a and b");
    assertThat(findings(typedJson("skew -i - -t b", two))).contains("partitions-missing");
  }

  @Test
  void keysThatLookLikeOffsetsStayKeys() {
    assertThat(typedJson("skew -i - -n 4", "user:17:5\nuser:3:9\n").get("keys").asInt())
        .isEqualTo(2);
    assertThat(
            typedJson("skew -i - -n 4 --input-format keys", "t:0:5\nt:1:9\n").get("keys").asInt())
        .isEqualTo(2);
  }

  @Test
  void refusesWhatItWouldMisread() {
    assertThat(typed("skew -i -", "t:0:5\nt:1:7\nt:2:1,000\n").expectExit(2).err())
        .contains("t:2:1,000");
    assertThat(typed("skew -i -", "t:0:5\nt:1:7\nt:0:9\n").expectExit(2).err()).contains("twice");
    assertThat(typed("skew -i -", "{\"brokers\":[{\"broker\":1,\"logDirs\":[").expectExit(2).err())
        .contains("damaged");
  }
}
