package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.UNKNOWN;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static dev.kpart.internal.audit.StagedTopic.writers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.Schemes;
import dev.kpart.audit.GroupState;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.copartition.CopartitionFacts;
import dev.kpart.internal.copartition.CopartitionFindings;
import dev.kpart.internal.copartition.CopartitionReport;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.grow.GrowthFacts;
import dev.kpart.internal.grow.GrowthFindings;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.skew.SkewFindings;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.SkewReport;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Topics on which the obvious diagnosis is the wrong one. */
class MisleadingTopicsTest {
  private static final List<byte[]> KEYS = customers(0, 1_000);
  private static final Duration DAY = Duration.ofDays(1);

  private final StagedTopic topic = new StagedTopic();

  @Test
  void aSampleIsEvenWithoutAnyRoundRobin() {
    for (int p = 0; p < 12; p++) {
      int partition = p;
      topic.write(
          KEYS.stream().filter(key -> UNKNOWN.applyAsInt(key, 12) == partition).limit(50).toList(),
          UNKNOWN,
          12);
    }
    TopicAudit audit = topic.audit(topic.sampled(12));
    assertThat(codes(audit)).containsExactly("warning unexplained-keys", "info partial");
  }

  @ParameterizedTest
  @CsvSource({"8 12", "12 16", "8 12 16"})
  void aClientThatPassesForJavaAtSomeCountsIsOneClient(String history) {
    List<Integer> counts = Stream.of(history.split(" ")).map(Integer::valueOf).toList();
    counts.forEach(count -> topic.pause(DAY).write(KEYS, MisleadingTopicsTest::unsigned, count));
    TopicAudit audit = topic.audit(counts.get(counts.size() - 1));
    assertThat(writers(audit))
        .isEqualTo(counts.stream().map(count -> "murmur2-unsigned@" + count).toList());
    assertThat(codes(audit)).containsExactly("error grown");
    assertThat(audit.writers())
        .allMatch(
            writer -> writer.alsoFits().contains(Schemes.MURMUR2) == (writer.partitions() != 12));
  }

  @Test
  void aCustomPartitionerAcrossGrowthsDoesNotIgnoreKeys() {
    topic.write(KEYS, UNKNOWN, 6).pause(DAY).write(KEYS, UNKNOWN, 9);
    assertThat(codes(topic.auditDump(9, Source.KeyBytes.EXACT)))
        .containsExactly("error unexplained-keys");
    topic.pause(DAY).write(KEYS, UNKNOWN, 12);
    assertThat(codes(topic.audit(12))).containsExactly("error unexplained-keys");
  }

  @Test
  void keysThatFirstAppearBetweenTwoGrowthsDoNotChangeThat() {
    List<byte[]> later =
        Stream.concat(
                KEYS.stream(),
                customers(1_000, 1_100).stream().filter(key -> UNKNOWN.applyAsInt(key, 9) == 8))
            .toList();
    topic
        .write(KEYS, UNKNOWN, 6)
        .pause(DAY)
        .write(later, UNKNOWN, 9)
        .pause(DAY)
        .write(later, UNKNOWN, 16);
    assertThat(codes(topic.audit(16))).containsExactly("error unexplained-keys");
    assertThat(topic.auditDump(16, Source.KeyBytes.EXACT).findings().get(0).message())
        .contains("can look the same");
  }

  @Test
  void nothingIsSafeWhileAnUnknownWriterIsAtWork() {
    SplittableRandom random = new SplittableRandom(1);
    topic
        .write(KEYS, JAVA, 12)
        .write(KEYS.subList(0, 30), (key, count) -> random.nextInt(count), 12);
    TopicAudit now = topic.group("drained", topic.ends()).audit(12);
    assertThat(now.safeOffsets()).isEmpty();
    assertThat(now.groups().get(0).state()).isEqualTo(GroupState.AT_RISK);
    assertThat(topic.pause(DAY).write(KEYS, JAVA, 12).audit(12).safeOffsets()).isNotEmpty();
  }

  @Test
  void aRepairPutsNoGroupOutOfOrderUnlessAKeyCameBack() {
    byte[] moved =
        KEYS.stream()
            .filter(key -> JAVA.applyAsInt(key, 6) != JAVA.applyAsInt(key, 8))
            .findFirst()
            .orElseThrow();
    topic.write(KEYS, JAVA, 6).pause(DAY).delete(KEYS, 8).group("drained", topic.ends());
    topic.repair(moved, JAVA.applyAsInt(moved, 6));
    assertThat(topic.auditCompacted(8).groups().get(0).state()).isEqualTo(GroupState.CLEAR);

    topic.write(List.of(moved), JAVA, 8);
    Map<Integer, Long> allButTheRepair = topic.ends();
    allButTheRepair.merge(JAVA.applyAsInt(moved, 6), -1L, Long::sum);
    assertThat(topic.group("ahead", allButTheRepair).auditCompacted(8).groups())
        .extracting(TopicAudit.Group::state)
        .containsExactly(GroupState.REORDERED, GroupState.AT_RISK);
  }

