package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.scan.Extent;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.KafkaRelease;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.replica.RackAwareReplicaSelector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The batch reader beside Kafka's consumer, where leaders change and logs are rewritten. */
@Tag("slow")
class BatchReaderIT {
  @ParameterizedTest
  @EnumSource(names = {"V3_9_1", "V4_3_1"})
  void followsLeadersAndReadsCompactedLogs(KafkaRelease release) throws IOException {
    try (Sandbox sandbox =
        release
            .builder()
            .threeBrokers()
            .property("broker.session.timeout.ms", "3000")
            .property("broker.heartbeat.interval.ms", "500")
            .property("replica.selector.class", RackAwareReplicaSelector.class.getName())
            .start()) {
      ReaderComparison compacted =
          new ReaderComparison(
                  sandbox,
                  0,
                  Map.of(
                      "cleanup.policy",
                      "compact",
                      "segment.ms",
                      "100",
                      "min.cleanable.dirty.ratio",
                      "0"))
              .write();
      awaitCompaction(sandbox, compacted.topic);
      compacted.assertSameRecords();

      for (int seed = 0; seed < ReaderComparison.SEEDS; seed++) {
        int broker = seed % 3;
        ReaderComparison topic = new ReaderComparison(sandbox, seed, Map.of()).write();
        topic.assertSameRecords(() -> sandbox.kill(broker));
        sandbox.restart(broker);
      }
      if (release == KafkaRelease.V4_3_1) {
        readsFromTheReplicaInItsRack(sandbox);
        refusesALogThatWasTruncatedUnderIt(sandbox);
      }
    }
  }

  @Test
  void aLibraryUserWithAnOlderClientStillGetsAnAnswer(@TempDir Path directory) throws IOException {
    Traffic topic =
        new Traffic(6, Map.of()).add(500, Traffic.java(6)).add(500, Traffic.librdkafka(6)).send();
    String older =
        Stream.of(
                Files.readString(Programs.root().resolve("testkit/brokers/3.9.1/target/classpath"))
                    .split(File.pathSeparator))
            .filter(jar -> jar.endsWith("kafka-clients-3.9.1.jar"))
            .findFirst()
            .orElseThrow();
    String others;
    try (Stream<Path> jars = Files.list(Run.launcher().resolve("../../lib").normalize())) {
      others =
          jars.map(Path::toString)
              .filter(
                  jar ->
                      jar.matches(
                          ".*/(kpart-(core|codecs|cluster)|jackson|slf4j|lz4|zstd|snappy)[^/]*\\.jar"))
              .collect(Collectors.joining(File.pathSeparator));
    }
    Path program =
        Files.writeString(
            directory.resolve("Main.java"),
            """
            class Main {
              public static void main(String[] args) {
                var audit = dev.kpart.cluster.LiveAudit.of(java.util.Map.of("bootstrap.servers", args[0])).timeout(java.time.Duration.ofMinutes(1)).report(args[1]);
                System.out.println(org.apache.kafka.common.utils.AppInfoParser.getVersion());
                System.out.println(audit.records() + " " + audit.findings().get(0).code());
              }
            }
            """);

    Run.Result result =
        Run.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                older + File.pathSeparator + others,
                program.toString(),
                SharedBroker.bootstrapServers(),
                topic.topic)
            .finish();

    assertThat(result.expectExit(0).out().lines()).containsExactly("3.9.1", "1000 mixed-schemes");
  }

  /** Once the oldest offsets are gone, the cleaner has been; equal reads show that it has ended. */
  private static void awaitCompaction(Sandbox sandbox, String topic) {
    AtomicLong before = new AtomicLong();
    Await.until(
        topic + " is compacted",
        () -> {
          var records = MigrationChecker.read(sandbox, topic, "read_committed");
          return before.getAndSet(records.size()) == records.size()
              && records.stream().noneMatch(record -> record.offset() == 0);
        });
  }

  /** The leader's copy is damaged on its disk, so a read shows which replica it came from. */
  private static void readsFromTheReplicaInItsRack(Sandbox sandbox) throws IOException {
    NewTopic racked =
        new NewTopic("racked", Map.of(0, List.of(0, 1, 2)))
            .configs(Map.of("min.insync.replicas", "3"));
    Sandbox.get(sandbox.admin().createTopics(List.of(racked)).all());
    fill(sandbox, "racked", 20);
    try (RandomAccessFile log =
        new RandomAccessFile(
            sandbox.logDirectory(0, "racked", 0).resolve("0".repeat(20) + ".log").toFile(), "rw")) {
      log.seek(log.length() - 2);
      log.write(0x55);
    }

    assertThatThrownBy(() -> countFrom(sandbox, "rack-0")).hasMessageContaining("damaged");
    assertThat(countFrom(sandbox, "rack-2")).isEqualTo(20);
    sandbox.stop(2);
    assertThatThrownBy(() -> countFrom(sandbox, "rack-2")).hasMessageContaining("damaged");
    sandbox.restart(2);
  }

  private static long countFrom(Sandbox sandbox, String rack) {
    AtomicLong records = new AtomicLong();
    try (Connection connection =
        Connection.open(
            sandbox.bootstrapServers(), Map.of("client.rack", rack), Duration.ofMinutes(1))) {
      TopicInfo topic = connection.describe("racked");
      new RangeReader(connection)
          .partitionFetchBytes(1)
          .scan(
              topic,
              Extent.of(connection, topic, ScanRange.ALL).ranges(),
              () -> record -> records.incrementAndGet());
    }
    return records.get();
  }

  /**
   * Broker 1 misses the records that are being read, and then becomes the leader and gets others.
   */
  private static void refusesALogThatWasTruncatedUnderIt(Sandbox sandbox) {
    NewTopic unclean =
        new NewTopic("unclean", Map.of(0, List.of(0, 1)))
            .configs(Map.of("min.insync.replicas", "1", "unclean.leader.election.enable", "true"));
    Sandbox.get(sandbox.admin().createTopics(List.of(unclean)).all());
    fill(sandbox, "unclean", 1);
    sandbox.stop(1);
    fill(sandbox, "unclean", 200);
    AtomicBoolean struck = new AtomicBoolean();

    try (Connection connection = Connection.open(sandbox.bootstrapServers())) {
      TopicInfo topic = connection.describe("unclean");
      List<OffsetRange> ranges = Extent.of(connection, topic, ScanRange.ALL).ranges();
      RecordVisitor reader =
          record -> {
            if (record.offset > 20 && !struck.getAndSet(true)) {
              sandbox.stop(0);
              sandbox.restart(1);
              fill(sandbox, "unclean", 200);
            }
          };
      assertThatThrownBy(
              () ->
                  new RangeReader(connection)
                      .partitionFetchBytes(1)
                      .scan(topic, ranges, () -> reader))
          .isInstanceOf(IncompleteException.class)
          .hasCauseInstanceOf(LogTruncationException.class)
          .hasMessageContaining("truncation");
    }
  }

  private static void fill(Sandbox sandbox, String topic, int records) {
    try (var producer = sandbox.producer(Map.of("batch.size", 0, "enable.idempotence", false))) {
      assertThat(
              IntStream.range(0, records)
                  .mapToObj(i -> producer.send(new ProducerRecord<>(topic, new byte[1])))
                  .toList())
          .allSatisfy(Future::get);
    }
  }
}
