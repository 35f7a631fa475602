package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.ask;
import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.finding;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.message;
import static dev.kpart.cli.internal.InProcess.prose;
import static dev.kpart.cli.internal.Staging.bytes;
import static dev.kpart.cli.internal.Staging.customers;
import static dev.kpart.cli.internal.Staging.hoursAgo;
import static dev.kpart.cli.internal.Staging.write;
import static dev.kpart.cli.internal.Traffic.java;
import static dev.kpart.cli.internal.Traffic.librdkafka;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.check.ClusterCheck;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.formats.internal.text.Page;
import dev.kpart.internal.Progress;
import dev.kpart.internal.auditing.AuditRequest;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.check.CheckLayout;
import dev.kpart.internal.check.CheckReport;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.ForeignWriter;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks topics of the shared broker. Each test selects its own by a prefix. */
class CheckIT {
  private final String prefix = SharedBroker.uniqueName("check") + "x";
  @TempDir private Path dir;

  @Test
  void listsWhatNeedsAttentionWorstFirstAndOneLineForTheRest() throws IOException {
    topic("healthy", 6).add(1_000, java(6)).send();
    topic("empty", 3);
    topic("mixed", 6)
        .add(500, java(6))
        .add(500, librdkafka(6))
        .add(500, java(6))
        .add(100, librdkafka(6))
        .send();
    Traffic unkeyed = topic("unkeyed", 4);
    IntStream.range(0, 120).forEach(i -> unkeyed.add(2, unkeyed.clock(), null, new byte[100_000]));
    unkeyed.send();
    topic("left-out", 6).add(500, key -> 0).send();
    Path page = dir.resolve("check.html");

    Run.Result result =
        ask("check", "-t", prefix + ".*", "--exclude", ".*left-out", "--html", page.toString())
            .expectExit(1);

    assertThat(prose(result))
        .containsSubsequence(
            "FAIL " + prefix + "mixed: mixed-schemes",
            "NEXT kpart audit -t " + prefix + "mixed --all-groups",
            "WARN " + prefix + "unkeyed: skewed p2 has all of the topic's 120 offsets",
            "NEXT kpart skew -t " + prefix + "unkeyed",
            "REST 2 other topics: 1 healthy, 1 with too few keys to judge.",
            "FAIL Checked 4 topics and 0 groups: 1 with problems, 1 with warnings.")
        .doesNotContain("left-out", "--full");
    assertThat(Files.readString(page))
        .containsSubsequence(
            prefix + "mixed: mixed-schemes", prefix + "unkeyed: skewed", prefix + "healthy");
    String metrics =
        ask("check", "-t", prefix + ".*", "--format", "prometheus").expectExit(1).out();
    assertThat(metrics)
        .contains(
            "kpart_finding{code=\"mixed-schemes\",severity=\"error\",topic=\""
                + prefix
                + "mixed\"} 1",
            "kpart_finding{code=\"pinned-partition\",severity=\"error\",topic=\""
                + prefix
                + "left-out\"} 1",
            "kpart_partitions{topic=\"" + prefix + "empty\"} 3",
            "kpart_check_complete 1");
    Run.of(Programs.require("promtool").toString(), "check", "metrics")
        .stdin(metrics)
        .finish()
        .expectExit(0);
  }

