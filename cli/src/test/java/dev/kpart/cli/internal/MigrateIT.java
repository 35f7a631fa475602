package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.Traffic.java;
import static dev.kpart.cli.internal.Traffic.librdkafka;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a migration promises about records, order and groups. */
class MigrateIT {
  /** Counts the records that the command's consumers get, by Kafka's own metrics. */
  public static final class Fetches implements MetricsReporter {
    static final LongAdder RECORDS = new LongAdder();

    private KafkaMetric consumed;

    @Override
    public void init(List<KafkaMetric> metrics) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void metricChange(KafkaMetric metric) {
      MetricName name = metric.metricName();
      if (name.name().equals("records-consumed-total") && !name.tags().containsKey("topic")) {
        consumed = metric;
      }
    }

    @Override
    public void metricRemoval(KafkaMetric metric) {}

    @Override
    public void close() {
      if (consumed != null) {
        RECORDS.add(((Number) consumed.metricValue()).longValue());
      }
    }
  }

  @TempDir Path directory;

  @Test
  void aPlanCountsTheKeysBytesAndNamesSpellingsThatStayApart() {
    Traffic source = new Traffic(4, Map.of()).add(300, java(4));
    source
        .add(0, source.clock(), "\"id\"".getBytes(UTF_8), new byte[1])
        .add(1, source.clock(), "id".getBytes(UTF_8), new byte[1])
        .send();
    Move move = new Move(source, "-n 6 --scheme java");

    JsonNode plan = move.plan();

    assertThat(plan.get("bytes")).isEqualTo(move.execute().get("bytes"));
    assertThat(findings(plan)).contains("lookalike-keys");
    assertThat(
            InProcess.each(
                InProcess.askJson(
                    0, "audit", "-t", ".*" + move.target + "$", "--until", "2000-01-01"),
                "topics",
                "topic"))
        .containsExactly(move.target);
  }

  @Test
  void warnsOfAGroupThatHasAlreadyReadOutOfOrder() {
    Traffic source = new Traffic(2, Map.of());
    long time = source.clock();
    source.add(0, time, "k").add(1, time + 1_000, "k").send();
    String ahead = SharedBroker.uniqueName("ahead");
    String behind = SharedBroker.uniqueName("behind");
    source.commit(ahead, 0, 1).commit(behind, 1, 0);
    Move move = new Move(source, "-n 3 --scheme java --group " + ahead + " --group " + behind);

    for (JsonNode report : List.of(move.plan(), move.execute())) {
      assertThat(report.get("findings").toString())
          .contains("already-reordered", ahead, "at least 1 key")
          .doesNotContain(behind);
    }
  }

  @Test
  void plansWithoutWritingThenCopiesOnceAndRepeatsTheResult() {
    Traffic source = new Traffic(4, Map.of()).add(1500, java(4)).send();
    try (var aborted = source.add(100, java(4)).sendUncommitted()) {
      aborted.abortTransaction();
    }
    source.add(1500, java(4)).add(3, source.clock(), null).send();
    String lagging = SharedBroker.uniqueName("lagging");
    String drained = SharedBroker.uniqueName("drained");
    String forgotten = SharedBroker.uniqueName("forgotten");
    source.commit(lagging, 100, 500, 0).commit(drained, source.ends()).commit(forgotten, 1);
    long[] sourceEnds = source.ends();
    Move move = new Move(source, "-n 6 --scheme java --group " + lagging + " --group " + drained);

    JsonNode plan = move.plan();
    assertThat(plan.get("records").asLong()).isEqualTo(3001);
    assertThat(plan.get("verified").asBoolean()).isFalse();
    assertThat(plan.get("findings").toString()).contains("unnamed-groups", forgotten);
    assertThat(move.written()).isEmpty();

    JsonNode result = move.execute();
    MigrationChecker check = move.check().assertFaithful();
    assertThat(result.get("records").asLong()).isEqualTo(3001);
    assertThat(result.get("verified").asBoolean()).isTrue();
    assertThat(result.get("groups")).isEqualTo(plan.get("groups"));
    assertThat(check.replaysWithoutSkips(lagging))
        .isZero()
        .isEqualTo(Move.replays(result, lagging));
    assertThat(check.replaysWithoutSkips(drained)).isZero();
    assertThat(findings(result)).containsExactly("unnamed-groups", "null-keys");
    assertThat(source.ends()).isEqualTo(sourceEnds);

    List<?> written = move.written();
    JsonNode again = ((ObjectNode) move.execute()).set("time", result.get("time"));
    assertThat(again).isEqualTo(result);
    assertThat(move.written()).isEqualTo(written);
    assertThat(move.run("--format csv").out()).contains(",3001,true,0," + drained + ",0,0");
    String text = move.run("--execute").out();
    assertThat(text).startsWith("DONE").contains("Start the consumers", "ACLs");
    assertThat(text.lines()).allMatch(line -> line.length() <= 80);

    // By now the target may be the only place that has some records.
    assertThat(move.run("--group " + forgotten).expectExit(2).err())
        .contains("different arguments")
        .doesNotContain("delete the topics");

    source.add(1, java(4)).send();
    JsonNode late = InProcess.json(move.run("--execute --format json").expectExit(1));
    assertThat(findings(late)).contains("late-records", "written-since");
  }

