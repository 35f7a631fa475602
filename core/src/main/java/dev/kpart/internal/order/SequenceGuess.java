package dev.kpart.internal.order;

import dev.kpart.Key;
import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Looks for a field that rises within nearly every key, in the first few records of a few keys.
 * Which ones depends on the records alone, and not on the order in which threads bring them.
 */
public final class SequenceGuess {
  private static final int KEYS = 64;
  private static final int RECORDS_OF_A_KEY = 8;
  private static final int LARGEST_RECORD = 16 << 10;
  private static final int FEWEST_KEYS = 5;
  private static final double NEARLY_ALL = 0.85;
  private static final Pattern NAMED_SO = Pattern.compile("(?i)version|seq|lsn|revision");

  /** The lowest hashes, each with its first records by offset. */
  private final TreeMap<Long, TreeMap<Long, RecordView>> sample = new TreeMap<>();

  private long highestHash = Long.MAX_VALUE;

  /** Returns one thread's way in. */
  public RecordVisitor newVisitor() {
    return new Visitor();
  }

  /** Takes a function that gives a record's fields by their labels, and returns the best label. */
  public Optional<String> best(Function<RecordView, Map<String, Key>> fields) {
    // Rising steps, steps of one, all steps, and keys with a step.
    Map<String, long[]> steps = new TreeMap<>();
    for (TreeMap<Long, RecordView> records : sample.values()) {
      Map<String, Sequence> before = new HashMap<>();
      Set<String> stepped = new HashSet<>();
      for (RecordView record : records.values()) {
        fields
            .apply(record)
            .forEach(
                (label, value) -> {
                  Sequence now = Sequence.parse(value);
                  Sequence last = now == null ? null : before.put(label, now);
                  if (now != null && last != null) {
                    long[] of = steps.computeIfAbsent(label, unused -> new long[4]);
                    of[0] += now.compareTo(last) > 0 ? 1 : 0;
                    of[1] += now.isWhole() && now.whole() == last.whole() + 1 ? 1 : 0;
                    of[2]++;
                    of[3] += stepped.add(label) ? 1 : 0;
                  }
                });
      }
    }
    return steps.entrySet().stream()
        .filter(
            field ->
                field.getValue()[3] >= FEWEST_KEYS
                    && field.getValue()[2] >= 2 * FEWEST_KEYS
                    && field.getValue()[0] >= NEARLY_ALL * field.getValue()[2])
        .max(
            Comparator.<Map.Entry<String, long[]>, Boolean>comparing(
                    field -> 2 * field.getValue()[1] > field.getValue()[2])
                .thenComparing(field -> NAMED_SO.matcher(field.getKey()).find()))
        .map(Map.Entry::getKey);
  }

  /** Returns the offset below which more of the key's records are wanted. */
  private long add(long hash, RecordView record) {
    TreeMap<Long, RecordView> records = sample.computeIfAbsent(hash, unused -> new TreeMap<>());
    records.put(record.offset, record.copy());
    if (records.size() > RECORDS_OF_A_KEY) {
      records.pollLastEntry();
    }
    if (sample.size() > KEYS) {
      sample.pollLastEntry();
      highestHash = sample.lastKey();
    }
    return records.size() < RECORDS_OF_A_KEY ? Long.MAX_VALUE : records.lastKey();
  }

  private final class Visitor implements RecordVisitor {
    /** A hot key must not take the lock for each of its records. */
    private final Map<Long, Long> wantedBelow = new HashMap<>();

    /** A copy, which may be too high. */
    private long highest = Long.MAX_VALUE;

    @Override
    public void accept(RecordView record) {
      if (record.keyLength > 0 && record.valueLength <= LARGEST_RECORD) {
        long hash =
            TableHash.with(
                TableHash.of(record.keyArray, record.keyOffset, record.keyLength),
                record.partition);
        if (hash <= highest) {
          offer(hash, record);
        }
      }
    }

    private void offer(long hash, RecordView record) {
      if (record.offset < wantedBelow.getOrDefault(hash, Long.MAX_VALUE)) {
        synchronized (sample) {
          if (hash <= highestHash) {
            wantedBelow.put(hash, add(hash, record));
          }
          highest = highestHash;
        }
      }
    }
  }
}
