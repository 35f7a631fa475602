package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.kpart.sandbox.internal.FixedRegistry;
import dev.kpart.testkit.internal.KeyTopics;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import dev.kpart.testkit.internal.SharedRegistry;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Keys that real serializers wrote, on a real broker with a real registry. */
class RegistryKeysIT {
  private static final String TOPICS = "dev.kpart.testkit.internal.KeyTopics#withoutStreams";

  @ParameterizedTest(name = "{0}")
  @MethodSource(TOPICS)
  void theAuditCountsTheLogicalKeysThatAreApart(String file, JsonNode expected) {
    boolean healthy = expected.get("healthy").asBoolean();

    JsonNode audit =
        InProcess.audit(healthy ? 0 : 1, KeyTopics.load(file), "-r", KeyTopics.registry());

    assertThat(audit.get("verdict").asText()).isEqualTo(healthy ? "ok" : "problems");
    assertThat(audit.get("lookalikeKeys")).isEqualTo(expected.get("lookalikeKeys"));
    assertThat(audit.get("records")).isEqualTo(expected.get("records"));
    if (healthy) {
      assertThat(InProcess.each(audit, "findings", "severity")).isSubsetOf("info");
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource(TOPICS)
  void withoutARegistryABrokenTopicIsNeverOkAndAHealthyOneNeverBroken(
      String file, JsonNode expected) {
    JsonNode audit =
        InProcess.json(InProcess.ask("audit", "-t", KeyTopics.load(file), "--format", "json"))
            .at("/topics/0");

    assertThat(audit.get("verdict").asText())
        .isNotEqualTo(expected.get("healthy").asBoolean() ? "problems" : "ok");
    if (audit.get("verdict").asText().equals("inconclusive")) {
      assertThat(audit.get("findings").toString()).contains("-r URL");
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource(TOPICS)
  void findTakesJsonAndFindsEverySpelling(String file, JsonNode expected) {
    JsonNode sample = expected.get("sample");

    JsonNode found =
        InProcess.askJson(
            0,
            "find",
            sample.get("json").toString(),
            "-t",
            KeyTopics.load(file),
            "-r",
            KeyTopics.registry());

    assertThat(found.get("matched").asInt()).isEqualTo(sample.get("records").asInt());
    assertThat(InProcess.each(found, "records", "partition"))
        .hasSameElementsAs(sample.get("partitions").valueStream().map(JsonNode::asText).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "avro-added-field | shipments-key has them as version 1 (schema id 4) and version 2 (schema"
            + " id 5). Version 2 adds the field \"region\" | use.schema.id",
        "avro-doc-change | has the same fields | auto.register.schemas=false",
        "protobuf-new-index | moves the message within its file | use.schema.id",
        "avro-header-id | header | schema.id.serializer",
        "connect-struct-to-json | Struct{ | key.converter"
      })
  void theCauseAndTheFixAreInTheUsersTerms(String name, String cause, String fix) {
    JsonNode finding =
        InProcess.finding(
            InProcess.audit(1, KeyTopics.load(name + ".jsonl"), "-r", KeyTopics.registry()),
            "lookalike-keys");

    assertThat(finding.get("message").asText()).contains(cause);
    assertThat(finding.get("fix").asText()).contains(fix);
  }

  @ParameterizedTest
  @CsvSource({"avro-added-field, 6, 0", "protobuf-new-id, 4, 0", "protobuf-new-index, 1, 3"})
  void locateGivesThePartitionsThatEachVersionsSerializerChose(
      String name, String one, String other) {
    String file = name + ".jsonl";
    String key =
        KeyTopics.parse(Manual.read(KeyTopics.DIRECTORY.resolve("expected.json")))
            .at("/" + file + "/sample/json")
            .toString();

    JsonNode located =
        InProcess.askJson(0, "locate", key, "-t", KeyTopics.load(file), "-r", KeyTopics.registry());

    assertThat(InProcess.each(located, "placements", "partition"))
        .containsExactlyInAnyOrder(one, other);
    assertThat(InProcess.each(located, "placements", "version")).containsExactly("2", "1");
    assertThat(InProcess.each(located, "placements", "keyHex"))
        .allSatisfy(
            hex ->
                assertThat(Manual.read(KeyTopics.DIRECTORY.resolve(file)))
                    .contains('"' + hex + '"'));
  }

  @Test
  void reportsShowJsonAndKeepTheReleasedFields() {
    String topic = KeyTopics.load("avro-healthy.jsonl");
    String key = "{\"tenant\":\"globex\",\"order_id\":974}";

    JsonNode record =
        InProcess.askJson(0, "find", key, "-t", topic, "-r", KeyTopics.registry()).at("/records/0");

    assertThat(record.get("decodedKey").asText()).isEqualTo(key);
    assertThat(record.get("keyHex").asText()).startsWith("0000000001");
    assertThat(
            InProcess.ask("find", key, "-t", topic, "-r", KeyTopics.registry(), "--format", "csv")
                .out())
        .contains(",decodedKey\n", "globex");
    assertThat(InProcess.ask("skew", "-t", topic, "-r", KeyTopics.registry()).out())
        .contains("{\"tenant\":")
        .doesNotContain("0x0000");
  }

  @Test
  void aStreamsKeyIsShownAsKeyAndWindow() {
    JsonNode found =
        InProcess.askJson(
            0, "find", "user-39", "-t", KeyTopics.load("streams-window-misplaced.jsonl"));

    assertThat(InProcess.each(found, "records", "decodedKey"))
        .isNotEmpty()
        .allMatch(key -> key.matches("user-39 @ 20.*Z"));
  }

  @Test
  void referencesAreFollowedAndAVersionInTheMiddleOfTheLogIsFound() {
    String registry = KeyTopics.registry();
    String topic = SharedBroker.topic("trips", 2);
    String depot = "{'type':'record','name':'Depot','fields':[{'name':'city','type':'string'}]}";
    register(topic + "-depot", depot, null);
    String trip =
        "{'type':'record','name':'Trip','doc':'%s','fields':[{'name':'depot','type':'Depot'},{'name':'no','type':'long'}]}";
    int usual = register(topic + "-key", trip.formatted("usual"), topic + "-depot");
    int rare = register(topic + "-other", trip.formatted("rare"), topic + "-depot");
    // "porto" and a number, as Avro writes them.
    Staging.send(
        4_000,
        i ->
            new ProducerRecord<>(
                topic,
                ByteBuffer.allocate(12)
                    .put((byte) 0)
                    .putInt(i == 2_000 ? rare : usual)
                    .put((byte) 10)
                    .put(Staging.bytes("porto"))
                    .put((byte) (i == 2_000 ? 14 : 16 + 2 * (i % 50)))
                    .array(),
                new byte[1]));

    JsonNode found =
        InProcess.askJson(
            0, "find", "{\"no\":7,\"depot\":{\"city\":\"porto\"}}", "-t", topic, "-r", registry);

    assertThat(InProcess.each(found, "records", "decodedKey"))
        .containsExactly("{\"depot\":{\"city\":\"porto\"},\"no\":7}");
  }

  @Test
  void aFieldReachesIntoAvro() {
    JsonNode found =
        InProcess.askJson(
            0,
            "find",
            "-t",
            KeyTopics.load("avro-doc-change.jsonl"),
            "--where",
            "key:/order_id=602",
            "-r",
            KeyTopics.registry());

    assertThat(found.get("matched").asInt()).isEqualTo(4);
  }

  @Test
  void aDumpIsDecodedToo() {
    Run.Result result =
        InProcess.typed(
            "audit -n 8 --format json -i "
                + KeyTopics.DIRECTORY.resolve("avro-added-field.jsonl")
                + " -r "
                + KeyTopics.registry());

    assertThat(InProcess.json(result.expectExit(1)).at("/topics/0/lookalikeKeys").asInt())
        .isEqualTo(28);
  }

  @Test
  void keysThatADumpDecodedAreEncodedAgain() {
    String schema =
        "{'type':'record','name':'Key','doc':'%s','fields':[{'name':'accountId','type':'long'}]}";
    // The dump's keys were hashed behind schema id 41.
    List<String> versions = IntStream.rangeClosed(1, 42).mapToObj(schema::formatted).toList();
    try (FixedRegistry registry = new FixedRegistry("accounts-by-avro-key", versions)) {
      JsonNode audit =
          InProcess.typedJson(
                  "audit -i "
                      + Programs.root().resolve("testdata/exports/decoded-avro-rpk.jsonl")
                      + " -r "
                      + registry.url(),
                  "")
              .at("/topics/0");

      assertThat(audit.get("verdict").asText()).isEqualTo("ok");
      assertThat(InProcess.writers(audit)).containsExactly("murmur2:12");
      assertThat(InProcess.message(audit, "decoded-keys")).contains("Avro with schema id 41");
    }
  }

  private static int register(String subject, String schema, String referred) {
    ObjectNode request =
        JsonNodeFactory.instance.objectNode().put("schema", schema.replace('\'', '"'));
    if (referred != null) {
      request
          .putArray("references")
          .addObject()
          .put("name", "Depot")
          .put("subject", referred)
          .put("version", 1);
    }
    return KeyTopics.parse(SharedRegistry.register(subject, request.toString())).get("id").asInt();
  }
}