  @Test
  void aSmallTopicIsReadWholeSoThatAShortVisitShows() {
    String topic = SharedBroker.topic(prefix, 12);
    List<String> sixtyTimes =
        Collections.nCopies(60, customers(0, 200)).stream().flatMap(List::stream).toList();
    SharedBroker.write(topic, sixtyTimes);
    ForeignWriter.KCAT.write(SharedBroker.bootstrapServers(), topic, customers(0, 201));
    SharedBroker.write(topic, sixtyTimes);

    JsonNode checked = check(1).at("/topics/0");

    assertThat(checked.get("records").asInt()).isEqualTo(24_201);
    assertThat(checked.get("sampled").asBoolean()).isFalse();
    assertThat(checked.get("splitKeys").asInt()).isEqualTo(Staging.splitKeys(topic).size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"batches", "consumer"})
  void largeTopicsShareTheBudgetAreReadAllOverAndSaySo(String reader) {
    topic("small", 4).add(1_000, java(4)).send();
    topic("large", 2).addLarge(100, 200_000, java(2)).send();
    topic("visited", 12)
        .keys(2_000)
        .add(30_000, java(12))
        .add(4_000, librdkafka(12))
        .add(40_000, java(12))
        .send();
    Traffic hot = topic("hot", 12).keys(5_000);
    int home = java(12).applyAsInt(bytes("tenant"));
    IntStream.range(0, 10_000).forEach(i -> hot.add(3, java(12)).add(home, hot.clock(), "tenant"));
    hot.send();

    System.setProperty("kpart.reader", reader);
    CheckReport report;
    try (Connection connection = Connection.open(SharedBroker.bootstrapServers())) {
      report =
          new ClusterCheck(
                  connection,
                  TableOptions.defaults(JacksonKeys.INSTANCE),
                  any -> AuditRequest.PLAIN,
                  3_000_000,
                  Progress.NONE)
              .run(new TopicPattern(prefix + ".*", List.of()))
              .against(Baseline.NONE);
    } finally {
      System.clearProperty("kpart.reader");
    }

    Map<String, CheckReport.Topic> topics =
        report.topics().stream()
            .collect(Collectors.toMap(one -> one.topic().substring(prefix.length()), one -> one));
    assertThat(topics.get("small").sampled()).isFalse();
    assertThat(topics.get("visited").records()).isBetween(17_000L, 22_000L);
    assertThat(topics.get("visited").findings())
        .anyMatch(item -> item.code().equals("mixed-schemes"));
    assertThat(topics.get("hot").findings().get(0).message()).containsPattern("has 2[45]\\.\\d%");
    assertThat(topics.get("large").records()).isBetween(6L, 20L);
    StringWriter text = new StringWriter();
    new Page(new PrintWriter(text), false).draw(CheckLayout.of(report));
    assertThat(report.summary()).endsWith("3 only sampled");
    assertThat(text.toString()).contains("PART  " + prefix + "large: in a sample of");
  }

  @Test
  void aBaselineSaysWhatItAcceptsAndFailsWhenTheNewestRecordsLoseTheirKeys() {
    Traffic orders = topic("orders", 6).add(20_000, java(6)).add(60, librdkafka(6)).send();
    assertThat(ask("check", "-t", prefix + ".*", "--save-baseline", baseline()).expectExit(0).err())
        .containsPattern(
            "orders: mixed-schemes \\(crc32,murmur2\\), at 0\\.\\d+% of the records.* or less");

    IntStream.range(0, 150).forEach(i -> orders.add(2, java(6)).add(i % 6, orders.clock(), null));
    orders.send();

    assertThat(
            finding(of(check(1, "--baseline", baseline()), "orders"), "null-keys")
                .get("severity")
                .asText())
        .isEqualTo("error");
  }

  @Test
  void aGrowthIsAcceptedOnceAndIsNewIfTheOldCountComesBack() throws IOException {
    Traffic grown = topic("grown", 4).from(ago(9)).add(1_000, java(4)).send();
    SharedBroker.get().growTopic(grown.topic, 6);
    grown.from(ago(8)).add(1_000, java(6)).send();
    assertThat(prose(ask("check", "-t", prefix + ".*").expectExit(1))).contains("This has stopped");

    check(0, "--save-baseline", baseline());
    String saved = Files.readString(Path.of(baseline()));
    grown.from(ago(7)).add(1_000, java(6)).send();

    assertThat(
            finding(of(check(0, "--baseline", baseline()), "grown"), "grown")
                .get("accepted")
                .asBoolean())
        .isTrue();
    check(0, "--save-baseline", baseline());
    assertThat(Path.of(baseline())).hasContent(saved);
    // It came back and has stopped again, between two checks.
    grown.from(ago(6)).add(300, java(4)).from(ago(1)).add(1_000, java(6)).send();
    assertThat(
            finding(of(check(1, "--baseline", baseline()), "grown"), "grown")
                .get("accepted")
                .asBoolean())
        .isFalse();
  }

