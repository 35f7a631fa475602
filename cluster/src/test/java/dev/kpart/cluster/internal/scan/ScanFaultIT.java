package dev.kpart.cluster.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Progress;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.SharedBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Faults that strike after a scan's first records, on a topic that takes several more fetches. */
class ScanFaultIT {
  private static final int RECORDS = 4_000;
  private static final Duration PATIENT = Duration.ofMinutes(3);

  @Test
  void goesOnAfterARestartButFailsOnADeadBroker() {
    try (Sandbox sandbox = Sandbox.start()) {
      stage(sandbox, "orders");
      CompletableFuture<Boolean> killed = new CompletableFuture<>();
      CompletableFuture<Void> restarted = killed.thenRunAsync(() -> sandbox.restart(0));
      Runnable crash =
          () -> {
            sandbox.kill(0);
            killed.complete(true);
          };
      assertThat(scan(sandbox, "orders", PATIENT, crash)).isEqualTo(RECORDS);
      assertThat(killed).isDone();
      restarted.join();

      assertThatThrownBy(
              () -> scan(sandbox, "orders", Duration.ofSeconds(5), () -> sandbox.kill(0)))
          .isInstanceOf(IncompleteException.class)
          .hasMessageContainingAll("finish reading orders", "no progress for 5 s");
    }
  }

  @Test
  void failsWhenRetentionOvertakesIt() {
    Sandbox sandbox = SharedBroker.get();
    String topic = stage(sandbox, SharedBroker.uniqueName("expiring"));
    var cut = Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(RECORDS - 1));
    assertThatThrownBy(
            () ->
                scan(
                    sandbox,
                    topic,
                    PATIENT,
                    () -> Sandbox.get(sandbox.admin().deleteRecords(cut).all())))
        .isInstanceOf(IncompleteException.class)
        .hasMessageContaining("deleted before they were read");
  }

  @Test
  void failsWhenTheTopicGrowsUnderIt() {
    String topic = SharedBroker.topic("growing", 1);
    SharedBroker.write(topic, List.of("k"));
    assertThatThrownBy(
            () ->
                scan(
                    SharedBroker.get(),
                    topic,
                    PATIENT,
                    () -> SharedBroker.get().growTopic(topic, 2)))
        .isInstanceOf(IncompleteException.class)
        .hasMessageContaining("grown or deleted");
  }

  private static String stage(Sandbox sandbox, String topic) {
    sandbox.createTopic(topic, 1);
    byte[] value = new byte[10_000];
    try (var producer = sandbox.producer(Map.of("batch.size", 500_000))) {
      SharedBroker.send(
          producer,
          IntStream.range(0, RECORDS)
              .mapToObj(i -> new ProducerRecord<>(topic, ("k" + i).getBytes(UTF_8), value))
              .toList());
    }
    return topic;
  }

  /** Returns the number of records read. */
  private static long scan(Sandbox sandbox, String topic, Duration timeout, Runnable fault) {
    AtomicBoolean struck = new AtomicBoolean();
    Progress trigger =
        new Progress() {
          @Override
          public void advance(long units) {
            if (!struck.getAndSet(true)) {
              fault.run();
            }
          }
        };
    try (Connection connection = Connection.open(sandbox.bootstrapServers(), Map.of(), timeout);
        KeyTable table =
            new TopicScan(connection, TableOptions.defaults(text -> null))
                .progress(trigger)
                .read(topic)) {
      return AuditWording.report(AuditFacts.of(table)).records();
    }
  }
}
