package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.UNKNOWN;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.differing;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static dev.kpart.internal.audit.StagedTopic.writers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.KeyType;
import dev.kpart.Schemes;
import dev.kpart.audit.GroupState;
import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.TableTotals;
import dev.kpart.internal.writers.WriterInference;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.LongSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How much it takes to name a writer or a cause, and to call one finished. */
class EvidenceTest {
  private static final List<byte[]> KEYS = customers(0, 300);
  private static final Duration DAY = Duration.ofDays(1);

  private static int idModulo(byte[] key, int count) {
    return Integer.parseInt(new String(key, UTF_8).substring("cust-".length())) % count;
  }

  private static ToIntBiFunction<byte[], Integer> atRandom() {
    SplittableRandom random = new SplittableRandom(3);
    return (key, count) -> random.nextInt(count);
  }

  /** The bound is 1e-4 x 0.15 x 0.4 = 6e-6, which 12^-5 = 4e-6 passes and 12^-4 does not. */
  @ParameterizedTest
  @CsvSource({"4,0", "5,1"})
  void fiveKeysNameACommonSchemeAtTheTopicsCount(int keyCount, int named) {
    List<byte[]> apart =
        IntStream.range(0, keyCount)
            .mapToObj(p -> KEYS.stream().filter(key -> JAVA.applyAsInt(key, 12) == 11 - p))
            .map(there -> there.findFirst().orElseThrow())
            .toList();
    assertThat(new StagedTopic().write(apart, JAVA, 12).audit(12).writers()).hasSize(named);
  }

