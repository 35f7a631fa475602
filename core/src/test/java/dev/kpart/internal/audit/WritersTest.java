package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.START;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.differing;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static dev.kpart.internal.audit.StagedTopic.writers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.KeyType;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.Load;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each cause that the audit must tell apart. */
class WritersTest {
  private static final List<byte[]> KEYS = customers(0, 1_000);
  private static final Duration DAY = Duration.ofDays(1);

  @Test
  void oneWriterIsHealthy() {
    TopicAudit audit = new StagedTopic().write(KEYS, JAVA, 12).write(KEYS, JAVA, 12).audit(12);
    assertThat(audit.verdict()).isEqualTo(Verdict.OK);
    assertThat(audit.findings()).isEmpty();
    assertThat(audit.summary()).isEqualTo("each of 1,000 keys is in one partition");
    assertThat(audit.writers())
        .containsExactly(
            new InferredWriter(
                Schemes.MURMUR2,
                12,
                List.of(Schemes.named("murmur2-signed-tail")),
                1_000,
                2_000,
                Instant.ofEpochMilli(START + 10),
                Instant.ofEpochMilli(START + 20_000),
                true,
                false,
                0,
                null,
                null));
    assertThat(List.of(audit.records(), audit.keys(), audit.splitKeys(), audit.unexplainedKeys()))
        .containsExactly(2_000L, 1_000L, 0L, 0L);
    assertThat(audit.load().stream().mapToLong(Load::bytes).sum()).isEqualTo(40_000);
  }

  @Test
  void schemesThatFitEquallyAreOneWriter() {
    assertThat(new StagedTopic().write(KEYS, JAVA, 8).audit(8).writers().get(0).alsoFits())
        .extracting(Scheme::name)
        .containsExactly("murmur2-unsigned", "murmur2-signed-tail");
  }

  @Test
  void oneKeyOutsideTheSampleRulesOutAnEqualFit() {
    List<byte[]> many = customers(0, 50_000);
    TopicAudit audit =
        new StagedTopic().write(many, JAVA, 12).write(keys(0, 5, i -> i + "é"), JAVA, 12).audit(12);
    assertThat(audit.writers().get(0).alsoFits()).isEmpty();
  }

  @Test
  void twoClientsAreNamedWithTheFixAndWhatItMoves() {
    List<byte[]> both = customers(0, 60);
    List<byte[]> pythonOnly = customers(2_000, 2_200);
    List<byte[]> javaOnly = customers(60, 2_000);
    TopicAudit audit =
        new StagedTopic()
            .write(both, JAVA, 12)
            .write(javaOnly, JAVA, 12)
            .write(both, LIBRDKAFKA, 12)
            .write(pythonOnly, LIBRDKAFKA, 12)
            .audit(12);
    assertThat(writers(audit)).containsExactly("murmur2@12", "crc32@12");
    assertThat(audit.verdict()).isEqualTo(Verdict.PROBLEMS);
    assertThat(audit.splitKeys()).isEqualTo(differing(both, JAVA, 12, LIBRDKAFKA, 12));
    assertThat(audit.writers().get(1).keys())
        .isEqualTo(audit.splitKeys() + differing(pythonOnly, JAVA, 12, LIBRDKAFKA, 12));
    assertThat(
            audit.sharedRecords()
                + audit.writers().get(0).records()
                + audit.writers().get(1).records())
        .isEqualTo(audit.records());
    assertThat(codes(audit)).containsExactly("error mixed-schemes");
    assertThat(audit.findings().get(0).fix())
        .contains(
            "partitioner=murmur2_random",
            "moves " + differing(pythonOnly, JAVA, 12, LIBRDKAFKA, 12) + " keys",
            "would move " + Words.number(differing(javaOnly, JAVA, 12, LIBRDKAFKA, 12)))
        .doesNotContain("kpart.scheme");
    assertThat(audit.example().sightings())
        .extracting(TopicAudit.Sighting::writer)
        .containsExactly("murmur2", "crc32");
    assertThat(audit.safeOffsets()).isEmpty();
  }

  @Test
  void thePlugInIsAdvisedWhenJavaIsTheMinority() {
    TopicAudit audit =
        new StagedTopic()
            .write(KEYS, LIBRDKAFKA, 12)
            .write(customers(950, 1_050), JAVA, 12)
            .audit(12);
    assertThat(audit.findings().get(0).fix())
        .contains(
            "also moves " + differing(customers(1_000, 1_050), JAVA, 12, LIBRDKAFKA, 12),
            "kpart.scheme=crc32");
  }

