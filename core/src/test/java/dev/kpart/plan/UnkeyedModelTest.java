package dev.kpart.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kpart.Finding;
import dev.kpart.plan.UnkeyedReport.Load;
import dev.kpart.plan.UnkeyedReport.Run;
import java.util.stream.Collectors;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected figures were measured with the real clients: six partitions, 100-byte values. */
class UnkeyedModelTest {
  @ParameterizedTest
  @CsvSource({"java-2.3, 1", "java-2.4, 148", "java, 296", "roundrobin, 1"})
  void runLengthInABurst(String producer, long run) {
    assertThat(UnkeyedModel.of(6, 100_000, 100).producer(producer).run().medianRun())
        .isEqualTo(run);
  }

  @ParameterizedTest
  @ValueSource(strings = {"java-2.4", "java", "librdkafka"})
  void thirtyAtOnceShareOnePartition(String producer) {
    UnkeyedReport report = UnkeyedModel.of(6, 30, 100).producer(producer).run();
    assertThat(report.emptyPartitions()).hasSize(5);
    assertThat(report.medianRun()).isEqualTo(30);
    assertThat(report.longestRun()).isEqualTo(30);
    assertThat(report.busiestShare()).isEqualTo(1);
    assertThat(report.batches()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"java-2.3", "roundrobin"})
  void takingTurnsGivesFiveEach(String producer) {
    UnkeyedModel model = UnkeyedModel.of(6, 30, 100).producer(producer);
    assertThat(model.run().load()).extracting(Load::records).containsOnly(5L);
    assertThat(model.rate(10).run().load()).extracting(Load::records).containsOnly(5L);
  }

  @Test
  void thirtySlowRecordsStayTogetherOnlyInTodaysJava() {
    UnkeyedModel model = UnkeyedModel.of(6, 30, 100).rate(10);
    UnkeyedReport java = model.run();
    assertThat(java.runs()).isEqualTo(1);
    assertThat(java.batches()).isEqualTo(30);
    assertThat(java.findings()).extracting(Finding::code).contains("few-runs");
    assertThat(model.producer("java-2.4").run().runs()).isEqualTo(30);
    assertThat(model.producer("librdkafka").run().runs()).isBetween(20L, 30L);
  }

  @Test
  void javaMayDrawTheSamePartitionAgain() {
    UnkeyedReport report = UnkeyedModel.of(6, 100_000, 100).run();
    assertThat(report.runs()).isBetween(260L, 340L);
    assertThat(report.timeline())
        .extracting(Run::records)
        .contains(296L, 592L)
        .allMatch(run -> run % 296 == 0);
  }

  @Test
  void bytesDecideAndLingerDoesNot() {
    UnkeyedModel model = UnkeyedModel.of(6, 100_000, 100);
    assertThat(model.lingerMs(0).run().medianRun()).isEqualTo(296);
    assertThat(model.lingerMs(1000).run().medianRun()).isEqualTo(296);
    assertThat(model.batchSize(65_536).run().medianRun()).isEqualTo(1_190);
  }

  @ParameterizedTest
  @ValueSource(doubles = {10, 100})
  void recordsSentSinglyPayForABatchHeaderEach(double rate) {
    assertThat(UnkeyedModel.of(6, 10_000, 100).rate(rate).run().medianRun()).isEqualTo(97);
  }

  @ParameterizedTest
  @CsvSource({
    "100, 5, 1000, 140",
    "100, 20, 2000, 164",
    "100, 1000, 5000, 150",
    "1000, 1000, 500, 17"
  })
  void runLengthAtASteadyRateOnOneBroker(int size, int linger, int rate, long measured) {
    assertThat(UnkeyedModel.of(24, 100_000, size).lingerMs(linger).rate(rate).run().medianRun())
        .isCloseTo(measured, Percentage.withPercentage(5));
  }

  @Test
  void onlyBatchesForTheSameBrokerLeaveEarly() {
    UnkeyedModel model = UnkeyedModel.of(24, 100_000, 100).lingerMs(1_000).rate(1_000);
    assertThat(model.brokers(24).run().medianRun())
        .isGreaterThan(model.brokers(1).run().medianRun() * 3 / 2);
  }

  @Test
  void largeRecordsOrNoBatchingDrawEveryTime() {
    assertThat(UnkeyedModel.of(6, 1_000, 20_000).run().medianRun()).isEqualTo(1);
    assertThat(UnkeyedModel.of(6, 1_000, 100).batchSize(0).run().medianRun()).isEqualTo(1);
  }

