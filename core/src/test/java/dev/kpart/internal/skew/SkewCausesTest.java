package dev.kpart.internal.skew;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.audit.InPieces;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.plan.Load;
import dev.kpart.plan.SkewReport;
import dev.kpart.plan.SkewReport.Cause;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where one cause of skew gives way to another, on four partitions that are filled to order. */
class SkewCausesTest {
  private final StagedTopic topic = new StagedTopic();
  private int nextUser;

  @ParameterizedTest
  @CsvSource({"299,FEW_KEYS", "300,HOT_KEY"})
  void aKeyIsHotFromThreeTimesTheAverageOfTheOtherRealKeys(int records, Cause cause) {
    everywhere(5, 100);
    hashed(0, 1, records);
    repeat(new byte[0], JAVA.applyAsInt(new byte[0], 4), 200);
    IntStream.range(0, 4).forEach(p -> repeat(null, p, 10));

    assertThat(skew(4).cause()).isEqualTo(cause);
  }

  @ParameterizedTest
  @CsvSource({"84,54.1%,80.1%,true", "85,54.1%,80.0%,false"})
  void hotKeysAreThoseWithATenthOfThePartitionAndTheRestOfItIsJudgedToo(
      int smallKeys, String ofAll, String ofPartition, boolean restIsNormal) {
    Key first = hashed(0, 1, 3_000);
    Key second = hashed(0, 1, 2_000);
    hashed(0, 1, 400);
    hashed(0, smallKeys, 10);
    IntStream.range(1, 4).forEach(p -> hashed(p, 100, 10));

    String message = skew(4).findings().get(0).message();

    assertThat(message)
        .contains(
            "Hot keys " + first.quoted() + " and " + second.quoted() + ": " + ofAll,
            ofPartition + " of p0");
    assertThat(message.contains("that partition is normal")).isEqualTo(restIsNormal);
  }

  @Test
  void anOnlyKeyIsHotUnlessItIsSpreadAlready() {
    byte[] key = hashed(0, 1, 500).bytes();
    assertThat(skew(4).cause()).isEqualTo(Cause.HOT_KEY);

    repeat(key, 1, 500);
    assertThat(skew(4).cause()).isEqualTo(Cause.FEW_KEYS);
  }

  @ParameterizedTest
  @CsvSource({"44,0,EVEN", "45,0,FEW_KEYS", "44,250,FEW_KEYS"})
  void luckUnderHalfAboveTheIdealIsEvenIfEveryKeyIsSmall(int onFirst, int largeKey, Cause cause) {
    hashed(0, onFirst, 100);
    IntStream.range(1, 4).forEach(p -> hashed(p, 25, 100));
    hashed(1, 1, largeKey);

    assertThat(skew(4).cause()).isEqualTo(cause);
  }

  /** 12 x (11/12)^records is 0.002 for 99 records and 0.0008 for 110. */
  @ParameterizedTest
  @CsvSource({"9,EVEN", "10,NULL_KEYS"})
  void anEmptyPartitionIsSkewOnceLuckCannotExplainIt(int recordsEach, Cause cause) {
    IntStream.range(0, 11).forEach(p -> repeat(null, p, recordsEach));

    assertThat(skew(12).cause()).isEqualTo(cause);
  }

  /** With 200 more the excess is 825, whose quarter they miss; with 220 it is 840. */
  @ParameterizedTest
  @CsvSource({"200,hot-key", "220,hot-key null-keys"})
  void aSecondCauseIsListedFromAQuarterOfTheExcess(int moreUnkeyed, String causes) {
    everywhere(100, 10);
    hashed(0, 1, 900);
    IntStream.range(0, 4).forEach(p -> repeat(null, p, p == 0 ? 400 + moreUnkeyed : 400));

    assertThat(causes()).isEqualTo(causes);
  }

  @ParameterizedTest
  @CsvSource({"14,400,few-keys hot-key", "12,700,hot-key"})
  void tooFewKeysAreBlamedWhenAHotKeyLeavesOverHalfOfTheExcess(
      int onFirst, int hotRecords, String causes) {
    hashed(0, onFirst, 100);
    IntStream.range(1, 4).forEach(p -> hashed(p, 6, 100));
    hashed(0, 1, hotRecords);

    assertThat(causes()).isEqualTo(causes);
  }

  @ParameterizedTest
  @CsvSource({"3,hot-key pinned", "1,hot-key"})
  void pinnedKeysBesideAHotOneAreWeighedWithoutIt(int hotKeysHome, String causes) {
    everywhere(100, 1);
    repeat(freshKey(hotKeysHome), 3, 400);
    IntStream.range(0, hotKeysHome == 3 ? 200 : 40).forEach(i -> repeat(freshKey(i % 3), 3, 1));

    assertThat(causes()).isEqualTo(causes);
  }

  @Test
  void theLowestOfEquallyBusyPartitionsIsNamed() {
    hashed(0, 10, 1);
    hashed(1, 15, 1);
    hashed(3, 15, 1);

    SkewReport report = skew(4);

    assertThat(report.summary()).isEqualTo("p1 has 37.5% of 40 records; the ideal is 25.0%");
    assertThat(report.idealShare()).isEqualTo(0.25);
  }

  @ParameterizedTest
  @CsvSource({"8,false", "9,true"})
  void anEvenTopicIsToldThatItsLuckWillLastFromHalfAgainItsShareOfKeys(int onFirst, boolean told) {
    hashed(0, onFirst, 1);
    IntStream.range(1, 4).forEach(p -> hashed(p, 5, 1));

    assertThat(skew(4).findings().stream().anyMatch(f -> f.code().equals("few-keys-seen")))
        .isEqualTo(told);
  }

  @Test
  void aSinglePartitionIsEvenAndUnkeyedRecordsNeedNoScheme() {
    repeat(null, 0, 100);

    assertThat(skew(1).findings()).extracting(Finding::code).containsExactly("even");
  }

  @Test
  void aScatteredEmptyKeyCountsAsAKeyWhereverItLies() {
    topic.write(customers(0, 100), LIBRDKAFKA, 4);
    IntStream.range(0, 4).forEach(p -> repeat(new byte[0], p, 5));

    assertThat(skew(4).load().stream().mapToLong(Load::keys).sum()).isEqualTo(104);
  }

  /** Returns the codes of the causes, which come before the advice on the count. */
  private String causes() {
    return skew(4).findings().stream()
        .map(Finding::code)
        .takeWhile(code -> !code.contains("count"))
        .collect(Collectors.joining(" "));
  }

  private SkewReport skew(int partitions) {
    try (KeyTable table = topic.table(partitions)) {
      return SkewFindings.report(
          SkewFacts.of(new InPieces(table), ForecastAssumptions.of(table, null), List.of()));
    }
  }

  private void everywhere(int keysEach, int recordsEach) {
    IntStream.range(0, 4).forEach(p -> hashed(p, keysEach, recordsEach));
  }

  /** Writes new keys that Java hashes to the partition, and returns the first. */
  private Key hashed(int partition, int keyCount, int recordsEach) {
    List<byte[]> keys = Stream.generate(() -> freshKey(partition)).limit(keyCount).toList();
    keys.forEach(key -> repeat(key, partition, recordsEach));
    return Key.of(keys.get(0));
  }

  private byte[] freshKey(int partition) {
    while (true) {
      byte[] key = ("user-" + nextUser++).getBytes(UTF_8);
      if (JAVA.applyAsInt(key, 4) == partition) {
        return key;
      }
    }
  }

  private void repeat(byte[] key, int partition, int records) {
    IntStream.range(0, records).forEach(i -> topic.send(key, partition, false));
  }
}
