package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.table.Source.KeyBytes;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Column combinations and damage that the real dumps do not have. */
class DumpShapesTest {
  private static final String JSON =
      "{\"topic\":\"t\",\"partition\":1,\"offset\":0,\"key\":\"a\",\"payload\":\"v\"}\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        LogAppendTime:5\tPartition:1\tOffset:0\tDelivery:NOT_PRESENT\tEpoch:0\ta\tv
        LogAppendTime:6\tPartition:2\tOffset:0\tDelivery:1\tEpoch:0\tb\tv
        """,
        "NO_TIMESTAMP\tPartition:1\ta\tv\nCreateTime:-1\tPartition:2\tb\tv\n",
        "Partition:1 - a - v\nPartition:2 - b - w\n",
        "Partition:1:a:{\"x\":1}\nPartition:2:b:{\"x\":2}\n",
        "Partition:1\th:1\ta\tv\nPartition:2\th:2,i:3\tb\tv\n",
        "Partition:1\tNO_HEADERS\ta\nPartition:2\th:2\tb\n",
        "Partition:1\ta\t{\n\t\"x\": 1\n}\nPartition:2\tb\t{}\nProcessed a total of 2 messages\n",
        "% Auto-selecting Consumer mode\n1\ta\n\n% Reached end of topic t [1] at offset 1\n2\tb\n",
        "partition\tkey\n1\ta\n2\tb\n",
        """
        {"key": "\\u0061", "partition": 1}

        % Reached end
        {"headers":{"key":"}"},"partition":2,"key":"b"}
        """
      })
  void findsTheKeyAndThePartition(String dump) {
    Read read = Read.of(dump);

    assertThat(read.keys())
        .isEqualTo(Map.of(Key.of("a"), Map.of(1, 1L), Key.of("b"), Map.of(2, 1L)));
    assertThat(read.source().keyBytes()).isNotEqualTo(KeyBytes.MANGLED);
  }

  @Test
  void doesNotTakeKeysWithAColonForHeaders() {
    assertThat(Read.of("Partition:1\tuser:1\tv\nPartition:2\tuser:2\tv\n").texts())
        .containsExactly("user:1", "user:2");
  }

  @Test
  void takesTheSeparatorAndNullLiteralThatItIsGiven() {
    ReadOptions options =
        new ReadOptions(null, List.of(), null, null, UTF_8, "SEP", "none", null, null);

    Read read = Read.of("input", "Partition:1SEPnoneSEPv\nPartition:2SEPnullSEPv\n", options);

    assertThat(read.texts()).containsExactly("null");
    assertThat(read.nullKeys()).isEqualTo(1);
    assertThat(read.codes()).isEmpty();
  }

  @Test
  void countsLinesThatAreNotRecords() {
    assertThat(Read.of("1\ta\n2\tb\n% Reached end of topic t\n3\tc\nnoise\n").notes())
        .contains("2 lines (first on line 3) are not records");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%d\t{\n  \"id\": 1\n}\n",
        "%d\tkey\tvalue\n",
        "%1$d\t\0%1$d\n\1\n%1$d\t\0\0\0\0\0\0\0\n",
        "Partition:%d-cust-1-value\n",
        "Partition:%1$d\t\0\t%1$d\tv\nPartition:%1$d\t\0\0\0%1$d\tv\nPartition:%1$d\t\0\0\tv\n",
        "{\"topic\":\"t\",\"partition\":%d,\"key\":{\"id\":1}}\n",
        "{\"topic\":\"t\",\"partition\":%d,\"key\":\"\\u0000\\ufffd\"}\n"
      })
  void doesNotTrustKeysThatMayHaveBeenCutOrDecoded(String record) {
    Read read =
        Read.of(IntStream.range(0, 10).mapToObj(record::formatted).collect(Collectors.joining()));

    assertThat(read.source().keyBytes()).isEqualTo(KeyBytes.MANGLED);
    assertThat(read.source().notes())
        .anyMatch(note -> note.code().equals("mangled-keys") && note.fix() != null);
  }

  @Test
  void readsJsonEscapesAsUtf8() {
    assertThat(Read.of(JSON.replace("\"a\"", "\"\\u00fc\\ud83d\\ude00\\/\\n\"")).texts())
        .containsExactly("ü😀/\n");
  }

  @Test
  void refusesJsonThatIsCutOffAnywhere() {
    for (int length = 1; length < JSON.length() - 1; length++) {
      String dump = JSON + JSON.substring(0, length) + "\n" + JSON;
      assertThatThrownBy(() -> Read.of(dump))
          .hasMessageStartingWith("input, line 2: The JSON is cut off");
    }
  }

  @Test
  void readsJsonThatIsNotOneRecordALine() {
    for (String dump : List.of("[" + JSON.strip() + "]", JSON.replace(",", ",\n"))) {
      assertThat(Read.of(dump).keys()).isEqualTo(Map.of(Key.of("a"), Map.of(1, 1L)));
    }
  }

  @Test
  void refusesSeveralTopics() {
    assertThatThrownBy(() -> Read.of(JSON + JSON.replace("\"t\"", "\"u\"")))
        .hasMessageContainingAll("line 2", "topics \"t\" and \"u\"");
    assertThatThrownBy(() -> Read.of("topic,partition,key\nt,0,a\nu,0,a\n"))
        .hasMessageContainingAll("line 3", "topics \"t\" and \"u\"");
  }

  @Test
  void refusesAPartitionThatCannotExist() {
    Input dump = Read.input("0\ta\n12\tb\n".getBytes(UTF_8));

    assertThatThrownBy(() -> dump.table(12, Read.ONE_THREAD))
        .hasMessageContainingAll("line 2: Partition 12", "12 partitions", "-n");
    assertThatThrownBy(() -> Read.of("0\ta\n4294967296\tb\n"))
        .hasMessageContainingAll("line 2: Partition 4294967296", "100,000");
  }
}
