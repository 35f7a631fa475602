package dev.kpart.internal.repair;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.internal.table.KeyRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Follows some keys while their tombstones are written. Kafka cannot write on a condition, so a
 * tombstone may land on a key that has just been created again. Its live value then goes after each
 * such tombstone, and a reader ends with it in whatever order it reads the partitions. Nothing is
 * written to any other partition, where it could replace a still newer value.
 */
public final class Recreations {
  /** A record to write after a key's tombstone; without a value, the key was deleted once more. */
  public record PutBack(
      Key key, int partition, @Nullable Key value, List<RecordView.Header> headers) {}

  private record Newest(
      int partition, long time, @Nullable Key value, List<RecordView.Header> headers) {}

  private final Map<Key, List<Integer>> tombstones = new HashMap<>();
  private final Map<Key, Newest> gained = new TreeMap<>();
  private final Map<Key, Entry> recreated = new TreeMap<>();
  private final Set<Key> atRisk = new HashSet<>();

  public Recreations(List<Entry> written) {
    written.forEach(
        entry ->
            tombstones
                .computeIfAbsent(entry.key(), unused -> new ArrayList<>())
                .add(entry.partition()));
  }

  /** Takes a committed record that the topic has gained, in its partition's order. */
  public void gained(RecordView record) {
    Key key = watched(record);
    if (key != null) {
      gained.merge(
          key,
          new Newest(record.partition, record.time, record.value(), List.copyOf(record.headers())),
          (old, next) -> old.partition == next.partition || old.time <= next.time ? next : old);
    }
  }

  /**
   * Takes a record that an open transaction hides. It may never commit, so it cannot be put back.
   */
  public void hidden(RecordView record) {
    Key key = watched(record);
    if (key != null && (record.valueLength >= 0 || recreated.containsKey(key))) {
      recreated.putIfAbsent(key, new Entry(key, record.partition, RepairReport.Action.RECREATED));
      atRisk.add(key);
    }
  }

  /** Returns what the records since the last call make necessary. */
  public List<PutBack> due() {
    List<PutBack> due = new ArrayList<>();
    gained.forEach(
        (key, newest) -> {
          if (newest.value != null) {
            recreated.putIfAbsent(
                key, new Entry(key, newest.partition, RepairReport.Action.RECREATED));
          }
          if (recreated.containsKey(key)) {
            requireNonNull(tombstones.get(key))
                .forEach(
                    partition ->
                        due.add(new PutBack(key, partition, newest.value, newest.headers)));
          }
        });
    gained.clear();
    return due;
  }

  /** Takes what was put back last, if nobody has looked since whether it is still the newest. */
  public void unchecked(List<PutBack> last) {
    last.forEach(putBack -> atRisk.add(putBack.key()));
  }

  /** Returns each key that got a value meanwhile, in order. */
  public List<Entry> recreated() {
    return List.copyOf(recreated.values());
  }

  /** Counts those of them of which a reader may not end with the live value. */
  public int atRisk() {
    return atRisk.size();
  }

  private @Nullable Key watched(RecordView record) {
    Key key = record.key();
    return key != null
            && tombstones.containsKey(key)
            && record.lastHeader(Key.of(KeyRows.REPAIR_HEADER)) == null
        ? key
        : null;
  }
}
