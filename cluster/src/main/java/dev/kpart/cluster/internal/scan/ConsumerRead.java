package dev.kpart.cluster.internal.scan;

import dev.kpart.cluster.internal.OffsetRange;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads one thread's ranges with Kafka's consumer. */
final class ConsumerRead {
  private ConsumerRead() {}

  static void read(ThreadShare share, RecordListener sink) {
    try (Fetcher fetcher =
        new Fetcher(share.connection(), share.topic(), share.tuning(), share.pollBytes())) {
      KafkaConsumer<ByteBuffer, ByteBuffer> consumer = fetcher.consumer();
      Map<TopicPartition, Cursor> unread = new HashMap<>();
      share
          .ranges()
          .forEach(range -> unread.put(range.partition(), new Cursor(range, share.recordLimit())));
      consumer.assign(unread.keySet());
      share.ranges().forEach(range -> consumer.seek(range.partition(), range.from()));
      while (!unread.isEmpty() && !share.cancelled().getAsBoolean()) {
        ConsumerRecords<ByteBuffer, ByteBuffer> records = fetcher.poll();
        long advanced = 0;
        for (Map.Entry<TopicPartition, Cursor> cursor : unread.entrySet()) {
          advanced +=
              cursor
                  .getValue()
                  .advance(
                      records.records(cursor.getKey()), position(consumer, cursor.getKey()), sink);
          long wanted =
              Math.min(sink.wantedFrom(cursor.getKey().partition()), cursor.getValue().end);
          if (wanted > cursor.getValue().position) {
            cursor.getValue().position = wanted;
            consumer.seek(cursor.getKey(), wanted);
          }
        }
        if (advanced > 0) {
          share.progress().advance(advanced);
          fetcher.progressed();
        }
        if (unread.values().removeIf(Cursor::isDone) && !unread.isEmpty()) {
          // Pausing would keep what was already fetched for a finished partition in memory.
          consumer.assign(unread.keySet());
        }
      }
    }
  }

  /** A range may end in markers or in aborted records, which only the position shows. */
  private static long position(KafkaConsumer<?, ?> consumer, TopicPartition partition) {
    try {
      return consumer.position(partition, Duration.ZERO);
    } catch (TimeoutException whileItChecksANewLeader) {
      return -1;
    }
  }

  /** How far one range has been read. */
  private static final class Cursor {
    private final long end;
    private long position;
    private long recordsLeft;

    Cursor(OffsetRange range, long recordLimit) {
      position = range.from();
      end = range.to();
      recordsLeft = recordLimit;
    }

    /** Returns how many offsets it moved on. */
    long advance(
        List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long next, RecordListener sink) {
      for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
        if (record.offset() < end && recordsLeft-- > 0) {
          sink.accept(record);
        }
      }
      long before = position;
      position = Math.min(Math.max(position, next), end);
      return position - before;
    }

    boolean isDone() {
      return position == end || recordsLeft <= 0;
    }
  }
}
