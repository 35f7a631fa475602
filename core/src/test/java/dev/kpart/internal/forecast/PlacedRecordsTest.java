package dev.kpart.internal.forecast;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.Schemes;
import dev.kpart.internal.audit.InPieces;
import dev.kpart.internal.grow.GrowthFacts;
import dev.kpart.internal.grow.GrowthFindings;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.skew.SkewFindings;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.Load;
import dev.kpart.plan.SkewReport;
import dev.kpart.plan.SkewReport.Cause;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.Test;

/** Skew and growth on records that are on partitions already, as in a topic or a dump. */
class PlacedRecordsTest {
  private record Placed(String key, int partition) {}

  private final List<Placed> records = new ArrayList<>();

  @Test
  void aFewUnkeyedRecordsFallUnevenlyByChance() {
    int[] counts = {5, 5, 8, 2};
    for (int p = 0; p < counts.length; p++) {
      unkeyed(p, counts[p]);
    }

    assertThat(skew(4).cause()).isEqualTo(Cause.EVEN);
    assertThat(skew(4).load()).extracting(Load::records).containsExactly(5L, 5L, 8L, 2L);
  }

  @Test
  void unkeyedRecordsOnOnePartitionAreTheCause() {
    write("user-", 600, java(12));
    unkeyed(9, 400);

    assertThat(skew(12).cause()).isEqualTo(Cause.NULL_KEYS);
    assertThat(skew(12).nullKeys()).isEqualTo(400);
  }

  @Test
  void findsAPinnedPartitionWithOrWithoutHashedKeysBesideIt() {
    write("job-", 300, key -> 3);
    assertThat(skew(12).cause()).isEqualTo(Cause.PINNED);
    assertThat(skew(12).findings()).extracting(Finding::code).contains("scheme-assumed");

    write("user-", 1_200, java(12));
    assertThat(skew(12).cause()).isEqualTo(Cause.PINNED);
    assertThat(skew(12).findings()).extracting(Finding::code).contains("count-will-not-help");
  }

  @Test
  void doesNotMistakeEarlierGrowthForPinning() {
    write("user-", 2_000, java(4));
    write("user-", 500, java(12));

    assertThat(skew(12).cause()).isEqualTo(Cause.GROWN);
    assertThat(grow(12, 24).findings()).extracting(Finding::code).contains("already-displaced");
  }

  @Test
  void growthCountsEveryRouteAndSpreadsUnkeyedRecordsEvenly() {
    write("user-", 200, java(3));
    write("user-", 200, java(3));
    unkeyed(0, 12);
    GrowthReport report = grow(3, 5);
    List<GrowthReport.Move> moves = new ArrayList<>();
    for (int from = 0; from < 3; from++) {
      for (int to = 0; to < 5; to++) {
        List<String> taking = usersOn(from, 3);
        taking.retainAll(usersOn(to, 5));
        if (from != to) {
          moves.add(new GrowthReport.Move(from, to, taking.size(), 2L * taking.size()));
        }
      }
    }
    assertThat(report.moves()).isEqualTo(moves);
    assertThat(List.of(report.keys(), report.movedRecords(), report.movedToExisting()))
        .containsExactly(
            200L,
            2 * moving("user-", 200, java(3), java(5)),
            moves.stream().filter(move -> move.to() < 3).mapToLong(GrowthReport.Move::keys).sum());
    assertThat(report.before().load().get(2)).isEqualTo(twiceWritten(2, 3, 4, 40));
    assertThat(report.after().load().get(1)).isEqualTo(twiceWritten(1, 5, 3, 24));
    assertThat(report.after().load().get(2)).isEqualTo(twiceWritten(2, 5, 2, 24));
    assertThat(report.findings()).extracting(Finding::code).doesNotContain("already-displaced");

    long fullest =
        IntStream.range(0, 5).map(p -> 2 * usersOn(p, 5).size() + (p < 2 ? 3 : 2)).max().orElse(0);
    SkewReport skew = skew(3);
    assertThat(skew.whatIf()).contains(new SkewReport.WhatIf(5, fullest / 412.0, 0));
    assertThat(skew.load().get(0).keys()).isEqualTo(usersOn(0, 3).size());
  }

