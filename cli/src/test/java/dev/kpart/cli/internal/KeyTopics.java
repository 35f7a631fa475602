package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.SharedBroker;
import dev.kpart.testkit.internal.SharedRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.params.provider.Arguments;

/** The topics in testdata/keys, which real serializers wrote, on the shared broker and registry. */
final class KeyTopics {
  static final Path DIRECTORY = Programs.root().resolve("testdata/keys");

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<String> LOADED = new HashSet<>();
  private static boolean registered;

  private KeyTopics() {}

  /** Each file's name with its right answers. */
  static Stream<Arguments> all() {
    return read("expected.json")
        .propertyStream()
        .map(topic -> Arguments.of(topic.getKey(), topic.getValue()));
  }

  static Stream<Arguments> withoutStreams() {
    return all().filter(topic -> !topic.get()[0].toString().startsWith("streams-"));
  }

  static JsonNode schema(int id) {
    return read("schemas.json").get(String.valueOf(id));
  }

  /**
   * Returns the URL of the real registry, which has the schemas under the ids that the keys use.
   */
  static synchronized String registry() {
    if (!registered) {
      read("schemas.json")
          .forEachEntry(
              (id, schema) -> {
                String request =
                    schema.<ObjectNode>deepCopy().retain("schemaType", "schema").toString();
                assertThat(
                        parse(SharedRegistry.register(schema.get("subject").asText(), request))
                            .get("id")
                            .asText())
                    .isEqualTo(id);
              });
      registered = true;
    }
    return SharedRegistry.url();
  }

  /** Returns the topic's name, which is the one that its subjects were registered for. */
  static synchronized String load(String file) {
    JsonNode expected = read("expected.json").get(file);
    String topic = expected.get("topic").asText();
    if (LOADED.add(file)) {
      SharedBroker.get()
          .createTopic(
              topic,
              expected.get("partitions").asInt(),
              Map.of(
                  "retention.ms",
                  "-1",
                  "message.timestamp.after.max.ms",
                  String.valueOf(Long.MAX_VALUE)));
      SharedBroker.send(
          Map.of(),
          Manual.read(DIRECTORY.resolve(file))
              .lines()
              .map(line -> record(topic, parse(line)))
              .toList());
    }
    return topic;
  }

  private static ProducerRecord<byte[], byte[]> record(String topic, JsonNode line) {
    var record =
        new ProducerRecord<>(
            topic,
            line.get("partition").asInt(),
            line.get("timestamp").asLong(),
            bytes(line.get("keyHex")),
            bytes(line.get("valueHex")));
    line.get("headers").forEachEntry((name, value) -> record.headers().add(name, bytes(value)));
    return record;
  }

  private static byte[] bytes(JsonNode hex) {
    return hex.isNull() ? null : HexFormat.of().parseHex(hex.asText());
  }

  private static JsonNode read(String file) {
    return parse(Manual.read(DIRECTORY.resolve(file)));
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
