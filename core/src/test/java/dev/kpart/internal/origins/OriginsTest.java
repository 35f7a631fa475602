package dev.kpart.internal.origins;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.SARAMA;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.differing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.kpart.Key;
import dev.kpart.Schemes;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.writers.Expectation;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who is named for the misplaced records, and who must not be. */
class OriginsTest {
  private static final int COUNT = 12;
  private static final List<byte[]> KEYS = customers(0, 300);
  private static final List<byte[]> REFUNDS = KEYS.subList(0, 60);
  private static final long WRONG = differing(REFUNDS, JAVA, COUNT, LIBRDKAFKA, COUNT);

  private final List<Sent> sent = new ArrayList<>();
  private final StagedTopic topic = new StagedTopic();
  private long now = StagedTopic.START;
  private int reads;

  @Test
  void theHeaderOfTheMisplacedRecordsIsFoundWithoutBeingAsked() {
    write(KEYS, JAVA, 1, i -> Map.of("service", "checkout", "region", "eu", "trace", "t" + i));
    write(
        REFUNDS,
        LIBRDKAFKA,
        2,
        i -> Map.of("service", "refund-svc", "region", "eu", "trace", "r" + i));
    write(KEYS, JAVA, 1, i -> Map.of("service", "checkout", "region", "eu"));

    TopicAudit audit = audit(null);

    assertThat(WRONG).as("some land rightly by luck").isLessThan(REFUNDS.size());
    assertThat(audit.telltale()).isEqualTo(new TopicAudit.Telltale("header:service", "refund-svc"));
    assertThat(message(audit, "telltale"))
        .startsWith(
            "All "
                + WRONG
                + " misplaced records have header service=refund-svc, and everything with that"
                + " header is placed by crc32.");
    assertThat(audit.origins())
        .extracting(
            TopicAudit.Origin::producerId,
            TopicAudit.Origin::scheme,
            TopicAudit.Origin::records,
            TopicAudit.Origin::misplacedRecords)
        .containsExactly(
            tuple(2L, Schemes.CRC32, 60L, WRONG), tuple(1L, Schemes.MURMUR2, 600L, 0L));
  }

  @Test
  void aHealthyTopicIsReadOnceAndHasNoTelltale() {
    write(KEYS, JAVA, 1, i -> Map.of("service", "checkout"));
    write(REFUNDS, JAVA, 2, i -> Map.of("service", "refund-svc"));

    TopicAudit audit = audit(null);

    assertThat(reads).isEqualTo(1);
    assertThat(audit.telltale()).isNull();
    assertThat(audit.origins())
        .extracting(TopicAudit.Origin::scheme, TopicAudit.Origin::records)
        .containsExactly(tuple(Schemes.MURMUR2, 300L), tuple(Schemes.MURMUR2, 60L));
  }

  @ParameterizedTest
  @CsvSource({
    "traceparent, one-batch-job",
    "x-request-id, 17",
    "sent_at, noon",
    "run, 2026-01-05T10:00:00Z",
    "run, 1767607200000",
    "run, 4bf92f3577b34da6a3ce929d0e0e4736",
    "run, 123e4567-e89b-12d3-a456-426614174000"
  })
  void aTraceIdOrATimeIsNeverOneEvenIfOneRunWroteThemAll(String name, String value) {
    write(KEYS, JAVA, 1, i -> Map.of());
    write(REFUNDS, LIBRDKAFKA, 2, i -> Map.of(name, value));

    assertThat(audit(null).telltale()).isNull();
  }

  @Test
  void aHeaderThatRightWritersSendTooIsNone() {
    for (int round = 0; round < 3; round++) {
      write(KEYS, JAVA, 1, i -> Map.of("type", i % 3 == 0 ? "refund" : "order"));
      write(REFUNDS, LIBRDKAFKA, 2, i -> Map.of("type", "refund"));
    }

    assertThat(audit(null).telltale()).isNull();
  }

