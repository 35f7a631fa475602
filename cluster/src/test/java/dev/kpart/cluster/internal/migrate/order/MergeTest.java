package dev.kpart.cluster.internal.migrate.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.cluster.internal.batches.RecordBuffer;
import dev.kpart.cluster.internal.scan.ConsumedRecord;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.spill.PartitionSpools;
import dev.kpart.internal.spill.SpillDirectory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ordering, with so little memory that every sort spills and fetched records are dropped. */
class MergeTest {
  private static final int PARTITIONS = 5;
  private static final long NOW = 1_000_000_000;

  /** A record, numbered in the true order of writing. */
  private record Written(int id, String key, int partition, long offset, long time) {}

  @TempDir Path directory;

  private final List<Written> source = new ArrayList<>();
  private final long[] ends = new long[PARTITIONS];
  private final List<Written> copied = new ArrayList<>();
  private final Set<String> doubtful = new TreeSet<>();
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void restoresEveryKeysOrderAcrossResumesAndCompaction() {
    for (int i = 0; i < 1500; i++) {
      write("key-" + random.nextInt(i % 2 == 0 ? 1 : 60), random.nextInt(PARTITIONS), i);
    }
    Predicate<Written> survives = record -> record.id % 11 != 0;

    long[] next = new long[PARTITIONS];
    for (int run = 0; run < 3; run++) {
      next = copy(next, Arrays.stream(ends).map(random::nextLong).toArray(), survives);
    }
    assertThat(copied).isNotEmpty();
    next = copy(next, ends, survives);

    assertThat(next).isEqualTo(ends);
    assertThat(copied)
        .containsExactlyInAnyOrderElementsOf(source.stream().filter(survives).toList());
    assertThat(disordered()).isEmpty();
    assertThat(doubtful).isEmpty();
  }

  @Test
  void aWrongTimestampCostsOnlyItsOwnKey() {
    // Before and after a growth, with one record stamped far too late and one far too early.
    for (int i = 0; i < 1200; i++) {
      int key = random.nextInt(80);
      long time = 500_000 + 1000L * i;
      write("key-" + key, key % (i < 600 ? 4 : 5), time);
      switch (i) {
        case 100 -> write("late", 0, 500_000 + 1000L * 1150);
        case 300 -> write("early", 2, time);
        case 900 -> write("early", 3, 0);
        case 1100 -> write("late", 1, time);
        default -> {}
      }
    }

    copy(new long[PARTITIONS], ends, record -> true);

    assertThat(copied).containsExactlyInAnyOrderElementsOf(source);
    assertThat(doubtful).containsExactly("early", "late");
    assertThat(disordered()).isSubsetOf(doubtful);
  }

  @Test
  void withRandomTimestampsEveryKeyIsInTimeOrderOrDoubtful() {
    for (int i = 0; i < 600; i++) {
      write("key-" + random.nextInt(300), random.nextInt(PARTITIONS), random.nextInt(500));
    }

    copy(new long[PARTITIONS], ends, record -> true);

    assertThat(copied).containsExactlyInAnyOrderElementsOf(source);
    for (int i = 0; i < copied.size(); i++) {
      Written earlier = copied.get(i);
      for (Written later : copied.subList(i + 1, copied.size())) {
        if (later.partition == earlier.partition) {
          assertThat(later.offset).isGreaterThan(earlier.offset);
        } else if (later.key.equals(earlier.key) && later.time <= earlier.time) {
          assertThat(doubtful).contains(later.key);
        }
      }
    }
  }

  private void write(String key, int partition, long time) {
    // Markers and aborted records leave gaps.
    source.add(new Written(source.size(), key, partition, ends[partition], time));
    ends[partition] += 1 + random.nextInt(2);
  }

  /** One run: the survey sees every record left, and the copy only those that survive. */
  private long[] copy(long[] from, long[] limits, Predicate<Written> survives) {
    Consumer<Doubt> doubts = doubt -> doubtful.add(doubt.key().text());
    try (SpillDirectory spillDirectory = new SpillDirectory(directory, 1500)) {
      Histories histories = new Histories(spillDirectory, PARTITIONS);
      source.stream()
          .filter(record -> record.offset >= from[record.partition])
          .forEach(r -> histories.add(Key.of(r.key), r.partition, r.offset, r.time, false));
      try (PartitionSpools<Wait> waits = histories.finish(NOW, doubts)) {
        Merge merge = new Merge(from, waits, waiting -> fetch(waiting, survives), 60);
        merge.copyBelow(limits, record -> copied.add(source.get((int) record.time)), doubts);
        return merge.next();
      }
    }
  }

  private void fetch(List<PartitionCursor> waiting, Predicate<Written> survives) {
    PartitionCursor cursor = waiting.get(random.nextInt(waiting.size()));
    long to = Math.min(ends[cursor.partition()], cursor.fetchedTo() + random.nextInt(12));
    RecordBuffer records = new RecordBuffer(0);
    source.stream()
        .filter(
            r ->
                r.partition == cursor.partition()
                    && r.offset >= cursor.fetchedTo()
                    && r.offset < to)
        .filter(survives)
        // The time stands for the record's id.
        .forEach(r -> records.add(new ConsumedRecord(), r.offset, r.id));
    cursor.fill(records, to);
  }

  private Set<String> disordered() {
    Map<String, Integer> last = new HashMap<>();
    Set<String> keys = new TreeSet<>();
    for (Written record : copied) {
      if (last.getOrDefault(record.key, -1) > record.id) {
        keys.add(record.key);
      }
      last.put(record.key, record.id);
    }
    return keys;
  }
}
