package dev.kpart.internal.writers;

import static dev.kpart.Schemes.MURMUR2;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.Schemes;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.keys.PrintedNumber;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How many keys it takes to name a rule: its chance by luck must be under its share of 1e-4. */
class RuleSearchTest {
  /** They have no digits, so that no id rule competes. */
  private static final List<byte[]> KEYS =
      keys(0, 676, i -> "key-" + (char) ('a' + i / 26) + (char) ('a' + i % 26));

  private static final Odds TOPIC = new Odds(24, true);

  /**
   * A scheme's share is 0.2 if it was found before, 0.15 if common, and else 0.01. A count's is 0.4
   * if it is the topic's or was found before, and else 0.32 / (count x ln 25).
   */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # scheme, count, found before, keys needed
          murmur2, 24, ,        0,  4
          murmur2, 13, ,        0,  7
          murmur2, 13, crc32,   13, 5
          murmur2, 13, crc32,   24, 7
          phash2,  24, ,        0,  5
          phash2,  24, phash2,  13, 4
          phash2,  24, murmur2, 13, 5
          """)
  void aLikelierHashNeedsFewerKeys(
      String scheme, int count, String before, int beforeCount, int needed) {
    Rule rule = hashed(scheme, count);
    List<Rule> found = before == null ? List.of() : List.of(hashed(before, beforeCount));
    List<KeyOnPartition> pairs =
        IntStream.range(0, needed)
            .mapToObj(
                p ->
                    KEYS.stream()
                        .map(key -> new KeyOnPartition(Key.of(key), p))
                        .filter(rule::fits)
                        .findFirst()
                        .orElseThrow())
            .toList();

    assertThat(best(pairs, found)).isEqualTo(rule);
    assertThat(best(pairs.subList(1, needed), found)).isNull();
  }

  /** The bound is 1e-4 x 0.05 x 0.4, halved, and with a shift divided among all 24 shifts. */
  @ParameterizedTest
  @CsvSource({"0,5", "7,6"})
  void anIdRuleWithAShiftNeedsOneKeyMore(int shift, int needed) {
    List<KeyOnPartition> pairs =
        IntStream.range(0, needed)
            .map(i -> 53 * i)
            .mapToObj(id -> new KeyOnPartition(Key.of("u" + id), (id + shift) % 24))
            .toList();

    assertThat(best(pairs, List.of())).isEqualTo(new Rule.IdModulo(24, shift));
    assertThat(best(pairs.subList(1, needed), List.of())).isNull();
  }

  @Test
  void aPolynomialHashNeedsFifteenKeysAndIsNotTriedOnIdsThatWereDealtRound() {
    List<KeyOnPartition> pairs =
        KEYS.stream()
            .limit(15)
            .map(Key::of)
            .map(key -> new KeyOnPartition(key, Math.abs(key.text().hashCode() % 24)))
            .toList();

    assertThat(best(pairs, List.of())).isEqualTo(hashed("hashcode-abs", 24));
    assertThat(best(pairs.subList(1, 15), List.of())).isNull();
    assertThat(new RuleSearch(pairs, TOPIC, List.of()).best(false, true)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"89,false", "90,true"})
  void nineInTenOnOnePartitionArePinned(int together, boolean pinned) {
    List<KeyOnPartition> pairs =
        IntStream.range(0, 100)
            .mapToObj(i -> new KeyOnPartition(Key.of(KEYS.get(i)), i < together ? 20 : i % 20))
            .toList();

    assertThat(best(pairs, List.of())).isEqualTo(pinned ? new Rule.Pinned(20) : null);
  }

  @ParameterizedTest
  @CsvSource({
    "7,7",
    "1234,1234",
    "order-90-eu,90",
    "eu1:205/x,205",
    "5x,5",
    "none,-1",
    "9123456789012345678,123456789012345678"
  })
  void anIdIsTheLastEighteenDigitsOfTheLastNumber(String key, long id) {
    byte[] padded = ("3" + key + "3").getBytes(UTF_8);

    assertThat(Rule.IdModulo.id(padded, 1, key.length())).isEqualTo(id);
  }

  @Test
  void aBinaryIntIsAnIdToo() {
    assertThat(Rule.IdModulo.id(new byte[] {9, 0, 0, 1, 2}, 1, 4)).isEqualTo(258);
  }

  @ParameterizedTest
  @CsvSource({
    "-9223372036854775808,true",
    "9,true",
    "'',false",
    "a1,false",
    "1a,false",
    "1-1,false"
  })
  void onlyANumberCanHaveBeenPrintedFromALong(String text, boolean isNumber) {
    assertThat(PrintedNumber.LONG.hash(MURMUR2, text.getBytes(UTF_8), 0, text.length()))
        .isEqualTo(isNumber ? Utils.murmur2(KeyType.LONG.encode(text)) : KeyCodec.NO_HASH);
  }

  private static Rule best(List<KeyOnPartition> pairs, List<Rule> found) {
    return new RuleSearch(pairs, TOPIC, found).best(false, false);
  }

  private static Rule hashed(String scheme, int count) {
    return new Rule.Hashed(Schemes.named(scheme), count, PlainKeys.CODEC);
  }
}
