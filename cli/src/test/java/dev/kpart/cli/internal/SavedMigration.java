package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Staging.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Puts a migration on the shared broker as a release left it, offset for offset. */
final class SavedMigration implements AutoCloseable {
  private static final List<String> ROLES = List.of("source", "target", "state");
  private static final String NULL = "\\N";

  /** What that release itself reported when it went on from there. */
  final JsonNode releasedReport;

  private final Path folder;
  private final JsonNode cluster;
  private final Map<String, String> newTopicIds = new HashMap<>();
  private final Producer<byte[], byte[]> releasedRun;

  /** A line of a log: a record, or a transaction's marker. */
  private record Entry(String topic, List<String> cells) {
    int partition() {
      return Integer.parseInt(cells.get(0));
    }

    long offset() {
      return Long.parseLong(cells.get(1));
    }

    String kind() {
      return cells.get(2);
    }
  }

  SavedMigration(String release, String name) throws Exception {
    folder = Programs.root().resolve(Path.of("testdata", "release-" + release, "migrations", name));
    cluster = json("cluster.json");
    releasedReport = json("report.json");
    ROLES.forEach(this::createTopic);
    releasedRun =
        SharedBroker.get()
            .producer(
                Map.of(
                    "transactional.id",
                    topic("state"),
                    "transaction.timeout.ms",
                    600_000,
                    "linger.ms",
                    0));
    releasedRun.initTransactions();
    replayLogs();
    cluster
        .get("groups")
        .forEachEntry(
            (group, topics) ->
                topics.forEachEntry((topic, offsets) -> commit(group, topic, offsets)));
  }

  /** The name of the "source", the "target" or the "state" topic. */
  String topic(String role) {
    return cluster.get("topics").get(role).get("name").asText();
  }

  /** Runs the same command again, with the present code. */
  Run.Result resume(String moreFlags) {
    String line = "%s -b %s --timeout 2m --settle 0s --execute --format json" + moreFlags;
    return InProcess.typed(
        line.formatted(cluster.get("command").asText(), SharedBroker.bootstrapServers()));
  }

  @Override
  public void close() {
    releasedRun.close(Duration.ZERO);
  }

  private void createTopic(String role) {
    JsonNode saved = cluster.get("topics").get(role);
    Map<String, String> settings = new HashMap<>();
    saved.get("settings").forEachEntry((name, value) -> settings.put(name, value.asText()));
    SharedBroker.get().createTopic(topic(role), saved.get("partitions").asInt(), settings);
    var created =
        Sandbox.get(
            SharedBroker.get().admin().describeTopics(List.of(topic(role))).allTopicNames());
    newTopicIds.put(saved.get("id").asText(), created.get(topic(role)).topicId().toString());
  }

  /** Each marker gets a transaction of its own. Records that no marker follows stay open. */
  private void replayLogs() throws ExecutionException, InterruptedException {
    Map<TopicPartition, List<Entry>> pending = new HashMap<>();
    try (var plain = SharedBroker.get().producer(Map.of("linger.ms", 0))) {
      for (String role : ROLES) {
        for (List<String> cells :
            Manual.read(folder.resolve(role + ".tsv"))
                .lines()
                .skip(1)
                .map(line -> List.of(line.split("\t", -1)))
                .toList()) {
          Entry entry = new Entry(topic(role), cells);
          var partition = new TopicPartition(entry.topic(), entry.partition());
          switch (entry.kind()) {
            case "plain" -> send(plain, List.of(entry));
            case "transactional" ->
                pending.computeIfAbsent(partition, unused -> new ArrayList<>()).add(entry);
            case "commit" -> commitAt(partition, entry.offset(), pending.remove(partition));
            default -> throw new AssertionError("Cannot replay " + entry);
          }
        }
      }
    }
    if (!pending.isEmpty()) {
      releasedRun.beginTransaction();
      send(releasedRun, pending.values().stream().flatMap(List::stream).toList());
    }
  }

  private void commitAt(TopicPartition partition, long marker, List<Entry> records)
      throws ExecutionException, InterruptedException {
    releasedRun.beginTransaction();
    send(releasedRun, records);
    releasedRun.commitTransaction();
    Await.until(
        partition + " has its marker at " + marker,
        () ->
            MigrationChecker.ends(SharedBroker.get(), partition.topic()).get(partition)
                == marker + 1);
  }

  private void send(Producer<byte[], byte[]> producer, List<Entry> records)
      throws ExecutionException, InterruptedException {
    for (Entry entry : records) {
      assertThat(producer.send(record(entry)).get().offset())
          .as("%s", entry)
          .isEqualTo(entry.offset());
    }
  }

  private ProducerRecord<byte[], byte[]> record(Entry entry) {
    List<String> cells = entry.cells();
    String value = cells.get(5);
    for (var id : newTopicIds.entrySet()) {
      value = value.replace(id.getKey(), id.getValue());
    }
    var record =
        new ProducerRecord<>(
            entry.topic(),
            entry.partition(),
            Long.valueOf(cells.get(3)),
            bytes(cells.get(4)),
            value.equals(NULL) ? null : bytes(value));
    if (!cells.get(6).equals(NULL)) {
      record
          .headers()
          .add("id", ByteBuffer.allocate(Long.BYTES).putLong(Long.parseLong(cells.get(6))).array());
    }
    return record;
  }

  private static void commit(String group, String topic, JsonNode offsets) {
    Map<Integer, Long> byPartition = new HashMap<>();
    offsets.forEachEntry((p, offset) -> byPartition.put(Integer.valueOf(p), offset.asLong()));
    SharedBroker.commit(group, topic, byPartition);
  }

  private JsonNode json(String file) throws IOException {
    return new ObjectMapper().readTree(Manual.read(folder.resolve(file)));
  }
}
