package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.Schemes;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run.Result;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Expected partitions are from testdata/vectors and testdata/dumps. */
class LocateCommandTest {
  @TempDir private Path directory;

  private static Result locate(String stdin, String arguments) {
    return InProcess.typed(("locate " + arguments).strip(), stdin);
  }

  private static JsonNode placements(String stdin, String arguments) {
    return InProcess.typedJson("locate " + arguments, stdin).get("placements");
  }

  @Test
  void printsEachKeyWithItsPartition() {
    assertThat(locate("", "KH01 KH02 -n 8")).isEqualTo(new Result(0, "KH01\t6\nKH02\t1\n", ""));
    assertThat(locate("\ufeffKH01\r\nKH02", "-i - -n 8").out()).isEqualTo("KH01\t6\nKH02\t1\n");
  }

  @Test
  void placesAListAsKafkaDidInItsOrder() throws IOException {
    List<String[]> rows =
        Files.readAllLines(Programs.root().resolve("testdata/vectors/kh-256.tsv")).stream()
            .map(line -> line.split("\t"))
            .filter(row -> row[1].equals("12"))
            .toList();
    String keys = rows.stream().map(row -> row[0] + "\n").collect(Collectors.joining());

    assertThat(placements(keys, "-i - -n 12").findValuesAsText("partition"))
        .isNotEmpty()
        .isEqualTo(rows.stream().map(row -> row[2]).toList());
  }

  @Test
  void explainsEachStep() throws IOException {
    assertThat(locate("", "kafka -n 8 --explain").out())
        .contains("6b61666b61", "0xd067cf64", "0x5067cf64", "1348980580 % 8 = 4");
    assertThat(placements("", "kafka -n 8").get(0).get("hash").longValue()).isEqualTo(-798_503_068);
  }

  @Test
  void marksTheSchemesThatDisagreeWithJava() {
    List<String> lines = locate("", "cust-00004 -n 12 --scheme all").out().lines().toList();

    assertThat(lines).hasSize(2 + Schemes.all().size()).allMatch(line -> line.length() <= 80);
    assertThat(lines.get(2)).matches(" +murmur2 +8 +Java.*");
    assertThat(lines.get(3)).matches(" +crc32 +5 +\\* +librdkafka.*");
  }

  @Test
  void givesNoPartitionWhereTheClientPicksAtRandom() throws IOException {
    JsonNode empty = placements("", "0x --key-type hex -n 12 --scheme java,librdkafka");
    JsonNode absent = placements("key,n\n,1\n", "-i - -n 12").get(0);

    assertThat(empty.findValuesAsText("partition")).containsExactly("9", "null");
    assertThat(absent.get("key").isNull()).isTrue();
    assertThat(absent.get("partition").isNull()).isTrue();
  }

  @Test
  void encodesTypedKeys() throws IOException {
    Path schema = Files.writeString(directory.resolve("id.avsc"), "\ufeff\"long\"");
    String avro = "4242 -n 12 --key-type avro --key-schema " + schema;

    assertThat(locate("", "-1 --key-type long -n 12").out()).isEqualTo("0xffffffffffffffff\t5\n");
    assertThat(locate("", avro + " --schema-id 41"))
        .isEqualTo(new Result(0, "0x0000000029a442\t1\n", ""));
    assertThat(locate("", avro).err()).contains("--schema-id");
  }

  @Test
  void takesKeysThatLookLikeFilesOrFlagsAsTheyAre() throws IOException {
    String atFile = "@" + Files.writeString(directory.resolve("alice"), "bob");

    assertThat(placements("", atFile + " -n 8").findValuesAsText("key")).containsExactly(atFile);
    assertThat(locate("", "-n 8 -- -key").out()).startsWith("-key\t");
    assertThat(locate("", "KH01 -bob -n 8").err()).contains("put --");
  }

  @Test
  void keepsKeysInertInATerminalAndASpreadsheet() {
    assertThat(locate("\033[2J\n", "-i - -n 1").out()).isEqualTo("\\x1b[2J\t0\n");
    assertThat(locate("", "=1+1 -n 1 --format csv").out()).contains("\n'=1+1,3d312b31,murmur2,1,");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "csv"})
  void answersBeforeTheInputEnds(String format) {
    StringWriter out = new StringWriter();
    List<String> printedWhileWaiting = new ArrayList<>();
    InputStream pause =
        new InputStream() {
          @Override
          public int read() {
            return -1;
          }

          @Override
          public int read(byte[] bytes, int offset, int length) {
            printedWhileWaiting.add(out.toString());
            return -1;
          }
        };
    InputStream in =
        new SequenceInputStream(new ByteArrayInputStream("KH01\n".getBytes(UTF_8)), pause);

    InProcess.run(List.of("locate", "-i", "-", "-n", "8", "--format", format), in, out, line -> {})
        .expectExit(0);

    assertThat(printedWhileWaiting.get(0)).contains("KH01");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a                                 | with -n
          a -n 0                            | at least 1, but is 0
          -n 8                              | Give the keys
          a -i - -n 8                       | not both
          a -n 8 -tenant                    | put -- before a key
          -key -n 8                         | put -- before a key
          a -n 8 --scheme nope              | murmur2, crc32
          a -n 8 --scheme python            | kafka-python
          a -n 8 --shceme java              | Unknown option '--shceme'
          a -n 8 --explian                  | did you mean --explain?
          1 x -n 8 --key-type long          | "x" is not a whole number
          a -n 8 --key-type float           | base64, avro, protobuf or json-schema
          a -n 8 --key-type avro            | --key-schema
          a -n 8 --schema-id 4              | --key-type avro
          a -n 8 --key-column 1             | name it with -i
          -i no-such-file -n 8 --format csv | there is no such file
          -i - -n 8 --charset nope          | Unknown charset
          -i - -n 8 --input-format xml      | console or kcat-json
          """)
  void refusesBadUsageInOneSentence(String arguments, String message) {
    Result result = locate("a\n", arguments).expectExit(2);

    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(message).hasLineCount(1);
  }
}
