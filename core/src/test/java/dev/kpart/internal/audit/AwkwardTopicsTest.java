package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.START;
import static dev.kpart.internal.audit.StagedTopic.UNKNOWN;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.differing;
import static dev.kpart.internal.audit.StagedTopic.writers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Source;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Topics that retention, compaction, event time or a partial dump make look like something else.
 */
class AwkwardTopicsTest {
  private static final List<byte[]> KEYS = customers(0, 400);
  private static final Duration DAY = Duration.ofDays(1);

  private static List<byte[]> on(
      int partition, ToIntBiFunction<byte[], Integer> client, int count) {
    return KEYS.stream().filter(key -> client.applyAsInt(key, count) == partition).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void aDumpOfOneHashedPartitionIsNotPinned(int partition) {
    StagedTopic topic = new StagedTopic().write(on(partition, JAVA, 12), JAVA, 12);
    TopicAudit audit = topic.auditDump(12, Source.KeyBytes.EXACT);
    assertThat(writers(audit)).containsExactly("murmur2@12");
    assertThat(codes(audit)).isEmpty();
    TopicAudit uncounted = topic.auditDump(null, Source.KeyBytes.EXACT);
    assertThat(writers(uncounted)).containsExactly("murmur2@12");
    assertThat(codes(uncounted)).containsExactly("info unknown-count");
  }

  @ParameterizedTest
  @CsvSource({"2,8", "0,8", "2,12"})
  void anOldLayoutThatRetentionLeftOnOnePartitionIsNotPinned(int partition, int grownTo) {
    TopicAudit audit =
        new StagedTopic()
            .write(on(partition, JAVA, 6), JAVA, 6)
            .pause(DAY)
            .write(KEYS, JAVA, grownTo)
            .audit(grownTo);
    assertThat(writers(audit)).containsExactly("murmur2@6", "murmur2@" + grownTo);
    assertThat(codes(audit)).containsExactly("error grown");
  }

  @Test
  void theFirstRecordsAfterAGrowthAreNotTheMisplacedOnes() {
    List<byte[]> first = on(7, JAVA, 8).subList(0, 3);
    TopicAudit audit =
        new StagedTopic().write(KEYS, JAVA, 6).write(first, JAVA, 8).auditCompacted(8);
    assertThat(audit.safeOffsets()).isEmpty();
    assertThat(audit.strandedKeys()).isZero();
    assertThat(audit.findings())
        .filteredOn(finding -> finding.code().equals("grown"))
        .singleElement()
        .satisfies(grown -> assertThat(grown.message()).contains("3 keys fit the new count"));
  }

  @Test
  void aWriterOfOldEventsIsActiveWhileItsOffsetsAreTheNewest() {
    StagedTopic topic = new StagedTopic();
    for (byte[] key : KEYS) {
      topic.stamp(now -> now).write(List.of(key), JAVA, 12);
      topic.stamp(now -> now - DAY.toMillis()).write(List.of(key), LIBRDKAFKA, 12);
    }
    TopicAudit audit = topic.audit(12);
    assertThat(audit.writers()).extracting(InferredWriter::active).containsExactly(true, true);
    assertThat(audit.safeOffsets()).isEmpty();
    assertThat(topic.stamp(now -> now).pause(DAY).write(KEYS, JAVA, 12).audit(12).safeOffsets())
        .hasSize(12);
  }

  @Test
  void aBackfillAfterAGrowthDoesNotMakeTheOldCountTheCurrentOne() {
    TopicAudit audit =
        new StagedTopic()
            .write(KEYS, JAVA, 6)
            .stamp(now -> now - DAY.toMillis())
            .write(KEYS, JAVA, 12)
            .auditCompacted(12);
    assertThat(writers(audit)).containsExactly("murmur2@6", "murmur2@12");
    assertThat(audit.writers().get(1).active()).isTrue();
    assertThat(audit.safeOffsets()).noneMatch(safe -> safe.partition() >= 6);
  }

  @Test
  void groupsAreJudgedWithoutTimestamps() {
    StagedTopic topic = new StagedTopic().stamp(now -> KeyRows.NO_TIME).write(KEYS, JAVA, 6);
    Map<Integer, Long> boundary = topic.ends();
    Map<Integer, Long> stuckOnTwo = topic.write(KEYS, JAVA, 8).ends();
    stuckOnTwo.put(2, 0L);
    topic.group("past", boundary).group("stuck", stuckOnTwo).group("fresh", Map.of());
    assertThat(topic.audit(8).groups())
        .extracting(group -> group.group() + " " + Words.of(group.state()) + " " + group.keys())
        .containsExactly(
            "stuck reordered " + differing(on(2, JAVA, 6), JAVA, 6, JAVA, 8),
            "fresh at-risk " + differing(KEYS, JAVA, 6, JAVA, 8),
            "past clear 0");
  }

  @Test
  void aRecordWithoutATimestampIsNotTakenForTheOldest() {
    TopicAudit audit =
        new StagedTopic()
            .delete(KEYS.subList(0, 100), 6)
            .write(KEYS.subList(100, 400), JAVA, 6)
            .stamp(now -> KeyRows.NO_TIME)
            .write(KEYS.subList(0, 100), JAVA, 8)
            .delete(KEYS.subList(100, 400), 8)
            .auditCompacted(8);
    assertThat(audit.zombieKeys()).isEqualTo(differing(KEYS.subList(100, 400), JAVA, 6, JAVA, 8));
  }

  @ParameterizedTest
  @CsvSource({"1,7", "2,100", "3,100", "4,100", "5,100"})
  void manyWindowsOfAFewKeysAreNeitherCustomNorPinned(int innerKeys, int windows) {
    StagedTopic topic = new StagedTopic();
    for (byte[] inner : customers(0, innerKeys)) {
      for (long window = 0; window < windows; window++) {
        ByteBuffer key = ByteBuffer.allocate(inner.length + 8).put(inner);
        topic.send(key.putLong(START + window * 60_000).array(), JAVA.applyAsInt(inner, 12), false);
      }
    }
    assertThat(codes(topic.audit(12)))
        .containsExactly(windows < 10 ? "info too-little-evidence" : "info windowed-keys");
  }

  @Test
  void theLastRecordsOfEachPartitionAreNotRoundRobin() {
    StagedTopic tail = new StagedTopic();
    IntStream.range(0, 12).forEach(p -> tail.write(on(p, UNKNOWN, 12).subList(0, 20), UNKNOWN, 12));
    assertThat(codes(tail.auditDump(12, Source.KeyBytes.PRINTED)))
        .containsExactly("warning unexplained-keys");
  }

  @Test
  void anUnknownHashOnAGrownTopicDoesNotIgnoreKeys() {
    TopicAudit audit =
        new StagedTopic().write(KEYS, UNKNOWN, 6).pause(DAY).write(KEYS, UNKNOWN, 8).audit(8);
    assertThat(codes(audit)).containsExactly("error unexplained-keys");
  }

  @Test
  void aKeyIsUnexplainedOnceHoweverManyCustomRulesPlaceIt() {
    StagedTopic topic = new StagedTopic();
    IntStream.range(0, 400).forEach(id -> topic.send(KEYS.get(id), id % (id < 200 ? 6 : 8), false));
    TopicAudit audit = topic.audit(8);
    assertThat(audit.findings().get(0).message()).contains("id % 6 and id % 8");
    assertThat(audit.unexplainedKeys()).isEqualTo(400);
  }

  @Test
  void aWriterIsNamedAmongAHundredThousandPartitions() {
    assertThat(writers(new StagedTopic().write(KEYS, JAVA, 100_000).audit(100_000)))
        .containsExactly("murmur2@100000");
  }
}
