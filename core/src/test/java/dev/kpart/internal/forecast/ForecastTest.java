package dev.kpart.internal.forecast;

import static dev.kpart.Schemes.MURMUR2;
import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.differing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.audit.InPieces;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.grow.GrowthFacts;
import dev.kpart.internal.grow.GrowthFindings;
import dev.kpart.internal.skew.KeyComparison;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.skew.SkewFindings;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.KeyCount;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.SkewReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a forecast rests on, and what it advises. */
class ForecastTest {
  private static final List<byte[]> KEYS = customers(0, 200);
  private static final Finding LAG = Finding.warning("group-lag", "A group is behind.", null);

  private final StagedTopic java = new StagedTopic().write(KEYS, JAVA, 6);

  @Test
  void aPlainTopicIsGrownInPlaceOnceItsGroupsHaveCaughtUp() {
    GrowthReport report = grow(java, Source.topic("t", 6, List.of()), 12);

    assertThat(codes(report.findings()))
        .containsExactly("order", "stateful-processors", "group-lag");
    assertThat(String.join("\n", report.steps()))
        .containsSubsequence(
            "-t t --to-topic t-12", "The consumers can keep running", "-t t --to 12 --execute");
  }

  @Test
  void aCompactedTopicIsCopiedAndNeverGrownInPlace() {
    GrowthReport report = grow(java, java.compacted(6), 12);

    assertThat(codes(report.findings())).contains("compacted");
    assertThat(String.join("\n", report.steps()))
        .contains("kpart migrate")
        .doesNotContain("kpart grow");
  }

  @Test
  void theSameCountHasNoRisksAndNoSteps() {
    GrowthReport report = grow(java, java.compacted(6), 6);

    assertThat(codes(report.findings())).containsExactly("same-count");
    assertThat(report.steps()).isEmpty();
  }

  @Test
  void movedKeysAreListedAndCrossedButAScatteredEmptyKeyNeverMoves() {
    StagedTopic topic = new StagedTopic().write(KEYS, LIBRDKAFKA, 6).send(new byte[0], 4, false);
    List<GrowthReport.MovedKey> expected =
        KEYS.stream()
            .map(
                key ->
                    new GrowthReport.MovedKey(
                        Key.of(key),
                        LIBRDKAFKA.applyAsInt(key, 6),
                        LIBRDKAFKA.applyAsInt(key, 8),
                        1))
            .filter(key -> key.from() != key.to())
            .toList();
    List<GrowthReport.MovedKey> listed = new ArrayList<>();

    try (KeyTable table = topic.table(6)) {
      ForecastAssumptions assumptions = ForecastAssumptions.of(table, null);
      GrowthFacts facts = GrowthFacts.of(new InPieces(table), assumptions, 8, List.of(8, 6));
      facts.eachMovedKey(table, listed::add);
      GrowthReport report = GrowthFindings.report(facts, List.of());

      assertThat(listed).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(report.examples()).isEqualTo(expected.subList(0, 10));
      assertThat(report.matrix())
          .containsExactly(new GrowthReport.Pair(6, 8, expected.size(), 0.75));
      assertThat(report.records()).isEqualTo(201);
      assertThat(report.summary())
          .startsWith(expected.size() + " of 201 keys move (" + 100 * expected.size() / 201 + ".");
    }
  }

  @ParameterizedTest
  @CsvSource({"12,13,24", "12,32,24", "12,33,36", "12,48,36", "12,36,0", "12,72,0", "12,8,0"})
  void aCheaperCountIsNearbyAndSavesFivePoints(int from, int to, int cheaper) {
    assertThat(ExpectedMoves.cheaperCount(MURMUR2, from, to).orElse(0)).isEqualTo(cheaper);
    assertThat(ExpectedMoves.cheaperCount(Schemes.named("jump"), from, to)).isEmpty();
  }

  @Test
  void theCountsTriedByDefaultStopAtTheLimit() {
    assertThat(Counts.startingAt(50_000)).containsExactly(50_000, 66_667, 75_000, 100_000);
  }

  @Test
  void onlyTheForecastSchemesOwnLowerCountsAreEarlierOnes() {
    java.write(KEYS, LIBRDKAFKA, 5).pause(Duration.ofDays(1)).write(KEYS, JAVA, 12);

    ForecastAssumptions assumptions = assumptions(java, 12, null);

    assertThat(assumptions.scheme()).isEqualTo(MURMUR2);
    assertThat(assumptions.earlierCounts()).containsExactly(6);
    assertThat(codes(ForecastNotes.ofScheme(assumptions))).containsExactly("mixed-schemes");
    assertThat(ForecastNotes.ofScheme(assumptions).get(0).message())
        .contains("crc32", "murmur2 alone, the only one that has written lately");
  }

