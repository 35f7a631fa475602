package dev.kpart.internal.vectors;

import static dev.kpart.Schemes.MURMUR2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.Schemes;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

class VectorsTest {
  private final List<Vectors.Vector> murmur2 = Vectors.of(MURMUR2, List.of(7)).vectors();

  @Test
  void everyAnswerIsKafkasAndEveryLabelIsTrue() {
    for (Vectors.Vector vector : murmur2) {
      int hash = Utils.murmur2(vector.key().bytes());
      assertThat(List.of(vector.hash(), vector.partition()))
          .containsExactly(hash, Utils.toPositive(hash) % 7);
      assertThat(vector.tests()).isNotEqualTo(hash < 0 ? "positive-hash" : "negative-hash");
    }
  }

  @Test
  void theKeysReachEveryTailLengthAndEdgeHash() {
    assertThat(murmur2)
        .extracting(Vectors.Vector::tests)
        .contains("empty", "length-1", "length-25", "negative-hash", "hash-0x80000000");
    assertThat(
            murmur2.stream()
                .filter(vector -> vector.tests().equals("high-bytes"))
                .map(Vectors.Vector::key))
        .allMatch(key -> key.hex().matches("([89a-f].)+"))
        .extracting(Key::length)
        .hasSameElementsAs(IntStream.rangeClosed(1, 25).boxed().toList());
  }

  @Test
  void aClientThatHashesStringsIsGivenOnlyText() {
    assertThat(Vectors.of(Schemes.named("hashcode-abs"), List.of(7)).vectors())
        .noneMatch(vector -> vector.key().text().startsWith("0x"));
  }
}
