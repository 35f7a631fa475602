package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Schemes;
import dev.kpart.internal.Pause;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.ForeignReader;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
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
    List<String> groups =
        Stream.concat(
                Stream.of(live), Stream.of(ForeignReader.values()).map(client -> live + client))
            .toList();
    LiveJournal journal = new LiveJournal(directory.resolve("journal"), groups);
    try (LiveApps apps = running(journal, topics)) {
      addForeignMembers(apps, topics);
      journal.assertPromiseKept();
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
      // A rebalance shows them the new partitions, which have records by now.
      addForeignMembers(apps, topics);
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
  void noKeyMovesUntilAMemberThatMissedItsOffsetsHasAPosition() {
    try (var producer = LiveApps.producer(servers, Map.of());
        var member = new SlowResetter(growing, "consumer")) {
      send(producer);
      member.awaitRead(List.of("KH03"));
      List<Integer> betweenHolds = new ArrayList<>();
      AtomicBoolean found = new AtomicBoolean();

      growing
          .execute(
              QUICK,
              logged -> {
                if (logged.contains("giving the groups") && !found.getAndSet(true)) {
                  member.findNoOffsets();
                } else if (logged.contains("waiting: in group")) {
                  betweenHolds.add(send(producer, "KH08"));
                  member.resetAndCommit();
                  member.awaitRead(List.of("KH08"));
                }
              })
          .expectExit(0);

      assertThat(betweenHolds).containsExactly(0);
      assertThat(send(producer, "KH08")).isEqualTo(3);
    }
  }

  @Test
  void aMemberThatCommitsFirstGetsTimeToHandleItsRecords() {
    try (var producer = LiveApps.producer(servers, Map.of());
        var member = growing.member(growing.group, "consumer")) {
      send(producer);
      Await.until("it has the record", () -> !member.poll(Duration.ofMillis(50)).isEmpty());
      member.commitSync();
      List<CompletableFuture<Duration>> held = new ArrayList<>();

      String line = "grow -b %s -t %s --to-scheme crc32 --execute --max-hold 20s %s";
      var result =
          InProcess.run(
                  List.of(line.formatted(servers, topic, QUICK).split(" ", -1)),
                  logged -> {
                    if (logged.contains("groups to drain") && held.isEmpty()) {
                      long drained = System.nanoTime();
                      held.add(
                          CompletableFuture.supplyAsync(() -> send(producer))
                              .thenApply(unused -> Duration.ofNanos(System.nanoTime() - drained)));
                    }
                  })
              .expectExit(0);

      assertThat(held.get(0).join()).isGreaterThan(Duration.ofSeconds(3));
      assertThat(InProcess.prose(result))
          .contains("order was kept as far as commits show", "had 4 s more", "cannot be told");
    }
  }

  @Test
  void theNextCheckKnowsANewSchemeAsSafeUntilTheOldOneIsUsedAgain() {
    List<String> keys = IntStream.range(0, 300).mapToObj(i -> "key-" + i).toList();
    String baseline = directory.resolve("baseline.json").toString();
    SharedBroker.write(topic, keys);
    growing.catchUp();
    InProcess.ask("check", "-t", topic, "--save-baseline", baseline);

    InProcess.ask("grow", "-t", topic, "--to-scheme", "crc32", "--execute", "--settle", "1ms")
        .expectExit(0);
    try (var producer = LiveApps.producer(servers, Map.of())) {
      keys.forEach(key -> send(producer, key));
    }
    growing.catchUp();

    InProcess.ask("check", "-t", topic, "--baseline", baseline).expectExit(0);
    assertThat(InProcess.ask("check", "-t", topic, "--format", "json").expectExit(0).out())
        .contains("kpart changed the scheme to crc32", "order was kept");

    growing.execute(QUICK + " --to-scheme sarama").expectExit(0);
    try (var producer = LiveApps.producer(servers, Map.of())) {
      keys.forEach(key -> send(producer, key));
    }
    growing.catchUp();
    InProcess.ask("check", "-t", topic, "--baseline", baseline).expectExit(0);

    SharedBroker.write(topic, keys);
    InProcess.ask("check", "-t", topic, "--baseline", baseline).expectExit(1);
  }

  @Test
  void aProducerWithoutThePlugInThatWroteLatelyMayOnlyBeIdle() {
    try (var producer = LiveApps.producer(servers, Map.of())) {
      send(producer);
      growing.catchUp();

      assertThat(growing.execute("--wait 0s").expectExit(2).err().replaceAll("\\s+", " "))
          .contains("may only be idle", "--settle");
    }
    assertThat(growing.partitions()).isEqualTo(3);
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
  void refusesWhileASendThatTimedOutMayYetBeWritten() {
    try (var unsure =
        LiveApps.producer(servers, Map.of("max.block.ms", 500, "request.timeout.ms", 300_000))) {
      assertThatThrownBy(() -> unsure.send(new ProducerRecord<>(topic, 99, "KH03", "v")).get())
          .hasCauseInstanceOf(TimeoutException.class);

      Await.until(
          "it has reported",
          () ->
              growing
                  .execute(QUICK + " --wait 0s --to-scheme crc32 --max-hold 1s")
                  .expectExit(2)
                  .err()
                  .contains("has a send that timed out"));
    }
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

  private void addForeignMembers(LiveApps apps, List<String> topics) throws IOException {
    for (ForeignReader client : ForeignReader.values()) {
      apps.consume(live + client, client, topics);
    }
  }

  private LiveApps running(LiveJournal journal, List<String> topics) throws IOException {
    for (String group : journal.groups()) {
      topics.forEach(one -> SharedBroker.commit(group, one, Map.of(0, 0L, 1, 0L, 2, 0L)));
    }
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
    return LiveApps.send(producer, topic, key);
  }
}
