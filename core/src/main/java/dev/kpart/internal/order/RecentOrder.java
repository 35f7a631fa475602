package dev.kpart.internal.order;

import dev.kpart.Key;
import dev.kpart.audit.OrderCheck.Mark;
import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Marks records as they come, in bounded memory: it follows the keys that were written most lately,
 * of any number of topics. Not thread-safe.
 */
public final class RecentOrder {
  private static final int REMEMBERED_RECORDS = 4;
  private static final int BYTES_OF_A_KEY = 2_000;
  private static final int LONGEST_KEY = 200;
  private static final int MOST_COUNTED_KEYS = 10_000;

  /** A partition's log is another one once it has been truncated. */
  private record Place(Object log, Key key) {}

  private final Map<Place, KeyOrder> keys;

  public RecentOrder(long memoryBytes) {
    keys =
        new LinkedHashMap<>(16, 0.75f, true) {
          @Override
          protected boolean removeEldestEntry(Map.Entry<Place, KeyOrder> eldest) {
            return size() > memoryBytes / BYTES_OF_A_KEY;
          }
        };
  }

  public Topic newTopic(RecordField field) {
    return new Topic(field);
  }

  /** One topic's records, and the breaks among them since it was last reset. */
  public final class Topic {
    private final RecordField field;
    private final SequenceField.Reader reader;
    private final Map<Integer, Object> logs = new HashMap<>();
    private final Set<Long> outOfOrderKeys = new HashSet<>();
    private OrderCounts counts = new OrderCounts();
    private long sequenced;

    private Topic(RecordField field) {
      this.field = field;
      reader = new SequenceField(field, null).newReader();
    }

    /** Takes a partition's next record. Returns null if it has no key, or not the field. */
    public @Nullable Mark add(RecordView view) {
      SequencedRecord record = reader.read(view);
      if (record == null) {
        return null;
      }
      sequenced++;
      long hash = TableHash.of(view.keyArray, view.keyOffset, view.keyLength);
      Key key = view.keyLength <= LONGEST_KEY ? record.key() : Key.of(Long.toString(hash));
      KeyOrder order =
          keys.computeIfAbsent(
              new Place(logs.computeIfAbsent(view.partition, unused -> new Object()), key),
              unused -> new KeyOrder(REMEMBERED_RECORDS, false));
      KeyOrder.Break found = order.add(record);
      if (found == null) {
        return Mark.IN_ORDER;
      }
      counts.add(found, hash);
      counts.brokenKeys++;
      counts.alternatingKeys += order.hasAlternatingSenders() ? 1 : 0;
      if (counts.examples(found.clue()).wants(hash)) {
        counts.examples(found.clue()).add(hash, order.around(found));
      }
      if (found.mark() == Mark.OUT_OF_ORDER && outOfOrderKeys.size() < MOST_COUNTED_KEYS) {
        outOfOrderKeys.add(hash);
      }
      return found.mark();
    }

    /** Forgets a partition's keys, whose latest records it no longer has. */
    public void forget(int partition) {
      logs.remove(partition);
    }

    /** Forgets the breaks so far. */
    public void reset() {
      counts = new OrderCounts();
      outOfOrderKeys.clear();
    }

    /** Returns the breaks since then. */
    public OrderFacts facts() {
      return new OrderFacts(
          field, counts.outOfOrderRecords, outOfOrderKeys.size(), counts, true, true, false);
    }

    /** Returns how many records have come, if none of them has had a value to go by. */
    public long recordsWithoutAny() {
      return sequenced == 0 ? reader.lacking + reader.unreadable : 0;
    }
  }
}
