package dev.kpart.cluster.internal.repair;

import dev.kpart.Key;
import dev.kpart.internal.repair.RepairReport.Action;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.internal.spill.Sorter;
import dev.kpart.internal.spill.SpillDirectory;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Finds the repaired keys that got a value during the repair, however many keys there are. */
final class Recreations {
  private final Sorter<Entry> entries;
  private @Nullable Key repaired;
  private long count;

  Recreations(SpillDirectory spillDirectory) {
    entries =
        new Sorter<>(
            spillDirectory,
            new EntryCodec(),
            Comparator.comparing(Entry::key).thenComparing(Entry::action));
  }

  void repaired(Entry tombstone) {
    entries.add(tombstone);
  }

  /** Takes a record that was written after the topic was diagnosed. */
  void gained(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    if (record.key() != null && record.value() != null) {
      entries.add(
          new Entry(Key.of(Utils.toArray(record.key())), record.partition(), Action.RECREATED));
    }
  }

  /** Hands over each such key once, and returns how many there are. */
  long list(Consumer<Entry> sink) {
    entries.drain(
        entry -> {
          if (entry.action() == Action.TOMBSTONE) {
            repaired = entry.key();
          } else if (entry.key().equals(repaired)) {
            repaired = null;
            count++;
            sink.accept(entry);
          }
        });
    return count;
  }
}