  @Test
  void aSecondHashOrSpellingThatWasOverIsNewWhenItReturns() {
    Traffic mixed =
        topic("mixed", 6)
            .from(ago(70))
            .add(500, librdkafka(6))
            .from(ago(20))
            .add(1_000, java(6))
            .send();
    Traffic ongoing = topic("ongoing", 6).add(500, java(6)).add(300, librdkafka(6)).send();
    String spelled = topic("spelled", 6).topic;
    List<String> quoted = customers(0, 200).stream().map(key -> '"' + key + '"').toList();
    write(spelled, quoted, hoursAgo(70), "v");
    write(spelled, customers(0, 200), hoursAgo(20), "v");
    check(0, "--save-baseline", baseline());
    ongoing.add(300, librdkafka(6)).send();
    write(spelled, customers(0, 200), hoursAgo(10), "v");
    check(0, "--baseline", baseline());

    mixed.from(ago(0)).add(100, librdkafka(6)).send();
    write(spelled, quoted, hoursAgo(0), "v");

    JsonNode report = check(1, "--baseline", baseline());
    assertThat(finding(of(report, "mixed"), "mixed-schemes").get("accepted").asBoolean()).isFalse();
    assertThat(finding(of(report, "spelled"), "lookalike-keys").get("accepted").asBoolean())
        .isFalse();
    assertThat(of(report, "ongoing").get("verdict").asText()).isEqualTo("ok");
  }

  @Test
  void aChangedWriterIsSeenWhenNoOldRecordIsLeft() {
    Traffic changed = topic("changed", 6).add(500, java(6)).send();
    Traffic few = topic("few", 6).add(500, java(6)).send();
    String deleted = topic("deleted", 1).topic;
    check(0, "--save-baseline", baseline());
    expire(changed);
    expire(few);
    // Saving while the topics are empty must not lose their writers.
    check(0, "--save-baseline", baseline());
    changed.add(500, librdkafka(6)).send();
    customers(0, 4)
        .forEach(key -> few.add((java(6).applyAsInt(bytes(key)) + 1) % 6, few.clock(), key));
    few.send();
    Sandbox.get(SharedBroker.get().admin().deleteTopics(List.of(deleted)).all());
    Await.until(
        "it is gone",
        () -> !Sandbox.get(SharedBroker.get().admin().listTopics().names()).contains(deleted));
    check(0);

    JsonNode report = check(1, "--baseline", baseline());

    assertThat(message(of(report, "changed"), "placement-changed"))
        .contains("now placed by crc32 at 6 partitions, but the baseline has murmur2 at 6");
    assertThat(findings(of(report, "few"))).contains("placement-changed");
    assertThat(message(report, "topic-gone")).contains(deleted);
    assertThat(findings(of(check(1, "--expect", "java"), "changed"))).contains("unexpected-scheme");
  }

  @Test
  void savingSomeTopicsKeepsTheOthers() throws IOException {
    topic("a", 3).add(200, java(3)).send();
    topic("b", 3).add(200, librdkafka(3)).send();
    check(0, "--save-baseline", baseline());
    String saved = Files.readString(Path.of(baseline()));

    ask("check", "-t", prefix + "b", "--save-baseline", baseline()).expectExit(0);

    assertThat(Path.of(baseline())).hasContent(saved).content().contains("murmur2", "crc32");
  }

