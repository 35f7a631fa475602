package dev.kpart.cluster.internal.repair;

import dev.kpart.Key;
import dev.kpart.cluster.internal.migrate.spill.Codec;
import dev.kpart.cluster.internal.migrate.spill.Scratch;
import dev.kpart.cluster.internal.migrate.spill.Sorter;
import dev.kpart.internal.migrate.RepairReport.Action;
import dev.kpart.internal.migrate.RepairReport.Entry;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Finds the repaired keys that got a value during the repair, however many keys there are. */
final class Recreations {
  private static final List<Action> ACTIONS = List.of(Action.values());

  static final Codec<Entry> CODEC =
      new Codec<>() {
        @Override
        public int size(Entry item) {
          return 2 * Integer.BYTES + item.key().length();
        }

        @Override
        public void write(Entry item, ByteBuffer to) {
          to.putInt(ACTIONS.indexOf(item.action()));
          to.putInt(item.partition()).put(item.key().bytes());
        }

        @Override
        public Entry read(ByteBuffer from) {
          Action action = ACTIONS.get(from.getInt());
          int partition = from.getInt();
          return new Entry(Codec.restAsKey(from), partition, action);
        }
      };

  private final Sorter<Entry> entries;
  private @Nullable Key repaired;
  private long count;

  Recreations(Scratch scratch) {
    entries =
        new Sorter<>(scratch, CODEC, Comparator.comparing(Entry::key).thenComparing(Entry::action));
  }

  void diagnosed(Entry entry) {
    if (entry.action() == Action.TOMBSTONE) {
      entries.add(entry);
    }
  }

  /** Takes a record that was written after the topic was diagnosed. */
  void gained(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    ByteBuffer key = record.key();
    if (key != null && record.value() != null) {
      Key copy = Key.of(key.array(), key.arrayOffset() + key.position(), key.remaining());
      entries.add(new Entry(copy, record.partition(), Action.RECREATED));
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