  @Test
  void ofTwoServicesAtFaultNeitherIsSaidToHaveWrittenAll() {
    write(KEYS, JAVA, 1, i -> Map.of("service", "checkout"));
    write(REFUNDS, LIBRDKAFKA, 2, i -> Map.of("service", "refund-svc"));
    write(KEYS.subList(100, 130), SARAMA, 3, i -> Map.of("service", "stock"));

    TopicAudit audit = audit(new HeaderField(Key.of("service")));

    assertThat(audit.telltale()).isNull();
    assertThat(audit.origins())
        .extracting(TopicAudit.Origin::origin, TopicAudit.Origin::scheme)
        .containsExactly(
            tuple("refund-svc", Schemes.CRC32),
            tuple("stock", Schemes.FNV1A_ABS),
            tuple("checkout", Schemes.MURMUR2));
    assertThat(message(audit, "misplacing-origin"))
        .startsWith(WRONG + " of the ")
        .endsWith("The latest comes from records with header service=stock.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Authorization", "x-api-key", "session_token"})
  void aSecretIsNeverShown(String name) {
    write(KEYS, JAVA, 1, i -> Map.of(name, "swordfish"));
    write(REFUNDS, LIBRDKAFKA, 2, i -> Map.of(name, "open-sesame"));

    for (TopicAudit audit : List.of(audit(null), audit(new HeaderField(Key.of(name))))) {
      assertThat(audit.telltale()).isEqualTo(new TopicAudit.Telltale("header:" + name, "(hidden)"));
      assertThat(audit.toString()).doesNotContain("swordfish", "open-sesame");
    }
  }

  @Test
  void aGrowthIsNobodysFault() {
    write(KEYS, (key, count) -> JAVA.applyAsInt(key, 8), 1, i -> Map.of("version", "1"));
    write(KEYS, JAVA, 2, i -> Map.of("version", "2"));

    TopicAudit audit = audit(null);

    assertThat(audit.misplacedRecords()).isPositive();
    assertThat(audit.telltale()).isNull();
    assertThat(StagedTopic.codes(audit)).containsExactly("error grown");
  }

  @Test
  void aFixedWriterIsToldFromASilentOne() {
    write(KEYS, JAVA, 1, i -> Map.of("service", "checkout"));
    write(REFUNDS, LIBRDKAFKA, 2, i -> Map.of("service", "refund-svc"));
    pause(Duration.ofHours(3));
    write(KEYS, JAVA, 1, i -> Map.of("service", "checkout"));
    assertThat(message(audit(null), "telltale"))
        .contains("has not written since", "nothing shows that it was fixed");

    write(REFUNDS, JAVA, 3, i -> Map.of("service", "refund-svc"));
    assertThat(message(audit(null), "telltale"))
        .contains("looks fixed: it has placed keys rightly since");
  }

  @Test
  void aServiceWithOneOldInstanceLeftIsNotFixed() {
    for (int round = 0; round < 5; round++) {
      write(KEYS, JAVA, 3, i -> Map.of("service", "refund-svc"));
      write(REFUNDS, LIBRDKAFKA, 2, i -> Map.of("service", "refund-svc"));
    }

    assertThat(audit(new HeaderField(Key.of("service"))).origins())
        .singleElement()
        .matches(origin -> origin.misplacedRecords() == 5 * WRONG && !origin.fixed());
  }

  @Test
  void twoClientsWithoutIdsAreNotOneThatWasFixed() {
    write(KEYS, JAVA, RecordView.NO_PRODUCER, i -> Map.of());
    write(REFUNDS, LIBRDKAFKA, RecordView.NO_PRODUCER, i -> Map.of());
    write(KEYS, JAVA, RecordView.NO_PRODUCER, i -> Map.of());

    assertThat(audit(null).origins())
        .singleElement()
        .matches(origin -> origin.misplacedRecords() == WRONG && !origin.fixed());
  }

  @Test
  void thousandsOfProducersFoldIntoAFewAndLoseNoRecord() {
    int runs = OriginPass.MOST_ORIGINS + 5_000;
    write(REFUNDS, LIBRDKAFKA, 0, i -> Map.of());
    for (int run = 1; run <= runs; run++) {
      write(
          KEYS.subList(run % 297, run % 297 + 3),
          run % 10 == 0 ? LIBRDKAFKA : JAVA,
          run,
          i -> Map.of());
    }

    TopicAudit audit = audit(null);

    assertThat(audit.origins()).hasSizeLessThan(8);
    assertThat(audit.origins().get(0))
        .matches(origin -> origin.members() > 1_000 && Schemes.CRC32.equals(origin.scheme()));
    assertThat(audit.origins().stream().mapToLong(TopicAudit.Origin::records).sum())
        .isEqualTo(sent.size());
    assertThat(audit.origins().stream().mapToLong(TopicAudit.Origin::misplacedRecords).sum())
        .isEqualTo(
            sent.stream()
                .filter(record -> JAVA.applyAsInt(record.key, COUNT) != record.partition)
                .count());
  }