  @Test
  void aFinishedSwitchOfClientNeedsNoChange() {
    TopicAudit split =
        new StagedTopic().write(KEYS, LIBRDKAFKA, 12).pause(DAY).write(KEYS, JAVA, 12).audit(12);
    assertThat(codes(split)).containsExactly("error mixed-schemes");
    assertThat(split.findings().get(0).fix()).startsWith("Only one of them has written lately");
    assertThat(split.safeOffsets()).hasSize(12);
    TopicAudit harmless =
        new StagedTopic()
            .write(KEYS, LIBRDKAFKA, 12)
            .pause(DAY)
            .write(customers(1_000, 2_000), JAVA, 12)
            .audit(12);
    assertThat(codes(harmless)).containsExactly("warning mixed-schemes");
  }

  @Test
  void findsTwentyKeysAmongTwentyThousand() {
    for (int seed = 0; seed < 10; seed++) {
      List<byte[]> keys = customers(seed * 20_000, seed * 20_000 + 20_000);
      TopicAudit audit =
          new StagedTopic()
              .write(keys.subList(20, 20_000), JAVA, 12)
              .write(keys.subList(0, 20), LIBRDKAFKA, 12)
              .audit(12);
      assertThat(writers(audit)).containsExactly("murmur2@12", "crc32@12");
      assertThat(audit.verdict()).isEqualTo(Verdict.PROBLEMS);
    }
  }

  @Test
  void eachGrowthGetsItsTimeWindow() {
    TopicAudit audit =
        new StagedTopic()
            .write(KEYS, JAVA, 3)
            .pause(DAY)
            .write(KEYS, JAVA, 6)
            .pause(DAY)
            .write(KEYS, JAVA, 12)
            .audit(12);
    assertThat(writers(audit)).containsExactly("murmur2@3", "murmur2@6", "murmur2@12");
    assertThat(audit.writers())
        .extracting(InferredWriter::active)
        .containsExactly(false, false, true);
    assertThat(codes(audit)).containsExactly("error grown");
    assertThat(audit.findings().get(0).message())
        .containsPattern("3 -> 6 between 2026-01-05T00:00:\\d\\dZ and 2026-01-06T00:00:10Z")
        .containsPattern("6 -> 12 between 2026-01-06T.* and 2026-01-07T00:00:20Z");
  }

  @Test
  void aCountThatWasSkippedIsNotInvented() {
    assertThat(writers(new StagedTopic().write(KEYS, JAVA, 3).write(KEYS, JAVA, 12).audit(12)))
        .containsExactly("murmur2@3", "murmur2@12");
  }

  @Test
  void growthAndASecondClientAreBothNamed() {
    List<byte[]> few = customers(0, 200);
    TopicAudit audit =
        new StagedTopic()
            .write(KEYS, JAVA, 6)
            .write(few, LIBRDKAFKA, 6)
            .pause(DAY)
            .write(KEYS, JAVA, 8)
            .write(few, LIBRDKAFKA, 8)
            .audit(8);
    assertThat(writers(audit)).containsExactly("murmur2@6", "murmur2@8", "crc32@6", "crc32@8");
    assertThat(codes(audit)).containsExactly("error mixed-schemes", "error grown");
  }

