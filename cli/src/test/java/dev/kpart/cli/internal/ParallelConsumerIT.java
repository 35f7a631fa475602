package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import io.confluent.parallelconsumer.ParallelConsumerOptions;
import io.confluent.parallelconsumer.ParallelStreamProcessor;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Confluent's Parallel Consumer commits the offsets that it has finished as metadata, and skips
 * them.
 */
@Tag("slow")
class ParallelConsumerIT {
  private final String group = SharedBroker.uniqueName("parallel");

  @Test
  void processesEveryNewRecordAfterAMigration() {
    Traffic source = new Traffic(2, Map.of()).add(300, java(2)).send();
    Set<Long> finished = ConcurrentHashMap.newKeySet();
    consume(
        source.topic,
        finished,
        record -> record.partition() == 0 && record.offset() == 3,
        () -> finished.size() == 299);
    assertThat(MigrationChecker.committed(source.sandbox, group).values())
        .filteredOn(commit -> !commit.metadata().isEmpty())
        .hasSize(1);

    Move move = new Move(source, "-n 4 --scheme java --group " + group);
    assertThat(findings(move.execute())).contains("commit-metadata");
    Traffic target =
        new Traffic(source.sandbox, move.target, 2).numberedFrom(300).add(600, java(4)).send();

    consume(target.topic, finished, record -> false, () -> finished.size() == 900);
  }

  private void consume(
      String topic,
      Set<Long> finished,
      Predicate<ConsumerRecord<byte[], byte[]>> fails,
      BooleanSupplier enough) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            SharedBroker.bootstrapServers(),
            "group.id",
            group,
            "enable.auto.commit",
            false,
            "auto.offset.reset",
            "earliest");
    var options =
        ParallelConsumerOptions.<byte[], byte[]>builder()
            .consumer(
                new KafkaConsumer<>(
                    settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()))
            .ordering(ParallelConsumerOptions.ProcessingOrder.UNORDERED)
            .commitMode(ParallelConsumerOptions.CommitMode.PERIODIC_CONSUMER_SYNC)
            .commitInterval(Duration.ofMillis(100))
            .build();
    try (var processor = ParallelStreamProcessor.createEosStreamProcessor(options)) {
      processor.subscribe(List.of(topic));
      processor.poll(
          context -> {
            var record = context.getSingleConsumerRecord();
            if (fails.test(record)) {
              throw new IllegalStateException("this record stays unfinished");
            }
            finished.add(ByteBuffer.wrap(record.headers().lastHeader("id").value()).getLong());
          });
      Await.until("every record is processed", enough::getAsBoolean);
    }
  }
}