  @Test
  void mergesSplitKeysAndCountsReplaysExactly() {
    Traffic source = new Traffic(8, Map.of()).add(1000, java(6));
    source.add(2, source.clock() + Duration.ofMinutes(110).toMillis(), "unrelated");
    source.add(1000, java(6)).add(7, 0, "epoch").add(2000, java(8)).send();
    long[] ahead = source.ends();
    ahead[2] = 10;
    String reordered = SharedBroker.uniqueName("reordered");
    String crossing = SharedBroker.uniqueName("crossing");
    source.commit(reordered, ahead).commit(crossing, 5, 400, 400, 30, 0, 200, 100, 3);
    Move move =
        new Move(source, "-n 5 --scheme murmur2 --group " + reordered + " --group " + crossing);

    JsonNode plan = move.plan();
    JsonNode result = move.execute();

    MigrationChecker check = move.check().assertFaithful();
    assertThat(result.get("doubtfulKeys").asLong()).isZero();
    assertThat(result.get("groups")).isEqualTo(plan.get("groups"));
    for (String group : List.of(reordered, crossing)) {
      assertThat(check.replaysWithoutSkips(group))
          .isPositive()
          .isEqualTo(Move.replays(result, group));
    }
  }

  @Test
  void theCheckerFailsANaiveCopy() {
    Traffic source = new Traffic(8, Map.of()).add(1000, java(6)).add(1000, java(8)).send();
    String group = SharedBroker.uniqueName("group");
    source.commit(group, 50, 50, 50, 50, 50, 50, 50, 50);
    Sandbox sandbox = SharedBroker.get();
    String target = SharedBroker.topic("naive", 12);
    var originals = MigrationChecker.read(sandbox, source.topic, "read_committed");
    List<ProducerRecord<byte[], byte[]>> copies =
        originals.stream()
            .map(
                r ->
                    new ProducerRecord<>(
                        target, null, r.timestamp(), r.key(), r.value(), r.headers()))
            .toList();
    SharedBroker.send(Map.of(), copies);
    SharedBroker.commit(
        group, target, IntStream.range(0, 12).boxed().collect(Collectors.toMap(p -> p, p -> 50L)));

    MigrationChecker check =
        new MigrationChecker(sandbox, source.topic, target).assertExactlyOnce();
    assertThatThrownBy(check::assertFaithful).hasMessageContaining("keys out of order");
    assertThatThrownBy(() -> check.replaysWithoutSkips(group)).hasMessageContaining("skips");
    try (var aborted = new Traffic(sandbox, target, 1).add(1, java(12)).sendUncommitted()) {
      aborted.abortTransaction();
    }
    assertThatThrownBy(
            () ->
                new MigrationChecker(sandbox, source.topic, target)
                    .assertExactlyOnce()
                    .assertRightForAnyReader())
        .hasMessageContaining("read_uncommitted");
    SharedBroker.send(Map.of(), copies.subList(0, 1));
    assertThatThrownBy(() -> new MigrationChecker(sandbox, source.topic, target).assertFaithful())
        .hasMessageContaining("records in the target");
  }

