package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.START;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.differing;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.Audit;
import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.table.KeyTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Which records count as misplaced, when the last one was, and whether their writer has stopped.
 */
class MisplacedRecordsTest {
  private static final List<byte[]> KEYS = customers(0, 300);
  private static final Duration DAY = Duration.ofDays(1);

  private final StagedTopic topic = new StagedTopic();

  @Test
  void saysHowManyRightRecordsHaveFollowedAWriterThatWasFixed() {
    List<byte[]> moved =
        KEYS.stream()
            .filter(key -> JAVA.applyAsInt(key, 12) != LIBRDKAFKA.applyAsInt(key, 12))
            .toList();
    topic.write(KEYS, JAVA, 12).write(moved, LIBRDKAFKA, 12);
    TopicAudit before = topic.group("drained", topic.ends()).audit(12);
    assertThat(before.recordsSinceMisplaced()).isZero();
    assertThat(before.groups().get(0).summary()).isEqualTo("new records are still being split");

    IntStream.range(0, 10).forEach(lap -> topic.write(KEYS, JAVA, 12));
    TopicAudit after = topic.audit(12);
    assertThat(after.misplacedRecords()).isEqualTo(moved.size());
    assertThat(after.lastMisplaced())
        .isEqualTo(Instant.ofEpochMilli(START + 10L * (KEYS.size() + moved.size())));
    assertThat(after.recordsSinceMisplaced()).isCloseTo(3000L, withinPercentage(1));
    assertThat(codes(after)).containsExactly("error mixed-schemes", "info misplacing-paused");
    assertThat(after.groups().get(0).summary()).doesNotContain("still being split");
  }

  @ParameterizedTest
  @CsvSource({
    "1, false, 20, true",
    "1, false, 60, false",
    "1, true, 20, true",
    "1, true, 60, false",
    "200, false, 20, true",
    "200, false, 60, false"
  })
  void aNightlyWriterStopsOnlyOnceItHasMissedANight(
      int recordsAKey, boolean newKeys, int silentHours, boolean active) {
    for (int night = 0; night < 7; night++) {
      List<byte[]> keys = newKeys ? customers(1000 * night, 1000 * night + 300) : KEYS;
      topic.pause(night == 0 ? Duration.ZERO : DAY.minusMillis(3000L * recordsAKey));
      IntStream.range(0, recordsAKey).forEach(lap -> topic.write(keys, LIBRDKAFKA, 12));
    }
    topic.pause(Duration.ofHours(silentHours)).write(KEYS, JAVA, 12);

    assertThat(topic.audit(12).writers())
        .filteredOn(writer -> writer.fits(Schemes.CRC32))
        .extracting(InferredWriter::active)
        .containsExactly(active);
  }

  @Test
  void aWriterThatNeverPausedStopsAfterAnHour() {
    for (int minute = 0; minute < 36 * 60; minute += 10) {
      topic.pause(Duration.ofMinutes(10)).write(KEYS, LIBRDKAFKA, 12);
    }
    topic.pause(Duration.ofMinutes(61)).write(KEYS, JAVA, 12);

    assertThat(topic.audit(12).writers())
        .extracting(InferredWriter::active)
        .containsExactly(false, true);
  }

  @Test
  void anyActiveWriterButTheExpectedOneIsAnError() {
    topic.write(KEYS, LIBRDKAFKA, 12);
    TopicAudit unexpected = expecting(Schemes.MURMUR2);
    assertThat(codes(unexpected)).containsExactly("error unexpected-scheme");
    assertThat(unexpected.findings().get(0).subject()).isEqualTo("crc32");
    assertThat(unexpected.misplacedRecords()).isEqualTo(differing(KEYS, JAVA, 12, LIBRDKAFKA, 12));
    assertThat(unexpected.safeOffsets()).isEmpty();
    assertThat(codes(expecting(Schemes.named("ruby-kafka")))).isEmpty();

    topic.write(KEYS, JAVA, 12);
    assertThat(expecting(Schemes.CRC32).findings().get(0).fix())
        .startsWith("Make the murmur2 producer hash with crc32");

    topic.pause(DAY).write(KEYS, JAVA, 12);
    assertThat(codes(expecting(Schemes.MURMUR2))).containsExactly("error mixed-schemes");
  }