  @Test
  void emptyKeysOnOnePartitionAreTheCause() {
    write("user-", 600, java(12));
    repeat("", java(12).applyAsInt(""), 400);
    assertThat(skew(12).cause()).isEqualTo(Cause.EMPTY_KEY);
    assertThat(skew(12).emptyKeys()).isEqualTo(400);
  }

  @Test
  void aHotKeyIsShownWhereMostOfItIsAndIsNotAlsoCalledPinned() {
    write("user-", 600, java(12));
    int elsewhere = java(12).applyAsInt("acme") == 7 ? 8 : 7;
    repeat("acme", 0, 5);
    repeat("acme", elsewhere, 395);
    repeat("acme", 11, 5);
    SkewReport report = skew(12);
    assertThat(report.hotKeys())
        .startsWith(
            new SkewReport.HotKey(
                Key.of("acme"), 405, 405 / 1_005.0, elsewhere, List.of(0, elsewhere, 11)));
    assertThat(report.cause()).isEqualTo(Cause.HOT_KEY);
    assertThat(report.findings()).extracting(Finding::code).doesNotContain("pinned");
  }

  @Test
  void theCauseWithMoreRecordsComesFirst() {
    write("user-", 600, java(12));
    int partition = java(12).applyAsInt("acme");
    repeat("acme", partition, 300);
    unkeyed(partition, 400);
    assertThat(skew(12).findings()).extracting(Finding::code).startsWith("null-keys", "hot-key");
    assertThat(skew(12).cause()).isEqualTo(Cause.NULL_KEYS);
  }

  @Test
  void skewIsWorthActingOnFromAQuarterAboveTheIdeal() {
    unkeyed(0, 6_200);
    unkeyed(1, 3_800);
    assertThat(skew(2).cause()).isEqualTo(Cause.EVEN);
    unkeyed(0, 200);
    assertThat(skew(2).cause()).isEqualTo(Cause.NULL_KEYS);
  }

  @Test
  void forecastsWithTheSchemeThatWroteTheTopic() {
    write("user-", 500, crc(6));

    GrowthReport report = grow(6, 8);

    assertThat(report.scheme()).isEqualTo(Schemes.CRC32);
    assertThat(report.movedKeys()).isEqualTo(moving("user-", 500, crc(6), crc(8)));
  }

  @Test
  void forecastsWithTheBytesBehindPrintedNumbers() {
    ToIntFunction<String> before =
        key -> BuiltInPartitioner.partitionForKey(KeyType.LONG.encode(key), 6);
    ToIntFunction<String> after =
        key -> BuiltInPartitioner.partitionForKey(KeyType.LONG.encode(key), 8);
    write("7", 500, before);

    try (KeyTable table = table(dump(), 1)) {
      assertThat(
              GrowthFindings.report(
                      GrowthFacts.of(table, ForecastAssumptions.of(table, null), 8, List.of()),
                      List.of())
                  .movedKeys())
          .isEqualTo(moving("7", 500, before, after));
    }
  }

  @Test
  void saysWhenSchemesThatFitEquallyWouldPart() {
    write("user-", 500, java(8));

    assertThat(grow(8, 16).findings()).extracting(Finding::code).doesNotContain("scheme-ambiguous");
    assertThat(grow(8, 12).findings())
        .filteredOn(finding -> finding.code().equals("scheme-ambiguous"))
        .singleElement()
        .satisfies(finding -> assertThat(finding.message()).contains("murmur2-unsigned"));
  }

  @Test
  void saysWhenTwoSchemesWriteOrTheNamedOneDoesNot() {
    write("user-", 500, java(6));
    write("user-", 300, crc(6));

    assertThat(grow(6, 12).findings()).extracting(Finding::code).contains("mixed-schemes");
    try (KeyTable table = table(Source.topic("t", 6, List.of()), 1)) {
      assertThat(ForecastNotes.ofScheme(ForecastAssumptions.of(table, Schemes.FNV1A_ABS)))
          .extracting(Finding::code)
          .containsExactly("scheme-differs");
    }
  }

  @Test
  void willNotGrowFromACountThatItCannotTell() {
    write("user-", 3, java(12));

    try (KeyTable table = table(dump(), 1)) {
      ForecastAssumptions assumptions = ForecastAssumptions.of(table, null);
      assertThat(SkewFindings.report(SkewFacts.of(table, assumptions, List.of())).findings())
          .extracting(Finding::code)
          .contains("count-unknown");
      assertThatThrownBy(
              () ->
                  GrowthFindings.report(
                      GrowthFacts.of(table, assumptions, 24, List.of()), List.of()))
          .hasMessageContaining("-n");
    }
  }

