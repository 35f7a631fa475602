package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.audit.Audit;
import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.Verdict;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that are hashed in part: the topics of a real Kafka Streams application, and Maxwell's. */
class KeyLayoutsIT {
  private static final Path KEYS = Programs.root().resolve("testdata/keys");
  private static final String MAXWELL =
      "-n 12 -i " + Programs.root().resolve("testdata/cases/maxwell-by-database.jsonl");

  static Stream<Arguments> streamsTopics() throws IOException {
    return new ObjectMapper()
        .readTree(KEYS.resolve("expected.json").toFile())
        .propertyStream()
        .filter(topic -> topic.getKey().startsWith("streams-"))
        .map(topic -> Arguments.of(topic.getKey(), topic.getValue()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("streamsTopics")
  void aStreamsTopicIsJudgedByTheBytesThatStreamsHashes(String file, JsonNode expected) {
    boolean healthy = expected.get("healthy").asBoolean();

    JsonNode audit = audit("-i " + KEYS.resolve(file) + " -n 6", healthy ? 0 : 1);

    assertThat(audit.get("verdict").asText()).isEqualTo(healthy ? "ok" : "problems");
    assertThat(audit.get("splitKeys")).isEqualTo(expected.get("splitKeys"));
    assertThat(InProcess.writers(audit)).containsExactly("murmur2:6");
    if (healthy) {
      // A repartition merges the event times of several tasks, so those do go back.
      assertThat(
              audit
                  .get("findings")
                  .valueStream()
                  .filter(finding -> !finding.get("code").asText().equals("out-of-sequence"))
                  .map(finding -> finding.get("severity").asText()))
          .isSubsetOf("info");
    } else {
      JsonNode record = expected.get("misplaced");
      assertThat(audit.at("/example/key")).isEqualTo(record.get("key"));
      assertThat(InProcess.message(audit, "misplaced-state"))
          .contains(
              "p%s at offset %s, and belongs on p%s"
                  .formatted(
                      record.get("partition"), record.get("offset"), record.get("belongsIn")));
    }
  }

  /** A key that murmur2 puts on p at 6 partitions is on p or p + 6 at 12. */
  @ParameterizedTest
  @CsvSource({
    "window-avro-changelog,",
    "session-changelog,",
    "left-join-shared,outer-join-store",
    "fk-subscription-store,foreign-key-store"
  })
  void migrateKeepsEachKeyWithItsTask(String name, String layout) throws IOException {
    Map<String, Integer> placedByStreams = new HashMap<>();
    Move move = new Move(load(name, placedByStreams), "-n 12 --scheme java");

    JsonNode report = InProcess.json(move.run("--execute --format json").expectExit(0));

    assertThat(report.get("keyLayout").textValue()).isEqualTo(layout);
    assertThat(move.copies())
        .allSatisfy(
            copy ->
                assertThat(copy.partition() % 6)
                    .isEqualTo(placedByStreams.get(HexFormat.of().formatHex(copy.key()))))
        .anyMatch(copy -> copy.partition() >= 6);
    assertThat(InProcess.writers(InProcess.audit(0, move.target))).containsExactly("murmur2:12");
    assertThat(move.run("--window-suffix 4").expectExit(2).err())
        .contains("begun with different arguments");
  }

  @Test
  void findTakesTheApplicationsKeyOfAJoinStore() throws IOException {
    Map<String, Integer> stored = new HashMap<>();
    Traffic topic = load("left-join-shared", stored);

    JsonNode found = InProcess.askJson(0, "find", "user-39", "-t", topic.topic);

    assertThat(InProcess.each(found, "spellings", "partition")).containsOnly("0");
  }

  @Test
  void aGrowthSplitsAKeyThoughEachWindowIsInOnePartition() {
    Audit audit = Audit.of("counts", 8);
    int moved = 0;
    for (int user = 0; user < 100; user++) {
      byte[] inner = ("user-" + user).getBytes(UTF_8);
      int hash = Utils.toPositive(Utils.murmur2(inner));
      moved += hash % 6 == hash % 8 ? 0 : 1;
      for (int count : new int[] {6, 8}) {
        audit.add(
            ByteBuffer.allocate(inner.length + 8).put(inner).putLong(count * 60_000L).array(),
            hash % count);
      }
    }

    assertThat(audit.report().splitKeys()).isEqualTo(moved);
    assertThat(audit.report().verdict()).isEqualTo(Verdict.PROBLEMS);
  }

  @Test
  void maxwellsDefaultIsNamedWithItsSetting() {
    JsonNode audit = audit(MAXWELL, 0);
    JsonNode skew = InProcess.typedJson("skew " + MAXWELL, "");

    assertThat(audit.at("/writers/0/keyLayout").asText()).isEqualTo("maxwell-database");
    for (JsonNode report : List.of(audit, skew)) {
      assertThat(InProcess.findings(report)).doesNotContain("custom-placement", "pinned");
      assertThat(InProcess.message(report, "partly-hashed-keys")).contains("2 of the 12");
      assertThat(InProcess.finding(report, "partly-hashed-keys").get("fix").asText())
          .contains("producer_partition_by=primary_key");
    }
    assertThat(skew.get("findings").toString())
        .doesNotContain("Use a key with more distinct values");
  }

  @ParameterizedTest
  @ValueSource(strings = {"database", "table", "primary-key"})
  void eachModeOfTheRealMaxwellIsNamed(String mode) {
    JsonNode audit =
        audit(
            "-n 12 -i " + Programs.root().resolve("testdata/cases/maxwell-real-" + mode + ".tsv"),
            0);

    assertThat(InProcess.each(audit, "writers", "keyLayout")).containsExactly("maxwell-" + mode);
    assertThat(audit.get("unexplainedKeys").asInt()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "primary-key"})
  void maxwellsOtherModesAreToldApart(String mode) {
    Audit audit = Audit.of("changes", 12);
    for (int id = 0; id < 200; id++) {
      String table = "table_" + id % 7;
      String key =
          "{\"database\":\"shop\",\"table\":\"%s\",\"pk.site\":\"zürich\",\"pk.id\":%s}"
              .formatted(table, 37 * id);
      String hashed = mode.equals("table") ? table : "zürich" + 37 * id;
      audit.add(key.getBytes(UTF_8), Math.abs(hashed.hashCode() % 12));
    }

    assertThat(audit.report().writers())
        .extracting(InferredWriter::keyLayout)
        .containsExactly("maxwell-" + mode);
  }

  private static JsonNode audit(String input, int exit) {
    return InProcess.json(InProcess.typed("audit " + input + " --format json").expectExit(exit))
        .at("/topics/0");
  }

  private static Traffic load(String name, Map<String, Integer> partitionsByHex)
      throws IOException {
    Traffic topic = new Traffic(6, Map.of());
    long time = topic.clock();
    for (String line : Files.readAllLines(KEYS.resolve("streams-" + name + ".jsonl"))) {
      JsonNode record = new ObjectMapper().readTree(line);
      String hex = record.get("keyHex").asText();
      partitionsByHex.put(hex, record.get("partition").asInt());
      topic.add(record.get("partition").asInt(), time++, HexFormat.of().parseHex(hex), new byte[1]);
    }
    return topic.send();
  }
}