  @Test
  void aProducerThatKeepsTheOldCountIsStillActive() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 6);
    KEYS.forEach(key -> topic.write(List.of(key), JAVA, 8).write(List.of(key), JAVA, 6));
    TopicAudit audit = topic.audit(8);
    assertThat(audit.writers()).extracting(InferredWriter::active).containsExactly(true, true);
    assertThat(audit.findings().get(0).fix()).contains("still be hashing over 6");
    assertThat(audit.safeOffsets()).isEmpty();
    assertThat(topic.pause(Duration.ofMinutes(10)).write(KEYS, JAVA, 8).audit(8).writers())
        .extracting(InferredWriter::active)
        .containsExactly(false, true);
  }

  @Test
  void growthThatNoRecordHasUsedYetIsAWarning() {
    assertThat(codes(new StagedTopic().write(KEYS, JAVA, 6).audit(8)))
        .containsExactly("warning grown");
  }

  @ParameterizedTest
  @CsvSource({"1000,12", "1000,2", "32,2", "32,6"})
  void growthFromOnePartitionIsNotPinning(int keyCount, int partitions) {
    List<byte[]> keys = keys(1, keyCount + 1, i -> String.format(Locale.ROOT, "KH%02d", i));
    StagedTopic topic = new StagedTopic().write(keys, JAVA, 1).write(keys, JAVA, partitions);
    TopicAudit audit = topic.audit(partitions);
    assertThat(writers(audit)).containsExactly("murmur2@1", "murmur2@" + partitions);
    assertThat(codes(audit)).containsExactly("error grown");
    assertThat(audit.unexplainedKeys()).isZero();
    assertThat(topic.auditDump(partitions, Source.KeyBytes.EXACT).findings().get(0).message())
        .contains("names the partition itself", "grown from one partition");
  }

  @Test
  void aPinnedWriterBesideAHashingOneIsNotGrowth() {
    StagedTopic topic = new StagedTopic();
    KEYS.forEach(key -> topic.send(key, 0, false).write(List.of(key), JAVA, 12));
    TopicAudit audit = topic.audit(12);
    assertThat(writers(audit)).containsExactly("murmur2@12");
    assertThat(codes(audit)).containsExactly("error pinned-partition");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void everythingOnOnePartitionNamesNoHash(int partition) {
    TopicAudit audit = new StagedTopic().write(KEYS, (key, count) -> partition, 12).audit(12);
    assertThat(audit.writers()).isEmpty();
    assertThat(audit.unexplainedKeys()).isEqualTo(1_000);
    assertThat(codes(audit)).containsExactly("error pinned-partition");
  }

  @ParameterizedTest
  @CsvSource({"1,1000,2", "1,1000,7", "1,101,20", "148,1000,3", "148,50,40"})
  void roundRobinAndStickyIgnoreKeys(int run, int keyCount, int laps) {
    StagedTopic topic = new StagedTopic();
    AtomicInteger sent = new AtomicInteger();
    for (int lap = 0; lap < laps; lap++) {
      // Not in rising order, as no sticky producer is: that would look like a topic growing.
      topic.write(
          customers(0, keyCount),
          (key, count) -> sent.getAndIncrement() / run * (run > 1 ? 5 : 1) % count,
          12);
    }
    TopicAudit audit = topic.audit(12);
    assertThat(audit.writers()).isEmpty();
    assertThat(codes(audit)).containsExactly("error keys-ignored");
  }

  @Test
  void uniqueKeysShowRoundRobinOnlyByTheirEvenness() {
    SplittableRandom random = new SplittableRandom(8);
    List<byte[]> keys =
        keys(0, 1_000, i -> new UUID(random.nextLong(), random.nextLong()).toString());
    AtomicInteger sent = new AtomicInteger();
    assertThat(
            codes(
                new StagedTopic()
                    .write(keys, (key, count) -> sent.getAndIncrement() % count, 12)
                    .audit(12)))
        .containsExactly("error keys-ignored");
    TopicAudit unknown =
        new StagedTopic().write(keys, (key, count) -> random.nextInt(count), 12).audit(12);
    assertThat(unknown.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(codes(unknown)).containsExactly("warning unexplained-keys");
  }

  @Test
  void aMinorityBesideRoundRobinIsTentativeAndGetsNoFixLine() {
    SplittableRandom random = new SplittableRandom(9);
    StagedTopic topic = new StagedTopic().write(KEYS, LIBRDKAFKA, 12);
    IntStream.range(0, 4)
        .forEach(lap -> topic.write(KEYS, (key, count) -> random.nextInt(count), 12));
    TopicAudit audit = topic.audit(12);
    assertThat(audit.writers()).extracting(InferredWriter::tentative).containsExactly(true);
    assertThat(codes(audit)).containsExactly("error keys-ignored", "info tentative-writer");
    assertThat(audit.findings().get(1).fix()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"3,0", "10,0", "12,5"})
  void idModuloIsACustomPlacement(int partitions, int shift) {
    AtomicInteger id = new AtomicInteger(shift);
    TopicAudit audit =
        new StagedTopic()
            .write(KEYS, (key, count) -> id.getAndIncrement() % count, partitions)
            .audit(partitions);
    assertThat(audit.writers()).isEmpty();
    assertThat(audit.verdict()).isEqualTo(Verdict.OK);
    assertThat(codes(audit)).containsExactly("warning custom-placement");
    assertThat(audit.findings().get(0).message())
        .contains((shift == 0 ? "id" : "(id + 5)") + " % " + partitions);
  }

  @Test
  void binaryIdModuloIsACustomPlacement() {
    List<byte[]> keys =
        IntStream.range(0, 500).mapToObj(i -> KeyType.LONG.encode("" + i * 7)).toList();
    TopicAudit audit =
        new StagedTopic()
            .write(keys, (key, count) -> (int) (ByteBuffer.wrap(key).getLong() % count), 12)
            .audit(12);
    assertThat(audit.findings().get(0).message()).contains("id % 12");
  }

  @Test
  void anUnknownButSteadyRuleIsCustomUnlessTheDumpMayBeToBlame() {
    StagedTopic topic = new StagedTopic();
    IntStream.range(0, 2)
        .forEach(
            lap ->
                topic.write(
                    KEYS,
                    (key, count) -> new SplittableRandom(Arrays.hashCode(key)).nextInt(count),
                    12));
    assertThat(codes(topic.audit(12))).containsExactly("warning custom-placement");
    assertThat(topic.audit(12).verdict()).isEqualTo(Verdict.OK);
    assertThat(codes(topic.auditDump(12, Source.KeyBytes.PRINTED)))
        .containsExactly("warning unexplained-keys");
    TopicAudit mangled = topic.auditDump(12, Source.KeyBytes.MANGLED);
    assertThat(mangled.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(mangled.splitKeys()).isNull();
  }

  @Test
  void twoUnknownHashesAreNotCalledRoundRobin() {
    StagedTopic topic = new StagedTopic();
    IntStream.range(0, 8)
        .forEach(
            lap ->
                topic.write(
                    KEYS,
                    (key, count) ->
                        new SplittableRandom(Arrays.hashCode(key) * 2L + lap % 2).nextInt(count),
                    12));
    assertThat(codes(topic.audit(12))).containsExactly("error unexplained-keys");
  }

  @Test
  void tooLittleEvidenceIsInconclusive() {
    TopicAudit audit = new StagedTopic().write(customers(0, 3), JAVA, 12).audit(12);
    assertThat(audit.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(audit.writers()).isEmpty();
    assertThat(audit.findings().get(0).message()).contains("murmur2 would fit at 12");
    assertThat(new StagedTopic().audit(12).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(new StagedTopic().write(customers(0, 3), JAVA, 1).audit(1).verdict())
        .isEqualTo(Verdict.OK);
  }

  @Test
  void aDumpsCountIsInferredOnlyWhenOneCountFits() {
    List<byte[]> low = KEYS.stream().filter(key -> JAVA.applyAsInt(key, 12) < 7).toList();
    assertThat(
            new StagedTopic()
                .write(low, JAVA, 12)
                .auditDump(null, Source.KeyBytes.EXACT)
                .partitions())
        .isEqualTo(12);
    List<byte[]> lower = KEYS.stream().filter(key -> JAVA.applyAsInt(key, 12) < 6).toList();
    TopicAudit ambiguous =
        new StagedTopic().write(lower, JAVA, 12).auditDump(null, Source.KeyBytes.EXACT);
    assertThat(ambiguous.partitions()).isNull();
    assertThat(ambiguous.findings().get(0).message()).contains("6 and 12 all fit");
  }

  @Test
  void theEmptyKeyIsSplitOnlyWhereItsSchemeHashesIt() {
    TopicAudit scattered =
        new StagedTopic()
            .write(KEYS, LIBRDKAFKA, 12)
            .send(new byte[0], 3, false)
            .send(new byte[0], 4, false)
            .audit(12);
    assertThat(scattered.findings()).isEmpty();
    assertThat(scattered.writers().get(0).alsoFits()).isEmpty();
    assertThat(scattered.writers().get(0).keys()).isEqualTo(1_001);
    assertThat(
            new StagedTopic()
                .write(KEYS, JAVA, 12)
                .send(new byte[0], 9, false)
                .send(new byte[0], 4, false)
                .audit(12)
                .splitKeys())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"8,100", "12,100", "16,100", "8,3"})
  void windowedKeysAreHashedOnTheInnerKey(int suffix, int innerKeys) {
    StagedTopic topic = new StagedTopic();
    for (byte[] inner : customers(0, innerKeys)) {
      for (long window = 0; window < 5; window++) {
        topic.send(
            ByteBuffer.allocate(inner.length + suffix)
                .put(inner)
                .putLong(START + window * 60_000)
                .array(),
            JAVA.applyAsInt(inner, 12),
            false);
      }
    }
    TopicAudit audit = topic.audit(12);
    assertThat(audit.writers()).extracting(InferredWriter::windowSuffix).containsExactly(suffix);
    assertThat(codes(audit)).containsExactly("info windowed-keys");
  }

  @Test
  void aKnownMistakeIsNamed() {
    TopicAudit audit =
        new StagedTopic()
            .write(
                KEYS,
                (key, count) -> Math.abs(org.apache.kafka.common.utils.Utils.murmur2(key) % count),
                12)
            .audit(12);
    assertThat(writers(audit)).containsExactly("murmur2-abs@12");
    assertThat(codes(audit)).containsExactly("warning known-mistake");
  }
}
