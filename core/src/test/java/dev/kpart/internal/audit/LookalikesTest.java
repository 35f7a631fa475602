package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.audit.GroupState;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.FlatJson;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One key under several spellings, and different keys that only look that way. */
class LookalikesTest {
  private static final int KEYS = 60;

  private static List<byte[]> spelled(String pattern) {
    return keys(0, KEYS, i -> pattern.replace("#", "" + i));
  }

  private static List<byte[]> framed(int schemaId) {
    return StagedTopic.avroStrings(schemaId, spelled("user-#"));
  }

  private static long apart(List<byte[]> a, List<byte[]> b) {
    return IntStream.range(0, a.size())
        .filter(i -> JAVA.applyAsInt(a.get(i), 4) != JAVA.applyAsInt(b.get(i), 4))
        .count();
  }

  private static StagedTopic inTurn(List<byte[]> a, List<byte[]> b) {
    return new StagedTopic().write(a, JAVA, 4).write(b, JAVA, 4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          customer-#     | CUSTOMER-#                 | warning | letter case
          zäh-az-#       | ZÄH-AZ-#                   | warning | letter case
          az-zebra-#     | AZ-ZEBRA-#                 | warning | letter case
          customer-#     | 'customer-# '              | warning | surrounding spaces
          customer-#     | ' customer-#'              | warning | surrounding spaces
          customer-#     | "customer-#"               | error   | a quoted JSON string
          {"a":#,"b":0}  | {"b":0,"a":#}              | error   | another order
          {"a":#,"b":0}  | {"a": #, "b": 0}           | error   | other spacing
          {"a":#,"b":0}  | {"payload":{"a":#,"b":0}}  | error   | envelope
          """)
  void eachCauseIsCountedAndListed(String one, String other, String severity, String cause) {
    long apart = apart(spelled(one), spelled(other));
    try (KeyTable table =
        inTurn(spelled(one), spelled(other))
            .table(Source.topic("t", 4, List.of()), TableOptions.defaults(FlatJson.KEYS))) {
      AuditFacts audit = AuditFacts.of(table);
      assertThat(audit.lookalikeKeys()).isEqualTo(apart);
      assertThat(codes(AuditWording.report(audit))).containsExactly(severity + " lookalike-keys");
      assertThat(AuditWording.report(audit).findings().get(0).message()).contains(cause);
      List<String> listed = new ArrayList<>();
      audit.listKeys(table, key -> listed.addAll(key.problems()));
      assertThat(listed).hasSize(2 * (int) apart).containsOnly("lookalike");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0000000132000a09, 00000001320a09, index",
    "00000000000000013212, 000000013212, eight bytes"
  })
  void oneIdInTwoPrefixesIsOneKey(String one, String other, String cause) {
    List<List<byte[]>> spellings =
        Stream.of(one, other)
            .map(
                prefix ->
                    IntStream.range(0, KEYS)
                        .mapToObj(
                            i ->
                                HexFormat.of()
                                    .parseHex(prefix + Key.of("cust-%04d".formatted(i)).hex()))
                        .toList())
            .toList();

    TopicAudit audit = inTurn(spellings.get(0), spellings.get(1)).audit(4);

    assertThat(audit.lookalikeKeys()).isEqualTo(apart(spellings.get(0), spellings.get(1)));
    assertThat(audit.findings().get(0).message()).contains(cause);
  }

  @Test
  void aSchemaIdThatSucceedsAnotherIsAnErrorWithTimesOrOffsets() {
    StagedTopic topic = inTurn(framed(9), framed(7));
    for (TopicAudit audit : List.of(topic.audit(4), topic.auditDump(4, Source.KeyBytes.EXACT))) {
      assertThat(codes(audit)).containsExactly("error lookalike-keys");
      assertThat(audit.lookalikeKeys()).isEqualTo(apart(framed(7), framed(9)));
    }
  }

  @ParameterizedTest
  @CsvSource({"4,error", "20,warning", "60,warning"})
  void schemaIdsMayOverlapForARollingDeploymentOnly(int overlap, String severity) {
    List<byte[]> before = framed(7);
    List<byte[]> after = framed(9);
    StagedTopic topic = new StagedTopic().write(before.subList(overlap, KEYS), JAVA, 4);
    IntStream.range(0, overlap)
        .forEach(i -> topic.write(List.of(after.get(i), before.get(i)), JAVA, 4));
    topic.write(after.subList(overlap, KEYS), JAVA, 4);
    List<String> codes = codes(topic.audit(4));
    assertThat(codes).startsWith(severity + " lookalike-keys");
    assertThat(codes.contains("warning schemas-not-compared"))
        .isEqualTo(severity.equals("warning"));
  }

  @Test
  void groupsAreJudgedOnTheSpellingsTogetherOnlyIfTheyAreSurelyOneKey() {
    StagedTopic topic = inTurn(framed(7), framed(9));
    Map<Integer, Long> stuckOnTwo = topic.ends();
    stuckOnTwo.put(2, 0L);
    topic.group("stuck", stuckOnTwo).group("fresh", Map.of()).group("done", topic.ends());
    long leftTwo =
        IntStream.range(0, KEYS)
            .filter(i -> JAVA.applyAsInt(framed(7).get(i), 4) == 2)
            .filter(i -> JAVA.applyAsInt(framed(9).get(i), 4) != 2)
            .count();
    assertThat(topic.audit(4).groups())
        .extracting(group -> group.group() + " " + Words.of(group.state()) + " " + group.keys())
        .containsExactly(
            "stuck reordered " + leftTwo,
            "fresh at-risk " + apart(framed(7), framed(9)),
            "done clear 0");
    assertThat(inTurn(spelled("a-#"), spelled("A-#")).group("fresh", Map.of()).audit(4).groups())
        .extracting(TopicAudit.Group::state)
        .containsExactly(GroupState.CLEAR);
  }

  @ParameterizedTest
  @CsvSource({"QUJd#x, QUjd#x", "aZbAz#, azBaZ#", "a#zA=, a#za=", "+/_-AZ09a#, +/_-Az09A#"})
  void base64IsCaseSensitive(String one, String other) {
    assertThat(codes(inTurn(spelled(one), spelled(other)).audit(4))).isEmpty();
  }

  @Test
  void intsThatReadAsLettersAreNotSpellings() {
    List<byte[]> ints =
        new ArrayList<>(
            List.of("abcd".getBytes(UTF_8), "ABCD".getBytes(UTF_8), "Abcd".getBytes(UTF_8)));
    IntStream.range(0, 20).forEach(i -> ints.add(ByteBuffer.allocate(4).putInt(i).array()));
    assertThat(codes(new StagedTopic().write(ints, JAVA, 12).audit(12))).isEmpty();
    assertThat(new StagedTopic().write(ints.subList(0, 3), JAVA, 12).audit(12).lookalikeKeys())
        .isEqualTo(1);
  }

  /**
   * Such longs begin with a zero byte, and share their last three bytes as a schema's body would.
   */
  @ParameterizedTest
  @ValueSource(ints = {3, 100})
  void longsThatDifferInTheirHighBytesAreNotSchemaIds(int highValues) {
    StagedTopic topic = new StagedTopic();
    for (long high = 1; high <= highValues; high++) {
      for (long low = 0; low < 10; low++) {
        topic.write(
            List.of(ByteBuffer.allocate(8).putLong(high << 32 | low << 8).array()), JAVA, 4);
      }
    }
    assertThat(codes(topic.audit(4))).isEmpty();
  }

  @Test
  void aKeyWithSeveralSpellingsIsJudgedByTheSurestCause() {
    StagedTopic topic = new StagedTopic();
    List<String> spellings = List.of("ACME-1", "acme-1", "\"acme-1\"", "acme-1 ");
    IntStream.range(0, 4).forEach(p -> topic.send(spellings.get(p).getBytes(UTF_8), p, false));

    assertThat(codes(topic.audit(4))).startsWith("error lookalike-keys");
  }

  @ParameterizedTest
  @CsvSource({"64,true", "65,false"})
  void moreThanSixtyFourIdsAreNotSchemas(int ids, boolean schemas) {
    StagedTopic topic = new StagedTopic();
    IntStream.rangeClosed(1, ids)
        .forEach(id -> topic.write(StagedTopic.avroStrings(id, keys(0, 1, i -> "user")), JAVA, 4));

    assertThat(topic.audit(4).lookalikeKeys()).isEqualTo(schemas ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource({"1,warning", "2,error"})
  void withoutTimesOneSchemaIdMustFollowTheOtherOnTwoPartitions(int shared, String severity) {
    byte[] before = framed(7).get(0);
    StagedTopic topic = new StagedTopic();
    IntStream.range(0, 4).forEach(p -> topic.send(before, p, false));
    IntStream.range(0, shared).forEach(p -> topic.send(framed(9).get(0), p, false));

    assertThat(codes(topic.auditDump(4, Source.KeyBytes.EXACT)))
        .contains(severity + " lookalike-keys");
  }

  @Test
  void manyShortWordsDoNotHideTheirSpellingsBehindBinaryKeysOfAnotherLength() {
    StagedTopic topic =
        inTurn(spelled("ab#"), spelled("AB#")).write(spelled("\1binary-key-#"), JAVA, 4);

    assertThat(topic.audit(4).lookalikeKeys()).isEqualTo(apart(spelled("ab#"), spelled("AB#")));
  }

  @Test
  void aSchemaChangeShowsOnBodiesOfSeveralFieldsToo() {
    IntFunction<List<byte[]>> twoNumbers =
        id ->
            IntStream.range(0, KEYS)
                .mapToObj(i -> new byte[] {0, 0, 0, 0, (byte) id, 1, (byte) (2 * i)})
                .toList();

    assertThat(codes(inTurn(twoNumbers.apply(7), twoNumbers.apply(9)).audit(4)))
        .containsExactly("error lookalike-keys");
  }
}