  @Test
  void reportsDoNotDependOnTheNumberOfThreads() {
    write("user-", 3_000, java(8));
    write("user-", 40, key -> 2);
    unkeyed(1, 77);
    Source source = Source.topic("t", 8, List.of());

    try (KeyTable one = table(source, 1);
        KeyTable five = table(source, 5)) {
      ForecastAssumptions assumptions = ForecastAssumptions.of(one, null);
      assertThat(SkewFindings.report(SkewFacts.of(five, assumptions, List.of())))
          .isEqualTo(SkewFindings.report(SkewFacts.of(one, assumptions, List.of())));
      assertThat(
              GrowthFindings.report(
                  GrowthFacts.of(five, assumptions, 12, List.of(2, 3, 5)), List.of()))
          .isEqualTo(
              GrowthFindings.report(
                  GrowthFacts.of(one, assumptions, 12, List.of(2, 3, 5)), List.of()));
    }
  }

  private static ToIntFunction<String> java(int partitions) {
    return key -> BuiltInPartitioner.partitionForKey(key.getBytes(UTF_8), partitions);
  }

  private static ToIntFunction<String> crc(int partitions) {
    return key -> {
      CRC32 crc = new CRC32();
      crc.update(key.getBytes(UTF_8));
      return (int) (crc.getValue() % partitions);
    };
  }

  private static long moving(
      String prefix, int keys, ToIntFunction<String> before, ToIntFunction<String> after) {
    return IntStream.range(0, keys)
        .filter(i -> before.applyAsInt(prefix + i) != after.applyAsInt(prefix + i))
        .count();
  }

  private static Source dump() {
    return Source.file(
        "dump", null, Set.of(Source.Column.PARTITION), Source.KeyBytes.PRINTED, List.of());
  }

  private void write(String prefix, int keys, ToIntFunction<String> producer) {
    IntStream.range(0, keys)
        .forEach(i -> records.add(new Placed(prefix + i, producer.applyAsInt(prefix + i))));
  }

  private static List<String> usersOn(int partition, int partitions) {
    return IntStream.range(0, 200)
        .mapToObj(i -> "user-" + i)
        .filter(key -> java(partitions).applyAsInt(key) == partition)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Each record has a value of ten bytes. */
  private static Load twiceWritten(int partition, int partitions, int unkeyed, int unkeyedBytes) {
    List<String> users = usersOn(partition, partitions);
    long bytes = users.stream().mapToLong(key -> key.length() + 10).sum();
    return new Load(partition, 2L * users.size() + unkeyed, users.size(), 2 * bytes + unkeyedBytes);
  }

  private void unkeyed(int partition, int count) {
    repeat(null, partition, count);
  }

  private void repeat(String key, int partition, int count) {
    IntStream.range(0, count).forEach(i -> records.add(new Placed(key, partition)));
  }

  private SkewReport skew(int partitions) {
    try (KeyTable table = table(Source.topic("t", partitions, List.of()), 1)) {
      return SkewFindings.report(
          SkewFacts.of(new InPieces(table), ForecastAssumptions.of(table, null), List.of(5)));
    }
  }

  private GrowthReport grow(int from, int to) {
    try (KeyTable table = table(Source.topic("t", from, List.of()), 1)) {
      return GrowthFindings.report(
          GrowthFacts.of(new InPieces(table), ForecastAssumptions.of(table, null), to, List.of()),
          List.of());
    }
  }

  private KeyTable table(Source source, int threads) {
    KeyTable table = new KeyTable(TableOptions.defaults(JsonKeys.NONE).withThreads(threads));
    try (RecordSink writer = table.newSink()) {
      for (int i = 0; i < records.size(); i++) {
        Placed placed = records.get(i);
        byte[] key = placed.key() == null ? new byte[0] : placed.key().getBytes(UTF_8);
        writer.add(
            key, 0, placed.key() == null ? -1 : key.length, placed.partition(), i, 1_000L * i, 10);
      }
    }
    return table.seal(source);
  }
}
