package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the two commands print without a cluster. */
class AssignAndUnkeyedTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "assign --topics a:3,b:3,c:3 --consumers 10",
        "assign --topics"
            + " a-very-long-topic-name.of.the.kind.that.companies.really.have.in.production:40"
            + " --consumers 15",
        "assign --topics a:100,b:7 --member a-member-with-a-name-that-goes-on-and-on --consumers 2"
            + " --assignor sticky --scenario restart,join:3",
        "assign --topics a:12 --consumers 9 --static --scenario slow-rolling-restart add-partitions"
            + " leave",
        "unkeyed -n 1000 --records 1000000 --record-size 20000",
        "unkeyed -n 6 --records 30 --rate 0.5 --producer librdkafka",
        "unkeyed -n 6 --producer all"
      })
  void textFitsATerminalExceptForASettingToCopy(String commandLine) {
    assertThat(InProcess.typed(commandLine).expectExit(0).out().lines())
        .hasSizeGreaterThan(8)
        .allMatch(line -> line.length() <= 80 || line.contains("partition.assignment.strategy="));
  }

  @Test
  void listsEveryOwnerAndIdleMemberAsCsv() {
    assertThat(
            InProcess.typed(
                    "assign --topics a:1,b:1 --member x=a --member y=a+b --member z=b --assignor"
                        + " range --scenario leave:x --format csv")
                .expectExit(0)
                .out())
        .isEqualTo(
            """
            assignor,step,event,member,partition
            range,0,start,x,a-0
            range,0,start,y,b-0
            range,0,start,z,
            range,1,x leaves,y,a-0
            range,1,x leaves,y,b-0
            range,1,x leaves,z,
            """);
  }

  @Test
  void unkeyedReportsLoadRunsAndBatches() throws IOException {
    JsonNode report =
        InProcess.typedJson(
            "unkeyed -n 6 --records 2960 --record-size 100 --producer java-2.4", "");
    assertThat(report.get("medianRun").asInt()).isEqualTo(148);
    assertThat(report.get("batches").asInt()).isEqualTo(20);
    assertThat(report.get("load").findValues("records").stream().mapToInt(JsonNode::asInt).sum())
        .isEqualTo(2_960);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "assign --consumers 3 | Give either --topics",
        "assign --topics a:3 --group g | Give either --topics",
        "assign --topics a:3 | Say who consumes",
        "assign --topics a:x --consumers 1 | NAME:PARTITIONS",
        "assign --topics a:0 --consumers 1 | at least 1 partition",
        "assign --topics a:3,a:4 --consumers 1 | listed twice",
        "assign --topics a/b:3 --consumers 1 | not a topic name",
        "assign --topics a:3 --consumers 0 | at least 1",
        "assign --topics a:999999999 --consumers 1 | at most 10,000",
        "assign --topics a:3 --member x=b | no topic",
        "assign --topics a:3 --member x --member x | listed twice",
        "unkeyed -n 6 --records 0 | from 1 to",
        "unkeyed -n 6 --rate 0 | leave it out",
        "unkeyed -n 6 --batch-size -1 | batch.size"
      })
  void refusesBadInput(String commandLine, String message) {
    assertThat(InProcess.typed(commandLine).expectExit(2).err()).contains(message);
  }
}
