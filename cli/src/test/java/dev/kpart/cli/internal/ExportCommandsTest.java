package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands on other tools' exports. The answers are those of testdata/exports/README.md. */
class ExportCommandsTest {
  private static final String EXPORTS = Programs.root() + "/testdata/exports/";
  private static final String REFERENCE = EXPORTS + "reference.jsonl";

  @ParameterizedTest
  @CsvSource({
    "reference.jsonl,",
    "akhq.json,",
    "dump-log.txt,",
    "hex.jsonl,",
    "kafbat.json,",
    "kafkactl.json,",
    "redpanda-console.json,",
    "rpk-lines.jsonl,",
    "rpk-pretty.json,",
    "spark.jsonl,",
    "confluent-cli.txt, tombstones",
    "kaf.jsonl, tombstones",
    "kafkactl.txt, times and offsets",
    "ksqldb.txt, offsets",
    "rest-proxy.json, times"
  })
  void everyCommandGivesTheReferencesFigures(String name, String lost) {
    String file = EXPORTS + name;
    JsonNode audit = run(1, "audit -i " + file).at("/topics/0");

    assertThat(
            Stream.of("partitions", "records", "keys", "nullKeys", "splitKeys")
                .map(field -> audit.get(field).asInt()))
        .containsExactly(12, 51, 33, 2, 9);
    assertThat(InProcess.writers(audit)).containsExactly("murmur2:12", "crc32:12");
    assertThat(findings(audit).contains("zombie-keys"))
        .isEqualTo(lost == null || lost.equals("offsets"));
    if (lost != null) {
      assertThat(message(audit, "export-layout")).contains("has lost the " + lost + ",");
    }
    assertThat(InProcess.each(run(0, "skew -i " + file), "load", "records"))
        .isEqualTo(InProcess.each(run(0, "skew -i " + REFERENCE), "load", "records"));
    assertThat(run(0, "grow --to 24 -i " + file).get("movedKeys"))
        .isNotNull()
        .isEqualTo(run(0, "grow --to 24 -i " + REFERENCE).get("movedKeys"));
    assertThat(run(0, "locate -n 12 -i " + file).get("placements"))
        .hasSize(51)
        .containsExactlyInAnyOrderElementsOf(
            run(0, "locate -n 12 -i " + REFERENCE).get("placements"));
    JsonNode joined = run(1, "copartition -i " + file + " -i " + REFERENCE);
    assertThat(joined.get("sharedKeys").asInt()).isEqualTo(33);
    assertThat(joined.get("mismatchedKeys").asInt()).isEqualTo(9);
  }

  @Test
  void kafsTextIsRefusedWithTheCommandThatMakesItsJson() {
    assertThat(InProcess.typed("audit -i " + EXPORTS + "kaf.txt").expectExit(2).err())
        .contains("kaf's text", "kaf consume TOPIC --output json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"decoded-base64-kafkactl.json", "decoded-long-ksqldb.txt"})
  void aDecodedKeyIsTurnedBackIntoItsBytes(String name) {
    JsonNode audit = run(0, "audit -i " + EXPORTS + name).at("/topics/0");

    assertThat(audit.get("verdict").asText()).isEqualTo("ok");
    assertThat(audit.get("keys").asInt()).isEqualTo(20);
    assertThat(InProcess.writers(audit)).containsExactly("murmur2:12");
  }

  @ParameterizedTest
  @ValueSource(strings = {"audit", "audit -n 12", "skew -n 12", "grow -n 12 --to 24"})
  void lostBytesAreNotBlamedOnTheProducer(String command) {
    String said =
        InProcess.prose(InProcess.typed(command + " -i " + EXPORTS + "decoded-avro-rpk.jsonl"));

    assertThat(said)
        .contains("may be lost")
        .doesNotContain("own partitioner", "custom partitioner", "names the partition");
  }

  @Test
  void noOffsetIsCalledSafeWithoutTimes() {
    String dump = Manual.read(Programs.root().resolve("testdata/dumps/kcat-J-grown.jsonl"));

    assertThat(InProcess.typed("audit -i -", dump).out()).contains("SAFE");
    assertThat(InProcess.typed("audit -i -", dump.replaceAll("\"ts\":\\d+,", "")).out())
        .contains("11 of 18 keys")
        .doesNotContain("SAFE");
  }

  @ParameterizedTest
  @CsvSource({
    "README.md, sentences",
    "docs/lab.png, image/png",
    "testdata/keys/expected.json, a JSON document",
    "pom.xml, code"
  })
  void aFileThatIsNoDumpIsNamedAndNotCounted(String file, String seen) {
    Run.Result result = InProcess.typed("audit -i " + Programs.root().resolve(file)).expectExit(2);

    assertThat(result.err()).contains(seen, "kpart reads", "kcat");
    assertThat(result.out()).isEmpty();
  }

  @Test
  void oneJsonKeyALineIsAKeyList() {
    String keys = "{\"id\": 1, \"shop\": \"north\"}\n{\"id\": 2, \"shop\": \"north\"}\n";

    assertThat(InProcess.typedJson("audit -i -", keys).at("/topics/0/keys").asInt()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"n\":%d}", "order-%d", "paid by %d"})
  void aConsoleDumpWithoutKeysShowsNoValue(String value) {
    String dump =
        IntStream.range(0, 40)
            .mapToObj(i -> "Partition:" + i % 6 + "\t" + value.formatted(7000 + i) + "\n")
            .collect(Collectors.joining());

    Run.Result result = InProcess.typed("audit -i -", dump).expectExit(2);

    assertThat(result.out() + result.err()).contains("print.key=true").doesNotContain("70");
  }

  @Test
  void copartitionComparesTwoDumps() {
    String dumps = Programs.root() + "/testdata/dumps/";
    String java = "copartition -i " + dumps + "kcat-pk-java.tsv -i ";

    assertThat(run(0, java + dumps + "kcat-pk-kafka-python.tsv").get("verdict").asText())
        .isEqualTo("ok");
    assertThat(message(run(1, java + dumps + "kcat-pk-python.tsv"), "mixed-schemes"))
        .contains("murmur2 against crc32");
    assertThat(findings(run(1, java + dumps + "kcat-pk-java.tsv -n 12,16")))
        .contains("partition-counts-differ");
    assertThat(InProcess.typed(java + dumps + "cc-key-only-java.txt").expectExit(2).err())
        .contains("which partition");
    assertThat(InProcess.typed(java + "- orders").expectExit(2).err()).contains("two dumps");
    JsonNode lost = run(0, java + EXPORTS + "decoded-avro-rpk.jsonl -n 12");
    assertThat(lost.get("verdict").asText()).isEqualTo("inconclusive");
    assertThat(message(lost, "doubtful-keys")).contains("may be lost");
  }

  private static JsonNode run(int exit, String line) {
    return InProcess.json(InProcess.typed(line + " --format json").expectExit(exit));
  }
}
