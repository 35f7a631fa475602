package dev.kpart.internal.producers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.producers.ProducerStatus.Kind;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProducerSilenceTest {
  private static final long NOW = 1_800_000_000_000L;
  private static final long NO_ID = -1;
  private static final long[] ENDS = {100};

  private final WriteHistory history = new WriteHistory();

  @Test
  void aBusyTopicCountsAsStoppedAfterTwoSeconds() {
    writes(1, 300_000, 0, 20);
    writes(NO_ID, 300_000, 0, 50);
    assertThat(silenceNeeded(null)).isEqualTo(2_000);
  }

  @ParameterizedTest
  @CsvSource({"7, 8", "7, -1", "-1, 8", "-1, -1"})
  void aBurstDoesNotHideASlowProducer(long slow, long bursting) {
    writes(slow, 64_000, 4_000, 10_000);
    writes(bursting, 1_500, 0, 1);
    assertThat(silenceNeeded(null)).isBetween(11_000L, 15_000L);
  }

  @Test
  void steadyTrafficDoesNotHideASlowProducerWithAnId() {
    writes(7, 61_000, 1_000, 10_000);
    writes(8, 300_000, 0, 20);
    assertThat(silenceNeeded(null)).isEqualTo(14_000);
  }

  @Test
  void aJobThatGetsANewIdEachTimeHasAPace() {
    IntStream.range(0, 4).forEach(run -> writes(run, run * 10_000L + 100, run * 10_000L, 10));
    writes(8, 300_000, 0, 20);
    assertThat(silenceNeeded(null)).isBetween(14_000L, 15_000L);
  }

  @Test
  void aSlowProducerThatStoppedEarlierHoldsNothingUp() {
    writes(7, 120_000, 20_000, 10_000);
    assertThat(silenceNeeded(null)).isEqualTo(2_000);
  }

  @Test
  void oneRestartIsNoPace() {
    writes(NO_ID, 300_000, 100_000, 50);
    writes(NO_ID, 40_000, 0, 50);
    assertThat(silenceNeeded(null)).isEqualTo(2_000);
  }

  @Test
  void whatWasNotReadIsNoPauseButMayHideAProducerThatTheBrokersKnow() {
    for (long age = 90_000; age > 0; age -= 30_000) {
      writes(8, age, age - 1_000, 1);
      history.unread(NOW - age + 1_000, NOW - age + 30_000);
    }
    history.remembered(8, NOW);
    assertThat(silenceNeeded(null)).isEqualTo(2_000);
    history.remembered(7, NOW - 6_000);
    assertThat(silenceNeeded(null)).isEqualTo(24_000);
  }

  @Test
  void aProducerWithoutAnIdMayHaveWrittenInWhatWasNotRead() {
    writes(NO_ID, 200_000, 100_000, 10_000);
    writes(8, 95_000, 94_000, 1);
    history.unread(NOW - 94_000, Long.MAX_VALUE);
    assertThat(silenceNeeded(null)).isEqualTo(15_000);
  }

  @Test
  void aFastClockDoesNotHoldItForEver() {
    writes(7, -3_600_000, -3_660_000, 10_000);
    assertThat(silenceNeeded(null)).isEqualTo(15_000);
  }

  @Test
  void aRecordThatIsSeenToArriveIsNewWhateverItsTimestamp() {
    writes(7, 3_660_000, 3_600_000, 10_000);
    ProducerSilence silence = new ProducerSilence("orders", null);
    silence.look(new long[] {99}, NOW - 500, () -> history);
    assertThat(silence.look(ENDS, NOW, () -> history).kind()).isEqualTo(Kind.WRITING);
    assertThat(silence.look(ENDS, NOW + 14_000, () -> history).reason()).contains("every 10 s");
    assertThat(silence.look(ENDS, NOW + 15_000, () -> history).stopped()).isTrue();
  }

  @Test
  void aGivenSettlingTimeDecidesAlone() {
    writes(7, 60_000, 0, 10_000);
    assertThat(silenceNeeded(Duration.ofSeconds(1))).isEqualTo(1_000);
  }

  private void writes(long producer, long firstAge, long lastAge, long every) {
    for (long age = firstAge; age >= lastAge; age -= every) {
      history.wrote(producer, NOW - age);
    }
  }

  private long silenceNeeded(Duration settle) {
    ProducerSilence silence = new ProducerSilence("orders", settle);
    return LongStream.iterate(0, quiet -> quiet + 100)
        .filter(quiet -> silence.look(ENDS, NOW + quiet, () -> history).stopped())
        .findFirst()
        .orElseThrow();
  }
}
