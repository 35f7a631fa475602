package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.UNKNOWN;
import static dev.kpart.internal.audit.StagedTopic.avroStrings;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.differing;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.Schemes;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.table.Source;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which finding is given, how severe it is, and what it tells the user to do. */
class FindingsTest {
  private static final List<byte[]> KEYS = customers(0, 200);

  /** The other keys have two records each, and a quarter of a partition's share is the bar. */
  @ParameterizedTest
  @CsvSource({
    "12,2350,99,false",
    "12,2350,100,true",
    "2,350,99,false",
    "2,350,100,true",
    "100,20,7,false"
  })
  void aKeyIsHotFromAQuarterOfAPartitionsShareIfThatIsNoLuck(
      int partitions, int others, int records, boolean hot) {
    StagedTopic topic =
        new StagedTopic().write(keys(0, 2 * others, i -> "k" + i / 2), JAVA, partitions);
    topic.write(keys(0, records, i -> "acme"), JAVA, partitions);

    assertThat(codes(topic.audit(partitions)).contains("warning hot-key")).isEqualTo(hot);
  }

  @ParameterizedTest
  @CsvSource({"59,false", "60,true"})
  void aHotKeyHasThreeTimesTheRecordsOfTheOtherKeysWhateverTheUnkeyedOnes(
      int records, boolean hot) {
    StagedTopic topic = new StagedTopic().write(keys(0, 200, i -> "k" + i / 20), JAVA, 12);
    topic.write(keys(0, records, i -> "acme"), JAVA, 12);
    IntStream.range(0, 50).forEach(i -> topic.send(null, i % 12, false));

    assertThat(codes(topic.audit(12)).contains("warning hot-key")).isEqualTo(hot);
  }

