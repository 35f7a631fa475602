package dev.kpart.testkit.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.provider.Arguments;

/** The topics in testdata/keys, which real serializers wrote, on the shared broker and registry. */
public final class KeyTopics {
  public static final Path DIRECTORY = Programs.root().resolve("testdata/keys");

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Set<String> LOADED = new HashSet<>();
  private static boolean registered;

  private KeyTopics() {}

  /** Each file's name with its right answers. */
  public static Stream<Arguments> all() {
    return read("expected.json")
        .propertyStream()
        .map(topic -> Arguments.of(topic.getKey(), topic.getValue()));
  }

  public static Stream<Arguments> withoutStreams() {
    return all().filter(topic -> !topic.get()[0].toString().startsWith("streams-"));
  }

  public static JsonNode schema(int id) {
    return read("schemas.json").get(String.valueOf(id));
  }

  /**
   * Returns the URL of the real registry, which has the schemas under the ids that the keys use.
   */
  public static synchronized String registry() {
    if (!registered) {
      read("schemas.json")
          .forEachEntry(
              (id, schema) -> {
                String request =
                    schema.<ObjectNode>deepCopy().retain("schemaType", "schema").toString();
                String given =
                    parse(SharedRegistry.register(schema.get("subject").asText(), request))
                        .get("id")
                        .asText();
                if (!given.equals(id)) {
                  throw new IllegalStateException("Schema " + id + " got the id " + given);
                }
              });
      registered = true;
    }
    return SharedRegistry.url();
  }

  /** Returns the topic's name, which is the one that its subjects were registered for. */
  public static synchronized String load(String file) {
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
          Map.of(), text(file).lines().map(line -> record(topic, parse(line))).toList());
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

  private static byte @Nullable [] bytes(JsonNode hex) {
    return hex.isNull() ? null : HexFormat.of().parseHex(hex.asText());
  }

  private static JsonNode read(String file) {
    return parse(text(file));
  }

  public static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(String file) {
    try {
      return Files.readString(DIRECTORY.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
