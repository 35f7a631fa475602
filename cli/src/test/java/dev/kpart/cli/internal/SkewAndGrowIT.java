package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkewAndGrowIT {
  private static final List<String> KH =
      IntStream.rangeClosed(1, 32).mapToObj("KH%02d"::formatted).toList();

  @TempDir private Path directory;
  private String keys;

  @BeforeEach
  void writeKeys() throws IOException {
    keys = Files.write(directory.resolve("keys.txt"), KH).toString();
  }

  @Test
  void thePackagedCommandChartsKeysFromStandardInput() {
    String out =
        Run.kpart("skew", "-i", "-", "-n", "16")
            .stdin(String.join("\n", KH))
            .finish()
            .expectExit(0)
            .out();

    assertThat(out).startsWith("EVEN").contains("EMPTY p0, p2 and p4", "####");
  }

  @Test
  void skewReadsTheRealPlacementOfATopic() throws IOException {
    String topic = SharedBroker.topic("skewed", 8);
    List<String> records = new ArrayList<>(KH);
    records.addAll(Collections.nCopies(96, "KH01"));
    SharedBroker.write(topic, records);

    JsonNode skew = json("skew", "-b", SharedBroker.bootstrapServers(), "-t", topic, "--try", "16");

    assertThat(skew.get("load").findValuesAsText("records"))
        .containsExactly("3", "5", "1", "8", "2", "5", "99", "5");
    assertThat(skew.at("/load/2/bytes").asLong()).isEqualTo("KH10v".length());
    assertThat(skew.get("cause").asText()).isEqualTo("hot-key");
    assertThat(skew.at("/hotKeys/0/key").asText()).isEqualTo("KH01");
    assertThat(skew.at("/whatIf/0/partitions").asInt()).isEqualTo(16);
  }

  @Test
  void skewComparesKeyColumns() throws IOException {
    List<String> rows = new ArrayList<>(List.of("tenant,order,count"));
    IntStream.range(0, 600)
        .forEach(i -> rows.add((i % 2 == 0 ? "acme" : "t" + i) + ",o" + i + ",5"));
    String csv = Files.write(directory.resolve("orders.csv"), rows).toString();

    JsonNode result =
        json(
            "skew",
            "-i",
            csv,
            "-n",
            "6",
            "--key-column",
            "tenant",
            "--key-column",
            "order",
            "--weight-column",
            "count");

    assertThat(result.get("best").asText()).isEqualTo("order");
    assertThat(result.findValuesAsText("cause")).containsExactly("hot-key", "even");
    assertThat(result.at("/candidates/0/skew/hotKeys/0/records").asLong()).isEqualTo(1_500);
  }

  @Test
  void growPredictsWhereAProducerThenPutsTheKeys() throws IOException {
    String topic = SharedBroker.topic("growing", 3);
    String servers = SharedBroker.bootstrapServers();
    SharedBroker.write(topic, KH);
    SharedBroker.commit(SharedBroker.uniqueName("billing"), topic, Map.of(0, 1L));
    Path moved = directory.resolve("moved.csv");

    JsonNode plan =
        json("grow", "-b", servers, "-t", topic, "--to", "6", "--keys-out", moved.toString());

    assertThat(plan.get("movedKeys").asLong()).isEqualTo(16);
    assertThat(plan.get("findings").findValuesAsText("code"))
        .contains("group-lag", "group-may-skip", "producers-keep-old-count", "stateful-processors");
    assertThat(plan.get("steps").toString()).contains("-t " + topic + " --to 6 --execute");
    assertThat(Files.readAllLines(moved))
        .hasSize(17)
        .contains("KH03,4b483033,0,3,1", "KH05,4b483035,1,4,1");

    SharedBroker.get().growTopic(topic, 6);
    SharedBroker.write(topic, KH);
    JsonNode found = json("skew", "-b", servers, "-t", topic);
    for (int p = 0; p < 6; p++) {
      assertThat(found.at("/load/" + p + "/records").asLong())
          .isEqualTo(
              plan.at("/before/load/" + p + "/records").asLong()
                  + plan.at("/after/load/" + p + "/records").asLong());
    }
  }

  @Test
  void growSendsACompactedTopicToMigrate() {
    String topic = SharedBroker.topic("profiles", 3, Map.of("cleanup.policy", "compact"));
    SharedBroker.write(topic, KH);

    String out = run("grow", "-b", SharedBroker.bootstrapServers(), "-t", topic, "--to", "6").out();

    assertThat(out)
        .contains(
            "is compacted", "kpart migrate -b " + SharedBroker.bootstrapServers() + " -t " + topic)
        .doesNotContain("--to 6 --execute");
  }

  @Test
  void growTakesADumpsSchemeAndCountFromItsRecords() throws IOException {
    String dump = Programs.root().resolve("testdata/dumps/kcat-pk-python.tsv").toString();

    JsonNode plan = json("grow", "-i", dump, "--to", "24");

    assertThat(plan.get("scheme").asText()).isEqualTo("crc32");
    assertThat(plan.get("from").asInt()).isEqualTo(12);
  }

  @Test
  void growWithoutKeysGivesExpectedShares() {
    assertThat(run("grow", "-n", "12", "--to", "16").out())
        .contains("75.0% of all", "nearby is 24");
    assertThat(run("grow", "-n", "12", "--to", "16", "--scheme", "jump").out())
        .contains("25.0% of all");
    assertThat(run("grow", "-n", "3", "--to", "6", "--matrix", "6,3", "--format", "csv").out())
        .isEqualTo("from,to,movedKeys,expectedShare\n3,6,0,0.5\n");
  }

  @Test
  void aPlanForANewSchemeHasItInItsCommandAndNoCheaperCount() {
    assertThat(run("grow", "-n", "12", "--to", "16", "--to-scheme", "crc32").out())
        .contains("--to 16 --to-scheme crc32 --execute")
        .doesNotContain("nearby");
  }

  @Test
  void textFitsEightyColumns() {
    String counts = "1,2,3,4,6,8,12,16,24,32,48,64,96,1000";
    String out =
        run("grow", "-i", keys, "-n", "30", "--to", "1000", "--matrix", counts).out()
            + run("skew", "-i", keys, "-n", "1000", "--try", counts).out();

    assertThat(out.lines())
        .hasSizeGreaterThan(100)
        .as("all but a command to paste")
        .allMatch(line -> line.length() <= 80 || line.strip().startsWith("kpart migrate "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "skew -i KEYS | partition count with -n",
        "skew -i KEYS -n 8 --try 0 | at least 1",
        "skew -t orders --sample 100 | use --since",
        "skew -n 8 | -i FILE",
        "grow --to 6 | with -n",
        "grow -n 3 --to 100001 | at most 100,000",
        "grow -n 3 --to 6 --matrix 4 | two or more",
        "grow -n 3 --to 6 --execute | grows a live topic",
        "grow -t orders --to 6 --execute --wait soon | --wait takes a time",
        "grow -i KEYS -n 3 --to 6 --keys-out KEYS | also the input",
        "grow -n 3 --to 6 --scheme nope | Unknown scheme"
      })
  void refusesBadUsageWithTheNextStep(String line, String hint) {
    assertThat(run(line.replace("KEYS", keys).split(" ")).expectExit(2).err()).contains(hint);
  }

  private static JsonNode json(String... args) {
    List<String> line = new ArrayList<>(List.of(args));
    line.addAll(List.of("--format", "json"));
    return InProcess.json(InProcess.run(line).expectExit(0));
  }

  private static Run.Result run(String... args) {
    return InProcess.run(List.of(args));
  }
}
