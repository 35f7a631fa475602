package dev.kpart.internal.table;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Keeps the items with the smallest rank, whatever order they arrive or are merged in. */
public final class Smallest<T extends Comparable<T>> implements Serializable {
  private record Ranked<T extends Comparable<T>>(long rank, T item, int bytes)
      implements Comparable<Ranked<T>>, Serializable {
    @Override
    public int compareTo(Ranked<T> other) {
      return rank != other.rank ? Long.compare(rank, other.rank) : item.compareTo(other.item);
    }
  }

  private final int limit;
  private final TreeSet<Ranked<T>> kept = new TreeSet<>();
  private long freeBytes;

  /**
   * Nothing after it is kept, however small, or the result would depend on the order of arrival.
   */
  private @Nullable Ranked<T> firstDropped;

  public Smallest(int limit) {
    this(limit, Long.MAX_VALUE);
  }

  /** Keeps fewer than the limit where more would exceed so many bytes, but at least one. */
  public Smallest(int limit, long bytes) {
    this.limit = limit;
    this.freeBytes = bytes;
  }

  /** Returns whether an item of this rank could be kept; ask before making the item. */
  public boolean wants(long rank) {
    return firstDropped == null || rank <= firstDropped.rank();
  }

  /** Offers an item. Equal ranks are settled by the items' own order. */
  public void add(long rank, T item) {
    add(rank, item, 0);
  }

  public void add(long rank, T item, int bytes) {
    Ranked<T> ranked = new Ranked<>(rank, item, bytes);
    if (precedesDropped(ranked) && kept.add(ranked)) {
      freeBytes -= bytes;
    }
    while (kept.size() > limit || (freeBytes < 0 && kept.size() > 1)) {
      dropFrom(kept.last());
    }
  }

  public void merge(Smallest<T> other) {
    if (other.firstDropped != null && precedesDropped(other.firstDropped)) {
      dropFrom(other.firstDropped);
    }
    other.kept.forEach(ranked -> add(ranked.rank(), ranked.item(), ranked.bytes()));
  }

  /** Returns the items kept, smallest rank first. */
  public List<T> items() {
    return kept.stream().map(Ranked::item).toList();
  }

  private boolean precedesDropped(Ranked<T> ranked) {
    return firstDropped == null || ranked.compareTo(firstDropped) < 0;
  }

  private void dropFrom(Ranked<T> first) {
    firstDropped = first;
    while (!kept.isEmpty() && !precedesDropped(kept.last())) {
      freeBytes += requireNonNull(kept.pollLast()).bytes();
    }
  }
}
