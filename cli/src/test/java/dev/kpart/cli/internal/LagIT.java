package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.ask;
import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.finding;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.json;
import static dev.kpart.cli.internal.InProcess.message;
import static dev.kpart.cli.internal.InProcess.prose;
import static dev.kpart.testkit.internal.StagedGroup.member;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import dev.kpart.testkit.internal.StagedGroup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Real consumers of both protocols, behind for a known reason. All the groups run, and are watched,
 * side by side.
 */
@Tag("slow")
class LagIT {
  private static final Map<String, StagedGroup> GROUPS = new ConcurrentHashMap<>();
  private static final Map<String, Run.Result> RESULTS = new ConcurrentHashMap<>();
  private static Producer<byte[], byte[]> producer;
  private static JsonNode assignOfSlow;
  private static Run.Result textOfHot;

  static List<String> protocols() {
    return List.of("classic", "consumer");
  }

  @BeforeAll
  static void stageAndWatch() {
    producer = SharedBroker.get().producer(Map.of("linger.ms", 100));
    List<Runnable> staging = new ArrayList<>();
    for (String protocol : protocols()) {
      new LagScenes(protocol, producer)
          .all()
          .forEach((name, scene) -> staging.add(() -> GROUPS.put(name + protocol, scene.get())));
    }
    together(staging);
    List<Runnable> watching = new ArrayList<>();
    GROUPS.forEach(
        (scene, group) -> watching.add(() -> RESULTS.put(scene, lag(group.name, "8s", "json"))));
    watching.add(() -> textOfHot = lag(GROUPS.get("hotclassic").name, "8s", "text"));
    together(watching);
    assignOfSlow = askJson(0, "assign", "--group", GROUPS.get("slowclassic").name);
    stop();
  }

  @AfterAll
  static void stop() {
    together(GROUPS.values().stream().<Runnable>map(group -> group::close).toList());
    producer.close(Duration.ZERO);
  }

  @ParameterizedTest
  @MethodSource("protocols")
  void aGroupThatKeepsUpHasNoCause(String protocol) {
    JsonNode report = report("healthy", protocol, "none", 0);
    assertThat(findings(report)).isEmpty();
    assertThat(report.get("inRate").asDouble()).isBetween(25.0, 55.0);
    assertThat(report.get("outRate").asDouble()).isBetween(25.0, 55.0);
  }

  @ParameterizedTest
  @MethodSource("protocols")
  void namesTheHotKey(String protocol) {
    JsonNode report = report("hot", protocol, "hot-key", 1);
    assertThat(each(report, "hotKeys", "key")).containsExactly("tenant-7");
    assertThat(report.at("/hotKeys/0/inRate").asDouble()).isBetween(130.0, 270.0);
    assertThat(report.at("/hotKeys/0/share").asDouble()).isBetween(0.85, 0.97);
    assertThat(finding(report, "hot-key").get("fix").asText())
        .contains("More consumers or partitions will not help");
  }

  @ParameterizedTest
  @MethodSource("protocols")
  void namesTheSlowMemberAndItsHost(String protocol) {
    JsonNode report = report("slow", protocol, "slow-member", 1);
    assertThat(findings(report)).containsExactly("slow-member");
    assertThat(message(report, "slow-member"))
        .contains("member \"b\" on 127.0.0.1")
        .doesNotContain("\"a\"");
    assertThat(report.at("/members/0/member").asText()).isEqualTo("b");
  }

  @ParameterizedTest
  @MethodSource("protocols")
  void namesTheRecordAtWhichAMemberIsStuck(String protocol) {
    for (String scene : List.of("paused", "blocked")) {
      JsonNode report = report(scene, protocol, "stuck", 1);
      assertThat(message(report, "stuck"))
          .contains("offset 17", "member \"b\"", "the key \"poison\" and 26 B");
      assertThat(report.at("/partitions/0/next/key").asText()).isEqualTo("poison");
      assertThat(each(report, "partitions", "state").subList(2, 4)).containsOnly("keeping-up");
    }
  }

  @Test
  void assignAdvisesNoAssignorForASlowMember() {
    assertThat(findings(assignOfSlow)).doesNotContain("better-assignor", "best-assignor");
    assertThat(finding(assignOfSlow, "lag-follows-member").toString()).contains("kpart lag");
  }

  @Test
  void theTextLeadsWithTheCause() {
    assertThat(prose(textOfHot))
        .startsWith("FAIL A hot key")
        .containsSubsequence("\"tenant-7\"", "FIX", "out/s", "behind");
  }

