package dev.kpart.cluster.internal.migrate.spill;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** Sorts any number of items: in memory while they fit, then by merging sorted files. */
public final class Sorter<T> {
  private static final int MOST_OPEN_FILES = 64;
  private static final int HEAP_OVERHEAD_BYTES = 80;

  private record Head<T>(T item, Spool<T> rest) {}

  private final Scratch scratch;
  private final Codec<T> codec;
  private final Comparator<T> order;
  private final Deque<Spool<T>> runs = new ArrayDeque<>();
  private final List<T> items = new ArrayList<>();
  private long heapBytes;

  public Sorter(Scratch scratch, Codec<T> codec, Comparator<T> order) {
    this.scratch = scratch;
    this.codec = codec;
    this.order = order;
  }

  /** Adds an item, from any thread. */
  public synchronized void add(T item) {
    items.add(item);
    heapBytes += codec.size(item) + HEAP_OVERHEAD_BYTES;
    if (heapBytes > scratch.sorterBytes()) {
      addRun(this::drainMemory);
    }
  }

  /** Hands over every item in order, which leaves the sorter empty and ready for more. */
  public synchronized void drain(Consumer<T> sink) {
    if (runs.isEmpty()) {
      drainMemory(sink);
      return;
    }
    addRun(this::drainMemory);
    while (runs.size() > MOST_OPEN_FILES) {
      addRun(this::mergeOldestRuns);
    }
    mergeOldestRuns(sink);
  }

  Spool<T> newSpool() {
    return new Spool<>(scratch, codec);
  }

  private void addRun(Consumer<Consumer<T>> sortedItems) {
    Spool<T> run = newSpool();
    sortedItems.accept(run::add);
    run.seal();
    runs.add(run);
  }

  private void drainMemory(Consumer<T> sink) {
    items.sort(order);
    items.forEach(sink);
    items.clear();
    heapBytes = 0;
  }

  private void mergeOldestRuns(Consumer<T> sink) {
    PriorityQueue<Head<T>> heads = new PriorityQueue<>((a, b) -> order.compare(a.item, b.item));
    for (int i = 0; i < MOST_OPEN_FILES && !runs.isEmpty(); i++) {
      offerNext(runs.remove(), heads);
    }
    while (!heads.isEmpty()) {
      Head<T> head = heads.remove();
      sink.accept(head.item);
      offerNext(head.rest, heads);
    }
  }

  private void offerNext(Spool<T> run, PriorityQueue<Head<T>> heads) {
    T item = run.next();
    if (item != null) {
      heads.add(new Head<>(item, run));
    }
  }
}