  @Test
  void listsTheKeysWhoseOrderCannotBeKnown() throws IOException {
    Traffic source = new Traffic(2, Map.of());
    long t = source.clock();
    source.add(1, t + 3, "b").add(1, t + 3, "a").add(0, t + 5, "a").add(0, t + 2, "b");
    source
        .add(0, t + 10, "tie")
        .add(1, t + 10, "tie")
        .add(1, t + 20, "ok")
        .add(0, t + 21, "ok")
        .send();
    Move move = new Move(source, "-n 3 --scheme murmur2");
    Path keys = directory.resolve("keys.csv");

    assertThat(move.execute().get("doubtfulKeys").asLong()).isEqualTo(2);
    move.run("--keys-out " + keys).expectExit(0);

    assertThat(Files.readAllLines(keys))
        .containsExactly("key,keyHex,reason", "b,62,conflict", "tie,746965,same-time");
    assertThat(move.check().assertExactlyOnce().disorderedKeys()).isSubsetOf("b", "tie");
  }

  @Test
  void stampsRecordsWithoutATimestampAndDoubtsTheirSplitKeys() {
    Traffic source = new Traffic(2, Map.of());
    source.add(0, -1, "whole").add(0, source.clock(), "whole").add(0, -1, "whole").send();
    Move move = new Move(source, "-n 1 --scheme murmur2");
    assertThat(findings(move.plan())).contains("untimed-records").doesNotContain("doubtful-keys");
    source.add(0, -1, "split").add(1, -1, "split").send();
    long before = System.currentTimeMillis();

    JsonNode result = move.execute();

    assertThat(result.get("doubtfulKeys").asLong()).isEqualTo(1);
    assertThat(result.get("findings").toString()).contains("4 records have no timestamp");
    assertThat(move.check().disorderedKeys()).isSubsetOf("split");
    assertThat(move.copies())
        .hasSize(5)
        .filteredOn(copy -> copy.timestamp() < before)
        .extracting(ConsumerRecord::timestamp)
        .containsExactly(source.clock());
  }

  @Test
  void precopiesUpToTheGroupAndThenReadsOnlyTheRest() {
    Traffic source = new Traffic(4, Map.of()).add(1000, java(3)).add(1000, java(4)).send();
    String group = SharedBroker.uniqueName("group");
    source.commit(group, source.ends()).add(500, java(4)).send();
    Move move = new Move(source, "-n 2 --scheme murmur2 --group " + group);

    JsonNode first = move.precopy();
    assertThat(first.get("records").asLong()).isEqualTo(2000);
    assertThat(first.get("remaining").asLong()).isEqualTo(500);
    long[] precopied = source.ends();
    source.commit(group, precopied).add(300, java(4)).send();
    assertThat(move.precopy().get("records").asLong()).isEqualTo(2500);
    long[] read = Arrays.stream(precopied).map(offset -> offset + 9).toArray();
    source.commit(group, read);
    JsonNode result = move.execute();

    assertThat(result.get("precopied").asLong()).isEqualTo(2500);
    assertThat(result.get("doubtfulKeys").asLong()).isZero();
    assertThat(move.check().assertFaithful().replaysWithoutSkips(group)).isZero();
  }

  @Test
  void theFinalRunDoesNotReadWhatWasPrecopied() {
    Traffic source = new Traffic(2, Map.of()).add(5000, java(2)).send();
    Move move = new Move(source, "-n 3 --scheme murmur2");
    move.precopy();
    source.add(50, java(2)).send();
    Fetches.RECORDS.reset();

    move.run("--execute -X metric.reporters=" + Fetches.class.getName()).expectExit(0);

    assertThat(Fetches.RECORDS.sum()).isBetween(50L, 1000L);
    move.check().assertFaithful();
  }

