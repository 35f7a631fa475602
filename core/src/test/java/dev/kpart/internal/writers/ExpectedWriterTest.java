package dev.kpart.internal.writers;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.SARAMA;
import static dev.kpart.internal.audit.StagedTopic.UNKNOWN;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Schemes;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.table.KeyTable;
import java.time.Duration;
import java.util.List;
import java.util.function.ToIntBiFunction;
import org.junit.jupiter.api.Test;

class ExpectedWriterTest {
  private static final KnownWriter CRC32 = new KnownWriter(Schemes.CRC32, 12, null);
  private static final KnownWriter MURMUR2 = new KnownWriter(Schemes.MURMUR2, 12, null);

  @Test
  void theWriterThatWasThereFirstIsExpectedHoweverMuchTheNewcomerWrites() {
    assertThat(expected(inTurn(LIBRDKAFKA, 300, JAVA, 5_000))).isEqualTo(CRC32.rule());
    assertThat(expected(inTurn(JAVA, 300, LIBRDKAFKA, 5_000))).isEqualTo(MURMUR2.rule());
    assertThat(expected(inTurn(LIBRDKAFKA, 5_000, SARAMA, 60))).isEqualTo(CRC32.rule());
  }

  @Test
  void ofWritersThatWereAlwaysThereItIsTheOneWithMostRecords() {
    StagedTopic topic = new StagedTopic();
    for (int i = 0; i < 3_000; i += 10) {
      topic.write(customers(i, i + 2), JAVA, 12).write(customers(i, i + 10), LIBRDKAFKA, 12);
    }
    assertThat(expected(topic)).isEqualTo(CRC32.rule());
  }

  @Test
  void aWriterThatHasLongStoppedIsNotExpected() {
    StagedTopic topic = new StagedTopic().write(customers(0, 900), JAVA, 12);
    topic.pause(Duration.ofDays(1)).write(customers(0, 300), LIBRDKAFKA, 12);
    assertThat(expected(topic)).isEqualTo(CRC32.rule());
  }

  @Test
  void aNewcomerThatReplaysOldEventsWasNotThereFirst() {
    StagedTopic topic = new StagedTopic().write(customers(0, 900), LIBRDKAFKA, 12);
    topic.stamp(now -> now - 600_000).write(customers(0, 2_000), JAVA, 12);
    assertThat(expected(topic)).isEqualTo(CRC32.rule());
  }

  @Test
  void theFirstWriterIsFollowedThroughAGrowth() {
    StagedTopic topic = new StagedTopic().write(customers(0, 500), LIBRDKAFKA, 8);
    topic.pause(Duration.ofDays(1)).write(customers(0, 900), JAVA, 12);
    assertThat(expected(topic.write(customers(0, 300), LIBRDKAFKA, 12))).isEqualTo(CRC32.rule());
  }

  @Test
  void aTeamsOwnPartitionerIsNotBlamedForANewcomer() {
    StagedTopic topic = new StagedTopic();
    topic.write(customers(0, 900), UNKNOWN, 12).write(customers(0, 900), UNKNOWN, 12);
    assertThat(expected(topic.write(customers(0, 900), JAVA, 12))).isNull();
  }

  @Test
  void whatATeamHasSaidComesBeforeWhatIsSeen() {
    StagedTopic topic = inTurn(LIBRDKAFKA, 5_000, JAVA, 60);
    List<KnownWriter> both = List.of(MURMUR2, CRC32);

    assertThat(expected(topic, Expectation.of(Schemes.MURMUR2))).isEqualTo(MURMUR2.rule());
    assertThat(expected(topic, new Expectation(null, both, MURMUR2))).isEqualTo(MURMUR2.rule());
    assertThat(expected(topic, new Expectation(null, List.of(MURMUR2), null)))
        .isEqualTo(MURMUR2.rule());
    assertThat(expected(topic, new Expectation(null, both, null))).isEqualTo(CRC32.rule());
  }

  private static StagedTopic inTurn(
      ToIntBiFunction<byte[], Integer> first,
      int records,
      ToIntBiFunction<byte[], Integer> second,
      int later) {
    return new StagedTopic()
        .write(customers(0, records), first, 12)
        .write(customers(0, later), second, 12);
  }

  private static Rule expected(StagedTopic topic) {
    return expected(topic, Expectation.NONE);
  }

  private static Rule expected(StagedTopic topic, Expectation expectation) {
    try (KeyTable table = topic.table(12)) {
      return ExpectedWriter.of(WriterInference.of(table), expectation);
    }
  }
}