  @Test
  void aFileThatIsNoBaselineIsNeitherUsedNorOverwritten() throws IOException {
    Files.writeString(Path.of(baseline()), "bootstrap.servers=a:1");

    for (String flag : List.of("--baseline", "--save-baseline")) {
      assertThat(ask("check", flag, baseline()).expectExit(2).err()).contains("is no baseline");
    }
    assertThat(Path.of(baseline())).hasContent("bootstrap.servers=a:1");
  }

  @Test
  void findsTheTopicsThatARealStreamsApplicationCannotJoinAndAGroupWithoutMembers() {
    String orders = topic("orders", 6).add(500, java(6)).send().topic;
    String customers = topic("customers", 6).add(500, librdkafka(6)).send().topic;
    String payments = topic("payments", 6).add(500, java(6)).send().topic;
    String unrelated = topic("unrelated", 4).add(500, java(4)).send().topic;
    SharedBroker.commit(prefix + "plain", orders, Map.of(0, 1L));
    SharedBroker.commit(prefix + "plain", unrelated, Map.of(0, 1L));
    StreamsBuilder builder = new StreamsBuilder();
    Consumed<byte[], byte[]> asBytes = Consumed.with(Serdes.ByteArray(), Serdes.ByteArray());
    builder.stream(List.of(orders, payments), asBytes)
        .leftJoin(
            builder.table(
                customers, asBytes, Materialized.as(Stores.inMemoryKeyValueStore("customers"))),
            (a, b) -> a);
    String application = prefix + "app";
    Map<String, Object> settings =
        Map.of(
            "application.id",
            application,
            "bootstrap.servers",
            SharedBroker.bootstrapServers(),
            "state.dir",
            dir.toString(),
            "commit.interval.ms",
            100);
    try (KafkaStreams streams = new KafkaStreams(builder.build(), new StreamsConfig(settings))) {
      streams.start();
      Await.until(
          "it has committed everywhere",
          () ->
              Sandbox.get(
                          SharedBroker.get()
                              .admin()
                              .listConsumerGroupOffsets(application)
                              .partitionsToOffsetAndMetadata())
                      .size()
                  == 18);
    }

    JsonNode report = check(1, "--exclude", ".*-changelog", "--observe", "1s");

    JsonNode join = finding(of(report, "orders"), "not-copartitioned");
    assertThat(join.get("message").asText()).contains(application, "crc32 against murmur2");
    assertThat(join.get("next").asText())
        .isEqualTo("kpart copartition " + orders + " " + customers);
    assertThat(of(report, "customers").get("findings").findValuesAsText("subject"))
        .contains(orders, payments);
    assertThat(of(report, "unrelated").get("verdict").asText()).isEqualTo("ok");
    assertThat(report.at("/groups/0/group").asText()).isEqualTo(prefix + "plain");
    assertThat(finding(report.at("/groups/0"), "no-consumer").get("next").asText())
        .isEqualTo("kpart lag --group " + prefix + "plain");
  }

  private Traffic topic(String name, int partitions) {
    SharedBroker.get().createTopic(prefix + name, partitions, Map.of("retention.ms", "-1"));
    return new Traffic(SharedBroker.get(), prefix + name, 1);
  }

  private JsonNode check(int exit, String... flags) {
    return askJson(
        exit,
        "check",
        Stream.concat(Stream.of("-t", prefix + ".*"), Stream.of(flags)).toArray(String[]::new));
  }

  private JsonNode of(JsonNode report, String name) {
    return report
        .get("topics")
        .valueStream()
        .filter(topic -> topic.get("topic").asText().equals(prefix + name))
        .findFirst()
        .orElseThrow();
  }

  private String baseline() {
    return dir.resolve("baseline.json").toString();
  }

  private static Instant ago(int hours) {
    return Instant.ofEpochMilli(hoursAgo(hours));
  }

  private static void expire(Traffic traffic) {
    Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
    MigrationChecker.ends(traffic.sandbox, traffic.topic)
        .forEach((partition, end) -> all.put(partition, RecordsToDelete.beforeOffset(end)));
    Sandbox.get(traffic.sandbox.admin().deleteRecords(all).all());
  }
}
