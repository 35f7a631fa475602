package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.KeyTopics;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the bytes alone, or a schema file, tell of one key in several spellings. */
class KeySpellingsIT {
  private static final Path CASES = Programs.root().resolve("testdata/cases");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "protobuf-field-order | 12 | 17 | order",
        "struct-and-plain | 12 | 18 | ExtractField",
        "avro-string-and-plain | 6 | 18 | Avro",
        "debezium-schema-name | 6 | 14 | pos1.retail.dbo.items.Key"
      })
  void spellingsAreFoundWithoutARegistry(
      String name, int partitions, int lookalikes, String cause) {
    JsonNode audit =
        InProcess.json(
                InProcess.typed(
                        "audit --format json -n "
                            + partitions
                            + " -i "
                            + CASES.resolve(name + ".jsonl"))
                    .expectExit(1))
            .at("/topics/0");

    assertThat(audit.get("lookalikeKeys").asInt()).isEqualTo(lookalikes);
    assertThat(InProcess.finding(audit, "lookalike-keys").toString()).contains(cause);
  }

  @Test
  void aJoinThatSharesNoKeyIsNotOk() throws IOException {
    String clicks = SharedBroker.topic("clicks", 6);
    String shoppers = SharedBroker.topic("shoppers", 6);
    SharedBroker.write(clicks, keys("join-prefix-clicks.txt"));
    SharedBroker.write(shoppers, keys("join-prefix-shoppers.txt"));

    JsonNode report =
        InProcess.json(InProcess.ask("copartition", clicks, shoppers, "--format", "json"));

    assertThat(report.get("verdict").asText()).isEqualTo("inconclusive");
    assertThat(InProcess.message(report, "no-shared-keys"))
        .containsPattern(" \\d+ +in clicks")
        .containsPattern("sh_\\d+ +in shoppers");
  }

  @Test
  void aJoinWhoseSidesSpellKeysDifferentlyHasProblems() {
    String structs = SharedBroker.topic("structs", 6);
    String plain = SharedBroker.topic("plain", 6);
    SharedBroker.write(
        structs, IntStream.range(0, 100).mapToObj(i -> "Struct{id=" + i + "}").toList());
    SharedBroker.write(plain, IntStream.range(0, 100).mapToObj(String::valueOf).toList());

    JsonNode report = InProcess.askJson(1, "copartition", structs, plain);

    assertThat(report.get("sharedKeys").asInt()).isZero();
    assertThat(report.get("lookalikeKeys").asInt()).isEqualTo(100);
  }

  /** The bytes are those that Confluent's serializers wrote into testdata/keys. */
  @ParameterizedTest
  @CsvSource({
    "9, protobuf, protoText, protobuf-healthy, initech, 657",
    "9, protobuf, schema, protobuf-healthy, initech, 657",
    "1, avro, schema, avro-healthy, globex, 974",
    "15, json-schema, schema, json-field-order, acme, 2936"
  })
  void aSchemaFileEncodesAsTheSerializerDoes(
      int id,
      String type,
      String field,
      String topic,
      String tenant,
      int order,
      @TempDir Path directory)
      throws IOException {
    Path schema =
        Files.writeString(directory.resolve("schema"), KeyTopics.schema(id).get(field).asText());

    JsonNode located =
        InProcess.typedJson(
                "locate {\"tenant\":\"%s\",\"order_id\":%s} -n 6 --key-type %s --key-schema %s --schema-id %s"
                    .formatted(tenant, order, type, schema, id),
                "")
            .at("/placements/0");

    assertThat(Files.readAllLines(KeyTopics.DIRECTORY.resolve(topic + ".jsonl")))
        .anySatisfy(
            line ->
                assertThat(line)
                    .contains(
                        "\"partition\":" + located.get("partition") + ",",
                        "\"keyHex\":" + located.get("keyHex")));
  }

  private static List<String> keys(String file) throws IOException {
    return Files.readAllLines(CASES.resolve(file)).stream()
        .map(line -> line.substring(0, line.indexOf('|')))
        .toList();
  }
}
