package dev.kpart.internal.writers;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static dev.kpart.internal.audit.StagedTopic.writers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.table.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Topics so small that no writer stands out alone. */
class JointSearchTest {
  private static final List<byte[]> KEYS = customers(0, 300);

  @ParameterizedTest
  @CsvSource({"4, 2", "2, 0"})
  void aFewKeysThatTwoClientsHaveSplitShowBoth(int keys, int writers) {
    List<byte[]> few = apart(keys);

    assertThat(
            new StagedTopic().write(few, JAVA, 12).write(few, LIBRDKAFKA, 12).audit(12).writers())
        .filteredOn(writer -> !writer.tentative())
        .hasSize(writers);
  }

  @Test
  void aSmallDumpShowsBothClientsAndItsCount() {
    TopicAudit audit =
        new StagedTopic()
            .write(apart(6), JAVA, 12)
            .write(apart(6), LIBRDKAFKA, 12)
            .auditDump(null, Source.KeyBytes.EXACT);

    assertThat(writers(audit)).containsExactlyInAnyOrder("murmur2@12", "crc32@12");
    assertThat(audit.partitions()).isEqualTo(12);
  }

  @Test
  void twoGrowthsOfASmallTopicAreNotKeysIgnored() {
    List<byte[]> few = KEYS.subList(0, 60);
    TopicAudit audit =
        new StagedTopic()
            .write(few, JAVA, 2)
            .write(few, JAVA, 3)
            .write(few, JAVA, 5)
            .auditDump(5, Source.KeyBytes.EXACT);

    assertThat(writers(audit)).containsExactly("murmur2@2", "murmur2@3", "murmur2@5");
    assertThat(codes(audit)).containsExactly("error grown");
  }

  @Test
  void twoStraysThatAnotherClientWouldExplainStayStrays() {
    TopicAudit audit =
        new StagedTopic()
            .write(KEYS.subList(0, 40), JAVA, 12)
            .write(apart(2), LIBRDKAFKA, 12)
            .audit(12);

    assertThat(writers(audit)).containsExactly("murmur2@12");
    assertThat(audit.unexplainedKeys()).isEqualTo(2);
  }

  private static List<byte[]> apart(int count) {
    return KEYS.stream()
        .filter(key -> JAVA.applyAsInt(key, 12) != LIBRDKAFKA.applyAsInt(key, 12))
        .limit(count)
        .toList();
  }
}
