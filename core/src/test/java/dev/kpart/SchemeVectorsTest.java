package dev.kpart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every scheme against what the real clients computed. */
class SchemeVectorsTest {
  static List<Scheme> schemes() {
    return Schemes.all();
  }

  private static List<String[]> rows(String file) throws IOException {
    return Files.readAllLines(
            Path.of(System.getProperty("kpart.root"), "testdata", "vectors", file))
        .stream()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .toList();
  }

  @Test
  void everyMeasuredVectorHolds() throws IOException {
    List<String[]> rows = rows("schemes.tsv");
    for (String[] row : rows) {
      int expected = row[3].equals("random") ? Scheme.RANDOM : Integer.parseInt(row[3]);
      assertThat(
              Schemes.named(row[0])
                  .partition(HexFormat.of().parseHex(row[1]), Integer.parseInt(row[2])))
          .as(String.join(" ", row))
          .isEqualTo(expected);
    }
    assertThat(Schemes.all().stream().filter(Scheme::scattersEmptyKey).map(Scheme::name))
        .hasSameElementsAs(
            rows.stream().filter(row -> row[3].equals("random")).map(row -> row[0]).toList());
    assertThat(rows).hasSize(15_645);
    assertThat(Schemes.all().stream().map(Scheme::name).filter(name -> !name.equals("jump")))
        .containsExactlyInAnyOrderElementsOf(rows.stream().map(row -> row[0]).distinct().toList());
  }

  @Test
  void casesFromPublicBugReportsHold() throws IOException {
    assertThat(rows("reported.tsv"))
        .hasSize(9)
        .allSatisfy(
            row ->
                assertThat(
                        Schemes.named(row[0])
                            .partition(row[1].getBytes(UTF_8), Integer.parseInt(row[2])))
                    .isEqualTo(Integer.parseInt(row[3])));
  }

  @Test
  void placementsReadBackFromABrokerHold() throws IOException {
    assertThat(rows("kh-256.tsv"))
        .hasSize(256)
        .allSatisfy(
            row ->
                assertThat(new MurmurPartitioner().partition(row[0], Integer.parseInt(row[1])))
                    .isEqualTo(Integer.parseInt(row[2])));
  }

  @Test
  void explainsEachStep() {
    Placement placement = Schemes.MURMUR2.explain(Key.of("kafka"), 8);
    assertThat(placement.hash()).isEqualTo(0xD067CF64);
    assertThat(placement.masked()).isEqualTo(1_348_980_580L);
    assertThat(placement.formula()).isEqualTo("1348980580 % 8");
    assertThat(placement.partition()).isEqualTo(4);
    assertThat(Schemes.CRC32.explain(Key.of(""), 8).partition()).isNull();
  }

  @Test
  void murmur2EqualsKafkasOwnOnRandomKeys() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 20_000; i++) {
      byte[] key = new byte[random.nextInt(70)];
      random.nextBytes(key);
      int count = 1 + random.nextInt(i % 2 == 0 ? 100 : Integer.MAX_VALUE);
      assertThat(Schemes.MURMUR2.hash(key, 0, key.length)).isEqualTo(Utils.murmur2(key));
      assertThat(new MurmurPartitioner().partition(key, count))
          .isEqualTo(Utils.toPositive(Utils.murmur2(key)) % count);
    }
  }

  @Test
  void stringHashEqualsTheJdksOnRandomText() {
    SplittableRandom random = new SplittableRandom(2);
    for (int i = 0; i < 5_000; i++) {
      int[] codePoints =
          random
              .ints(random.nextInt(8), 0, 1 << (7 + random.nextInt(15)))
              .filter(c -> c < 0xd800 || (c > 0xdfff && c <= 0x10ffff))
              .toArray();
      String text = new String(codePoints, 0, codePoints.length);
      byte[] key = text.getBytes(UTF_8);
      assertThat(Schemes.named("hashcode-abs").hash(key, 0, key.length)).isEqualTo(text.hashCode());
    }
  }

  @Test
  void stringHashOfBrokenTextEqualsTheJdks() {
    for (String hex : List.of("c341", "e282", "c3c3a9", "c2", "80bf", "c3a9a9", "f09f98")) {
      byte[] key = KeyType.HEX.encode(hex);
      assertThat(Schemes.named("hashcode-abs").hash(key, 0, key.length))
          .isEqualTo(new String(key, UTF_8).hashCode());
    }
  }

  @Test
  void jumpEqualsGuavaAndMovesAQuarterFrom12To16() {
    Scheme jump = Schemes.named("jump");
    SplittableRandom random = new SplittableRandom(3);
    int moved = 0;
    for (int i = 0; i < 40_000; i++) {
      byte[] key = ("user-" + i).getBytes(UTF_8);
      int count = 1 + random.nextInt(i % 2 == 0 ? 50 : 100_000);
      assertThat(jump.partition(key, count))
          .isEqualTo(Hashing.consistentHash(Integer.toUnsignedLong(Utils.murmur2(key)), count));
      moved += jump.partition(key, 12) == jump.partition(key, 16) ? 0 : 1;
    }
    assertThat(moved / 40_000.0).isBetween(0.24, 0.26);
  }

  @ParameterizedTest
  @MethodSource("schemes")
  void aSliceIsPlacedLikeTheSameBytesAlone(Scheme scheme) {
    SplittableRandom random = new SplittableRandom(4);
    for (int i = 0; i < 500; i++) {
      byte[] array = new byte[60];
      random.nextBytes(array);
      int offset = random.nextInt(20);
      int length = 1 + random.nextInt(40);
      assertThat(scheme.partition(array, offset, length, 97))
          .isBetween(0, 96)
          .isEqualTo(scheme.partition(Arrays.copyOfRange(array, offset, offset + length), 97));
    }
    assertThatThrownBy(() -> scheme.hash(new byte[3], 2, 2))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @ParameterizedTest
  @MethodSource("schemes")
  void placingAllocatesNothing(Scheme scheme) {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    byte[] key = "müller-0123456789".getBytes(UTF_8);
    long sum = scheme.partition(key, 12);
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 100_000; i++) {
      sum += scheme.partition(key, i & 3, 11, 12);
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before)
        .as("bytes for placements summing to %d", sum)
        .isLessThan(100_000);
  }

  @Test
  void schemesAreFoundByClientNameAndUnknownNamesListTheValidOnes() {
    assertThat(Schemes.named("Java")).isSameAs(Schemes.MURMUR2);
    assertThat(Schemes.named("librdkafka")).isSameAs(Schemes.CRC32);
    assertThat(Schemes.named("sarama")).isSameAs(Schemes.FNV1A_ABS);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Schemes.named("python"))
        .withMessageContainingAll("python", "murmur2", "phash2", "kafka-python");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Schemes.named("kafka-go"))
        .withMessageContaining("does not place records by their key");
  }

  @Test
  void everyClientThatDiffersFromJavaHasAFix() {
    assertThat(Clients.all())
        .allSatisfy(
            client ->
                assertThat(client.fix() == null)
                    .as(client.name())
                    .isEqualTo(Schemes.MURMUR2.equals(client.scheme())));
    assertThat(Clients.all().stream().map(Client::name)).doesNotHaveDuplicates();
    assertThat(Clients.matching("KCAT"))
        .extracting(Client::fix)
        .containsExactly("-X partitioner=murmur2_random");
  }
}
