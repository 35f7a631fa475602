package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.ForeignWriter;
import dev.kpart.testkit.internal.KeyTopics;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import dev.kpart.testkit.internal.SharedRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class WatchIT {
  private static final Path MONITORING = Programs.root().resolve("cli/src/dist/monitoring");

  @Test
  void theAlertRulesFireWhenTheyShould() {
    Run.of(
            Programs.require("promtool").toString(),
            "test",
            "rules",
            Programs.root().resolve("testdata/monitoring/alerts-test.yml").toString())
        .finish()
        .expectExit(0);
  }

  @Test
  void prometheusFiresForARealSecondClientAndTheFindingClears(@TempDir Path directory)
      throws Exception {
    Programs.require("kcat");
    Path program = Programs.require("prometheus");
    String topic = SharedBroker.topic("watched", 12);
    SharedBroker.write(topic, Staging.customers(0, 500));
    int port = SharedRegistry.freePort();
    String api = "127.0.0.1:" + SharedRegistry.freePort();
    Path settings =
        Files.writeString(
            directory.resolve("prometheus.yml"),
            """
            global: {scrape_interval: 500ms, evaluation_interval: 500ms}
            rule_files: ["%s"]
            scrape_configs: [{job_name: kpart, static_configs: [{targets: ["127.0.0.1:%s"]}]}]
            """
                .formatted(MONITORING.resolve("kpart-alerts.yml"), port));
    try (Run.Running watch =
            watch(SharedBroker.get(), topic, "--port", "" + port, "--clear-after", "12s");
        Run.Running prometheus =
            Run.of(
                    program.toString(),
                    "--config.file=" + settings,
                    "--storage.tsdb.path=" + directory.resolve("data"),
                    "--web.listen-address=" + api)
                .start()) {
      assertThat(await(watch, "watching", topic, null).get("writer").asText())
          .isEqualTo("murmur2 at 12 partitions");
      Await.until(
          "Prometheus scrapes",
          () ->
              prometheus.err().contains("ready to receive")
                  && query(api, "kpart_partitions").contains(topic));

      ForeignWriter.KCAT.write(SharedBroker.bootstrapServers(), topic, Staging.customers(0, 40));

      assertThat(await(watch, "raised", topic, "mixed-schemes").at("/finding/message").asText())
          .contains("crc32", "librdkafka");
      Await.until(
          "the alert fires",
          () -> query(api, "ALERTS{alertstate='firing'}").contains("KafkaKeysMisplaced"));
      assertThat(query(api, "sum(kpart_records_total)")).contains("\"40\"");
      assertThat(query(api, "kpart_misplaced_records_total"))
          .contains("\"" + Staging.splitKeys(topic).size() + "\"");
      for (JsonNode expression :
          KeyTopics.parse(Files.readString(MONITORING.resolve("kpart-dashboard.json")))
              .findValues("expr")) {
        String promql =
            expression.asText().replace("$topic", ".*").replace("$__rate_interval", "1m");
        assertThat(query(api, promql)).as(promql).contains(topic);
      }
      await(watch, "cleared", topic, "mixed-schemes");
      assertThat(watch.out().lines()).hasSize(3);
    }
  }

  @Test
  void itPicksUpNewTopicsAndPartitionsAndJoinsNoGroup() {
    String prefix = SharedBroker.uniqueName("later");
    int groups = Sandbox.get(SharedBroker.get().admin().listGroups().all()).size();
    try (Run.Running watch = watch(SharedBroker.get(), prefix + "-.*")) {
      Await.until("it has started", () -> watch.err().contains("No topic matches yet"));
      String topic = SharedBroker.topic(prefix, 6);
      await(watch, "watching", topic, null);
      SharedBroker.write(topic, Staging.customers(0, 300));
      SharedBroker.write(
          topic, Staging.customers(0, 300).stream().map(key -> '"' + key + '"').toList());
      assertThat(await(watch, "raised", topic, "lookalike-keys").at("/finding/message").asText())
          .containsPattern("comes from producer \\d+");

      SharedBroker.get().growTopic(topic, 8);
      SharedBroker.write(topic, Staging.customers(0, 300));
      assertThat(await(watch, "raised", topic, "grown").get("partitions").asInt()).isEqualTo(8);
      Sandbox.get(SharedBroker.get().admin().deleteTopics(List.of(topic)).all());
      await(watch, "raised", topic, "topic-gone");
      await(watch, "cleared", topic, "grown");
      SharedBroker.get().createTopic(topic, 8);
      ForeignWriter.KCAT.write(SharedBroker.bootstrapServers(), topic, Staging.customers(0, 300));
      assertThat(await(watch, "raised", topic, "placement-changed").at("/finding/message").asText())
          .contains("crc32", "before the topic was deleted");
      assertThat(watch.out()).doesNotContain("mixed-schemes", "unexplained-keys");
      assertThat(Sandbox.get(SharedBroker.get().admin().listGroups().all())).hasSize(groups);
    }
  }

  @Test
  void itSaysWhileItIsBlindAndReportsWhatWasDeletedMeanwhile() {
    Traffic traffic = Traffic.on(SpareBroker.get(), 6, Map.of()).add(500, Traffic.java(6)).send();
    try (Run.Running watch = watch(traffic.sandbox, traffic.topic, "--timeout", "5s")) {
      await(watch, "watching", traffic.topic, null);
      traffic.sandbox.kill(0);
      try {
        await(watch, "raised", traffic.topic, "unreadable");
      } finally {
        traffic.sandbox.restart(0);
      }
      await(watch, "cleared", traffic.topic, "unreadable");

      signal("-STOP", watch);
      long end = traffic.add(100, Traffic.java(6)).send().ends()[0];
      Sandbox.get(
          traffic
              .sandbox
              .admin()
              .deleteRecords(
                  Map.of(new TopicPartition(traffic.topic, 0), RecordsToDelete.beforeOffset(end)))
              .all());
      traffic.add(100, Traffic.librdkafka(6)).send();
      signal("-CONT", watch);

      assertThat(await(watch, "raised", traffic.topic, "watch-gap").at("/finding/message").asText())
          .contains("p0");
      await(watch, "raised", traffic.topic, "mixed-schemes");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {60, 3_000})
  void aTruncatedLogIsAGapAndIsReadOnEvenIfItHasGrownBack(int writtenAgain) throws IOException {
    Traffic traffic = Traffic.on(SpareBroker.get(), 2, Map.of()).add(200, Traffic.java(2)).send();
    String logs =
        Sandbox.get(
                traffic
                    .sandbox
                    .admin()
                    .describeLogDirs(List.of(brokerId(traffic)))
                    .allDescriptions())
            .values()
            .iterator()
            .next()
            .keySet()
            .iterator()
            .next();
    Path segment = Path.of(logs, traffic.topic + "-0", "00000000000000000000.log");
    long kept = Files.size(segment);
    traffic.add(1_000, Traffic.java(2)).send();
    try (Run.Running watch = watch(traffic.sandbox, traffic.topic)) {
      await(watch, "watching", traffic.topic, null);
      signal("-STOP", watch);
      traffic.sandbox.kill(0);
      try (FileChannel log = FileChannel.open(segment, StandardOpenOption.WRITE)) {
        log.truncate(kept);
      } finally {
        traffic.sandbox.restart(0);
      }
      // Only the truncated partition gets the other hash's records, and only at first.
      ToIntFunction<byte[]> crc32 = Traffic.librdkafka(2);
      Staging.customers(0, 400).stream()
          .filter(key -> crc32.applyAsInt(key.getBytes(UTF_8)) == 0)
          .forEach(key -> traffic.add(0, traffic.clock(), key));
      traffic.add(writtenAgain, Traffic.java(2)).send();
      signal("-CONT", watch);

      assertThat(await(watch, "raised", traffic.topic, "watch-gap").at("/finding/message").asText())
          .contains("p0 was truncated");
      Await.until("the new records are judged", () -> watch.out().contains("\"error\""));
    }
  }

  @Test
  void aRaceIsRaisedWithItsCauseAndCounted() throws Exception {
    String topic = SharedBroker.topic("racing", 3);
    SharedBroker.send(Map.of(), OrderIT.versions(topic, 1, 3));
    int port = SharedRegistry.freePort();
    try (Run.Running watch =
        watch(
            SharedBroker.get(),
            topic,
            "--sequence",
            "value:/version",
            "--port",
            "" + port,
            "--clear-after",
            "3s")) {
      await(watch, "watching", topic, null);
      SharedBroker.send(Map.of(), OrderIT.versions(topic, 2, 4));

      assertThat(await(watch, "raised", topic, "out-of-sequence").at("/finding/message").asText())
          .contains("was overtaken by producer", "has 1, 3, 2");
      await(watch, "cleared", topic, "out-of-sequence");
      try (InputStream metrics =
          URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
        assertThat(new String(metrics.readAllBytes(), UTF_8))
            .contains("kpart_out_of_order_records_total{topic=\"" + topic + "\"} 30");
      }
    }
  }

  private static int brokerId(Traffic traffic) {
    return Sandbox.get(traffic.sandbox.admin().describeCluster().nodes()).iterator().next().id();
  }

  private static void signal(String signal, Run.Running process) {
    Run.of("sh", "-c", "kill " + signal + " " + process.process().pid()).finish().expectExit(0);
  }

  private static Run.Running watch(Sandbox cluster, String topics, String... flags) {
    return Run.kpart(
            Stream.concat(
                    Stream.of(
                        "watch",
                        "-b",
                        cluster.bootstrapServers(),
                        "-t",
                        topics,
                        "--format",
                        "json"),
                    Stream.of(flags))
                .toList())
        .start();
  }

  private static JsonNode await(Run.Running watch, String event, String topic, String code) {
    Supplier<Optional<JsonNode>> line =
        () ->
            watch
                .out()
                .lines()
                .filter(text -> text.endsWith("}"))
                .map(KeyTopics::parse)
                .filter(
                    json ->
                        json.get("event").asText().equals(event)
                            && json.get("topic").asText().equals(topic)
                            && Objects.equals(json.at("/finding/code").textValue(), code))
                .findFirst();
    Await.until(event + " " + code, () -> line.get().isPresent() || !watch.process().isAlive());
    return line.get().orElseThrow(() -> new AssertionError(watch.out() + watch.err()));
  }

  private static String query(String api, String promql) throws IOException, InterruptedException {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(
                    URI.create(
                        "http://"
                            + api
                            + "/api/v1/query?query="
                            + URLEncoder.encode(promql, UTF_8)))
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .body();
  }
}