  @Test
  void aBusyKeyOnEveryPartitionIsSplitButNotHot() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 4);
    IntStream.range(0, 200).forEach(i -> topic.send(KEYS.get(0), i % 4, false));

    assertThat(codes(topic.audit(4)))
        .contains("error unexplained-keys")
        .doesNotContain("warning hot-key");
  }

  @Test
  void aHealthyCompactedTopicHasNoFindings() {
    assertThat(
            new StagedTopic()
                .write(KEYS, JAVA, 6)
                .delete(KEYS.subList(0, 50), 6)
                .auditCompacted(6)
                .findings())
        .isEmpty();
  }

  @Test
  void deletedKeysComeFirstInAGrowthsFixOnlyIfTheyCanComeBack() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 6).write(KEYS, JAVA, 8);
    assertThat(topic.auditCompacted(8).findings().get(0).fix()).doesNotContain("deleted keys");

    topic.delete(KEYS, 8);
    assertThat(topic.auditCompacted(8).findings().get(0).fix()).contains("deleted keys");
    TopicAudit uncompacted = topic.audit(topic.sampled(8));
    assertThat(uncompacted.findings().get(0).fix()).doesNotContain("deleted keys");
    assertThat(codes(uncompacted))
        .containsExactly("error grown", "warning zombie-keys", "info partial");
  }

  @Test
  void aGrowthThatIsStillToComeGivesTheCommandThatListsItsKeys() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 6);

    assertThat(topic.audit(8).findings().get(0).fix()).endsWith("kpart grow -t t --to 8 -n 6");
    assertThat(topic.auditDump(8, Source.KeyBytes.EXACT).findings().get(0).fix())
        .contains("grow -i t ");
  }

  @Test
  void aTentativeWriterAtALowerCountIsNoGrowth() {
    SplittableRandom random = new SplittableRandom(9);
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 7);
    IntStream.range(0, 4).forEach(lap -> topic.write(KEYS, (key, n) -> random.nextInt(n), 12));

    assertThat(codes(topic.audit(12)))
        .containsExactly("error keys-ignored", "info tentative-writer");
  }

  @Test
  void aGroupAtTheSafeOffsetIsNotBehindIt() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 2).write(KEYS, JAVA, 4);
    Map<Integer, Long> committed = topic.ends();
    topic
        .audit(4)
        .safeOffsets()
        .forEach(safe -> committed.put(safe.partition(), safe.offset() - safe.partition()));

    TopicAudit.Group group = topic.group("g", committed).audit(4).groups().get(0);

    assertThat(group.behind()).containsExactly(new TopicAudit.Offset(1, committed.get(1)));
    assertThat(group.summary())
        .endsWith("p1 at " + committed.get(1) + " < " + (committed.get(1) + 1));
  }

  @Test
  void onlyPartitionZeroMayBeLeftFromASinglePartitionAndOnlyADumpMayBeOfOne() {
    StagedTopic zero = new StagedTopic().write(KEYS, (key, n) -> 0, 12);
    StagedTopic five = new StagedTopic().write(KEYS, (key, n) -> 5, 12);

    assertThat(zero.audit(12).findings().get(0).message())
        .contains("All 200 keys", "no record since")
        .doesNotContain("dump");
    assertThat(five.auditDump(12, Source.KeyBytes.EXACT).findings().get(0).message())
        .contains("dump of just one partition")
        .doesNotContain("grown");
  }

  @Test
  void anUnexplainedKeyThatIsNotSplitIsOnlyAWarningBesideOthersThatAre() {
    byte[] stray = "stray".getBytes(UTF_8);
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 6).write(KEYS, JAVA, 12);
    topic.send(stray, (JAVA.applyAsInt(stray, 12) + 1) % 12, false);

    assertThat(codes(topic.audit(12))).containsExactly("error grown", "warning unexplained-keys");
  }

  @Test
  void anEmptyKeyThatItsClientMayScatterIsNoError() {
    StagedTopic topic = new StagedTopic().write(KEYS, UNKNOWN, 12);
    topic.send(new byte[0], 1, false).send(new byte[0], 2, false);

    assertThat(codes(topic.audit(12))).containsExactly("warning unexplained-keys");
  }

  @ParameterizedTest
  @CsvSource({"29,info too-little-evidence", "30,warning unexplained-keys"})
  void thirtyKeysAreEnoughToSayThatNoSchemeFits(int keyCount, String code) {
    TopicAudit audit = new StagedTopic().write(KEYS.subList(0, keyCount), UNKNOWN, 12).audit(12);

    assertThat(codes(audit)).containsExactly(code);
    assertThat(audit.findings().get(0).message()).doesNotContain("would fit", "too few");
  }

  @Test
  void aKeyTypeIsSuggestedOnlyWhenADumpMayHavePrintedMostKeys() {
    StagedTopic unknown = new StagedTopic().write(KEYS, UNKNOWN, 12);
    StagedTopic java =
        new StagedTopic().write(KEYS, JAVA, 12).write(customers(200, 204), UNKNOWN, 12);

    assertThat(unknown.auditDump(12, Source.KeyBytes.PRINTED).findings().get(0).fix())
        .contains("--key-type");
    assertThat(unknown.auditDump(12, Source.KeyBytes.EXACT).findings().get(0).fix()).isNull();
    assertThat(java.auditDump(12, Source.KeyBytes.PRINTED).findings().get(0).fix()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"0,0 1", "1,0 1", "0 1,0", "0 1,1", "0 1,0 1", "2,1"})
  void theExampleOfTwoSpellingsShowsThemOnDifferentPartitions(String upper, String lower) {
    StagedTopic topic = new StagedTopic();
    Map.of("ACME-1", upper, "acme-1", lower)
        .forEach(
            (key, partitions) ->
                Stream.of(partitions.split(" "))
                    .forEach(p -> topic.send(key.getBytes(UTF_8), Integer.parseInt(p), false)));

    Finding finding =
        topic.audit(3).findings().stream()
            .filter(f -> f.code().equals("lookalike-keys"))
            .findFirst()
            .orElseThrow();

    List<String> shown =
        finding
            .message()
            .lines()
            .skip(1)
            .sorted()
            .map(line -> line.replaceAll(".* on p", ""))
            .toList();
    assertThat(shown).hasSize(2).doesNotHaveDuplicates();
    assertThat(upper).contains(shown.get(0));
    assertThat(lower).contains(shown.get(1));
  }

  @Test
  void theSummaryGivesTheWorstThingFound() {
    StagedTopic grown = new StagedTopic().write(KEYS, JAVA, 6).delete(KEYS, 8);
    long moved = differing(KEYS, JAVA, 6, JAVA, 8);
    String split = moved + " of 200 keys are in more than one partition";
    StagedTopic unsplit =
        new StagedTopic().write(KEYS, JAVA, 6).write(customers(200, 400), LIBRDKAFKA, 6);
    StagedTopic respelled =
        new StagedTopic().write(avroStrings(7, KEYS), JAVA, 6).write(avroStrings(9, KEYS), JAVA, 6);

    assertThat(grown.audit(8).summary())
        .isEqualTo(split + "; " + moved + " deleted keys can come back");
    assertThat(grown.audit(grown.sampled(8)).summary()).isEqualTo(split);
    assertThat(unsplit.auditCompacted(6).summary())
        .isEqualTo("no key is split yet, but keys are not placed by one hash");
    assertThat(respelled.audit(6).summary()).endsWith("under different spellings");
    assertThat(new StagedTopic().send(null, 0, false).audit(6).summary())
        .isEqualTo("no record has a key");
  }

  @Test
  void aKeyListWithoutPartitionsIsNotJudged() {
    Source list = Source.file("t", 6, Set.of(), Source.KeyBytes.EXACT, List.of());

    TopicAudit audit = new StagedTopic().write(KEYS, JAVA, 1).audit(list);

    assertThat(audit.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(audit.summary()).startsWith("cannot tell");
    assertThat(codes(audit)).containsExactly("warning no-partition-column");
  }

  @Test
  void theBusiestOfManyBusyKeysIsTheHotOne() {
    StagedTopic topic = new StagedTopic().write(keys(0, 1_000, i -> "k" + i / 50), JAVA, 12);
    topic.write(keys(0, 250, i -> "zeta"), JAVA, 12);

    assertThat(topic.audit(12).findings().get(0).message()).contains("\"zeta\" has 20.0%");
  }

  @Test
  void theCheapestOfThreeSchemesIsOfferedAndEachOtherClientGetsItsOwnSetting() {
    StagedTopic topic =
        new StagedTopic()
            .write(customers(0, 40), JAVA, 12)
            .write(customers(40, 100), Schemes.named("murmur3-misport")::partition, 12)
            .write(customers(100, 400), Schemes.FNV1A_ABS::partition, 12)
            .write(customers(400, 500), LIBRDKAFKA, 12);

    assertThat(topic.audit(12).findings().get(0).fix())
        .contains(
            "sarama.NewMurmur2Partitioner // 1.50.0+  (Sarama)",
            "partitioner=murmur2_random  (librdkafka)\n"
                + "  Balancer: kafka.Murmur2Balancer{}  (kafka-go)",
            "murmur3-misport producer use Kafka's own murmur2")
        .endsWith("kpart.scheme=fnv1a-abs");
  }
}
