package dev.kpart.internal.order;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.internal.keys.OddKeys;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.TraceFields;
import dev.kpart.internal.table.Tally;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads from records what a check of their order needs. Thread-safe.
 *
 * @param field the one that should rise; null for the records' timestamps
 * @param by the field that names a record's sender; null to look for a header that does
 */
public record SequenceField(@Nullable RecordField field, @Nullable RecordField by) {
  public static final String TIMESTAMP = "timestamp";

  /** Other headers, such as an event's type, also differ between the records of one process. */
  private static final Pattern NAMES_A_SENDER =
      Pattern.compile(
          "(?i)host|pod|instance|service|source|producer|client|sender|origin|node|worker|writer|publisher|region|zone|cluster|(^|[^a-z])(app|application|svc|dc|job)($|[^a-z])");

  private static final Pattern NAMES_A_POSITION =
      Pattern.compile("(?i)offset|partition|seq|lsn|pos$|version|table|type|resource");
  private static final int MOST_HEADERS = 3;
  private static final int LONGEST_VALUE = 80;
  private static final int MOST_NAMES = 1_000;
  private static final Key NOBODY = Key.of("");

  /** Returns a reader for one thread. */
  public Reader newReader() {
    return new Reader();
  }

  /** Turns records into what is kept of them. */
  public final class Reader {
    private final CRC32C checksum = new CRC32C();
    private final Map<Key, Boolean> names = new HashMap<>();
    private List<RecordView.Header> lastHeaders = List.of();
    private Key lastSender = NOBODY;
    private final Tally newestTimes = new Tally();

    /** Records with a key and a value, but without the field. */
    long lacking;

    /** Records whose field is neither a number nor a time, and one such value. */
    long unreadable;

    @Nullable Key unreadableValue;

    /** Returns null for a record that says nothing of order. */
    @Nullable SequencedRecord read(RecordView record) {
      // The empty key and a placeholder stand for many entities.
      if (record.keyLength <= 0
          || OddKeys.isPlaceholder(record.keyArray, record.keyOffset, record.keyLength)
          || (field == null && (record.time < 0 || record.isRepair()))) {
        return null;
      }
      boolean restarts = field != null && record.valueLength < 0;
      Sequence sequence =
          field == null
              ? Sequence.of(Instant.ofEpochMilli(record.time))
              : valueOf(field, record, restarts);
      if (sequence == null && !restarts) {
        return null;
      }
      checksum.reset();
      checksum.update(record.valueArray, record.valueOffset, Math.max(0, record.valueLength));
      return new SequencedRecord(
          requireNonNull(record.key()),
          record.partition,
          record.offset,
          sequence,
          restarts,
          record.time,
          record.batchFirstTime,
          record.batchLastTime,
          record.clientHint != ClientHint.NONE && newest(record) - record.time > Clue.RETRY_MILLIS,
          (int) checksum.getValue(),
          new RecordSender(record.producerId, record.clientHint, sender(record)));
    }

    private long newest(RecordView record) {
      newestTimes.raise(record.partition, record.time);
      return newestTimes.get(record.partition);
    }

    private @Nullable Sequence valueOf(RecordField from, RecordView record, boolean isTombstone) {
      Key value = from.of(record);
      Sequence sequence = value == null ? null : Sequence.parse(value);
      if (value == null) {
        lacking += isTombstone ? 0 : 1;
      } else if (sequence == null) {
        unreadable++;
        unreadableValue =
            unreadableValue == null || value.compareTo(unreadableValue) < 0
                ? value
                : unreadableValue;
      }
      return sequence;
    }

    private Key sender(RecordView record) {
      if (by != null) {
        Key value = by.isSecret() ? null : by.of(record);
        return value == null ? NOBODY : Key.of(by.label() + "=" + value.toString(LONGEST_VALUE));
      }
      List<RecordView.Header> headers = record.headers();
      if (headers.isEmpty()) {
        return NOBODY;
      }
      List<RecordView.Header> naming =
          headers.stream().filter(this::namesASender).limit(MOST_HEADERS).toList();
      if (!naming.equals(lastHeaders)) {
        lastHeaders = naming;
        lastSender =
            Key.of(
                naming.stream()
                    .map(header -> header.name() + "=" + header.value())
                    .collect(Collectors.joining(" ")));
      }
      return lastSender;
    }

    private boolean namesASender(RecordView.Header header) {
      if (names.size() > MOST_NAMES) {
        names.clear();
      }
      return header.value() != null
          && names.computeIfAbsent(
              header.name(),
              name ->
                  NAMES_A_SENDER.matcher(name.text()).find()
                      && !TraceFields.isName(name.text())
                      && !NAMES_A_POSITION.matcher(name.text()).find()
                      && !new HeaderField(name).isSecret()
                      && !new HeaderField(name).equals(field));
    }
  }
}
