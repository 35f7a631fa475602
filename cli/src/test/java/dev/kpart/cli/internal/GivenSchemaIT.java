package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys whose registry kpart cannot ask, read by the schema in a file. */
class GivenSchemaIT {
  private static final String KEY = "{\"id\":42,\"region\":\"eu\"}";
  private static final String VERSION = "b7b4a7f09c964e4aa687fb5de9ef0c63";
  private static final String GLUE = "0300" + VERSION;
  private static final String APICURIO = "000000000000000007";

  @TempDir Path directory;

  @BeforeEach
  void saveSchemas() throws IOException {
    Files.writeString(
        directory.resolve("key.avsc"),
        """
        {"type":"record","name":"OrderKey",
         "fields":[{"name":"id","type":"long"},{"name":"region","type":"string"}]}
        """);
    Files.writeString(
        directory.resolve("key.proto"),
        """
        syntax = "proto3";
        package shop;
        message OrderKey { int64 id = 1; string region = 2; }
        message Basket { int64 size = 1; map<string, string> items = 2; }
        """);
  }

  /** Glue's keys are from its schema-registry-serde 1.1.23. Apicurio's follow its source. */
  @ParameterizedTest
  @CsvSource({
    "key.avsc, avro, " + GLUE + "54046575",
    "key.proto, protobuf, " + GLUE + "02082a12026575",
    "key.avsc, avro, 0305" + VERSION + "789c0b61492d0500029f0133",
    "key.proto, protobuf, 0305" + VERSION + "789c63e2d012624a2d050002a40123",
    "key.avsc, avro, " + APICURIO + "54046575",
    "key.proto, protobuf, " + APICURIO + "0a0a084f726465724b6579082a12026575"
  })
  void aKeyIsShownAndFoundByItsFields(String file, String type, String hex) throws IOException {
    String schema = directory.resolve(file).toString();
    String topic = SharedBroker.topic("given", 3);
    byte[] key = HexFormat.of().parseHex(hex);
    SharedBroker.send(Map.of(), List.of(new ProducerRecord<>(topic, key, key)));

    var skew = InProcess.ask("skew", "-t", topic, "--key-schema", schema);
    assertThat(skew.out()).contains(KEY);
    assertThat(skew.err()).doesNotContain("no effect");
    assertThat(
            InProcess.typed("skew -n 3 -i " + dump(List.of(hex)) + " --key-schema " + schema).out())
        .contains(KEY);
    assertThat(InProcess.ask("find", KEY, "-t", topic, "--key-schema", schema).expectExit(0).out())
        .contains("1 record");
    InProcess.ask("find", KEY, "-t", topic, "--key-schema", schema, "--key-type", type)
        .expectExit(0);
    InProcess.ask("find", KEY.replace("42", "43"), "-t", topic, "--key-schema", schema)
        .expectExit(1);
  }

  @Test
  void aSchemaThatReadsNoKeyOfATopicIsSaidToHaveNoEffect() {
    String schema = directory.resolve("key.avsc").toString();
    String topic = SharedBroker.topic("unprefixed", 3);
    byte[] key = Staging.bytes("42");
    SharedBroker.send(Map.of(), List.of(new ProducerRecord<>(topic, key, key)));

    assertThat(
            List.of(
                InProcess.ask("audit", "-t", topic, "--key-schema", schema),
                InProcess.ask("skew", "-t", topic, "--key-schema", schema),
                InProcess.ask("find", "42", "-t", topic, "--key-schema", schema)))
        .allSatisfy(
            run -> assertThat(run.expectExit(0).err()).contains("--key-schema has no effect"));
    assertThat(
            InProcess.ask("find", KEY, "-t", topic, "--key-schema", schema, "--key-type", "avro")
                .err())
        .doesNotContain("no effect");
  }

  @Test
  void aNewVersionIsSeenToMoveKeysButNothingIsClaimedOfItsSchema() throws IOException {
    List<String> keys = new ArrayList<>(avroKeys(GLUE, "eu"));
    keys.addAll(avroKeys(GLUE.replace("0c63", "0c64"), "eu"));

    JsonNode audit = audit(keys, 1);

    assertThat(InProcess.message(audit, "lookalike-keys"))
        .contains("\"region\":\"eu\"", "Glue")
        .doesNotContain("same fields");
  }

  @Test
  void oneFileDoesNotVouchForTwoVersions() throws IOException {
    List<String> keys = new ArrayList<>(avroKeys(GLUE, "eu"));
    assertThat(audit(keys, 0).get("verdict").asText()).isEqualTo("ok");

    keys.addAll(avroKeys(GLUE.replace("0c63", "0c64"), "us"));
    assertThat(audit(keys, 0).get("verdict").asText()).isEqualTo("inconclusive");
  }

  @ParameterizedTest
  @CsvSource({"skew", "locate", "grow --to 6", "audit"})
  void keysThatAreTextAreNeverHashedInPlaceOfTheirBytes(String command) {
    String line = command + " -n 3 -i - --key-schema " + directory.resolve("key.avsc");

    assertThat(InProcess.typed(line, "key,partition\n42,0\n43,1\n").expectExit(2).err())
        .contains("--key-type avro");
  }

  private JsonNode audit(List<String> keys, int exit) throws IOException {
    return InProcess.json(
            InProcess.typed(
                    "audit --format json -n 3 -i "
                        + dump(keys)
                        + " --key-schema "
                        + directory.resolve("key.avsc"))
                .expectExit(exit))
        .at("/topics/0");
  }

  private static List<String> avroKeys(String prefix, String region) {
    return IntStream.range(1, 60)
        .mapToObj(
            id ->
                "%s%02x04%s"
                    .formatted(prefix, 2 * id, HexFormat.of().formatHex(Staging.bytes(region))))
        .toList();
  }

  private Path dump(List<String> keys) throws IOException {
    return Files.writeString(
        directory.resolve("dump.jsonl"),
        IntStream.range(0, keys.size())
            .mapToObj(
                i ->
                    "{\"partition\":%d,\"offset\":%d,\"timestamp\":%d,\"keyHex\":\"%s\"}\n"
                        .formatted(
                            BuiltInPartitioner.partitionForKey(
                                HexFormat.of().parseHex(keys.get(i)), 3),
                            i,
                            1_767_225_600_000L + 60_000L * i,
                            keys.get(i)))
            .collect(Collectors.joining()));
  }
}
