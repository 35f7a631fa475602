package dev.kpart.formats.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.KeyType;
import dev.kpart.audit.GroupState;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One logical key in different bytes, placed by Kafka's own hash. */
class LookalikeKeysTest {
  private final List<byte[]> sent = new ArrayList<>();

  private static int partition(byte[] key) {
    return Utils.toPositive(Utils.murmur2(key)) % 12;
  }

  private static IntFunction<byte[]> text(String pattern) {
    return id -> pattern.replace("#", "" + id).replace('\'', '"').getBytes(UTF_8);
  }

  private static IntFunction<byte[]> avroLong(int schemaId, int firstId) {
    SchemaKeys avro = SchemaKeys.avro("\"long\"", schemaId);
    return id -> avro.encode("" + (firstId + id));
  }

  private static long apart(IntFunction<byte[]> a, IntFunction<byte[]> b) {
    return IntStream.range(0, 500)
        .filter(id -> partition(a.apply(id)) != partition(b.apply(id)))
        .count();
  }

  private LookalikeKeysTest send(int count, IntFunction<byte[]> key) {
    IntStream.range(0, count).mapToObj(key).forEach(sent::add);
    return this;
  }

  private TopicAudit audit(GroupOffsets... groups) {
    try (KeyTable table =
        new KeyTable(TableOptions.defaults(JacksonKeys.INSTANCE), List.of(groups))) {
      try (RecordSink writer = table.newSink()) {
        for (int i = 0; i < sent.size(); i++) {
          writer.add(
              sent.get(i),
              0,
              sent.get(i).length,
              partition(sent.get(i)),
              i,
              1_700_000_000_000L + i,
              1);
        }
      }
      return AuditWording.report(AuditFacts.of(table.seal(Source.topic("t", 12, List.of(groups)))));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'a':1,'id':#}   | {'id':#,'a':1}                                 | ERROR   | another order
          {'id':#}         | {'id': #}                                      | ERROR   | spacing
          {'id':'é#'}      | {'id':'\\u00e9#'}                              | ERROR   | escapes
          {'id':[#,{}]}    | {'schema':{'type':'x'},'payload':{'id':[#,{}]}} | ERROR   | envelope
          cust-#           | {'schema':{'type':'string'},'payload':'cust-#'} | ERROR   | envelope
          cust-#           | 'cust-#'                                       | ERROR   | quoted
          cust-#           | `cust-# `                                      | WARNING | spaces
          cust-#           | CUST-#                                         | WARNING | case
          émile#@x.org     | Émile#@X.org                                   | WARNING | case
          """)
  void eachCauseIsNamedAndCounted(
      String first, String second, Finding.Severity severity, String cause) {
    TopicAudit audit = send(500, text(first)).send(500, text(second)).audit();
    assertThat(audit.splitKeys()).isZero();
    assertThat(audit.lookalikeKeys()).isEqualTo(apart(text(first), text(second)));
    assertThat(audit.findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.code()).isEqualTo("lookalike-keys");
              assertThat(finding.severity()).isEqualTo(severity);
              assertThat(finding.message())
                  .contains(cause)
                  .containsPattern("on p\\d+\n.* on p\\d+");
            });
  }

  /** From 10,000 up, an Avro long in wire format is eight bytes, just like a plain long. */
  @ParameterizedTest
  @ValueSource(ints = {0, 10_000})
  void aSchemaIdThatSucceedsAnotherIsAnError(int firstId) {
    TopicAudit audit = send(500, avroLong(41, firstId)).send(500, avroLong(57, firstId)).audit();
    assertThat(audit.verdict()).isEqualTo(Verdict.PROBLEMS);
    assertThat(audit.lookalikeKeys())
        .isEqualTo(apart(avroLong(41, firstId), avroLong(57, firstId)));
    assertThat(audit.findings().get(0).message()).contains("41 and 57, one after the other");
  }

  @Test
  void schemaIdsSideBySideNeedTheRegistry() {
    TopicAudit audit = send(1_000, i -> avroLong(i % 2 == 0 ? 41 : 57, 0).apply(i / 2)).audit();
    assertThat(audit.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(audit.findings())
        .extracting(Finding::code)
        .containsExactly("lookalike-keys", "schemas-not-compared");
    assertThat(audit.findings().get(0).message()).contains("side by side");
  }

  static List<IntFunction<byte[]>> distinctKeys() {
    SplittableRandom random = new SplittableRandom(10);
    IntFunction<byte[]> asInt = id -> KeyType.INT.encode("" + id);
    return List.of(
        asInt,
        id -> asInt.apply(0x41414000 + id),
        id -> KeyType.LONG.encode("" + id),
        id -> KeyType.LONG.encode("" + ((1L + id % 3) << 24 | id / 3)),
        id -> KeyType.LONG.encode("" + ((1L + id % 3) << 24 | (0x818000 + id / 3))),
        id -> KeyType.LONG.encode("" + (1_700_000_000_000L + ((long) id << 24))),
        id -> new UUID(random.nextLong(), random.nextLong()).toString().getBytes(UTF_8),
        id -> ByteBuffer.allocate(16).putLong((1L + id % 5) << 24).putLong(id / 5).array(),
        id -> Base64.getEncoder().encode(asInt.apply(id)),
        id -> Base64.getUrlEncoder().withoutPadding().encode(("user" + id).getBytes(UTF_8)),
        id ->
            Base64.getUrlEncoder()
                .withoutPadding()
                .encode(Arrays.copyOfRange(asInt.apply(id), 1, 4)),
        id -> text(id % 2 == 0 ? "{'id':#}" : "{'id':'#'}").apply(id / 2),
        text("{broken #"));
  }

  @ParameterizedTest
  @MethodSource("distinctKeys")
  void numbersUuidsAndBase64RaiseNoAlarm(IntFunction<byte[]> key) {
    TopicAudit audit = send(12_000, key).audit();
    assertThat(audit.findings()).extracting(Finding::code).isSubsetOf("keys-never-repeat");
    assertThat(audit.lookalikeKeys()).isZero();
  }

  @Test
  void aGroupThatHasNotReadTwoSpellingsIsAtRisk() {
    TopicAudit audit =
        send(500, text("{'id':#}"))
            .send(500, text("{'id': #}"))
            .audit(new GroupOffsets("g", Map.of(0, 0L)));
    assertThat(audit.groups().get(0).state()).isEqualTo(GroupState.AT_RISK);
    assertThat(audit.groups().get(0).keys()).isEqualTo(audit.lookalikeKeys());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"sentAt|170000000#000", "host|'web-#'", "when|'2026-01-0#T10:00'"})
  void aFieldThatVariesIsNamed(String field, String value) {
    TopicAudit audit =
        send(
                900,
                i -> text("{'customer':" + i / 3 + ",'" + field + "':" + value + "}").apply(i % 3))
            .audit();
    assertThat(audit.verdict()).isEqualTo(Verdict.OK);
    assertThat(audit.findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.code()).isEqualTo("varying-key-field");
              assertThat(finding.message())
                  .contains("field \"" + field + "\" varies", "of 300 entities");
            });
  }

  @Test
  void aCompoundKeyIsNotAVaryingField() {
    assertThat(
            send(
                    900,
                    i ->
                        text("{'tenant':" + i / 3 + ",'user':#,'created_at':1700000000000}")
                            .apply(i % 3))
                .audit()
                .findings())
        .extracting(Finding::code)
        .containsExactly("keys-never-repeat");
  }
}
