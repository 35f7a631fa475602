package dev.kpart.internal.table;

import dev.kpart.Key;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

/**
 * Keeps the keys with the most records; among equals, those with the lowest bytes. In a list of
 * distinct keys all are equal, so a key that loses the tie is turned away without being copied.
 */
public final class TopKeys implements Serializable {
  /** A kept key, with the partition that holds most of its records, and all that hold any. */
  public record Top(
      Key key, long records, int partition, long recordsThere, List<Integer> partitions)
      implements Comparable<Top>, Serializable {
    @Override
    public int compareTo(Top other) {
      return records != other.records
          ? Long.compare(other.records, records)
          : key.compareTo(other.key);
    }
  }

  private final int limit;
  private final TreeSet<Top> kept = new TreeSet<>();
  private long leastRecords = -1;
  private byte[] lastKey = new byte[0];

  public TopKeys(int limit) {
    this.limit = limit;
  }

  /** Offers a key whose records are all on one partition. */
  public void offer(KeyRows key, int partition) {
    long records = key.totalRecords();
    if (wants(key, records)) {
      add(new Top(key.key(), records, partition, records, List.of(partition)));
    }
  }

  /** Offers a key with the partition that holds most of its records. */
  public void offerWhereBusiest(KeyRows key) {
    long records = key.totalRecords();
    if (!wants(key, records)) {
      return;
    }
    int main = 0;
    for (int row = 1; row < key.size(); row++) {
      main = key.records(row) > key.records(main) ? row : main;
    }
    add(new Top(key.key(), records, key.partition(main), key.records(main), key.partitions()));
  }

  private boolean wants(KeyRows key, long records) {
    return records > leastRecords || (records == leastRecords && precedesLast(key));
  }

  public void merge(TopKeys other) {
    other.kept.forEach(this::add);
  }

  /** Returns the keys kept, the busiest first. */
  public List<Top> items() {
    return List.copyOf(kept);
  }

  private boolean precedesLast(KeyRows key) {
    int end = key.offset() + key.length();
    return Arrays.compareUnsigned(key.array(), key.offset(), end, lastKey, 0, lastKey.length) < 0;
  }

  private void add(Top top) {
    kept.add(top);
    if (kept.size() > limit) {
      kept.pollLast();
      leastRecords = kept.last().records();
      lastKey = kept.last().key().bytes();
    }
  }
}