  @Test
  void oneSchemeStillWritingAtTwoCountsIsNotMixed() {
    StagedTopic topic = new StagedTopic();
    KEYS.forEach(
        key -> topic.write(List.of(key), LIBRDKAFKA, 8).write(List.of(key), LIBRDKAFKA, 6));

    assertThat(codes(ForecastNotes.ofScheme(assumptions(topic, 8, null))))
        .containsExactly("scheme-inferred");
  }

  @Test
  void aNamedSchemeIsTrustedUnlessTheRecordsShowAnother() {
    assertThat(ForecastNotes.ofScheme(assumptions(java, 6, MURMUR2))).isEmpty();
    assertThat(assumptions(java, 6, Schemes.CRC32).schemeKnown()).isFalse();
    assertThat(assumptions(new StagedTopic(), 6, Schemes.CRC32).schemeKnown()).isTrue();
    assertThat(assumptions(new StagedTopic(), 6, null).schemeKnown()).isFalse();
  }

  @Test
  void aTentativeWriterIsNotForecastFor() {
    SplittableRandom random = new SplittableRandom(9);
    StagedTopic topic = new StagedTopic().write(KEYS, LIBRDKAFKA, 12);
    IntStream.range(0, 4).forEach(lap -> topic.write(KEYS, (key, n) -> random.nextInt(n), 12));

    assertThat(codes(ForecastNotes.ofScheme(assumptions(topic, 12, null))))
        .containsExactly("scheme-assumed");
  }

  @Test
  void aKeyListNeedsACountAndIsPlacedByMurmur2() {
    try (KeyTable counted = KeyLists.none(5);
        KeyTable uncounted = KeyLists.table(List.of())) {
      assertThat(ForecastAssumptions.of(counted, null))
          .isEqualTo(ForecastAssumptions.given(MURMUR2, 5));
      assertThatThrownBy(() -> ForecastAssumptions.of(uncounted, null)).hasMessageContaining("-n");
    }
  }

  @Test
  void skewSaysWhatLimitsItsFigures() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 8);

    try (KeyTable table = topic.table(topic.sampled(8), StagedTopic.ONE_THREAD)) {
      SkewReport report =
          SkewFindings.report(
              SkewFacts.of(new InPieces(table), ForecastAssumptions.of(table, null), List.of(12)));

      assertThat(codes(report.findings())).contains("scheme-ambiguous", "partial");
    }
  }

  @Test
  void theBestKeyColumnHasTheQuietestBusiestPartition() {
    try (KeyTable region = KeyLists.table(Map.of(Key.of("eu"), 200L));
        KeyTable customer = KeyLists.table(KEYS.stream().map(Key::of).toList())) {
      KeyComparison comparison =
          KeyComparison.of(
              List.of("region", "customer"),
              Stream.of(region, customer)
                  .map(
                      table ->
                          SkewFacts.of(table, ForecastAssumptions.given(MURMUR2, 4), List.of()))
                  .toList());

      assertThat(comparison.best()).isEqualTo("customer");
    }
  }

  @Test
  void twoSchemesDisagreeOnTheKeysThatTheirClientsPlaceApart() {
    try (KeyTable table = java.table(6)) {
      assertThat(KeyCount.placedApart(new InPieces(table), MURMUR2, Schemes.CRC32, 5))
          .isEqualTo(differing(KEYS, JAVA, 5, LIBRDKAFKA, 5));
    }
  }

  @Test
  void growthMentionsUnkeyedRecordsOnlyIfThereAreNoOthers() {
    Source source = Source.topic("t", 6, List.of());

    assertThat(codes(grow(new StagedTopic().send(null, 0, false), source, 12).findings()))
        .contains("null-keys");
    assertThat(codes(grow(new StagedTopic(), source, 12).findings())).doesNotContain("null-keys");
  }

  private static List<String> codes(List<Finding> findings) {
    return findings.stream().map(Finding::code).toList();
  }

  private static ForecastAssumptions assumptions(StagedTopic topic, int partitions, Scheme named) {
    try (KeyTable table = topic.table(partitions)) {
      return ForecastAssumptions.of(table, named);
    }
  }

  private static GrowthReport grow(StagedTopic topic, Source source, int to) {
    try (KeyTable table = topic.table(source, StagedTopic.ONE_THREAD)) {
      return GrowthFindings.report(
          GrowthFacts.of(table, ForecastAssumptions.of(table, null), to, List.of()), List.of(LAG));
    }
  }
}
