package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Dumps that imitate problems which people have had. */
class AuditCasesTest {
  private static final String DATA = Programs.root() + "/testdata/";

  @Test
  void oneStrayKeyDoesNotOverturnJava() {
    JsonNode audit = run(1, "audit -i " + DATA + "cases/one-stray-key.csv").at("/topics/0");

    assertThat(InProcess.writers(audit)).containsExactly("murmur2:6", "murmur2:8");
    assertThat(audit.get("unexplainedKeys").asInt()).isEqualTo(1);
    assertThat(message(audit, "grown")).contains("6 -> 8");
    assertThat(audit.get("findings").toString()).doesNotContain("may still be hashing");
  }

  @Test
  void saysThatNoKeyRepeats() {
    assertThat(
            message(
                run(0, "audit -n 6 -i " + DATA + "cases/time-in-key.jsonl").at("/topics/0"),
                "keys-never-repeat"))
        .contains("120 keys");
  }

  @Test
  void namesThePartitionsThatAreNotUsed() {
    String flags = " -n 10 -i " + DATA + "cases/keyed-first-three.jsonl";
    for (JsonNode report :
        List.of(run(0, "audit" + flags).at("/topics/0"), run(0, "skew" + flags))) {
      assertThat(message(report, "unused-partitions"))
          .contains("7 of the 10", "p3", "p9", "first 3", "Flink");
    }
  }

  @Test
  void expectTakesASchemeOrAClient() {
    String line = "audit -i " + DATA + "dumps/kcat-pk-python.tsv --expect ";

    assertThat(
            InProcess.finding(run(1, line + "java").at("/topics/0"), "unexpected-scheme")
                .get("subject")
                .asText())
        .isEqualTo("crc32");
    assertThat(run(0, line + "librdkafka").at("/topics/0/misplacedRecords").asInt()).isZero();
    assertThat(InProcess.typed(line + "md5").expectExit(2).err()).contains("Unknown scheme");
  }

  private static JsonNode run(int exit, String line) {
    return InProcess.json(InProcess.typed(line + " --format json").expectExit(exit));
  }
}