  @Test
  void aProducersOwnKeysNameAWriterThatTheTopicAloneWouldNot() {
    write(customers(0, 5_000), JAVA, 1, i -> Map.of());
    List<byte[]> few =
        KEYS.stream()
            .filter(key -> JAVA.applyAsInt(key, COUNT) != LIBRDKAFKA.applyAsInt(key, COUNT))
            .limit(3)
            .toList();
    List<byte[]> lucky =
        KEYS.stream()
            .filter(key -> JAVA.applyAsInt(key, COUNT) == LIBRDKAFKA.applyAsInt(key, COUNT))
            .limit(2)
            .toList();
    write(few, LIBRDKAFKA, 2, i -> Map.of());
    write(lucky, LIBRDKAFKA, 2, i -> Map.of());

    assertThat(StagedTopic.codes(topic.audit(COUNT))).doesNotContain("error mixed-schemes");
    assertThat(StagedTopic.codes(audit(null))).contains("error mixed-schemes");
    assertThat(audit(null).origins().get(0).scheme()).isEqualTo(Schemes.CRC32);
  }

  @Test
  void strayRecordsAccuseNoClient() {
    SplittableRandom random = new SplittableRandom(1);
    write(customers(0, 2_000), JAVA, 1, i -> Map.of());
    for (int producer = 2; producer < 300; producer++) {
      write(
          KEYS.subList(producer - 2, producer + 1),
          (key, count) -> random.nextInt(count),
          producer,
          i -> Map.of());
    }

    assertThat(audit(null).origins())
        .extracting(TopicAudit.Origin::scheme)
        .containsOnly(null, Schemes.MURMUR2);
  }

  @Test
  void aFailedSecondReadCostsOnlyTheOrigins() {
    write(KEYS, JAVA, 1, i -> Map.of());
    write(REFUNDS, LIBRDKAFKA, 2, i -> Map.of());
    RecordSource failing =
        visitors -> {
          throw new IncompleteException("The broker has gone.");
        };

    TopicAudit audit = audit(null, failing);

    assertThat(audit.origins()).isEmpty();
    assertThat(StagedTopic.codes(audit)).contains("error mixed-schemes", "warning origins-unread");
  }

  private void write(
      List<byte[]> keys,
      ToIntBiFunction<byte[], Integer> client,
      long producer,
      IntFunction<Map<String, String>> headers) {
    for (int i = 0; i < keys.size(); i++) {
      int partition = client.applyAsInt(keys.get(i), COUNT);
      topic.send(keys.get(i), partition, false);
      now += 10;
      sent.add(new Sent(keys.get(i), partition, now, producer, headers.apply(i)));
    }
  }

  private void pause(Duration time) {
    topic.pause(time);
    now += time.toMillis();
  }

  private TopicAudit audit(RecordField by) {
    return audit(by, this::read);
  }

  private TopicAudit audit(RecordField by, RecordSource again) {
    OriginPass counted = OriginPass.counting(by);
    read(counted::newVisitor);
    try (KeyTable table = topic.table(COUNT)) {
      OriginFacts facts = OriginFacts.of(table, Expectation.NONE, counted, again, ids -> Map.of());
      return AuditWording.report(facts.audit(), facts.whoWrote(), null, List.of());
    }
  }

  private void read(Supplier<? extends RecordVisitor> visitors) {
    reads++;
    for (int thread = 0; thread < 2; thread++) {
      try (RecordVisitor visitor = visitors.get()) {
        for (Sent record : sent) {
          if (record.partition % 2 == thread) {
            visitor.accept(record);
          }
        }
      }
    }
  }

  private static String message(TopicAudit audit, String code) {
    return audit.findings().stream()
        .filter(finding -> finding.code().equals(code))
        .findFirst()
        .orElseThrow()
        .message();
  }

  private static final class Sent extends RecordView {
    final byte[] key;
    private final Map<String, String> headers;

    Sent(byte[] key, int partition, long time, long producer, Map<String, String> headers) {
      this.key = key;
      this.headers = headers;
      this.partition = partition;
      this.time = time;
      producerId = producer;
      clientHint = producer == NO_PRODUCER ? ClientHint.NOT_IDEMPOTENT : ClientHint.IDEMPOTENT;
      setKey(ByteBuffer.wrap(key));
      setValue(ByteBuffer.allocate(10));
    }

    @Override
    public List<Header> headers() {
      return headers.entrySet().stream()
          .map(header -> new Header(Key.of(header.getKey()), Key.of(header.getValue())))
          .toList();
    }
  }
}
