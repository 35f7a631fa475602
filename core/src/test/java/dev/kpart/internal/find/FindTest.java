package dev.kpart.internal.find;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.START;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.Schemes;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.FindReport.Spelling;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.WriterInference;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Which partitions a search reads, which records it takes, and what it says of them. */
class FindTest {
  private static final List<byte[]> KEYS = customers(0, 100);
  private static final byte[] SOUGHT = KEYS.get(42);
  private static final Source TOPIC = Source.topic("t", 12, List.of());

  @Test
  void oneWriterMeansOnePartitionUnlessEveryLookalikeIsWanted() {
    assertThat(plan(java(KEYS), SOUGHT).partitions()).containsExactly(JAVA.applyAsInt(SOUGHT, 12));
    assertThat(plan(java(KEYS), exhaustive(SOUGHT)).partitions()).hasSize(12);
  }

  @Test
  void everyHashIsTriedAtEveryCount() {
    StagedTopic topic = java(KEYS).write(KEYS, JAVA, 7).write(KEYS, LIBRDKAFKA, 12);

    for (byte[] key : KEYS.subList(0, 4)) {
      assertThat(plan(topic, key).partitions())
          .hasSameElementsAs(
              List.of(
                  JAVA.applyAsInt(key, 7),
                  JAVA.applyAsInt(key, 12),
                  LIBRDKAFKA.applyAsInt(key, 7),
                  LIBRDKAFKA.applyAsInt(key, 12)));
    }
  }

  @Test
  void aSchemeThatFitsTheSampleEquallyIsSearchedToo() {
    byte[] key = "café".getBytes(UTF_8);

    assertThat(plan(java(KEYS), key).partitions())
        .containsExactlyInAnyOrder(
            JAVA.applyAsInt(key, 12), Schemes.named("murmur2-signed-tail").partition(key, 12));
  }

