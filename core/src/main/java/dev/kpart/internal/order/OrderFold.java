package dev.kpart.internal.order;

import dev.kpart.Key;
import dev.kpart.audit.OrderCheck;
import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.spill.Sorter;
import dev.kpart.internal.spill.SpillDirectory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts the breaks in shards of records, for one thread. */
public final class OrderFold {
  /** How far back in a key a record that is sent again is recognised. */
  private static final int REMEMBERED_RECORDS = 50_000;

  /** Records take about so many times their bytes on the heap. */
  private static final int HEAP_FACTOR = 6;

  private final OrderCounts counts = new OrderCounts();
  private final KeyOrder order;
  private final SpillDirectory directory;
  private final long memoryBytes;
  private final Consumer<KeyOrder.Break> broken;

  // Of the key in hand:
  private @Nullable SequencedRecord previous;
  private Gaps gaps = new Gaps();
  private long rank;
  private long values;
  private KeyOrder.@Nullable Break worst;
  private boolean alternates;
  private boolean isSplit;
  private boolean hasRestarted;
  private final List<KeyOrder.Break> toShow = new ArrayList<>();
  private final Set<Clue> cluesShown = EnumSet.noneOf(Clue.class);

  public OrderFold(boolean isTimestamp, SpillDirectory directory, long memoryBytes) {
    this(isTimestamp, directory, memoryBytes, found -> {});
  }

  /** Passes on each key's latest record that is out of order, or else its latest repeated one. */
  OrderFold(
      boolean isTimestamp,
      SpillDirectory directory,
      long memoryBytes,
      Consumer<KeyOrder.Break> broken) {
    this.broken = broken;
    order = new KeyOrder(REMEMBERED_RECORDS, isTimestamp);
    this.directory = directory;
    this.memoryBytes = memoryBytes;
  }

  /** Takes all the runs of one shard, in any order. */
  public void addShard(Iterator<byte[]> runs) {
    List<SequencedRecord> records = new ArrayList<>();
    long bytes = 0;
    while (runs.hasNext() && HEAP_FACTOR * bytes < memoryBytes) {
      byte[] run = runs.next();
      bytes += run.length;
      decode(run, records::add);
    }
    if (runs.hasNext()) {
      // A hot key's shard can be as large as the topic.
      Sorter<SequencedRecord> sorter =
          new Sorter<>(directory, SequencedRecord.CODEC, SequencedRecord.BY_KEY_AND_PLACE);
      records.forEach(sorter::add);
      records.clear();
      runs.forEachRemaining(run -> decode(run, sorter::add));
      sorter.drain(this::add);
    } else {
      addSorted(records);
    }
    endKey();
  }

  public OrderCounts counts() {
    return counts;
  }

  /** Chains each key's records by its hash, which leaves them mostly in order already. */
  private void addSorted(List<SequencedRecord> records) {
    int[] firsts = new int[Integer.highestOneBit(records.size() | 1)];
    int[] nexts = new int[records.size() + 1];
    for (int number = records.size(); number > 0; number--) {
      Key key = records.get(number - 1).key();
      int chain = (int) (TableHash.of(key.bytes(), 0, key.length()) >>> 32) & (firsts.length - 1);
      nexts[number] = firsts[chain];
      firsts[chain] = number;
    }
    List<SequencedRecord> alike = new ArrayList<>();
    for (int first : firsts) {
      for (int number = first; number > 0; number = nexts[number]) {
        alike.add(records.get(number - 1));
      }
      alike.sort(SequencedRecord.BY_KEY_AND_PLACE);
      alike.forEach(this::add);
      alike.clear();
    }
  }

  private void add(SequencedRecord record) {
    if (previous == null || !previous.key().equals(record.key())) {
      endKey();
      rank = TableHash.of(record.key().bytes(), 0, record.key().length());
    } else if (previous.partition() != record.partition()) {
      endPartition();
      isSplit = true;
    } else if (previous.offset() == record.offset()) {
      // Dumps that overlap hold a record twice.
      return;
    }
    previous = record;
    KeyOrder.Break found = order.add(record);
    if (record.sequence() != null) {
      counts.sequenced++;
      values++;
      gaps.add(record.sequence());
    }
    if (found != null) {
      counts.add(found, rank);
      worst = isOutOfOrder(found) || !isOutOfOrder(worst) ? found : worst;
      if (counts.examples(found.clue()).wants(rank) && cluesShown.add(found.clue())) {
        toShow.add(found);
      }
    }
    if (!toShow.isEmpty()) {
      show(order::hasShownAllAfter);
    }
    if (record.restarts()) {
      gaps.end();
      hasRestarted = true;
    }
  }

  private void endPartition() {
    show(any -> true);
    alternates |= worst != null && order.hasAlternatingSenders();
    order.clear();
  }

  private void endKey() {
    if (previous == null) {
      return;
    }
    endPartition();
    gaps.end();
    // Which life of a key a number belongs to cannot be told across partitions.
    if (!(isSplit && hasRestarted)) {
      counts.stepsOfOne += gaps.stepsOfOne;
      counts.longerSteps += gaps.longerSteps;
      counts.missing += gaps.missing;
      if (gaps.missing > 0 && counts.keysWithGaps.wants(rank)) {
        counts.keysWithGaps.add(rank, previous.key());
      }
    }
    counts.comparedKeys += values > 1 ? 1 : 0;
    counts.outOfOrderKeys += isOutOfOrder(worst) ? 1 : 0;
    if (worst != null) {
      counts.brokenKeys++;
      broken.accept(worst);
    }
    counts.alternatingKeys += alternates ? 1 : 0;
    previous = null;
    gaps = new Gaps();
    values = 0;
    cluesShown.clear();
    worst = null;
    alternates = false;
    isSplit = false;
    hasRestarted = false;
  }

  private static boolean isOutOfOrder(KeyOrder.@Nullable Break found) {
    return found != null && found.mark() == OrderCheck.Mark.OUT_OF_ORDER;
  }

  private void show(Predicate<SequencedRecord> isReady) {
    toShow.removeIf(
        found -> {
          boolean ready = isReady.test(found.record());
          if (ready) {
            counts.examples(found.clue()).add(rank, order.around(found));
          }
          return ready;
        });
  }

  private static void decode(byte[] run, Consumer<SequencedRecord> sink) {
    for (ByteBuffer rest = ByteBuffer.wrap(run); rest.hasRemaining(); ) {
      sink.accept(SequencedRecord.CODEC.read(rest));
    }
  }
}
