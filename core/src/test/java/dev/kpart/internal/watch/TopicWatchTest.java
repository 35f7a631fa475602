package dev.kpart.internal.watch;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.writers.KnownWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a watch raises and clears, second by second. WatchIT has the real clients. */
class TopicWatchTest {
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<String> events = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private final RaisedFindings raised = new RaisedFindings(List.of());
  private WatchSettings settings;
  private TopicWatch watch;
  private long now;
  private long offset;
  private Baseline.Topic before;

  @ParameterizedTest
  @CsvSource({"2, 50", "3, 100000", "12, 5", "12, 300", "100, 1000", "1000, 2000000"})
  void healthyRecordsRaiseNothing(int partitions, int keys) {
    start(partitions, null, 0);
    seconds(40, () -> write(500, i -> "user-" + random.nextInt(keys), JAVA, partitions, 1));

    assertThat(events).isEmpty();
    assertThat(watch.misplacedRecords()).isZero();
  }

  @Test
  void aSecondHashIsNamedWithItsServiceAndClearedWhenItStops() {
    start(12, null, 2_000);
    seconds(
        8,
        () -> {
          healthy(12);
          write(1, this::user, LIBRDKAFKA, 12, 2);
        });

    assertThat(events).containsExactly("raised mixed-schemes");
    assertThat(findings.get(0).message()).contains("crc32", "header service=svc-2", "producer 2");
    assertThat(findings.get(0).fix()).contains("murmur2_random");
    seconds(25, () -> healthy(12));
    assertThat(events).hasSize(1);
    seconds(10, () -> healthy(12));
    assertThat(events).containsExactly("raised mixed-schemes", "cleared mixed-schemes");
  }

  @Test
  void itIsMixedSchemesWhateverElseAppliesAndForAsLongAsItGoesOn() {
    start(12, Schemes.MURMUR2, 2_000);
    seconds(100, () -> write(100, this::user, LIBRDKAFKA, 12, 2));

    assertThat(events).containsExactly("raised mixed-schemes", "raised unexpected-scheme");
  }

  @Test
  void twoHashesOnAnEmptyTopicAreToldApart() {
    start(6, null, 0);
    seconds(
        3,
        () -> {
          healthy(6);
          write(30, this::user, LIBRDKAFKA, 6, 2);
        });

    assertThat(events).containsExactly("raised mixed-schemes");
  }

  @Test
  void nothingIsClearedWhileRecordsCannotBeRead() {
    start(12, null, 2_000);
    seconds(2, () -> write(50, this::user, LIBRDKAFKA, 12, 2));

    assertThat(watch.alarms(now + 3_600_000, now)).hasSize(1);
  }

  @Test
  void aGrowthHoldsUntilNoProducerUsesTheOldCount() {
    start(6, null, 2_000);
    watch.grow(8, now);
    seconds(
        60,
        () -> {
          healthy(8);
          write(20, this::user, JAVA, 6, 3);
        });
    assertThat(events).containsExactly("raised grown");

    // One in six of the second hash's records fits the old count too.
    seconds(
        60,
        () -> {
          healthy(8);
          write(100, this::user, LIBRDKAFKA, 8, 2);
        });
    assertThat(events).containsExactly("raised grown", "raised mixed-schemes", "cleared grown");
  }

