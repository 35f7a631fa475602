package dev.kpart.internal.spill;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** Sorts any number of items: in memory while they fit, then by merging sorted runs from disk. */
public final class Sorter<T> {
  private static final int HEAP_OVERHEAD_BYTES = 80;

  private record Head<T>(T item, Spool<T> rest) {}

  final SpillDirectory directory;
  final Codec<T> codec;
  private final Comparator<T> order;
  private final SpillFile file;
  private final List<Spool<T>> runs = new ArrayList<>();
  private final List<T> items = new ArrayList<>();
  private long heapBytes;

  public Sorter(SpillDirectory directory, Codec<T> codec, Comparator<T> order) {
    this.directory = directory;
    this.codec = codec;
    this.order = order;
    this.file = new SpillFile(directory, 0);
  }

  /** Adds an item, from any thread. */
  public synchronized void add(T item) {
    items.add(item);
    heapBytes += codec.size(item) + HEAP_OVERHEAD_BYTES;
    if (heapBytes > directory.memoryBytes()) {
      spillRun();
    }
  }

  /** Hands over every item in order, which leaves the sorter empty and ready for more. */
  public synchronized void drain(Consumer<T> sink) {
    if (runs.isEmpty()) {
      drainMemory(sink);
      return;
    }
    spillRun();
    PriorityQueue<Head<T>> heads = new PriorityQueue<>((a, b) -> order.compare(a.item, b.item));
    runs.forEach(run -> offerNext(run, heads));
    runs.clear();
    while (!heads.isEmpty()) {
      Head<T> head = heads.remove();
      sink.accept(head.item);
      offerNext(head.rest, heads);
    }
    file.close();
  }

  private void spillRun() {
    Spool<T> run = new Spool<>(file, codec);
    drainMemory(run::add);
    run.seal();
    runs.add(run);
  }

  private void drainMemory(Consumer<T> sink) {
    items.sort(order);
    items.forEach(sink);
    items.clear();
    heapBytes = 0;
  }

  private void offerNext(Spool<T> run, PriorityQueue<Head<T>> heads) {
    T item = run.next();
    if (item != null) {
      heads.add(new Head<>(item, run));
    }
  }
}
