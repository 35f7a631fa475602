package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Schemes;
import dev.kpart.internal.Pause;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plug-in and the command together. KH03 is on p0 of 3, and on p3 of 6. */
@Tag("slow")
class HandoverIT {
  private static final String QUICK = "--settle 1ms";

  @TempDir Path directory;
  private final Growing growing = new Growing();
  private final String topic = growing.topic;
  private final String live = SharedBroker.uniqueName("live");
  private final String servers = SharedBroker.bootstrapServers();

  @Test
  void joinedTopicsWithTwoHashesGrowAndGetOneHashWhileEverythingRuns() throws IOException {
    List<String> topics = List.of(SharedBroker.topic("left", 3), SharedBroker.topic("right", 3));
    LiveJournal journal = new LiveJournal(directory.resolve("journal"), List.of(live));
    try (LiveApps apps = running(journal, topics)) {
      apps.produce("other", topics, Map.of("kpart.scheme", "crc32", "enable.idempotence", false));
      assertThat(InProcess.ask("grow", "-t", topics.get(0), "--to", "6").expectExit(0).out())
          .contains("Stop any producer that lacks");

      String line = "-t %s --joined %s --to 6 --to-scheme sarama --execute --max-hold 25s";
      String out =
          InProcess.ask("grow", line.formatted(topics.get(0), topics.get(1)).split(" ", -1))
              .expectExit(0)
              .out();

      assertThat(out).contains("DONE", "were held for").doesNotContain("also reads");
      topics.forEach(one -> journal.awaitHandledOn(one, 5));
      journal.assertPromiseKept();
      Map<String, LiveJournal.Handled> last = new HashMap<>();
      for (LiveJournal.Handled one : journal.handled()) {
        last.merge(one.topic() + one.key(), one, (a, b) -> a.number() > b.number() ? a : b);
      }
      assertThat(last.values())
          .filteredOn(one -> !one.key().startsWith("-"))
          .hasSize(32)
          .allMatch(
              one -> one.partition() == Schemes.FNV1A_ABS.partition(one.key().getBytes(UTF_8), 6));
    }
  }

  @Test
  void theSameApplicationsLoseOrderInAnUnprotectedGrowth() throws IOException {
    String bare = SharedBroker.topic("bare", 3);
    LiveJournal journal = new LiveJournal(directory.resolve("journal"), List.of(live));
    try (LiveApps apps = running(journal, List.of(bare))) {
      apps.produce("other", List.of(bare), Map.of());
      int[] count = {3};
      Await.until(
          "a record is handled out of order",
          () -> {
            growing.sandbox.growTopic(bare, ++count[0]);
            Pause.of(Duration.ofSeconds(3));
            return !journal.outOfOrder().isEmpty();
          });
    }
  }

  @Test
  void aRunThatDiesAfterAddingPartitionsMovesNoKeyAndTheNextFinishes() {
    try (var producer = LiveApps.producer(servers, Map.of())) {
      assertThat(send(producer)).isZero();
      growing.catchUp();
      Runnable die =
          () -> {
            throw new IllegalStateException("crash");
          };
      growing.execute(QUICK, "giving the groups", die).expectExit(3);
      Await.until("it has grown", () -> growing.partitions() == 6);

      assertThat(send(producer)).isZero();
      try (var late = LiveApps.producer(servers, Map.of("batch.size", 1))) {
        assertThat(send(late)).isZero();
        for (int i = 0; i < 30; i++) {
          assertThat(send(late, null)).isLessThan(3);
        }
      }
      SharedBroker.commit(growing.group, topic, growing.ends());

      List<CompletableFuture<Integer>> newcomer = new ArrayList<>();
      Runnable join =
          () ->
              newcomer.add(
                  CompletableFuture.supplyAsync(
                      () -> {
                        try (var middle = LiveApps.producer(servers, Map.of())) {
                          return send(middle);
                        }
                      }));
      growing.execute(QUICK + " --max-hold 25s", "groups to drain", join).expectExit(0);
      assertThat(newcomer.get(0).join()).isEqualTo(3);
      assertThat(send(producer)).isEqualTo(3);
      assertThat(growing.execute(QUICK).expectExit(0).out()).contains("nothing was changed");

      Sandbox.get(growing.sandbox.admin().deleteTopics(List.of(topic)).all());
    }
    Await.until(
        "it is gone",
        () -> !Sandbox.get(growing.sandbox.admin().listTopics().names()).contains(topic));
    growing.sandbox.createTopic(topic, 3);
    try (var producer = LiveApps.producer(servers, Map.of())) {
      assertThat(send(producer)).as("in a new topic of the same name").isZero();
    }
  }

  @Test
  void refusesAndNamesWhateverCannotBeHeld() {
    try (var fit = LiveApps.producer(servers, Map.of());
        var weak = LiveApps.producer(servers, Map.of("client.id", "weak", "acks", "1"));
        var hasty =
            LiveApps.producer(servers, Map.of("client.id", "hasty", "max.block.ms", 20_000));
        var atomic =
            LiveApps.producer(servers, Map.of("client.id", "atomic", "transactional.id", topic));
        var plain = growing.sandbox.producer()) {
      atomic.initTransactions();
      atomic.beginTransaction();
      List.of(fit, weak, hasty, atomic).forEach(this::send);
      atomic.commitTransaction();
      AtomicBoolean stop = new AtomicBoolean();
      var writing =
          CompletableFuture.runAsync(
              () -> {
                while (!stop.get()) {
                  SharedBroker.send(plain, growing.records());
                  Pause.of(Duration.ofMillis(50));
                }
              });
      Run.Result result = growing.execute("--wait 0s");
      stop.set(true);
      writing.join();

      assertThat(result.expectExit(2).err().replaceAll("\\s+", " "))
          .contains("Nothing was changed", "without the plug-in writes", "Seen: producer id")
          .containsPattern("weak, process[^\"]*\" cannot tell when")
          .containsPattern("hasty, process[^\"]*\" may not block")
          .containsPattern("atomic, process[^\"]*\" is transactional");
    }
    assertThat(growing.execute(QUICK + " --wait 0s --max-hold 1s").expectExit(2).err())
        .contains(growing.group + "\" needs more than");
    assertThat(growing.partitions()).isEqualTo(3);
  }

  @Test
  void aRecordDuringTheHoldCallsItOff() {
    try (var producer = LiveApps.producer(servers, Map.of())) {
      send(producer);
      growing.catchUp();
      Run.Result result =
          growing.execute(QUICK, "releasing the", () -> SharedBroker.write(topic, List.of("KH01")));

      assertThat(result.expectExit(3).err()).contains("was written while its producers were held");
      assertThat(send(producer)).isZero();
    }
  }

  private LiveApps running(LiveJournal journal, List<String> topics) throws IOException {
    topics.forEach(one -> SharedBroker.commit(live, one, Map.of(0, 0L, 1, 0L, 2, 0L)));
    LiveApps apps = new LiveApps(servers, journal.file().toString());
    apps.consume(live, "consumer", topics);
    apps.produce("java", topics, Map.of());
    topics.forEach(one -> journal.awaitHandledOn(one, 0));
    return apps;
  }

  private int send(KafkaProducer<String, String> producer) {
    return send(producer, "KH03");
  }

  private int send(KafkaProducer<String, String> producer, String key) {
    try {
      return producer.send(new ProducerRecord<>(topic, key, "v")).get().partition();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