  @Test
  void aGroupWithoutMembersHasNoConsumerUnlessOnlyMarkersAreLeft() {
    String topic = SharedBroker.topic("lag", 1);
    try (var writer = SharedBroker.get().producer(Map.of("transactional.id", topic))) {
      writer.initTransactions();
      for (boolean commits : List.of(true, false)) {
        writer.beginTransaction();
        SharedBroker.send(writer, Collections.nCopies(5, new ProducerRecord<>(topic, new byte[1])));
        if (commits) {
          writer.commitTransaction();
        } else {
          writer.abortTransaction();
        }
      }
    }
    SharedBroker.commit(topic + "-behind", topic, Map.of(0, 2L));
    SharedBroker.commit(topic + "-done", topic, Map.of(0, 5L));

    assertThat(json(lag(topic + "-behind", "1s", "json").expectExit(1)).get("cause").asText())
        .isEqualTo("no-consumer");
    assertThat(lag(topic + "-done", "1s", "csv").expectExit(0).out())
        .contains(topic + ",0,keeping-up");
  }

  @Test
  void aGroupAtAnOpenTransactionIsNotBlamed() {
    String topic = SharedBroker.topic("lag", 1);
    SharedBroker.commit(topic, topic, Map.of(0, 0L));
    try (var writer = SharedBroker.get().producer(Map.of("transactional.id", topic))) {
      writer.initTransactions();
      writer.beginTransaction();
      SharedBroker.send(writer, Collections.nCopies(50, new ProducerRecord<>(topic, new byte[1])));

      assertThat(findings(json(lag(topic, "1s", "json").expectExit(0))))
          .containsExactly("open-transaction");
      writer.abortTransaction();
    }
  }

  @Test
  void allGroupsAreWatchedAtOnceUntilALoopShows() {
    try (var writer = SharedBroker.get().producer(Map.of("linger.ms", 100));
        StagedGroup rejoins = new StagedGroup("loop", "classic", 1, 2);
        StagedGroup crashes = new StagedGroup("loop", "consumer", 1, 1);
        StagedGroup outlasts = new StagedGroup("loop", "consumer", 1, 1)) {
      SharedBroker.write(crashes.topic(), Collections.nCopies(50, "poison"));
      crashes.launch(member("a").crashesAt("poison"));
      rejoins.launch(member("a"), member("c").restarts(100, Duration.ofSeconds(5)));
      outlasts.launch(member("b").outlasts(Duration.ofSeconds(5))).writeEvenly(writer, 5);
      rejoins.writeEvenly(writer, 5);
      Await.until("the group reads", () -> rejoins.committed(0) > 0);

      Map<String, JsonNode> groups = new HashMap<>();
      json(ask("lag", "--all-groups", "--format", "json"))
          .get("groups")
          .forEach(group -> groups.put(group.get("group").asText(), group));

      assertThat(message(groups.get(rejoins.name), "unstable")).contains("\"c\" on 127.0.0.1 left");
      assertThat(groups.get(rejoins.name).get("rebalances").asInt()).isGreaterThan(2);
      assertThat(finding(groups.get(outlasts.name), "unstable").get("fix").asText())
          .contains("probably outlasts max.poll.interval.ms");
      // A machine too busy for quick samples sees the same loop, but not how short each life is.
      assertThat(groups.get(crashes.name).get("cause").asText()).isIn("stuck", "unstable");
      assertThat(groups.get(crashes.name).toString()).contains("--to-offset 1 --execute");
    }
  }

  @Test
  void aShareGroupGetsItsLag() {
    String topic = SharedBroker.topic("shared", 1);
    try (var consumer =
        new KafkaShareConsumer<>(
            Map.<String, Object>of(
                "bootstrap.servers", SharedBroker.bootstrapServers(), "group.id", topic),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      Await.until(
          "it has read a record",
          () -> {
            SharedBroker.write(topic, List.of("first"));
            return !consumer.poll(Duration.ofSeconds(1)).isEmpty();
          });
      consumer.commitSync();
    }
    SharedBroker.write(topic, Collections.nCopies(500, "unread"));

    JsonNode report = json(lag(topic, "2s", "json").expectExit(1));
    assertThat(report.get("protocol").asText()).isEqualTo("share");
    assertThat(report.get("lag").asLong()).isBetween(500L, 600L);
  }

  @Test
  void refusesAMissingGroupAndABadLength() {
    assertThat(lag("no-such-group", "1s", "text").expectExit(2).err())
        .contains("no consumer group");
    assertThat(lag("any", "2h", "text").expectExit(2).err()).contains("--observe takes");
  }

  private static Run.Result lag(String group, String observe, String format) {
    return ask("lag", "--group", group, "--observe", observe, "--format", format);
  }

  private static JsonNode report(String scene, String protocol, String cause, int exit) {
    Run.Result result = RESULTS.get(scene + protocol);
    JsonNode report = json(result);
    assertThat(report.path("cause").asText()).as(result.out() + result.err()).isEqualTo(cause);
    assertThat(report.get("protocol").asText()).isEqualTo(protocol);
    result.expectExit(exit);
    return report;
  }

  private static void together(List<Runnable> tasks) {
    tasks.stream()
        .map(task -> CompletableFuture.runAsync(task, work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