  @Test
  void aRuleWithoutAHashIsUnexpectedTooButAStrayIsNoWriter() {
    topic
        .write(KEYS, JAVA, 12)
        .send(new byte[] {'x'}, (JAVA.applyAsInt(new byte[] {'x'}, 12) + 1) % 12, false);
    assertThat(codes(expecting(Schemes.MURMUR2))).containsExactly("warning unexplained-keys");

    IntStream.range(300, 600)
        .forEach(id -> topic.send(customers(id, id + 1).get(0), id % 12, false));
    assertThat(codes(expecting(Schemes.MURMUR2))).contains("error unexpected-scheme");
  }

  @Test
  void aRepairsTombstonesAreNoWritersRecords() {
    topic.write(KEYS, JAVA, 6).pause(DAY).delete(KEYS, 8);
    TopicAudit before = topic.auditCompacted(8);
    List<byte[]> moved =
        KEYS.stream().filter(key -> JAVA.applyAsInt(key, 6) != JAVA.applyAsInt(key, 8)).toList();
    moved.forEach(key -> topic.pause(Duration.ofMinutes(1)).repair(key, JAVA.applyAsInt(key, 6)));

    TopicAudit after = topic.auditCompacted(8);
    assertThat(before.zombieKeys()).isEqualTo(moved.size());
    assertThat(after.zombieKeys()).isZero();
    assertThat(after.records()).isEqualTo(before.records() + moved.size());
    assertThat(after.writers()).isEqualTo(before.writers());
    assertThat(after.safeOffsets()).isNotEmpty().isEqualTo(before.safeOffsets());
    assertThat(after.lastMisplaced()).isNotNull().isEqualTo(before.lastMisplaced());
  }

  @Test
  void aKeyWhoseOldValueIsCompactedAwayAfterARepairIsNotSplit() {
    topic
        .write(KEYS, JAVA, 8)
        .repair(KEYS.get(0), (JAVA.applyAsInt(KEYS.get(0), 8) + 1) % 8)
        .repair(new byte[] {'x'}, 0);

    TopicAudit audit = topic.auditCompacted(8);
    assertThat(audit.verdict()).isEqualTo(Verdict.OK);
    assertThat(audit.keys()).isEqualTo(KEYS.size());
  }

  @Test
  void keysThatNeverRepeatAreAWarningOnlyWhereCompactionHasRemovedNothing() {
    topic.write(KEYS, JAVA, 12);
    assertThat(topic.audit(12).findings())
        .extracting(Finding::code, Finding::severity)
        .containsExactly(tuple("keys-never-repeat", Finding.Severity.INFO));
    assertThat(topic.auditCompacted(12).findings())
        .extracting(Finding::severity)
        .containsExactly(Finding.Severity.WARNING);
    assertThat(topic.write(KEYS.subList(0, 1), JAVA, 12).auditCompacted(12).findings()).isEmpty();

    Audit cleaned = Audit.of("t", 12).compacted(true);
    IntStream.range(0, KEYS.size())
        .forEach(i -> cleaned.add(KEYS.get(i), JAVA.applyAsInt(KEYS.get(i), 12), i, START, 1));
    assertThat(cleaned.report().findings())
        .extracting(Finding::severity)
        .containsExactly(Finding.Severity.INFO);
  }

  private TopicAudit expecting(Scheme scheme) {
    try (KeyTable table = topic.table(12)) {
      return AuditWording.report(AuditFacts.of(new InPieces(table), scheme));
    }
  }
}
