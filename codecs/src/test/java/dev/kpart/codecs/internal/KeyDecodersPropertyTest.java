package dev.kpart.codecs.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.Key;
import dev.kpart.codecs.internal.schemas.KeySchemas;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.StreamsKey;
import dev.kpart.internal.keys.TopicSchemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Feeds the decoders damaged keys. {@code -Dkpart.fuzz.rounds=N} runs more. */
class KeyDecodersPropertyTest {
  private static final int ROUNDS = Integer.getInteger("kpart.fuzz.rounds", 3_000);
  private static final Path KEYS = Path.of(System.getProperty("kpart.root"), "testdata/keys");

  private static final String AVRO_TREE =
      """
      {"type":"record","name":"Tree","fields":[{"name":"next","type":["null","Tree"]},
       {"name":"nulls","type":{"type":"array","items":"null"}},
       {"name":"tags","type":{"type":"map","values":"bytes"}}]}\
      """;
  private static final String PROTO_TREE =
      "syntax = \"proto3\"; message Tree { Tree next = 1; repeated sint32 n = 2; map<string, bytes>"
          + " tags = 3; }";

  @Test
  void noKeyMakesADecoderThrowAndTheQuickHashIsTheSlowOnes() throws IOException {
    List<RegisteredSchema> schemas = new ArrayList<>();
    new ObjectMapper()
        .readTree(KEYS.resolve("schemas.json").toFile())
        .forEachEntry(
            (id, schema) -> {
              String type = schema.get("schemaType").asText().replace("JSON", "JSON_SCHEMA");
              schemas.add(
                  registered(
                      Integer.parseInt(id),
                      KeySchema.Format.valueOf(type),
                      schema.get("schema").asText()));
            });
    schemas.add(registered(18, KeySchema.Format.AVRO, AVRO_TREE));
    schemas.add(registered(19, KeySchema.Format.PROTOBUF, PROTO_TREE));
    KeyDecoder byBytes = new KeyDecoder(JacksonKeys.INSTANCE);
    KeyDecoder bySchema = byBytes.with(TopicSchemas.of(schemas));
    List<byte[]> real = realKeys();
    SplittableRandom random = new SplittableRandom(1);
    int decoded = 0;

    for (int round = 0; round < ROUNDS; round++) {
      byte[] bytes = damaged(real.get(random.nextInt(real.size())), random);
      Key key = Key.of(bytes);
      for (KeyDecoder decoder : List.of(byBytes, bySchema)) {
        assertThat(decoder.hash(bytes, 0, bytes.length, new byte[256]))
            .as(key.hex())
            .isEqualTo(decoder.hash(bytes, 0, bytes.length, new byte[0]));
      }
      for (StreamsKey layout : StreamsKey.values()) {
        assertThat(
                new KeyDisplay(
                        new KeyDecoder(JacksonKeys.INSTANCE, bySchema.schemas(), layout), true)
                    .of(key))
            .isEqualTo(key);
      }
      decoded += bySchema.decode(key).value() == null ? 0 : 1;
    }

    assertThat(decoded).isBetween(ROUNDS / 100, ROUNDS / 2);
  }

  @Test
  void aKeyThatIsTooDeepOrClaimsToBeHugeStaysBytes() {
    KeySchema tree = KeySchemas.parse(KeySchema.Format.AVRO, AVRO_TREE, Map.of());

    assertThat(decode(tree, "02".repeat(3) + "00" + "0000".repeat(4))).isNotNull();
    assertThat(decode(tree, "02".repeat(5_000) + "00" + "0000".repeat(5_001))).isNull();
    assertThat(decode(tree, "00" + "feffffff07" + "0000")).isNull();
    assertThat(decode(tree, "0000" + "020261" + "feffffff07")).isNull();
  }

  private static KeySchema.Value decode(KeySchema schema, String hex) {
    return schema.decode(HexFormat.of().parseHex(hex), 0, hex.length() / 2, true);
  }

  private static byte[] damaged(byte[] key, SplittableRandom random) {
    byte[] bytes =
        Arrays.copyOf(key, random.nextInt(3) == 0 ? random.nextInt(key.length + 8) : key.length);
    for (int changes = random.nextInt(4); changes > 0 && bytes.length > 0; changes--) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(random.nextBoolean() ? 256 : 20);
    }
    if (bytes.length > 4 && bytes[0] == 0 && random.nextBoolean()) {
      bytes[4] = (byte) random.nextInt(1, 20);
    }
    return bytes;
  }

  private static RegisteredSchema registered(int id, KeySchema.Format format, String text) {
    return new RegisteredSchema(
        SchemaId.of(id), KeySchemas.parse(format, text, Map.of()), List.of());
  }

  private static List<byte[]> realKeys() throws IOException {
    List<byte[]> keys = new ArrayList<>();
    try (Stream<Path> files = Files.list(KEYS)) {
      for (Path file : files.sorted().toList()) {
        Pattern.compile("\"keyHex\":\"(\\w+)")
            .matcher(Files.readString(file))
            .results()
            .forEach(hex -> keys.add(HexFormat.of().parseHex(hex.group(1))));
      }
    }
    return keys;
  }
}