  @Test
  void aFewStrayRecordsSplitKeysButLeaveTheWriterCurrent() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 12);
    topic.write(KEYS.subList(0, 3), (key, count) -> (JAVA.applyAsInt(key, count) + 1) % count, 12);
    TopicAudit audit = topic.audit(12);
    assertThat(codes(audit)).containsExactly("error unexplained-keys");
    assertThat(audit.findings().get(0).message()).contains("explains 3 keys, such as cust-0000");
    assertThat(audit.unexplainedKeys()).isEqualTo(3);
    assertThat(audit.safeOffsets())
        .isNotEmpty()
        .allMatch(safe -> safe.offset() == topic.ends().get(safe.partition()));
  }

  @Test
  void splitKeysAreAProblemEvenWithTooLittleToNameACause() {
    byte[] key = KEYS.get(0);
    assertThat(codes(new StagedTopic().send(key, 1, false).send(key, 2, false).audit(3)))
        .containsExactly("error split-keys", "info too-little-evidence");
  }

  @Test
  void aProducerThatIgnoredKeysEndangersGroupsOnlyUntilItStops() {
    ToIntBiFunction<byte[], Integer> random = atRandom();
    StagedTopic topic = new StagedTopic();
    IntStream.range(0, 4).forEach(lap -> topic.write(KEYS, random, 6));
    assertThat(topic.group("g", topic.ends()).audit(6).groups().get(0).state())
        .isEqualTo(GroupState.AT_RISK);
    topic.pause(DAY).write(customers(300, 1_500), JAVA, 6);
    TopicAudit fixed = topic.audit(6);
    assertThat(writers(fixed)).containsExactly("murmur2@6");
    assertThat(fixed.groups().get(0).state()).isEqualTo(GroupState.CLEAR);
    assertThat(fixed.safeOffsets()).hasSize(6);
  }

  @ParameterizedTest
  @CsvSource({"2,300,6", "3,20,6", "4,12,8"})
  void keysIgnoredShowsOnFewPartitions(int partitions, int keyCount, int laps) {
    ToIntBiFunction<byte[], Integer> random = atRandom();
    StagedTopic topic = new StagedTopic();
    IntStream.range(0, laps)
        .forEach(lap -> topic.write(KEYS.subList(0, keyCount), random, partitions));
    assertThat(codes(topic.audit(partitions))).containsExactly("error keys-ignored");
  }

  @Test
  void stickyBatchesThatBeganOnLowPartitionsAreNoGrowthIfTheySkipSome() {
    StagedTopic topic = new StagedTopic();
    int[] batches = {0, 5, 11, 7};
    IntStream.range(0, 600).forEach(i -> topic.send(KEYS.get(i % 300), batches[i / 150], false));
    assertThat(codes(topic.audit(12)))
        .containsExactly("error keys-ignored", "warning unused-partitions");
  }

  @Test
  void aFewWanderersDoNotMakeASteadyRuleRoundRobin() {
    StagedTopic topic = new StagedTopic().write(KEYS, UNKNOWN, 12).write(KEYS, UNKNOWN, 12);
    topic.write(KEYS.subList(0, 4), (key, n) -> (UNKNOWN.applyAsInt(key, n) + 1) % n, 12);
    TopicAudit audit = topic.group("g", topic.ends()).audit(12);
    assertThat(codes(audit)).containsExactly("error custom-placement");
    assertThat(audit.groups().get(0).state()).isEqualTo(GroupState.CLEAR);
  }

  @Test
  void burstsOfOneKeyInOneStickyBatchAreNoSignOfASteadyRule() {
    StagedTopic topic = new StagedTopic();
    SplittableRandom random = new SplittableRandom(4);
    int partition = 0;
    for (int sent = 0; sent < 5 * KEYS.size(); sent++) {
      partition = sent % 37 == 0 ? random.nextInt(12) : partition;
      topic.send(KEYS.get(sent / 5), partition, false);
    }
    assertThat(codes(topic.audit(12)))
        .containsExactly("error keys-ignored", "warning unused-partitions");
  }

  @Test
  void aSteadyRuleBesideAHashIsStillSplittingKeys() {
    List<byte[]> others = customers(300, 400);
    StagedTopic topic =
        new StagedTopic()
            .write(others, UNKNOWN, 12)
            .write(KEYS, JAVA, 12)
            .write(others, UNKNOWN, 12);
    TopicAudit audit = topic.group("g", topic.ends()).audit(12);
    assertThat(audit.unexplainedKeys()).isEqualTo(differing(others, UNKNOWN, 12, JAVA, 12));
    assertThat(audit.groups().get(0).state()).isEqualTo(GroupState.AT_RISK);
  }

  @Test
  void idModuloBesideAHashIsAnErrorOnlyWhileBothWrite() {
    StagedTopic topic =
        new StagedTopic()
            .write(KEYS, EvidenceTest::idModulo, 6)
            .write(customers(300, 600), JAVA, 6);
    assertThat(codes(topic.audit(6))).containsExactly("error custom-placement");
    topic.pause(DAY).write(customers(300, 600), JAVA, 6);
    assertThat(codes(topic.audit(6))).containsExactly("warning custom-placement");
  }

  @Test
  void aWriterWithLongPausesIsNotGoneAfterOneOfThem() {
    StagedTopic topic = new StagedTopic();
    for (byte[] key : KEYS.subList(0, 30)) {
      topic.write(List.of(key), LIBRDKAFKA, 12).pause(Duration.ofHours(1));
    }
    topic.pause(Duration.ofHours(10)).write(KEYS, JAVA, 12);
    assertThat(topic.audit(12).writers())
        .extracting(InferredWriter::active)
        .containsExactly(true, true);
    topic.pause(DAY).write(KEYS, JAVA, 12);
    TopicAudit later = topic.audit(12);
    assertThat(later.writers()).extracting(InferredWriter::active).containsExactly(true, false);
    assertThat(later.findings().get(0).message()).contains("last crc32 record is from 2026-01-06");
    assertThat(later.findings().get(0).fix()).contains("On the crc32 producer");
  }

  @Test
  void theHighestCountIsCurrentWithOrWithoutTimes() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 1).write(KEYS, JAVA, 4);
    topic.write(KEYS, JAVA, 7);
    try (KeyTable table =
        topic.table(Source.topic("t", 7, List.of()), TableOptions.defaults(JsonKeys.NONE))) {
      WriterInference writers = WriterInference.of(table);
      assertThat(writers.list())
          .extracting(InferredWriter::active)
          .containsExactly(false, false, true);
      assertThat(writers.current().partitions()).isEqualTo(7);
    }
    TopicAudit dump =
        new StagedTopic()
            .write(KEYS, JAVA, 4)
            .write(KEYS, JAVA, 7)
            .auditDump(null, Source.KeyBytes.EXACT);
    assertThat(dump.partitions()).isEqualTo(7);
    assertThat(dump.writers()).extracting(InferredWriter::active).containsExactly(false, true);
    assertThat(dump.example().sightings())
        .extracting(TopicAudit.Sighting::offset)
        .containsOnlyNulls();
  }

  @Test
  void keysOfAWriterThatIsGoneAreNotMovedByTheFix() {
    List<byte[]> python = customers(600, 700);
    TopicAudit audit =
        new StagedTopic()
            .write(customers(300, 600), JAVA, 7)
            .pause(DAY)
            .write(KEYS, JAVA, 12)
            .write(python, LIBRDKAFKA, 12)
            .audit(12);
    // Old keys count only where they happen to lie where librdkafka would write them today.
    List<byte[]> alike =
        customers(300, 600).stream()
            .filter(key -> JAVA.applyAsInt(key, 7) == LIBRDKAFKA.applyAsInt(key, 12))
            .toList();
    long moved = differing(python, LIBRDKAFKA, 12, JAVA, 12) + differing(alike, JAVA, 7, JAVA, 12);
    assertThat(audit.findings().get(0).fix()).contains("moves " + moved + " keys");
  }

  @Test
  void digitsAreTriedAsBinaryNumbersOnlyInADumpThatMayHavePrintedThem() {
    StagedTopic topic =
        new StagedTopic()
            .write(
                keys(0, 100, i -> "" + i),
                (key, count) ->
                    JAVA.applyAsInt(
                        new LongSerializer().serialize("t", Long.valueOf(new String(key, UTF_8))),
                        count),
                12);
    TopicAudit printed = topic.auditDump(12, Source.KeyBytes.PRINTED);
    assertThat(printed.writers())
        .extracting(InferredWriter::printedAs)
        .containsExactly(KeyType.LONG);
    assertThat(codes(printed)).containsExactly("info printed-keys");
    assertThat(topic.auditDump(12, Source.KeyBytes.EXACT).writers()).isEmpty();
  }

  @Test
  void aDumpsCountMayBeWellAboveItsHighestPartition() {
    List<byte[]> low =
        customers(0, 100).stream().filter(key -> JAVA.applyAsInt(key, 401) < 250).toList();
    assertThat(
            new StagedTopic()
                .write(low, JAVA, 401)
                .auditDump(null, Source.KeyBytes.EXACT)
                .partitions())
        .isEqualTo(401);
  }

  @Test
  void aDumpsCountIsItsHighestWritersEvenIfThatWroteLeast() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 4).write(KEYS.subList(0, 60), JAVA, 7);

    TopicAudit dump = topic.auditDump(null, Source.KeyBytes.EXACT);

    assertThat(dump.partitions()).isEqualTo(7);
    assertThat(dump.partitionsInferred()).isTrue();
    assertThat(topic.audit(7).partitionsInferred()).isFalse();
  }

  @Test
  void aDumpOfPinnedKeysDoesNotHaveOnePartition() {
    assertThat(
            new StagedTopic()
                .write(KEYS, JAVA, 1)
                .auditDump(null, Source.KeyBytes.EXACT)
                .partitions())
        .isNull();
  }

  @ParameterizedTest
  @CsvSource({"19,INCONCLUSIVE", "20,OK"})
  void twentyKeysThatKeepTheirPartitionShowASteadyRule(int repeated, Verdict verdict) {
    StagedTopic topic =
        new StagedTopic().write(KEYS, UNKNOWN, 12).write(KEYS.subList(0, repeated), UNKNOWN, 12);

    assertThat(topic.audit(12).verdict()).isEqualTo(verdict);
  }

  /** Dealt evenly by luck: 0.36 for each further partition at 5 records, 0.25 at 10. */
  @ParameterizedTest
  @CsvSource({"12,4,false", "12,5,true", "8,10,true", "7,10,false"})
  void uniqueKeysAreDealtRoundOnlyBeyondLuckAndEvenOverEverySecondPartition(
      int used, int each, boolean dealt) {
    SplittableRandom random = new SplittableRandom(5);
    StagedTopic topic = new StagedTopic();
    IntStream.range(0, used * each)
        .forEach(i -> topic.send(("k" + random.nextLong()).getBytes(UTF_8), i % used * 2, false));

    assertThat(codes(topic.audit(2 * used)))
        .containsExactly(dealt ? "error keys-ignored" : "warning unexplained-keys");
  }

  @ParameterizedTest
  @CsvSource({"4,error split-keys", "5,error keys-ignored"})
  void oneKeyOnFivePartitionsShowsThatKeysAreIgnored(int partitions, String code) {
    StagedTopic topic = new StagedTopic();
    IntStream.range(0, partitions).forEach(p -> topic.send(KEYS.get(0), 11 - p, false));

    assertThat(codes(topic.audit(12))).startsWith(code);
  }

  @Test
  void theSampleIsNotTheLowestKeysOrPartitions() {
    try (KeyTable table = new StagedTopic().write(customers(0, 8_000), JAVA, 2).table(2)) {
      List<KeyOnPartition> sample = table.summarize(TableTotals::new).sample.items();

      // A quarter of the pairs are of the upper keys on p1: 500 of 2,000, give or take 20.
      assertThat(
              sample.stream()
                  .filter(
                      pair ->
                          pair.partition() == 1 && pair.key().text().compareTo("cust-04000") >= 0)
                  .count())
          .isBetween(400L, 600L);
    }
  }

  /**
   * On two partitions, whatever FNV-1a leaves unexplained is where String.hashCode would put it.
   */
  @Test
  void theOtherPartitionOfTwoIsNoSignOfASecondHash() {
    StagedTopic topic =
        new StagedTopic()
            .write(KEYS.subList(0, 200), Schemes.FNV1A_ABS::partition, 2)
            .write(KEYS.subList(0, 200), UNKNOWN, 2);

    assertThat(writers(topic.audit(2))).containsExactly("fnv1a-abs@2");
  }
}