  @Test
  void precopyWaitsForAnOlderRecordInAnOpenTransaction() {
    Traffic source = new Traffic(2, Map.of());
    long t = source.clock();
    Move move = new Move(source, "-n 3 --scheme murmur2");
    try (var open = source.add(0, t + 1, "split").sendUncommitted()) {
      source.add(1, t, "other").add(1, t + 2, "split").send();
      assertThat(move.precopy().get("records").asLong()).isEqualTo(1);
      move.assertRefused("open transaction");
      open.commitTransaction();
    }
    Await.until("the marker has landed", () -> source.ends()[0] == 2);
    assertThat(move.execute().get("doubtfulKeys").asLong()).isZero();
    move.check().assertFaithful();
  }

  @Test
  void doubtsALateRecordThatBelongsBeforeACopiedOne() {
    Traffic source = new Traffic(4, Map.of()).add(300, java(4)).send();
    Move move = new Move(source, "-n 3 --scheme murmur2");
    move.precopy();
    long early = source.clock() - 200;
    int home = java(4).applyAsInt("customer-1".getBytes(UTF_8));
    source.add(home, early, "customer-1").send();
    assertThat(move.precopy().get("doubtfulKeys").asLong()).isZero();
    source.add((home + 1) % 4, early, "customer-1").send();
    assertThat(move.execute().get("doubtfulKeys").asLong()).isEqualTo(1);
  }

  @Test
  void infersTheSchemeOnlyWhereItIsCertain() {
    Move python = new Move(new Traffic(6, Map.of()).add(900, librdkafka(6)).send(), "-n 9");
    assertThat(python.execute().get("scheme").asText()).isEqualTo("crc32");
    assertThat(python.copies())
        .hasSize(900)
        .allMatch(r -> r.partition() == librdkafka(9).applyAsInt(r.key()));

    Move powerOfTwo = new Move(new Traffic(8, Map.of()).add(900, java(8)).send(), "-n 16");
    powerOfTwo.assertRefused("-n 12", "part ways at 12 partitions");
    assertThat(powerOfTwo.plan().get("scheme").asText()).isEqualTo("murmur2");
    powerOfTwo.source.add(900, librdkafka(8)).send();
    powerOfTwo.assertRefused("was written by");

    new Move(new Traffic(8, Map.of()).add(900, java(6)).send(), "-n 12").assertRefused("--scheme");
    new Move(new Traffic(1, Map.of()).add(50, java(1)).send(), "-n 2").assertRefused("--scheme");
  }

  @Test
  void hashesWindowedKeysWithoutTheirWindow() {
    Traffic source = new Traffic(6, Map.of());
    for (int i = 0; i < 600; i++) {
      byte[] inner = ("user-" + i % 200).getBytes(UTF_8);
      byte[] key = ByteBuffer.allocate(inner.length + 8).put(inner).putLong(i * 60_000L).array();
      source.add(java(6).applyAsInt(inner), source.clock() + i, key, new byte[1]);
    }
    Move move = new Move(source.send(), "-n 9 --scheme murmur2");

    move.execute();

    assertThat(move.copies())
        .hasSize(600)
        .allMatch(
            r -> r.partition() == java(9).applyAsInt(Arrays.copyOf(r.key(), r.key().length - 8)));
  }

  @Test
  void thePlanLeadsToAShortPauseAndAChangelogBackToItsName() {
    Traffic source = new Traffic(2, Map.of()).add(100, java(2)).send();
    String changelog = SharedBroker.uniqueName("app") + "-store-changelog";
    source.sandbox.createTopic(changelog, 2);
    Move streams =
        new Move(
            new Traffic(source.sandbox, changelog, 1).add(100, java(2)).send(),
            "-n 3 --scheme murmur2");

    assertThat(InProcess.prose(new Move(source, "-n 3 --scheme murmur2").run("")))
        .containsSubsequence(
            "--precopy --follow --execute",
            "Stop the producers",
            "Block writes",
            "Start the consumers",
            "once more",
            "Then delete");
    assertThat(InProcess.prose(streams.run("--execute")))
        .contains(
            "will never read", "-t %s --to-topic %s -n 3".formatted(streams.target, changelog))
        .doesNotContain("Start the consumers");
  }
}
