package dev.kpart.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.START;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.differing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Schemes;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditTest {
  private static final List<byte[]> KEYS = customers(0, 200);

  private final Audit audit = Audit.of("orders", 12);

  @Test
  void passesRecordsThatArePlacedAsJavaWouldHoweverFew() {
    audit
        .add(KEYS.get(0), JAVA.applyAsInt(KEYS.get(0), 12))
        .add(null, 3)
        .assertPlacedBy(Schemes.MURMUR2);

    assertThat(audit.report().records()).isEqualTo(2);
  }

  @Test
  void aFailureNamesTheCauseAndTheFix() {
    KEYS.forEach(key -> audit.add(key, LIBRDKAFKA.applyAsInt(key, 12)));

    assertThatThrownBy(() -> audit.assertPlacedBy(Schemes.MURMUR2))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "orders: "
                + differing(KEYS, JAVA, 12, LIBRDKAFKA, 12)
                + " of 200 records are not where murmur2",
            "crc32 (librdkafka",
            "partitioner=murmur2_random");
    audit.assertPlacedBy(Schemes.CRC32);
    assertThat(audit.report().verdict()).isEqualTo(Verdict.OK);
  }

  @Test
  void oneMisplacedRecordOrAnOldCountFails() {
    audit.add(KEYS.get(0), (JAVA.applyAsInt(KEYS.get(0), 12) + 1) % 12);
    assertThatThrownBy(() -> audit.assertPlacedBy(Schemes.MURMUR2))
        .hasMessageContaining("1 of 1 record is not where");

    Audit stale = Audit.of("orders", 12);
    KEYS.forEach(key -> stale.add(key, JAVA.applyAsInt(key, 6)));
    assertThatThrownBy(() -> stale.assertPlacedBy(Schemes.MURMUR2))
        .hasMessageContaining("hashed over 6 of the 12");
  }

  @Test
  void recordsWithoutKeysProveNothing() {
    assertThatThrownBy(() -> audit.add(null, 0).assertPlacedBy(Schemes.MURMUR2))
        .hasMessageContaining("no record has a key");
  }

  @Test
  void refusesWhatCannotBeARecordOfTheTopic() {
    assertThatThrownBy(() -> audit.add(KEYS.get(0), 12))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("12 partitions");
    assertThatThrownBy(() -> Audit.of("orders", 0)).isInstanceOf(IllegalArgumentException.class);
    audit.report();
    assertThatThrownBy(() -> audit.add(KEYS.get(0), 0)).isInstanceOf(IllegalStateException.class);
  }

  @ParameterizedTest
  @CsvSource({"0,true", "48,false"})
  void theClockTellsARecordFromTheFuture(int hours, boolean active) {
    Audit timed =
        Audit.of(
            "orders",
            12,
            Clock.fixed(Instant.ofEpochMilli(START).plus(Duration.ofHours(hours)), ZoneOffset.UTC));
    for (int i = 0; i < KEYS.size(); i++) {
      timed.add(KEYS.get(i), LIBRDKAFKA.applyAsInt(KEYS.get(i), 12), i, START, 1);
      timed.add(
          KEYS.get(i),
          JAVA.applyAsInt(KEYS.get(i), 12),
          1000 + i,
          START + Duration.ofDays(1).toMillis(),
          1);
    }

    assertThat(timed.report().writers())
        .filteredOn(writer -> writer.fits(Schemes.CRC32))
        .extracting(InferredWriter::active)
        .containsExactly(active);
  }
}