  @Test
  void aProducerThatIgnoresKeysIsGivenNoScheme() {
    start(12, null, 2_000);
    seconds(
        8,
        () -> {
          healthy(12);
          write(30, this::user, (key, count) -> random.nextInt(count), 12, 2);
        });

    assertThat(events).containsExactly("raised unexplained-keys");
    assertThat(findings.get(0).severity()).isEqualTo(Finding.Severity.ERROR);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"user-%s\"", "Struct{id=user-%s}"})
  void aNewSpellingIsSeenAmongManyKeys(String spelling) {
    start(12, null, 0);
    seconds(5, () -> write(10_000, i -> "user-" + random.nextInt(100_000), JAVA, 12, 1));
    seconds(3, () -> write(5_000, i -> spelling.formatted(random.nextInt(100_000)), JAVA, 12, 2));

    assertThat(events).containsExactly("raised lookalike-keys");
    assertThat(findings.get(0).message()).contains("service=svc-2");
    seconds(40, () -> {});
    assertThat(events).endsWith("cleared lookalike-keys");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "new-%s"                              | lookalike-keys
          Struct{id=new-%s}                     | lookalike-keys
          {"schema":{"type":"string"},"payload":"new-%s"} | lookalike-keys
          00000000-0000-4000-8000-%012d         | keys-changed
          """)
  void aNewFormShowsFromKeysThatNeverCameBefore(String spelling, String code) {
    start(12, null, 2_000);
    seconds(
        6,
        () -> {
          write(50_000, this::user, JAVA, 12, 1);
          write(1, i -> spelling.formatted(random.nextInt(100_000)), JAVA, 12, 2);
        });

    assertThat(events).containsExactly("raised " + code);
    assertThat(findings.get(0).message()).contains("service=svc-2");
    seconds(35, () -> healthy(12));
    assertThat(events).endsWith("cleared " + code);
  }

  @Test
  void aNewSchemaIdShowsFromAFewRecordsAmongMany() {
    start(12, null, 2_000, i -> "\0\0\0\0\1\20user" + (1_000 + i));
    seconds(
        45,
        () -> {
          write(30_000, i -> "\0\0\0\0\1\20user" + (1_000 + i % 5_000), JAVA, 12, 1);
          write(1, i -> "\0\0\0\0\2\20gast" + (1_000 + random.nextInt(5_000)), JAVA, 12, 2);
        });
    assertThat(events).containsExactly("raised schemas-not-compared");
  }

  @Test
  void recordsWithoutAKeyAreRaisedOnlyWhereThereWereNone() {
    start(12, null, 2_000);
    seconds(
        3,
        () -> {
          healthy(12);
          write(1, i -> null, JAVA, 12, 2);
        });
    assertThat(events).isEmpty();
    seconds(
        8,
        () -> {
          write(4, this::user, JAVA, 12, 1);
          write(2, i -> null, JAVA, 12, 2);
        });
    assertThat(events).containsExactly("raised null-keys");
    assertThat(findings.get(0).message()).contains("service=svc-2");

    start(12, null, 2_000, i -> i % 3 == 0 ? null : user(i));
    seconds(
        3,
        () -> {
          healthy(12);
          write(100, i -> null, JAVA, 12, 2);
        });
    assertThat(events).containsExactly("raised null-keys", "cleared null-keys");
  }

  @Test
  void ofABaselinesTwoHashesTheUsualOneIsExpectedAndTheOtherAccepted() {
    List<KnownWriter> both =
        List.of(
            new KnownWriter(Schemes.CRC32, 12, null), new KnownWriter(Schemes.MURMUR2, 12, null));
    before = new Baseline.Topic("orders", 12, both, null, Set.of(), List.of());
    start(12, null, 2_000);
    seconds(8, () -> write(30, this::user, LIBRDKAFKA, 12, 2));

    assertThat(watch.expected()).isEqualTo(both.get(1).rule());
    assertThat(events).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"2000, mixed-schemes", "0, placement-changed"})
  void aHashThatTheBaselineLacksIsOneFinding(int earlier, String code) {
    KnownWriter java = new KnownWriter(Schemes.MURMUR2, 12, null);
    before = new Baseline.Topic("orders", 12, List.of(java), java, Set.of(), List.of());
    start(12, null, earlier);
    seconds(8, () -> write(30, this::user, LIBRDKAFKA, 12, 2));
    assertThat(events).containsExactly("raised " + code);
  }

  @Test
  void aKeyThatWasHotAtTheStartIsRaisedWhenItTakesOver() {
    start(12, null, 2_000, i -> i % 8 == 0 ? "old" : user(i));
    seconds(
        3,
        () -> {
          healthy(12);
          write(4_000, i -> "old", JAVA, 12, 1);
        });
    assertThat(events).containsExactly("raised hot-key");
  }

  @Test
  void onlyAKeyThatWasNotHotAtTheStartIsRaised() {
    start(12, null, 2_000, i -> i % 4 == 0 ? "old" : user(i));
    seconds(
        5,
        () -> {
          healthy(12);
          write(100, i -> "old", JAVA, 12, 1);
        });
    seconds(
        1,
        () -> {
          healthy(12);
          write(100, i -> "burst", JAVA, 12, 1);
        });
    assertThat(events).isEmpty();

    seconds(
        3,
        () -> {
          healthy(12);
          write(100, i -> "new", JAVA, 12, 2);
        });
    assertThat(findings).extracting(Finding::subject).containsExactly("new");
    assertThat(findings.get(0).message()).contains("service=svc-2");
    seconds(35, () -> healthy(12));
    assertThat(events).containsExactly("raised hot-key", "cleared hot-key");
  }

  private void start(int partitions, Scheme expected, int earlier) {
    start(partitions, expected, earlier, this::user);
  }

  private void start(int partitions, Scheme expected, int earlier, IntFunction<String> keys) {
    settings =
        new WatchSettings(
            "orders",
            StagedTopic.ONE_THREAD,
            expected,
            before != null ? before : Baseline.Topic.unknown("orders", partitions),
            false,
            Duration.ofSeconds(30));
    watch = new TopicWatch(settings, partitions);
    IntStream.range(0, earlier)
        .forEach(i -> watch.addEarlier(record(keys.apply(i), JAVA, partitions, 1)));
    watch.begin(null, now);
  }

  private void seconds(int count, Runnable writes) {
    for (int i = 0; i < count; i++) {
      now += 1_000;
      writes.run();
      watch.endWindow(now);
      raised.update(
          watch.alarms(now, now),
          (kind, finding) -> {
            events.add(Words.of(kind) + " " + finding.code());
            findings.add(finding);
          });
    }
  }

  private String user(int unused) {
    return "user-" + random.nextInt(5_000);
  }

  private void healthy(int partitions) {
    write(200, this::user, JAVA, partitions, 1);
  }

  private void write(
      int records,
      IntFunction<String> keys,
      ToIntBiFunction<byte[], Integer> writer,
      int partitions,
      long producer) {
    IntStream.range(0, records)
        .forEach(i -> watch.add(record(keys.apply(i), writer, partitions, producer), now));
  }

  private RecordView record(
      String key, ToIntBiFunction<byte[], Integer> writer, int partitions, long producer) {
    RecordView record =
        new RecordView() {
          @Override
          public List<Header> headers() {
            return List.of(
                new Header(Key.of("region"), Key.of("eu")),
                new Header(Key.of("service"), Key.of("svc-" + producer)));
          }
        };
    record.keyArray = key == null ? new byte[0] : key.getBytes(UTF_8);
    record.keyLength = key == null ? -1 : record.keyArray.length;
    record.valueLength = 1;
    record.partition = writer.applyAsInt(record.keyArray, partitions);
    record.offset = offset++;
    record.time = StagedTopic.START + now;
    record.producerId = producer;
    return record;
  }
}