  @Test
  void librdkafkaSwitchesByTheClock() {
    UnkeyedModel model = UnkeyedModel.of(6, 100_000, 100).producer("librdkafka");
    assertThat(model.run().medianRun()).isBetween(5_711L, 6_311L);
    assertThat(model.rate(1_000).run().medianRun()).isEqualTo(10);
    assertThat(model.lingerMs(0).run().medianRun()).isEqualTo(1);
  }

  @Test
  void theSeedAloneDecidesTheDraws() {
    UnkeyedModel model = UnkeyedModel.of(6, 20_000, 100);
    UnkeyedReport first = model.seed(7).run();
    assertThat(model.seed(7).run()).isEqualTo(first);
    assertThat(model.seed(8).run().load()).isNotEqualTo(first.load());
  }

  @ParameterizedTest
  @MethodSource("dev.kpart.plan.UnkeyedModel#producers")
  void theTimelineAddsUpToTheLoad(String producer) {
    for (int partitions : new int[] {1, 2, 7}) {
      UnkeyedModel model = UnkeyedModel.of(partitions, 5_000, 300).producer(producer).rate(2_000);
      UnkeyedReport report = model.timelineLimit(5_000).run();
      long[] load = new long[partitions];
      long sent = 0;
      for (Run run : report.timeline()) {
        assertThat(run.firstRecord()).isEqualTo(sent);
        sent += run.records();
        load[run.partition()] += run.records();
      }
      assertThat(sent).isEqualTo(5_000);
      long[] finished =
          report.timeline().stream()
              .limit(Math.max(1, report.runs() - 1))
              .mapToLong(Run::records)
              .sorted()
              .toArray();
      assertThat(report.medianRun()).isEqualTo(finished[(finished.length - 1) / 2]);
      assertThat(report.load().stream().mapToLong(Load::records).toArray()).isEqualTo(load);
      assertThat(model.timelineLimit(3).run().timeline()).hasSize((int) Math.min(3, report.runs()));
    }
  }

  @Test
  void refusesWhatIsOutOfRange() {
    assertThatIllegalArgumentException().isThrownBy(() -> UnkeyedModel.of(0, 1, 1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> UnkeyedModel.of(6, 100_000_001, 1))
        .withMessageContaining("100,000,000");
    assertThatIllegalArgumentException().isThrownBy(() -> UnkeyedModel.of(6, 1, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> UnkeyedModel.of(6, 1, 1).batchSize(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> UnkeyedModel.of(6, 1, 1).lingerMs(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> UnkeyedModel.of(6, 1, 1).brokers(0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> UnkeyedModel.of(6, 1, 1).rate(Double.NaN));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> UnkeyedModel.of(6, 1, 1).producer("go"))
        .withMessageContaining("librdkafka");
  }

  @ParameterizedTest
  @CsvSource({
    "java, 30, few-runs",
    "java, 100000, shared-requests",
    "java-2.3, 100000, ''",
    "roundrobin, 3, round-robin-skips",
    "librdkafka, 30, few-runs assumed-rate"
  })
  void eachCaveatGoesToTheProducerThatItConcerns(String producer, long records, String codes) {
    assertThat(
            UnkeyedModel.of(6, records, 100).producer(producer).run().findings().stream()
                .skip(1)
                .map(Finding::code)
                .collect(Collectors.joining(" ")))
        .isEqualTo(codes);
  }

  @ParameterizedTest
  @CsvSource({"java, batch.size=0", "librdkafka, sticky.partitioning.linger.ms=0"})
  void theSettingThatSpreadsRecordsIsTheProducersOwn(String producer, String setting) {
    assertThat(UnkeyedModel.of(6, 30, 100).producer(producer).run().findings().get(1).fix())
        .contains(setting);
  }

  /** A header of 61 bytes and two records of 109 make 279; librdkafka stops at 10,000 records. */
  @ParameterizedTest
  @CsvSource({
    "java, 279, 10, 5",
    "java, 278, 10, 10",
    "java, 9000000, 20001, 1",
    "librdkafka, 9000000, 20001, 3"
  })
  void aBatchTakesWhatFitsItsLimits(String producer, int batchSize, long records, long batches) {
    assertThat(
            UnkeyedModel.of(1, records, 100)
                .producer(producer)
                .batchSize(batchSize)
                .lingerMs(1_000)
                .run()
                .batches())
        .isEqualTo(batches);
  }
}