  @Test
  void aRepairedKeyWithANewerValueElsewhereIsNoZombie() {
    byte[] key = KEYS.get(0);
    int home = JAVA.applyAsInt(key, 8);
    topic.write(KEYS, JAVA, 8).delete(List.of(key), 8).send(key, (home + 1) % 8, false);
    topic.repair(key, (home + 2) % 8);
    assertThat(topic.auditCompacted(8).zombieKeys()).isZero();
  }

  @Test
  void aJoinComparesEverySchemaId() {
    topic.write(framed(41), JAVA, 12);
    CopartitionReport report =
        beside(
            new StagedTopic()
                .write(framed(41), JAVA, 12)
                .write(framed(57).subList(0, 50), JAVA, 12));
    assertThat(report.checks().get(1))
        .isEqualTo(
            new CopartitionReport.Check(
                "key encoding", "schema id 41", "schema ids 41 and 57", false));
    assertThat(report.summary()).startsWith("other keys can miss each other");
  }

  @Test
  void theCommandThatCopiesNamesOnlyASchemeThatIsSure() {
    topic.write(KEYS, LIBRDKAFKA, 12);
    assertThat(shrink().steps().get(0)).endsWith("--scheme crc32");
    topic.write(KEYS, JAVA, 12);
    assertThat(shrink().steps().get(0)).endsWith("--scheme SCHEME");
  }

  @Test
  void aTenantNumberBeforeTextIsNoSchemaId() {
    for (int tenant = 1; tenant <= 3; tenant++) {
      int number = tenant;
      topic
          .pause(DAY)
          .write(
              KEYS.stream()
                  .map(key -> ByteBuffer.allocate(4 + key.length).putInt(number).put(key).array())
                  .toList(),
              JAVA,
              12);
    }
    assertThat(topic.audit(12).findings())
        .extracting(Finding::code)
        .containsExactly("keys-never-repeat");
  }

  @Test
  void realSchemaIdsMayShareTheirLastByte() {
    topic.write(framed(355), JAVA, 12).pause(DAY).write(framed(611), JAVA, 12);
    assertThat(codes(topic.audit(12))).containsExactly("error lookalike-keys");
  }

  @Test
  void aGrowthIsNotBlamedForAHotKey() {
    List<byte[]> hot = keys(0, 300, i -> "acme");
    for (int lap = 0; lap < 4; lap++) {
      topic.write(KEYS, JAVA, 8).write(hot, JAVA, 8);
    }
    topic.pause(DAY).write(KEYS, JAVA, 12).write(hot, JAVA, 12);
    assertThat(skew().cause()).isEqualTo(SkewReport.Cause.HOT_KEY);
  }

  @Test
  void aGrowthIsNotBlamedForAPinnedPartition() {
    for (int lap = 0; lap < 9; lap++) {
      topic.write(KEYS, JAVA, 11);
    }
    topic.pause(DAY).write(KEYS, JAVA, 12).write(customers(2_000, 2_600), (key, count) -> 3, 12);
    assertThat(skew().cause()).isEqualTo(SkewReport.Cause.PINNED);
  }

  @Test
  void aForecastDoesNotTrustAWriterThatWasReplaced() {
    topic
        .write(KEYS, JAVA, 12)
        .pause(DAY)
        .write(
            KEYS,
            (key, count) -> Integer.parseInt(new String(key, UTF_8).substring(5)) % count,
            12);
    assertThat(skew().findings())
        .extracting(Finding::code)
        .contains("scheme-assumed")
        .doesNotContain("scheme-inferred");
  }

  @Test
  void aScatteredEmptyKeyDoesNotBreakAJoin() {
    topic.write(KEYS, LIBRDKAFKA, 12).send(new byte[0], 1, false);
    assertThat(
            beside(new StagedTopic().write(KEYS, LIBRDKAFKA, 12).send(new byte[0], 2, false))
                .verdict())
        .isEqualTo(Verdict.OK);
  }

  @Test
  void oneHashOnBothSidesIsNotEnoughForAJoin() {
    topic.write(customers(2_000, 3_000), JAVA, 12);
    StagedTopic partlyPinned =
        new StagedTopic()
            .write(KEYS, JAVA, 12)
            .write(customers(5_000, 5_500), (key, count) -> 3, 12);
    assertThat(beside(partlyPinned).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(beside(new StagedTopic().write(KEYS, JAVA, 6)).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
  }

  private static int unsigned(byte[] key, int count) {
    return Integer.remainderUnsigned(Utils.murmur2(key), count);
  }

  private static List<byte[]> framed(int schemaId) {
    return StagedTopic.avroStrings(schemaId, KEYS);
  }

  private GrowthReport shrink() {
    try (KeyTable table = topic.table(12)) {
      return GrowthFindings.report(
          GrowthFacts.of(table, ForecastAssumptions.of(table, null), 5, List.of()), List.of());
    }
  }

  private SkewReport skew() {
    try (KeyTable table = topic.table(12)) {
      return SkewFindings.report(
          SkewFacts.of(new InPieces(table), ForecastAssumptions.of(table, null), List.of()));
    }
  }

  private CopartitionReport beside(StagedTopic other) {
    try (KeyTable first = topic.table(12);
        KeyTable second = other.table(12)) {
      return CopartitionFindings.report(CopartitionFacts.of(first, second));
    }
  }
}