  @Test
  void anyDoubtMeansEveryPartition() {
    StagedTopic stray =
        java(KEYS).send(KEYS.get(0), (JAVA.applyAsInt(KEYS.get(0), 12) + 1) % 12, false);

    assertThat(plan(stray, SOUGHT).partitions()).hasSize(12);
    assertThat(plan(new StagedTopic(), SOUGHT).partitions()).hasSize(12);
    assertThat(plan(new StagedTopic().write(KEYS, LIBRDKAFKA, 12), new byte[0]).partitions())
        .hasSize(12);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"id":#,"in":"r#"} | {"id":777,"in":"eu"}  | 12
          user-#             | user-7                | 1
          {"id":#,"in":"r#"} | {"id": 7,"in":"eu"}   | 12
          {"id":#,"in":"r#"} | {"in":7,"id":"eu"}    | 12
          {"id":#,"in":"r#"} | {"id":"7","in":"eu"}  | 12
          "user-#"           | user-7                | 12
          user-#             | ["user-7"]            | 12
          """)
  void aKeyWithFieldsOrLaidOutUnlikeTheTopicsMayBeAnywhere(
      String written, String sought, int partitions) {
    StagedTopic topic = java(keys(0, 31, i -> written.replace("#", "" + i)));

    assertThat(plan(topic, sought.getBytes(UTF_8)).partitions()).hasSize(partitions);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cust-1        | cust-1         | EXACT    | EXACT
          cust-1        | cust-12        |          |
          cust-1        | ''             |          |
          cust-1        | "cust-1"       | ENCODING | ENCODING
          "cust-1"      | cust-1         | ENCODING | ENCODING
          {"a":1,"b":2} | {"b":2, "a":1} | ENCODING | ENCODING
          {"a":1,"b":2} | {"b":1, "a":2} |          |
          cust-1        | CUST-1         |          | CASE_OR_SPACES
          cust-1        | "CUST-1"       |          | CASE_OR_SPACES
          cust-1        | 'cust-1 '      |          | CASE_OR_SPACES
          """)
  void otherEncodingsAlwaysMatchAndOtherCaseOnlyOnRequest(
      String sought, String seen, Match usually, Match onRequest) {
    byte[] key = sought.getBytes(UTF_8);

    assertThat(match(plan(new StagedTopic(), key), seen.getBytes(UTF_8))).isEqualTo(usually);
    assertThat(match(plan(new StagedTopic(), exhaustive(key)), seen.getBytes(UTF_8)))
        .isEqualTo(onRequest);
  }

  @Test
  void letterCaseIsNoSpellingInBase64OrBinaryNumbers() {
    SearchPlan base64 =
        plan(java(keys(0, 30, i -> "QUJd" + i)), exhaustive("QUJd1".getBytes(UTF_8)));
    assertThat(match(base64, "qujd1".getBytes(UTF_8))).isNull();
    assertThat(match(base64, "QUJd1 ".getBytes(UTF_8))).isEqualTo(Match.CASE_OR_SPACES);

    for (String key : List.of("abcd", "abcdefgh", "abcde")) {
      SearchPlan numbers = plan(java(typed(KeyType.LONG)), exhaustive(key.getBytes(UTF_8)));
      assertThat(match(numbers, key.toUpperCase(Locale.ROOT).getBytes(UTF_8)))
          .isEqualTo(key.length() == 5 ? Match.CASE_OR_SPACES : null);
    }
  }

  @ParameterizedTest
  @EnumSource(Query.Encoding.class)
  void anAvroKeyIsSoughtBehindEverySchemaIdOfTheTopic(Query.Encoding encoding) {
    StagedTopic topic = java(framed(7)).write(framed(9), JAVA, 12);
    byte[] before = framed(7).get(5);
    byte[] after = framed(9).get(5);
    byte[] given =
        encoding == Query.Encoding.AVRO ? Arrays.copyOfRange(after, 5, after.length) : after;

    SearchPlan plan =
        plan(topic, new Query(Key.of(given), encoding, Query.Reach.LIKELY_PARTITIONS, 10));

    assertThat(plan.partitions())
        .containsExactlyInAnyOrder(JAVA.applyAsInt(before, 12), JAVA.applyAsInt(after, 12));
    assertThat(match(plan, before)).isEqualTo(Match.ENCODING);
    assertThat(match(plan, framed(7).get(6))).isNull();
    History history = new History(plan, 1 << 20);
    history.add(found(before, 3, 0, 1), Match.ENCODING);
    assertThat(report(history).spellings())
        .containsExactly(new Spelling(Key.of(before), Match.ENCODING, 7, 3, 1));
  }

  @Test
  void longsWithTheSameLowBytesAreDifferentKeys() {
    SearchPlan plan = plan(java(typed(KeyType.LONG)), KeyType.HEX.encode("0000000100000005"));

    assertThat(match(plan, KeyType.HEX.encode("0000000200000005"))).isNull();
  }

  @Test
  void aWindowedKeyIsFoundWithOrWithoutItsWindow() {
    StagedTopic topic = new StagedTopic();
    KEYS.forEach(key -> topic.send(windowed(key), JAVA.applyAsInt(key, 12), false));

    SearchPlan plan = plan(topic, SOUGHT);

    assertThat(plan.partitions()).contains(JAVA.applyAsInt(SOUGHT, 12)).hasSizeLessThan(3);
    assertThat(plan(topic, windowed(SOUGHT)).partitions()).contains(JAVA.applyAsInt(SOUGHT, 12));
    assertThat(match(plan, windowed(SOUGHT))).isEqualTo(Match.WINDOW);
    assertThat(match(plan, windowed(KEYS.get(0)))).isNull();
    assertThat(match(plan(java(KEYS), SOUGHT), windowed(SOUGHT))).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "k, EXACT, 1, ''",
    "k, EXACT, 2, split-keys",
    "kw, WINDOW, 1, ''",
    "\"k\", ENCODING, 1, lookalike-keys",
    "\"k\", ENCODING, 2, lookalike-keys",
    "K, CASE_OR_SPACES, 2, lookalike-keys"
  })
  void aSecondPlaceOrSpellingIsAWarning(String key, Match match, int partition, String code) {
    History history = new History(plan(new StagedTopic(), new byte[] {'k'}), 1 << 20);
    history.add(found(new byte[] {'k'}, 1, 0, 10), Match.EXACT);
    history.add(found(key.getBytes(UTF_8), partition, 1, 20), match);

    assertThat(report(history).findings().stream().map(Finding::code).collect(Collectors.joining()))
        .isEqualTo(code);
  }

  @Test
  void pastTheLimitTheNewestAreListedInTimeOrderAndAllAreCounted() {
    History history =
        new History(
            plan(
                java(KEYS),
                new Query(Key.of(SOUGHT), Query.Encoding.PLAIN, Query.Reach.LIKELY_PARTITIONS, 3)),
            1 << 20);
    LongStream.of(50, 10, 40, 20, 5, 60, 30)
        .forEach(time -> history.add(found(SOUGHT, 1, 100 - time, time), Match.EXACT));

    FindReport report = report(history);

    assertThat(report.matched()).isEqualTo(7);
    assertThat(report.records()).extracting(Found::timestamp).containsExactly(40L, 50L, 60L);
    assertThat(report.findings())
        .filteredOn(finding -> finding.code().equals("truncated"))
        .extracting(Finding::fix)
        .singleElement()
        .asString()
        .contains("--limit");
  }

  @Test
  void whenMemoryRunsOutTheListHasNoGap() {
    History history = new History(plan(java(KEYS), SOUGHT), 100_000);
    String large = "00".repeat(15_000);
    history.add(found(SOUGHT, 1, 2, 20, large, List.of()), Match.EXACT);
    history.add(
        found(SOUGHT, 1, 3, 30, null, List.of(new FindReport.Header("h", "", large))), Match.EXACT);
    history.add(found(SOUGHT, 1, 1, 10), Match.EXACT);
    history.add(found(SOUGHT, 1, 4, 40), Match.EXACT);

    FindReport report = report(history);

    assertThat(report.records()).extracting(Found::offset).containsExactly(3L, 4L);
    assertThat(report.findings())
        .filteredOn(finding -> finding.code().equals("truncated"))
        .extracting(Finding::fix)
        .singleElement()
        .asString()
        .contains("-Xmx");
  }

  @ParameterizedTest
  @CsvSource({
    "LONG, STRING, long",
    "LONG, INT, long",
    "LONG, LONG,",
    "INT, STRING, int",
    "INT, LONG, int",
    "INT, INT,",
    "HEX, STRING, hex",
    "HEX, INT,",
    "STRING, LONG, string",
    "STRING, STRING,"
  })
  void findingNothingPointsToTheTopicsKeyType(KeyType written, KeyType given, String advised) {
    List<Finding> findings =
        report(new History(plan(java(typed(written)), given.encode("1234")), 0)).findings();

    assertThat(findings.stream().map(Finding::fix).findFirst().orElse(null))
        .isEqualTo(advised == null ? null : "Try again with --key-type " + advised + ".");
  }

  @Test
  void textIsNotFoundAmongAvroKeys() {
    assertThat(report(new History(plan(java(framed(7)), SOUGHT), 0)).findings())
        .extracting(Finding::fix)
        .singleElement()
        .asString()
        .contains("--key-type avro");
  }

  @Test
  void aLongIsNotFoundAmongAvroKeys() {
    assertThat(
            report(new History(plan(java(framed(7)), KeyType.LONG.encode("42")), 0))
                .findings()
                .get(0)
                .fix())
        .contains("--key-type avro");
  }

  @Test
  void otherLetterCaseIsNotClaimedToBeTheSameKey() {
    History history = new History(plan(new StagedTopic(), exhaustive(new byte[] {'k'})), 1 << 20);
    history.add(found(new byte[] {'K'}, 1, 0, 10), Match.CASE_OR_SPACES);
    history.add(found(new byte[] {'k'}, 2, 0, 20), Match.EXACT);

    FindReport report = report(history);

    assertThat(report.spellings())
        .extracting(Spelling::match)
        .containsExactly(Match.EXACT, Match.CASE_OR_SPACES);
    assertThat(report.findings())
        .extracting(Finding::message)
        .singleElement()
        .asString()
        .contains("may be other entities");
  }

  @Test
  void theNewestRecordIsListedHoweverLittleMemoryThereIs() {
    History history = new History(plan(new StagedTopic(), SOUGHT), 0);
    history.add(found(SOUGHT, 1, 0, 0), Match.EXACT);

    assertThat(report(history).records()).extracting(Found::time).containsExactly(Instant.EPOCH);
    assertThat(found(SOUGHT, 1, 0, -1).time()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"7,true", "'',true", "{\"id\":7},false"})
  void aBareIdIsNotFoundAmongJsonKeys(String given, boolean advised) {
    SearchPlan plan = plan(java(keys(0, 5, i -> "{\"id\":" + i + "}")), given.getBytes(UTF_8));

    assertThat(report(new History(plan, 0)).findings()).hasSize(advised ? 1 : 0);
  }

  private static StagedTopic java(List<byte[]> keys) {
    return new StagedTopic().write(keys, JAVA, 12);
  }

  private static List<byte[]> typed(KeyType type) {
    return IntStream.range(10, 40).mapToObj(i -> type.encode("10" + i)).toList();
  }

  private static List<byte[]> framed(int schemaId) {
    return StagedTopic.avroStrings(schemaId, KEYS);
  }

  private static byte[] windowed(byte[] key) {
    return ByteBuffer.allocate(key.length + 8).put(key).putLong(START).array();
  }

  private static Found found(byte[] key, int partition, long offset, long time) {
    return found(key, partition, offset, time, null, List.of());
  }

  private static Found found(
      byte[] key,
      int partition,
      long offset,
      long time,
      String valueHex,
      List<FindReport.Header> headers) {
    RecordView record =
        new RecordView() {
          {
            setKey(ByteBuffer.wrap(key));
            setValue(valueHex == null ? null : ByteBuffer.wrap(HexFormat.of().parseHex(valueHex)));
          }

          @Override
          public List<Header> headers() {
            return headers.stream()
                .map(
                    one ->
                        new Header(
                            Key.of(one.key()), Key.of(HexFormat.of().parseHex(one.valueHex()))))
                .toList();
          }
        };

    record.partition = partition;
    record.offset = offset;
    record.time = time;
    return Found.of(record, null, null);
  }

  private static Query exhaustive(byte[] key) {
    return new Query(Key.of(key), Query.Encoding.PLAIN, Query.Reach.EVERY_LOOKALIKE, 10);
  }

  private static SearchPlan plan(StagedTopic topic, byte[] key) {
    return plan(
        topic, new Query(Key.of(key), Query.Encoding.PLAIN, Query.Reach.LIKELY_PARTITIONS, 10));
  }

  private static SearchPlan plan(StagedTopic topic, Query query) {
    try (KeyTable sample = topic.table(12)) {
      return SearchPlan.of(query, sample, WriterInference.of(sample));
    }
  }

  /** Records arrive as slices of a larger buffer. */
  private static Match match(SearchPlan plan, byte[] key) {
    byte[] buffer = ByteBuffer.allocate(3 + key.length).put(new byte[3]).put(key).array();
    return plan.matcher().match(buffer, 3, key.length, new byte[64]);
  }

  private static FindReport report(History history) {
    try (FoundOrder order = new FoundOrder(null, TableOptions.defaults(JsonKeys.NONE))) {
      return FindFindings.report(history, new Criteria(List.of(), null), order, TOPIC);
    }
  }
}
