package dev.kpart.internal.copartition;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.UNKNOWN;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.differing;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.keys.FlatJson;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopartitionTest {
  private static final List<byte[]> KEYS = customers(0, 2_000);

  private static CopartitionReport compare(
      StagedTopic first, int firstCount, StagedTopic second, int secondCount) {
    TableOptions options = TableOptions.defaults(FlatJson.KEYS);
    try (KeyTable a = first.table(Source.topic("a", firstCount, List.of()), options);
        KeyTable b = second.table(Source.topic("b", secondCount, List.of()), options)) {
      return CopartitionFindings.report(CopartitionFacts.of(a, b));
    }
  }

  private static CopartitionReport besideJava(StagedTopic other, int count) {
    return compare(new StagedTopic().write(KEYS, JAVA, 12), 12, other, count);
  }

  @Test
  void equalWritersAreCopartitioned() {
    CopartitionReport report =
        besideJava(new StagedTopic().write(customers(1_500, 3_000), JAVA, 12), 12);
    assertThat(report.verdict()).isEqualTo(Verdict.OK);
    assertThat(List.of(report.sharedKeys(), report.mismatchedKeys())).containsExactly(500L, 0L);
    assertThat(report.checks()).extracting(CopartitionReport.Check::same).containsOnly(true);
  }

  /** A real Kafka Streams join of these topics missed 1,816 and 1,352 of 2,000. */
  @Test
  void anotherHashOrCountMisplacesTheKeysThatAJoinMisses() {
    CopartitionReport hash = besideJava(new StagedTopic().write(KEYS, LIBRDKAFKA, 12), 12);
    assertThat(hash.mismatchedKeys()).isEqualTo(1_816);
    assertThat(hash.summary())
        .isEqualTo("1,816 of 2,000 shared keys (90.8%) are in different partitions");
    assertThat(hash.checks().get(2))
        .isEqualTo(new CopartitionReport.Check("hash", "murmur2", "crc32", false));
    assertThat(hash.example().first())
        .containsExactly(JAVA.applyAsInt(hash.example().key().bytes(), 12));
    assertThat(hash.findings()).extracting(Finding::code).containsExactly("mixed-schemes");
    assertThat(hash.example().second())
        .containsExactly(LIBRDKAFKA.applyAsInt(hash.example().key().bytes(), 12));
    CopartitionReport count = besideJava(new StagedTopic().write(KEYS, JAVA, 8), 8);
    assertThat(count.mismatchedKeys()).isEqualTo(1_352);
    assertThat(count.findings())
        .extracting(Finding::code)
        .containsExactly("partition-counts-differ");
  }

  @Test
  void anotherEncodingSharesNoKey() {
    List<byte[]> longs =
        IntStream.range(0, 500).mapToObj(i -> KeyType.LONG.encode("" + i)).toList();
    CopartitionReport report = besideJava(new StagedTopic().write(longs, JAVA, 12), 12);
    assertThat(report.verdict()).isEqualTo(Verdict.PROBLEMS);
    assertThat(report.checks().get(1))
        .isEqualTo(new CopartitionReport.Check("key encoding", "utf-8", "long", false));
  }

  @Test
  void keysThatDifferOnlyInCaseDoNotJoin() {
    CopartitionReport report =
        besideJava(
            new StagedTopic()
                .write(keys(0, 300, i -> String.format(Locale.ROOT, "CUST-%05d", i)), JAVA, 12),
            12);
    assertThat(report.lookalikeKeys()).isEqualTo(300);
    assertThat(report.verdict()).isEqualTo(Verdict.PROBLEMS);
  }

  @Test
  void historyFromBeforeAGrowthIsMismatched() {
    CopartitionReport report =
        besideJava(new StagedTopic().write(KEYS, JAVA, 6).write(KEYS, JAVA, 12), 12);
    assertThat(report.mismatchedKeys()).isEqualTo(differing(KEYS, JAVA, 6, JAVA, 12));
    assertThat(report.findings()).extracting(Finding::code).containsExactly("mismatched-keys");
  }

  @Test
  void enoughAgreeingKeysOrEqualChecksAreEachEnough() {
    StagedTopic custom =
        new StagedTopic()
            .write(
                KEYS,
                (key, count) -> new SplittableRandom(Arrays.hashCode(key)).nextInt(count),
                12);
    assertThat(compare(custom, 12, custom, 12).verdict()).isEqualTo(Verdict.OK);
    StagedTopic single = new StagedTopic().write(customers(0, 1), JAVA, 1);
    assertThat(compare(single, 1, single, 1).verdict()).isEqualTo(Verdict.OK);
    assertThat(compare(single, 1, new StagedTopic(), 1).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    CopartitionReport disjoint =
        besideJava(new StagedTopic().write(customers(5_000, 6_000), JAVA, 12), 12);
    assertThat(disjoint.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(disjoint.summary()).isEqualTo("no key is in both topics");
  }

  @Test
  void tooLittleIsInconclusive() {
    assertThat(besideJava(new StagedTopic().write(customers(0, 2), JAVA, 12), 12).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(besideJava(new StagedTopic(), 12).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @ParameterizedTest
  @CsvSource({"3,INCONCLUSIVE", "4,OK"})
  void fourAgreeingKeysOfTwelvePartitionsAreBeyondLuck(int shared, Verdict verdict) {
    StagedTopic custom = new StagedTopic().write(KEYS.subList(0, shared), UNKNOWN, 12);

    assertThat(compare(custom, 12, custom, 12).verdict()).isEqualTo(verdict);
  }

  @Test
  void anotherSchemaIdIsAnotherEncodingOfTheSameKeys() {
    List<byte[]> few = KEYS.subList(0, 50);
    StagedTopic seven = new StagedTopic().write(StagedTopic.avroStrings(7, few), JAVA, 12);
    StagedTopic nine = new StagedTopic().write(StagedTopic.avroStrings(9, few), JAVA, 12);

    CopartitionReport report = compare(seven, 12, nine, 12);

    assertThat(report.checks().get(1))
        .isEqualTo(
            new CopartitionReport.Check("key encoding", "schema id 7", "schema id 9", false));
    assertThat(report.lookalikeKeys()).isEqualTo(50);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"{\"id\":1}|JSON", "\"one\"|JSON string", "{\"payload\":{\"id\":1}}|Connect JSON"})
  void jsonKeysAreNamedByTheirKind(String key, String encoding) {
    StagedTopic topic = new StagedTopic().write(keys(0, 1, i -> key), JAVA, 1);

    assertThat(compare(topic, 1, topic, 1).checks().get(1).first()).isEqualTo(encoding);
  }

  @Test
  void onlyTheSideThatDiffersFromJavaIsToldToChange() {
    CopartitionReport report =
        besideJava(new StagedTopic().write(KEYS.subList(0, 50), LIBRDKAFKA, 12), 12);

    assertThat(report.findings().get(0).fix())
        .contains("On the crc32 producer")
        .doesNotContain("On the murmur2 producer");
  }

  @Test
  void theExampleGivesEachTopicsOwnPartitionNumbers() {
    StagedTopic first = new StagedTopic().send(KEYS.get(0), 2, false);
    StagedTopic second = new StagedTopic().send(KEYS.get(0), 0, false);

    assertThat(compare(first, 3, second, 3).example())
        .isEqualTo(new SharedKeys.Example(Key.of(KEYS.get(0)), List.of(2), List.of(0)));
  }

  @ParameterizedTest
  @CsvSource({"true,true,51", "true,false,50", "false,true,50"})
  void theEmptyKeyIsSharedOnlyIfBothSidesHashIt(
      boolean firstIsJava, boolean secondIsJava, long shared) {
    List<byte[]> few = keys(0, 51, "k"::repeat);
    StagedTopic first = new StagedTopic().write(few, firstIsJava ? JAVA : LIBRDKAFKA, 12);
    StagedTopic second = new StagedTopic().write(few, secondIsJava ? JAVA : LIBRDKAFKA, 12);

    assertThat(compare(first, 12, second, 12).sharedKeys()).isEqualTo(shared);
  }
}
