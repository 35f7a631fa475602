package dev.kpart.internal.capacity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Key;
import dev.kpart.Schemes;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.KeyLists;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.table.KeyTable;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecommendationTest {
  @Test
  void keepsACountThatIsEnough() {
    assertThat(recommend(0, 1_000, 200).count()).isEqualTo(12);
  }

  @Test
  void prefersADoublingToASmallerCountThatMovesMoreKeys() {
    Recommendation advice = recommend(0, 1_000, 100);

    assertThat(advice.count()).isEqualTo(24);
    assertThat(advice.findings().get(0).message())
        .contains(
            "1,000 x 1.5 / 100, rounded up, is 15 consumers", "Moves: 50.0%", "18 would do too");
  }

  @Test
  void aBusyKeyNeedsMorePartitionsThanTheArithmeticAlone() {
    // 5% of the records and a 24th of the rest are above the 6.7% that one consumer may have.
    assertThat(recommend(1_050, 1_000, 100).count()).isGreaterThan(48);
  }

  @Test
  void saysWhenOneKeyIsTooMuchForAnyCount() {
    Recommendation advice = recommend(12_000, 1_000, 100);

    assertThat(advice.count()).isEqualTo(12);
    assertThat(CapacityCode.NO_COUNT_ENOUGH.isAmong(advice.findings())).isTrue();
    assertThat(recommend(12_000, 2_000, 100).count()).as("what the other keys need").isEqualTo(24);
  }

  @Test
  void onlyAMemberThatIsBehindShowsItsRealRate() {
    assertThat(ConsumerRate.measured(group(LagReport.State.BEHIND), "t"))
        .extracting("perSecond", "isLowerBound")
        .containsExactly(80.0, false);
    assertThat(ConsumerRate.measured(group(LagReport.State.KEEPING_UP), "t"))
        .extracting("perSecond", "isLowerBound")
        .containsExactly(90.0, true);
    assertThatThrownBy(() -> ConsumerRate.measured(group(LagReport.State.BEHIND), "other"))
        .hasMessageContaining("does not read other");
  }

  private static LagReport group(LagReport.State first) {
    return new LagReport(
        "g",
        "classic",
        11.0,
        LagReport.Cause.NONE,
        "",
        0,
        null,
        0,
        null,
        0,
        null,
        null,
        List.of(
            new LagReport.Partition("t", 0, first, "a", "a", 0L, 0, null, 0, 0.0, 80.0, null),
            new LagReport.Partition(
                "t", 1, LagReport.State.KEEPING_UP, "b", "b", 0L, 0, null, 0, 0.0, 90.0, null)),
        Stream.of("a", "b")
            .map(id -> new LagReport.Member(id, id, "", 1, 0, null, null, 5))
            .toList(),
        List.of(),
        List.of());
  }

  private static Recommendation recommend(long hot, double peak, double rate) {
    Map<Key, Long> weights = new HashMap<>(Map.of(Key.of("hot"), hot + 1));
    IntStream.range(0, 20_000).forEach(i -> weights.put(Key.of("key-" + i), 1L));
    try (KeyTable table = KeyLists.table(weights)) {
      return Recommendation.of(
          table,
          ForecastAssumptions.given(Schemes.MURMUR2, 12),
          new TopicTraffic(
              new Peak(peak, 0, Instant.EPOCH, false),
              new Leadership("t", "b", List.of(1, 2, 3), List.of(), List.of())),
          ConsumerRate.given(rate));
    }
  }
}
