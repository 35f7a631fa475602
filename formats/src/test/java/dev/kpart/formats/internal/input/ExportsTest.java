package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Key;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One topic in each tool's layout, held to kcat's dump of it. */
class ExportsTest {
  private static final Read REFERENCE = Read.of(Read.input(Read.export("reference.jsonl")));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "akhq.json",
        "hex.jsonl",
        "kaf.jsonl",
        "kafbat.json",
        "kafkactl.json",
        "redpanda-console.json",
        "rest-proxy.json",
        "rpk-lines.jsonl",
        "rpk-pretty.json",
        "dump-log.txt",
        "ksqldb.txt",
        "confluent-cli.txt",
        "kafkactl.txt",
        "spark.jsonl"
      })
  void findsEachKeyWhereKcatDoes(String file) {
    Read read = Read.of(Read.input(Read.export(file)));

    assertThat(read.keys()).hasSize(33).isEqualTo(REFERENCE.keys());
    assertThat(read.nullKeys()).isEqualTo(2);
    assertThat(read.source().showsPlacement()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "akhq.json",
        "rpk-pretty.json",
        "spark.jsonl",
        "dump-log.txt",
        "ksqldb.txt",
        "confluent-cli.txt",
        "kafkactl.txt"
      })
  void readsThemAsWindowsSavesThem(String file) {
    String saved = "\ufeff" + new String(Read.export(file), UTF_8).replace("\n", "\r\n");

    assertThat(Read.of(saved).keys()).isEqualTo(REFERENCE.keys());
  }

  @ParameterizedTest
  @ValueSource(strings = {"akhq.json", "rpk-pretty.json", "rest-proxy.json", "spark.jsonl"})
  void refusesJsonThatIsCutOff(String file) {
    byte[] whole = Read.export(file);

    assertThatThrownBy(() -> Read.of(Read.input(Arrays.copyOf(whole, whole.length - 20))))
        .hasMessageContaining("cut off");
  }

  @Test
  void undoesTheTypesThatKsqlDbGuesses() {
    Read read =
        Read.of(
            """
            Key format: SESSION(KAFKA_STRING) or HOPPING(KAFKA_STRING) or KAFKA_STRING
            rowtime: 2026/11/03 09:12:02.502 Z, key: [a@%d/%d], value: v, partition: 1
            Key format: KAFKA_INT or KAFKA_STRING
            rowtime: 2026/11/03 09:12:03.502 Z, key: 1633837924, value: v, partition: 2
            """
                .formatted(asLong("jklmnopq"), asLong("bcdefghi")));

    assertThat(read.texts()).containsExactly("abcd", "abcdefghijklmnopq");
  }

  @Test
  void takesASegmentsKeyByItsSize() {
    Read read =
        Read.of(
            """
            Dumping /data/t-3/00000000000000000000.log
            | offset: 0 CreateTime: 1793697319420 keySize: 12 valueSize: 1 sequence: 0 headerKeys: [] key: a payload: b payload: v
            | offset: 1 CreateTime: 1793697319421 keySize: 4 valueSize: 6 sequence: -1 headerKeys: [] endTxnMarker: ABORT coordinatorEpoch: 0
            """);

    assertThat(read.records()).isEqualTo(1);
    assertThat(read.rows("a payload: b")).containsOnlyKeys(3);
  }

  @Test
  void leavesOutASegmentsAbortedRecords() {
    String batch =
        "baseOffset: 0 lastOffset: 0 count: 1 baseSequence: 0 lastSequence: 0 producerId: %s"
            + " producerEpoch: 0 partitionLeaderEpoch: 0 isTransactional: true\n"
            + "| offset: %s CreateTime: 1793697319420 keySize: 1 valueSize: 1 sequence: 0"
            + " headerKeys: [] %s\n";
    String segment =
        "Dumping /data/t-3/00000000000000000000.log\n"
            + batch.formatted(7, 0, "key: a payload: v")
            + batch.formatted(8, 1, "key: b payload: v")
            + batch.formatted(7, 2, "endTxnMarker: ABORT coordinatorEpoch: 0")
            + batch.formatted(8, 3, "endTxnMarker: COMMIT coordinatorEpoch: 0");

    assertThat(Read.of(segment).texts()).containsExactly("b");
    assertThat(Read.of(segment).codes()).doesNotContain("aborted-counted");
    Read unfinished = Read.of(segment + batch.formatted(7, 4, "key: c payload: v"));
    assertThat(unfinished.texts()).containsExactly("b", "c");
    assertThat(unfinished.codes()).contains("aborted-counted");
  }

  @Test
  void prefersTheRawBytesOfRedpandaConsole() {
    Read read =
        Read.of(
            """
            [{"partitionID": 2, "offset": 0, "key": {"payload": {"id": 7}, "rawPayload": "AAAAACkO"}}]
            """);

    assertThat(read.keys()).containsOnlyKeys(Key.of(new byte[] {0, 0, 0, 0, 41, 14}));
  }

  @Test
  void distrustsLongNumbersThatAToolRounds() {
    Read read =
        Read.of(
            """
            {"key":9007199254740992,"offset":0,"partition":1,"payload":"v","timestamp":"2026-11-03T10:12:02+01:00"}
            """);

    assertThat(read.codes()).contains("mangled-keys");
  }

  @Test
  void keysWithHashSignsAreNoExport() {
    assertThat(Read.of("17#order#3\n18#order#1\n19#order#1\n").texts())
        .hasSize(3)
        .contains("17#order#3");
  }

  private static long asLong(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8)).getLong();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"partition\":null,", "\"partition\":-1,", "\"partition\":\"p0\",", ""})
  void aFirstRecordWithoutAPartitionIsRefusedAndNotTakenForAKey(String partition) {
    for (String rest : List.of("\"key\":\"a\"}", "\"offset\":0,\"value\":\"v\"}")) {
      String first = "{" + partition + rest;
      String second = "{\"partition\":1," + rest;
      for (String export : List.of(first + "\n" + second, "[" + first + "," + second + "]")) {
        assertThatThrownBy(() -> Read.of(export))
            .hasMessageContainingAll("line 1", "\"partition\" number");
      }
    }
  }
}
