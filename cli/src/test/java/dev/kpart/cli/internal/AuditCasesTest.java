package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dumps that imitate problems which people have had. */
class AuditCasesTest {
  private static final String DATA = Programs.root() + "/testdata/";

  @Test
  void oneStrayKeyDoesNotOverturnJava() {
    JsonNode audit = run(1, "audit -i " + DATA + "cases/one-stray-key.csv").at("/topics/0");

    assertThat(InProcess.writers(audit)).containsExactly("murmur2:6", "murmur2:8");
    assertThat(audit.get("unexplainedKeys").asInt()).isEqualTo(1);
    assertThat(message(audit, "grown")).contains("6 -> 8");
    assertThat(audit.get("findings").toString()).doesNotContain("may still be hashing");
  }

  @Test
  void blamesTheNewcomerAndNotTheWriterThatIsNotJava() {
    JsonNode audit = run(1, "audit -n 12 -i " + DATA + "cases/newcomer.jsonl").at("/topics/0");
    assertThat(audit.get("misplacedRecords").asInt()).isEqualTo(58);
    assertThat(audit.at("/telltale/value").asText()).isEqualTo("refunds");
    assertThat(InProcess.finding(audit, "mixed-schemes").get("fix").asText())
        .startsWith("Make the murmur2 producer hash with crc32");
  }

  @ParameterizedTest
  @CsvSource({"racing-instances, 60, 43, 0, concurrent-writers", "replayed, 85, 49, 65, replay"})
  void checksOrderByTheFieldThatItHasSuggested(
      String file, int records, int keys, int repeated, String cause) {
    String audit = "audit -n 4 -i " + DATA + "cases/" + file + ".jsonl";
    assertThat(
            InProcess.finding(run(0, audit).at("/topics/0"), "sequence-found").get("fix").asText())
        .contains("--sequence value:/version");

    JsonNode order = run(1, audit + " --sequence value:/version").at("/topics/0/order");

    assertThat(
            Stream.of("outOfOrderRecords", "outOfOrderKeys", "repeatedRecords", "missingRecords")
                .map(name -> order.get(name).intValue()))
        .containsExactly(records, keys, repeated, 0);
    assertThat(order.get("cause").asText()).isEqualTo(cause);
  }

  @Test
  void judgesTheEntityWhereTheKeyIsSomethingElse() {
    JsonNode audit =
        run(1, "audit -n 6 --key-from value:/id -i " + DATA + "cases/key-is-not-the-entity.jsonl")
            .at("/topics/0");
    assertThat(audit.get("splitKeys").asInt()).isEqualTo(75);
    assertThat(audit.get("findings").toString()).doesNotContain("keys-ignored");
  }

  @Test
  void threadsKeepTheOrderOfALargeDump() {
    String dump =
        IntStream.range(0, 120_000)
            .mapToObj(
                i ->
                    "CreateTime:%d\tPartition:0\tOffset:%d\tk%d\tv"
                        .formatted(
                            1_700_000_000_000L + i - (i % 1_000 == 999 ? 500 : 0), i, i % 10))
            .collect(Collectors.joining("\n"));

    // A pipe cannot be read again, so this count is the key table's own.
    JsonNode order = InProcess.typedJson("audit -i - --threads 4", dump).at("/topics/0/order");

    assertThat(order.get("outOfOrderRecords").asInt()).isEqualTo(120);
  }

  @Test
  void saysThatNoKeyRepeats() {
    assertThat(
            message(
                run(0, "audit -n 6 -i " + DATA + "cases/time-in-key.jsonl").at("/topics/0"),
                "keys-never-repeat"))
        .contains("120 keys");
  }

  @Test
  void namesThePartitionsThatAreNotUsed() {
    String flags = " -n 10 -i " + DATA + "cases/keyed-first-three.jsonl";
    for (JsonNode report :
        List.of(run(0, "audit" + flags).at("/topics/0"), run(0, "skew" + flags))) {
      assertThat(message(report, "unused-partitions"))
          .contains("7 of the 10", "p3", "p9", "first 3", "Flink");
    }
  }

  @Test
  void aGokaViewLooksWhereJavaDidNotWrite() {
    assertThat(
            InProcess.writers(
                run(0, "audit -n 10 -i " + DATA + "cases/java-table.jsonl").at("/topics/0")))
        .containsExactly("murmur2:10");

    JsonNode located = run(0, "locate lamp-1708 -n 10 --scheme java,goka");

    assertThat(InProcess.each(located, "placements", "partition")).containsExactly("9", "6");
    assertThat(InProcess.finding(located, "schemes-disagree").get("fix").asText())
        .contains("WithViewHasher", "kpart.scheme=fnv1a-abs");
  }

