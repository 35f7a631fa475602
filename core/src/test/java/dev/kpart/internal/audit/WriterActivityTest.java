package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.START;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.writers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which writers count as stopped, at the edges of the rules that the manual gives. */
class WriterActivityTest {
  private static final List<byte[]> KEYS = customers(0, 100);
  private static final long MINUTE = 60_000;

  private final StagedTopic topic = new StagedTopic();

  @ParameterizedTest
  @CsvSource({"0,60,true", "0,61,false", "10,200,true", "10,201,false"})
  void anotherClientStopsAfterAnHourAndTwentyOfItsPauses(long pause, int silence, boolean active) {
    List<byte[]> own =
        KEYS.stream()
            .filter(key -> JAVA.applyAsInt(key, 12) != LIBRDKAFKA.applyAsInt(key, 12))
            .limit(11)
            .toList();
    IntStream.range(0, 11).forEach(i -> at(i * pause).write(List.of(own.get(i)), LIBRDKAFKA, 12));
    at(10 * pause + silence).write(KEYS, JAVA, 12);

    assertThat(topic.audit(12).writers())
        .extracting(InferredWriter::active)
        .containsExactly(true, active);
  }

  @ParameterizedTest
  @CsvSource({"0,0,false", "2,2,true", "2,3,false", "10,6,true", "10,7,false"})
  void aLowerCountStopsOnceSilentForItsOverlapOrSixMinutes(
      int overlap, int silence, boolean active) {
    at(0).write(KEYS, JAVA, 5).write(KEYS, JAVA, 12);
    at(overlap).write(KEYS, JAVA, 5);
    at(overlap + silence).write(KEYS, JAVA, 12);

    assertThat(topic.audit(12).writers())
        .extracting(InferredWriter::active)
        .containsExactly(active, true);
  }

  @Test
  void aLowerCountsOverlapIsWithTheFirstCountAfterIt() {
    at(0).write(KEYS, JAVA, 5).write(KEYS, JAVA, 7);
    at(3).write(KEYS, JAVA, 5);
    at(4).write(customers(100, 600), JAVA, 12);

    assertThat(topic.audit(12).writers())
        .extracting(InferredWriter::active)
        .containsExactly(true, false, true);
  }

  @ParameterizedTest
  @CsvSource({
    "0,0,pinned-partition",
    "20,2,grown",
    "20,3,pinned-partition",
    "600,6,grown",
    "600,7,pinned-partition"
  })
  void partitionZeroPredatesAGrowthIfItOverlapsByATenthAndSixMinutesAtMost(
      int lead, int overlap, String code) {
    at(0).write(KEYS, JAVA, 1);
    at(lead).write(KEYS, JAVA, 12);
    at(lead + overlap).write(KEYS, JAVA, 1);

    assertThat(codes(topic.audit(12))).containsExactly("error " + code);
  }

  @Test
  void aSinglePartitionBelongsToTheClientThatWroteNextAndHidesNoStrayKey() {
    at(0).write(KEYS, JAVA, 1);
    at(100).write(KEYS, LIBRDKAFKA, 12);
    at(200).write(customers(100, 600), JAVA, 12);
    byte[] stray =
        KEYS.stream()
            .filter(key -> JAVA.applyAsInt(key, 12) != 5 && LIBRDKAFKA.applyAsInt(key, 12) != 5)
            .findFirst()
            .orElseThrow();

    TopicAudit audit = topic.send(stray, 5, false).audit(12);

    assertThat(writers(audit)).containsExactly("murmur2@12", "crc32@1", "crc32@12");
    assertThat(audit.unexplainedKeys()).isEqualTo(1);
  }

  @Test
  void anotherClientAtAHigherCountDoesNotEndAWriter() {
    at(0).write(KEYS, LIBRDKAFKA, 5);
    at(1).write(KEYS, JAVA, 12);

    assertThat(topic.audit(12).writers())
        .extracting(InferredWriter::active)
        .containsExactly(true, true);
  }

  @Test
  void anIdRuleAtAHigherCountEndsTheOneBefore() {
    for (int count : new int[] {5, 12}) {
      IntStream.range(0, 100).forEach(id -> at(count).send(KEYS.get(id), id % count, false));
    }

    assertThat(topic.audit(12).safeOffsets()).hasSize(5);
  }

  @Test
  void aGroupThatHasReadARecordOfTheSameInstantIsNotReordered() {
    at(0).send(KEYS.get(0), 0, false).send(KEYS.get(0), 1, false).group("g", Map.of(0, 0L, 1, 1L));

    assertThat(topic.audit(2).groups().get(0).reorderedKeys()).isZero();
  }

  private StagedTopic at(long minute) {
    return topic.stamp(now -> START + minute * MINUTE);
  }
}
