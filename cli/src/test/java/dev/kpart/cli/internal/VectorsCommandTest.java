package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VectorsCommandTest {
  private static final int SEED = 0x9747b28c;

  @Test
  void theDefaultVectorsAreKafkasAnswers() {
    List<String[]> rows = rows("vectors");
    assertThat(rows)
        .allSatisfy(
            row -> {
              int hash = Utils.murmur2(HexFormat.of().parseHex(row[1]));
              assertThat(row[3]).isEqualTo(String.valueOf(hash));
              assertThat(row[0])
                  .isEqualTo(String.valueOf(Utils.toPositive(hash) % Integer.parseInt(row[2])));
            });
    assertThat(rows)
        .extracting(row -> row[4])
        .contains(
            "empty",
            "length-1",
            "length-2",
            "length-3",
            "length-4",
            "high-bytes",
            "utf-8",
            "negative-hash");
    assertThat(rows).extracting(row -> row[2]).contains("3", "7", "12", "100");
  }

  @ParameterizedTest
  @ValueSource(strings = {"murmur2", "crc32", "fnv1a-abs", "hashcode-abs", "bytehash-abs", "jump"})
  void includeTheHashWithNoAbsoluteValue(String scheme) {
    assertThat(rows("vectors --scheme " + scheme))
        .extracting(row -> row[3])
        .contains(String.valueOf(Integer.MIN_VALUE));
  }

  @Test
  void saysWhereTheClientPicksAtRandom() throws IOException {
    assertThat(rows("vectors --scheme librdkafka -n 12").get(0)).startsWith("random", "");
    JsonNode first = InProcess.typedJson("vectors --scheme librdkafka -n 12", "").at("/vectors/0");
    assertThat(first.get("partition").isNull()).isTrue();
    assertThat(first.get("keyHex").asText()).isEmpty();
  }

  @Test
  void theAuditNamesAPortsMistake() throws IOException {
    assertThat(writerOf(key -> Utils.toPositive(Utils.murmur2(key)))).isEqualTo("murmur2");
    assertThat(writerOf(key -> Math.abs(Utils.murmur2(key) % 12))).isEqualTo("murmur2-abs");
    assertThat(writerOf(key -> Integer.remainderUnsigned(Utils.murmur2(key), 12)))
        .isEqualTo("murmur2-unsigned");
    assertThat(writerOf(key -> Utils.toPositive(withSignedTail(key))))
        .isEqualTo("murmur2-signed-tail");
    assertThat(writerOf(key -> Utils.toPositive(reallyMurmur3(key)))).isEqualTo("murmur3-misport");
  }

  @ParameterizedTest
  @CsvSource({"vectors --scheme md5, murmur2", "vectors -n 0, at least 1"})
  void refusesBadInput(String commandLine, String message) {
    assertThat(InProcess.typed(commandLine).expectExit(2).err()).contains(message);
  }

  private static List<String[]> rows(String commandLine) {
    return InProcess.typed(commandLine)
        .expectExit(0)
        .out()
        .lines()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .toList();
  }

  /** The pipeline of the porting guide. */
  private static String writerOf(ToIntFunction<byte[]> port) throws IOException {
    String answers =
        rows("vectors -n 12").stream()
            .map(
                row -> port.applyAsInt(HexFormat.of().parseHex(row[1])) % 12 + "\t" + row[1] + "\n")
            .collect(Collectors.joining());
    JsonNode audit =
        InProcess.typedJson("audit -i - -n 12 --key-type hex", answers).at("/topics/0");
    assertThat(audit.get("writers")).hasSize(1);
    assertThat(audit.get("unexplainedKeys").asText()).isEqualTo("0");
    return audit.at("/writers/0/scheme").asText();
  }

  private static int withSignedTail(byte[] key) {
    int m = 0x5bd1e995;
    ByteBuffer rest = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
    int h = SEED ^ key.length;
    while (rest.remaining() >= 4) {
      int k = rest.getInt() * m;
      h = (h * m) ^ ((k ^ (k >>> 24)) * m);
    }
    for (int shift = 0; rest.hasRemaining(); shift += 8) {
      h ^= rest.get() << shift;
    }
    h *= key.length % 4 == 0 ? 1 : m;
    h = (h ^ (h >>> 13)) * m;
    return h ^ (h >>> 15);
  }

  private static int reallyMurmur3(byte[] key) {
    ByteBuffer rest = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
    int h = SEED;
    while (rest.remaining() >= 4) {
      h ^= Integer.rotateLeft(rest.getInt() * 0xcc9e2d51, 15) * 0x1b873593;
      h = Integer.rotateLeft(h, 13) * 5 + 0xe6546b64;
    }
    if (rest.hasRemaining()) {
      h ^= (key[key.length - 1] & 0xff) << (8 * (rest.remaining() - 1));
    }
    if (rest.remaining() == 1) {
      h = Integer.rotateLeft(h * 0xcc9e2d51, 13) * 0x1b873593;
    }
    h ^= key.length;
    h = (h ^ (h >>> 16)) * 0x85ebca6b;
    h = (h ^ (h >>> 13)) * 0xc2b2ae35;
    return h ^ (h >>> 16);
  }
}