  @Test
  void schemesThatAreTheSameNeedNoSetting() {
    assertThat(run(0, "locate a -n 10 --scheme java,franz-go").has("findings")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "hash-of-each-process, 8, 1, unstable-hash, 2026-12-29T07:02:33Z and 2026-12-29T17:02:13Z",
    "partitions-in-another-order, 6, 1, permuted-partitions, p0 -> p5",
    "available-partitions, 8, 1, available-partitions, leaving out p3",
    "bytes-turned-into-text, 6, 1, damaged-keys, 50 keys in the topic itself",
    "little-endian, 12, 1, lookalike-keys, 35 keys",
    "dotnet-guid, 12, 1, lookalike-keys, 38 keys",
    "placeholder-key, 6, 0, placeholder-key, None",
    "silent-partition, 6, 0, silent-partition, p2 has had no record since 2026-12-29T15:47"
  })
  void namesTheCauseFirst(String file, int partitions, int exit, String code, String words) {
    JsonNode audit =
        run(exit, "audit -n %d -i %scases/%s.jsonl".formatted(partitions, DATA, file))
            .at("/topics/0");

    assertThat(audit.at("/findings/0/code").asText()).isEqualTo(code);
    assertThat(message(audit, code)).contains(words);
  }

  @Test
  void listsTheKeysThatAreOutOfOrder(@TempDir Path directory) throws IOException {
    Path keys = directory.resolve("keys.csv");

    run(
        1,
        "audit --sequence value:/version -i "
            + DATA
            + "cases/racing-instances.jsonl --keys-out "
            + keys);

    assertThat(Files.readAllLines(keys))
        .filteredOn(row -> row.contains(",out-of-order,"))
        .hasSize(43)
        .anyMatch(row -> row.startsWith("order-303858,"));
  }

  @Test
  void skewNeitherSaltsAPlaceholderNorCallsASilentPartitionEven() {
    String skew = "skew -n 6 -i " + DATA + "cases/";

    assertThat(InProcess.typed(skew + "placeholder-key.jsonl").out())
        .contains("send the real key")
        .doesNotContain("salt");
    assertThat(run(0, skew + "silent-partition.jsonl").get("cause").asText())
        .isEqualTo("silent-partition");
  }

  @Test
  void offersAMirrorAsTheCauseOfALowerCount() {
    for (String command : List.of("audit", "skew")) {
      assertThat(run(0, command + " -n 10 -i " + DATA + "cases/mirrored-wider.jsonl").toString())
          .contains("mirror", " 6 ");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "maxwell",
        "goka",
        "rest-proxy",
        "mirrormaker",
        "flink",
        "spark",
        "connect",
        "debezium",
        "ksqldb",
        "logstash",
        "filebeat",
        "fluent-bit",
        "vector",
        "opentelemetry"
      })
  void knowsTheToolsThatPeopleName(String tool) {
    assertThat(run(0, "clients " + tool).get("clients")).isNotEmpty();
  }

  @Test
  void doesNotHashAWholeKeyForMaxwell() {
    assertThat(InProcess.typed("locate k -n 12 --scheme maxwell").expectExit(2).err())
        .contains("kpart clients Maxwell");
  }

  @Test
  void refusesSpacesAfterCommasAndSaysHowToGoOn() {
    String file = DATA + "cases/space-after-comma.csv";
    String clean = Manual.read(Path.of(file)).replace(", ", ",");

    assertThat(InProcess.typed("audit -i " + file).expectExit(2).err())
        .contains("starts with a space", "sed 's/, /,/g'");
    assertThat(InProcess.typed("audit -i -", clean).out()).contains("grew 6 -> 8");
  }

  @Test
  void usesTimesWhoseZoneHasNoColon() {
    JsonNode audit = run(1, "audit -i " + DATA + "cases/zone-without-colon.csv").at("/topics/0");

    assertThat(message(audit, "grown")).contains("2026-12-25T11:32:36Z");
    assertThat(InProcess.findings(audit)).doesNotContain("unread-times");
  }

  @Test
  void refusesAFirstRowWhoseCountIsSplit() {
    assertThat(
            InProcess.typed(
                    "skew -n 3 --key-column 1 --weight-column 2 -i "
                        + DATA
                        + "cases/ragged-first-row.csv")
                .expectExit(2)
                .err())
        .contains("thousands separators");
  }

  @Test
  void expectTakesASchemeOrAClient() {
    String line = "audit -i " + DATA + "dumps/kcat-pk-python.tsv --expect ";

    assertThat(
            InProcess.finding(run(1, line + "java").at("/topics/0"), "unexpected-scheme")
                .get("subject")
                .asText())
        .isEqualTo("crc32");
    assertThat(run(0, line + "librdkafka").at("/topics/0/misplacedRecords").asInt()).isZero();
    assertThat(InProcess.typed(line + "md5").expectExit(2).err()).contains("Unknown scheme");
  }

  private static JsonNode run(int exit, String line) {
    return InProcess.json(InProcess.typed(line + " --format json").expectExit(exit));
  }
}
