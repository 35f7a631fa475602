package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who wrote, from a dump. The answers are those of testdata/exports/README.md. */
class DumpOriginsTest {
  private static final String EXPORTS = Programs.root() + "/testdata/exports/";

  @ParameterizedTest
  @ValueSource(strings = {"services.jsonl", "services-console.txt", "services-spark.jsonl"})
  void findsTheTelltaleHeaderUnasked(String name) {
    JsonNode audit = audit(EXPORTS + name);

    assertThat(audit.at("/telltale/field").asText()).isEqualTo("header:service");
    assertThat(audit.at("/telltale/value").asText()).isEqualTo("refund-svc");
    assertThat(message(audit, "telltale"))
        .contains("All " + audit.get("misplacedRecords") + " misplaced", "crc32");
  }

  @Test
  void namesTheProducersOfLogSegments() {
    JsonNode audit = audit(EXPORTS + "services-dump-log.txt");

    assertThat(each(audit, "origins", "producerId")).containsExactly("1", "2", "0");
    assertThat(each(audit, "origins", "records")).containsExactly("14", "13", "80");
    assertThat(each(audit, "origins", "scheme")).containsExactly("crc32", "crc32", "murmur2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "services.jsonl",
        "services-console.txt",
        "services-spark.jsonl",
        "services-dump-log.txt"
      })
  void groupsAndRekeysByAFieldOfTheValue(String name) {
    JsonNode audit = audit(EXPORTS + name + " --by value:/app");
    JsonNode skew = InProcess.typedJson("skew --key-from value:/customer -i " + EXPORTS + name, "");

    assertThat(each(audit, "origins", "origin")).containsExactly("refunds", "shop");
    assertThat(each(audit, "origins", "records")).containsExactly("27", "80");
    assertThat(each(skew, "hotKeys", "key"))
        .containsExactlyInAnyOrder("c0", "c1", "c2", "c3", "c4");
    assertThat(skew.get("records").asInt()).isEqualTo(107);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "reference.jsonl",
        "akhq.json",
        "confluent-cli.txt",
        "hex.jsonl",
        "kaf.jsonl",
        "kafbat.json",
        "redpanda-console.json",
        "rpk-pretty.json"
      })
  void readsEachLayoutsHeaders(String name) {
    JsonNode audit = audit(EXPORTS + name + " --by header:via");

    assertThat(
            audit
                .get("origins")
                .valueStream()
                .map(origin -> origin.get("origin").asText() + "=" + origin.get("records")))
        .containsExactlyInAnyOrder("sync=2", "(none)=49");
  }

  @Test
  void readsTheColumnsOfACsvFile(@TempDir Path directory) throws IOException {
    String rows =
        Manual.read(Path.of(EXPORTS, "services-console.txt"))
            .replaceAll(
                "(?m)^.*Partition:(\\d+)\t\\S+\t(service:(.)\\S+)\t(\\S+)\t.*", "$1,$4,\"$2\",$3")
            .replace(",o\n", ",7\n")
            .replace(",r\n", ",8\n");
    Path csv =
        Files.writeString(
            directory.resolve("dump.csv"), "partition,key,headers,producer_id\n" + rows);

    JsonNode audit = audit(csv.toString());

    assertThat(audit.at("/telltale/value").asText()).isEqualTo("refund-svc");
    assertThat(each(audit, "origins", "producerId")).containsExactly("8", "7");
  }

  @Test
  void findsAValuesSchemaIdThatAToolHasDecoded(@TempDir Path directory) throws IOException {
    String akhq =
        Manual.read(Path.of(EXPORTS, "services.jsonl"))
            .replaceAll(
                "\"headers\":\\[\"service\",\"order-svc[^]]*]",
                "\"keySchemaId\":null,\"valueSchemaId\":200")
            .replaceAll("\"headers\":\\[[^]]*]", "\"keySchemaId\":null,\"valueSchemaId\":201")
            .replace("\"payload\"", "\"value\"");

    JsonNode audit = audit(Files.writeString(directory.resolve("akhq.json"), akhq).toString());

    assertThat(message(audit, "telltale")).contains("value schema id 201");
  }

  @Test
  void saysThatAPipeCannotBeReadTwice() {
    String dump = Manual.read(Path.of(EXPORTS, "services.jsonl"));

    assertThat(InProcess.prose(InProcess.typed("audit -i -", dump).expectExit(1)))
        .contains("23 of 40 keys", "read only once")
        .doesNotContain("WHO");
    assertThat(InProcess.typed("audit -i -", dump.replaceAll("\"headers\":\\[[^]]*],", "")).out())
        .doesNotContain("only once");
    assertThat(
            each(
                InProcess.typedJson("skew -i - --key-from header:service", dump),
                "hotKeys",
                "records"))
        .containsExactly("80", "27");
  }

  @Test
  void refusesAFieldThatTheDumpHasLost() {
    assertThat(
            InProcess.typed("audit --by header:service -i " + EXPORTS + "services-dump-log.txt")
                .expectExit(2)
                .err())
        .contains("does not keep the values of headers", "kcat");
    assertThat(InProcess.typed("skew -n 3 --key-from value:/a -i -", "k\n").expectExit(2).err())
        .contains("does not keep the records' values");
  }

  private static JsonNode audit(String input) {
    return InProcess.json(InProcess.typed("audit --format json -i " + input).expectExit(1))
        .at("/topics/0");
  }
}
