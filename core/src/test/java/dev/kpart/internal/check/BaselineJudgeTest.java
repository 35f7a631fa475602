package dev.kpart.internal.check;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Schemes;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.keys.FormCount;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What fails a check after a baseline has been saved, and what stays quiet. */
class BaselineJudgeTest {
  private static final int COUNT = 12;
  private static final List<byte[]> KEYS = customers(0, 1_000);

  private final SplittableRandom random = new SplittableRandom(1);
  private final StagedTopic topic = new StagedTopic();
  private Source source = Source.topic("t", COUNT, List.of());
  private Baseline baseline = Baseline.NONE;

  @Test
  void moreOfTheSameIsQuiet() {
    Runnable day =
        () -> {
          java(KEYS, 3).write(customers(0, 100), LIBRDKAFKA, COUNT);
          java(Collections.nCopies(500, KEYS.get(0)), 1);
          unkeyed(300);
        };
    day.run();
    save();
    Baseline first = baseline;
    IntStream.range(0, 5).forEach(unused -> day.run());
    java(customers(1_000, 3_000), 1).write(customers(0, 30), LIBRDKAFKA, COUNT);

    assertThat(news()).isEmpty();
    save();
    assertThat(baseline).isEqualTo(first);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void aFewRogueRecordsAreOneFindingWithTheFixForThem(int quietDays) {
    java(KEYS, 10);
    save();
    topic.pause(Duration.ofDays(quietDays)).write(customers(0, 30), LIBRDKAFKA, COUNT);
    assertThat(news()).containsExactly("error mixed-schemes");
    assertThat(checked().audit().findings().get(0).fix()).startsWith("On the crc32 producer set");
  }

  @Test
  void aReplacedHashIsOneFinding() {
    java(KEYS, 1);
    save();
    topic.pause(Duration.ofDays(1)).write(KEYS, LIBRDKAFKA, COUNT);
    assertThat(news()).containsExactly("error placement-changed");
  }

  @Test
  void acceptedMisplacedKeysFailWhenTheyAreFarMore() {
    java(KEYS, 10).write(customers(0, 30), LIBRDKAFKA, COUNT);
    save();
    assertThat(baseline.topics().get(0).main().scheme()).isEqualTo(Schemes.MURMUR2);
    topic.write(KEYS, LIBRDKAFKA, COUNT);
    assertThat(news()).containsExactly("error mixed-schemes");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 140})
  void aKeyThatTakesOverFailsAndIsNeverSaved(int hotAtFirst) {
    List<byte[]> person = keys(0, 1, i -> "ada@example.com");
    java(KEYS, 1);
    java(person, hotAtFirst);
    save();
    java(person, 20_000);

    assertThat(news()).containsExactly("error hot-key");
    save();
    assertThat(news()).isEmpty();
    assertThat(baseline.toString()).contains("hot-key").doesNotContain("example");
  }

  @Test
  void recordsWithoutAKeyFailATopicThatHadKeysUnlessTheyAreStrays() {
    java(KEYS, 2);
    save();
    unkeyed(3);
    assertThat(news()).containsExactly("warning null-keys");
    unkeyed(1_000);
    assertThat(news()).containsExactly("error null-keys");
  }

  @Test
  void aGrowthFailsBeforeAnyRecordHasUsedIt() {
    java(KEYS, 1);
    source = topic.compacted(COUNT);
    save();
    source = topic.compacted(16);
    assertThat(news()).containsExactly("error grown");
    topic.write(KEYS, JAVA, 16);
    assertThat(news()).containsOnlyOnce("error grown").doesNotContain("error placement-changed");
  }

  @Test
  void keysOfAnotherFormFail() {
    java(KEYS, 2);
    save();
    java(keys(0, 500, i -> new UUID(random.nextLong(), random.nextLong()).toString()), 1);
    assertThat(news()).containsExactly("error keys-changed");
  }

  @Test
  void longsThatComeToLookLikeASchemaIdAreNoChange() {
    IntFunction<List<byte[]>> longs =
        shift ->
            LongStream.range(0, 1_000)
                .mapToObj(i -> ByteBuffer.allocate(8).putLong((1L << shift) + 977 * i).array())
                .toList();
    java(longs.apply(10), 2);
    save();
    java(longs.apply(26), 2);
    assertThat(news()).isEmpty();
  }

  @Test
  void aStickyLogWithoutKeysIsQuietAndMayGrow() {
    for (int run = 0; run < 8; run++) {
      int partition = run < 5 ? 3 : run;
      IntStream.range(0, 1_500).forEach(i -> topic.send(null, partition, false));
    }
    assertThat(news()).isEmpty();
    save();
    source = Source.topic("t", 16, List.of());
    assertThat(news()).isEmpty();
    IntStream.range(0, 100_000).forEach(i -> topic.send(null, 3, false));
    assertThat(news()).containsExactly("warning skewed");
  }

  @Test
  void smallTopicsGetAllThatTheyNeedOfTheBudget() {
    assertThat(ReadBudget.share(100, Map.of("a", 10L, "b", 200L, "c", 900L)))
        .isEqualTo(Map.of("a", 33L, "b", 45L, "c", 45L));
  }

  private StagedTopic java(List<byte[]> keys, int times) {
    IntStream.range(0, times).forEach(unused -> topic.write(keys, JAVA, COUNT));
    return topic;
  }

  private void unkeyed(int records) {
    IntStream.range(0, records).forEach(i -> topic.send(null, i % COUNT, false));
  }

  private void save() {
    baseline = new Baseline(checked().accepted(baseline).stream().toList(), List.of());
  }

  private List<String> news() {
    return checked().against(baseline).needingAttention().stream()
        .map(item -> Words.of(item.severity()) + " " + item.code())
        .filter(code -> !code.equals("warning keys-never-repeat"))
        .toList();
  }

  private CheckedTopic checked() {
    try (KeyTable table = topic.table(source, StagedTopic.ONE_THREAD)) {
      AuditFacts audit = AuditFacts.of(table, baseline.expectation("t", null), List.of());
      return new CheckedTopic(
          AuditWording.report(audit),
          CheckFacts.of(audit, new FormCount(), table.codecs().byBytes(), false, Instant.now()),
          List.of());
    }
  }
}
