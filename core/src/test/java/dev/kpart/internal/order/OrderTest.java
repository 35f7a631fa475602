package dev.kpart.internal.order;

import static dev.kpart.internal.order.SentRecords.VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.audit.OrderCheck.Cause;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.order.SentRecords.Writer;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.table.Source;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.LongSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class OrderTest {
  private static final Writer JAVA = Writer.idempotent(1);
  private static final Writer OTHER_JAVA = Writer.idempotent(2);
  private static final Writer PLAIN = Writer.plain(null, null);
  private static final Writer DUMPED = Writer.dumped(null, null);

  private final SentRecords sent = new SentRecords();

  /**
   * Each record is "version@seconds", with b before it for the second writer, or ' for another
   * value.
   */
  static Stream<Arguments> stories() {
    return Stream.of(
        Arguments.of("1@1 3@2 b2@3 4@4", JAVA, OTHER_JAVA, Cause.CONCURRENT_WRITERS),
        Arguments.of(
            "1@1 3@3 b2@2 4@4",
            Writer.plain("host", "a"),
            Writer.plain("host", "b"),
            Cause.CONCURRENT_WRITERS),
        Arguments.of("1@1 3@3 b2@2", JAVA, PLAIN, Cause.CONCURRENT_WRITERS),
        Arguments.of("1@1 2@2 b2'@2 3@3", JAVA, OTHER_JAVA, Cause.CONCURRENT_WRITERS),
        Arguments.of("1@1 2@2 3@3 2@2 3@3 4@4", PLAIN, PLAIN, Cause.RETRIES),
        Arguments.of("1@1 3@3 2@2 4@4", PLAIN, PLAIN, Cause.RETRIES),
        Arguments.of("1@1 2@2 3@3 b2@2 b3@3 4@4", JAVA, OTHER_JAVA, Cause.REPLAY),
        Arguments.of("1@1 2@2 3@3 2@4 3@5", PLAIN, PLAIN, Cause.REPLAY),
        Arguments.of("1@1 2@2 3@900 1@1 2@2", PLAIN, PLAIN, Cause.REPLAY),
        // An event's type is not its sender.
        Arguments.of(
            "1@1 3@2 b2@3",
            Writer.dumped("type", "paid"),
            Writer.dumped("type", "sent"),
            Cause.CANNOT_TELL),
        // Threads that share a producer.
        Arguments.of("1@1 3@3 2@2", JAVA, JAVA, Cause.CANNOT_TELL),
        // Two instances without ids or headers.
        Arguments.of("1@1 3@2 2@3", PLAIN, PLAIN, Cause.CANNOT_TELL),
        // A counter that starts again after a restart.
        Arguments.of("1@1 2@2 3@3 b1'@4 b2'@5", JAVA, OTHER_JAVA, Cause.CANNOT_TELL),
        Arguments.of("1@1 b1'@4 b2'@5", JAVA, OTHER_JAVA, Cause.CANNOT_TELL),
        // A dump does not show whether the producer is idempotent.
        Arguments.of("1@1 2@2 3@3 2@2 3@3", DUMPED, DUMPED, Cause.CANNOT_TELL),
        Arguments.of("1@1 b2@2 3@3 b4@4", JAVA, OTHER_JAVA, null));
  }

  @ParameterizedTest(name = "{0} is {3}")
  @MethodSource("stories")
  void aCauseIsNamedOnlyWhereTheRecordsShowIt(
      String story, Writer first, Writer second, Cause cause) {
    tell(story, first, second);
    assertThat(sent.audit(VERSION).order().cause()).isEqualTo(cause);
  }

  @Test
  void disorderIsAnErrorThatNamesWhoAndShowsOneKey() {
    tell("1@1 3@2 b2@3 4@4", Writer.plain("host", "a"), Writer.plain("host", "b"));
    TopicAudit audit = sent.audit(VERSION);

    assertThat(audit.verdict()).isEqualTo(Verdict.PROBLEMS);
    assertThat(audit.summary())
        .startsWith("20 records of 20 keys are out of order by header:version");
    assertThat(audit.findings().get(0).message()).contains("host=b was overtaken by host=a");
    assertThat(audit.order().example().records())
        .extracting(step -> step.sequence() + " " + Words.of(step.mark()))
        .containsExactly("1 in-order", "3 in-order", "2 out-of-order", "4 in-order");
  }

  @ParameterizedTest
  @CsvSource({"1@1 2@2 2@3, warning out-of-sequence", "1@1 2@2 3@3 5@4, warning missing-records"})
  void repeatsAndGapsAloneAreWarnings(String story, String finding) {
    tell(story, JAVA, JAVA);
    assertThat(StagedTopic.codes(sent.audit(VERSION))).containsExactly(finding);
  }

  @Test
  void timestampsThatGoBackAreOnlyAWarningAndEqualOnesNothing() {
    tell("1@1 2@1 3@2", JAVA, JAVA);
    assertThat(sent.audit(null).summary()).endsWith("no key's timestamps go back");
    tell("b4@1", JAVA, OTHER_JAVA);
    TopicAudit audit = sent.audit(null);

    assertThat(StagedTopic.codes(audit)).containsExactly("warning out-of-sequence");
    assertThat(audit.summary()).endsWith("20 records of 20 keys are out of order by timestamp");
  }

  @Test
  void whatCompactionOrAPartialReadLeftOutIsNotMissing() {
    tell("7@1 8@2 9@3 11@4", JAVA, JAVA);
    assertThat(sent.audit(VERSION).order().missingRecords()).isEqualTo(20);
    for (Source source : List.of(new StagedTopic().compacted(1), new StagedTopic().sampled(1))) {
      assertThat(sent.audit(VERSION, source, StagedTopic.ONE_THREAD, true).order().missingRecords())
          .isNull();
    }
    sent.records.removeIf(record -> record.offset % 9 == 4);
    assertThat(sent.audit(VERSION).order().missingRecords()).isNull();
  }

  @Test
  void aNumberOnAnotherPartitionIsNotMissingAndAFieldWithLongStepsHasNone() {
    IntStream.range(0, 30)
        .forEach(
            version -> sent.send(JAVA, "split", version % 7 == 3 ? 1 : 0, version, version, "v"));
    assertThat(sent.audit(VERSION).order().missingRecords()).isZero();
    tell("100@1 260@2 391@3", JAVA, JAVA);
    assertThat(sent.audit(VERSION).order().missingRecords()).isNull();
  }

  @Test
  void aFieldThatNoRecordHasIsNoProofOfOrder() {
    tell("1@1 3@2 2@3", JAVA, JAVA);
    TopicAudit audit = sent.audit(new HeaderField(Key.of("Version")));

    assertThat(audit.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(StagedTopic.codes(audit)).containsExactly("warning field-missing");
  }

  @ParameterizedTest
  @CsvSource({
    "9, 10",
    "-3, -2",
    "1.25, 1.3",
    "9223372036854775806, 9223372036854775807",
    "2026-03-02T10:00:00+02:00, 2026-03-02T09:00:00Z",
    "2026-03-02 09:00:00.000000001, 2026-03-02 09:00:00.000000002",
    "2026-03-02T10:00:00.5+0200, 2026-03-02 09:00:00+00",
    "0/FFFFFFFF, 1/0"
  })
  void readsNumbersAndTimes(String lower, String higher) {
    assertThat(Sequence.parse(Key.of(lower))).isLessThan(Sequence.parse(Key.of(higher)));
  }

  @Test
  void readsBinaryCountersAndNothingElse() {
    assertThat(Sequence.parse(Key.of(new LongSerializer().serialize("", 4242L))))
        .isEqualTo(Sequence.of(4242));
    assertThat(
            Stream.of("", "v2", "1.2.3", "99999999999999999999", "02/03/2026")
                .map(text -> Sequence.parse(Key.of(text))))
        .containsOnlyNulls();
  }

  private void tell(String story, Writer first, Writer second) {
    for (String record : story.split(" ", -1)) {
      String[] parts = record.replaceAll("[b']", "").split("@", -1);
      for (int key = 0; key < 20; key++) {
        sent.send(
            record.startsWith("b") ? second : first,
            "k" + key,
            0,
            parts[0],
            1_000L * Integer.parseInt(parts[1]),
            parts[0] + record.contains("'"));
      }
    }
  }
}
