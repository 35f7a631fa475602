package dev.kpart.internal.table;

import java.io.Serializable;
import java.util.List;
import java.util.TreeSet;

/** Keeps the items with the smallest rank, whatever order they arrive or are merged in. */
public final class Smallest<T extends Comparable<T>> implements Serializable {
  private record Ranked<T extends Comparable<T>>(long rank, T item)
      implements Comparable<Ranked<T>>, Serializable {
    @Override
    public int compareTo(Ranked<T> other) {
      return rank != other.rank ? Long.compare(rank, other.rank) : item.compareTo(other.item);
    }
  }

  private final int limit;
  private final TreeSet<Ranked<T>> kept = new TreeSet<>();
  private long worst = Long.MAX_VALUE;

  public Smallest(int limit) {
    this.limit = limit;
  }

  /** Returns whether an item of this rank could be kept; ask before making the item. */
  public boolean wants(long rank) {
    return rank <= worst;
  }

  /** Offers an item. Equal ranks are settled by the items' own order. */
  public void add(long rank, T item) {
    kept.add(new Ranked<>(rank, item));
    if (kept.size() > limit) {
      kept.pollLast();
      worst = kept.last().rank();
    }
  }

  public void merge(Smallest<T> other) {
    other.kept.forEach(ranked -> add(ranked.rank(), ranked.item()));
  }

  /** Returns the items kept, smallest rank first. */
  public List<T> items() {
    return kept.stream().map(Ranked::item).toList();
  }
}
