package dev.kpart.cluster.internal.migrate.rekey;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import org.jspecify.annotations.Nullable;

/** Counts the records that lack the field which is to be their key. Thread-safe. */
public final class UnkeyableRecords {
  private final Rekeyer rekeyer;
  private long records;
  private long tombstones;
  private int partition = Integer.MAX_VALUE;
  private long offset;
  private @Nullable Key key;

  public UnkeyableRecords(Rekeyer rekeyer) {
    this.rekeyer = rekeyer;
  }

  public synchronized void add(RecordView record) {
    records++;
    tombstones += record.valueLength < 0 ? 1 : 0;
    if (record.partition < partition) {
      partition = record.partition;
      offset = record.offset;
      key = record.key();
    }
  }

  public synchronized void requireNone(String topic) {
    if (records == 0) {
      return;
    }
    RecordField field = requireNonNull(rekeyer.field());
    throw new BadInputException(
        "%s of %s no %s%s, such as offset %s of %s-%s (%s).%s Nothing is dropped, so choose a field that every record has%s."
            .formatted(
                Words.count(records, "record"),
                topic + (records == 1 ? " has" : " have"),
                Words.escape(field.label()),
                tombstones == 0 ? "" : ", among them " + Words.count(tombstones, "tombstone"),
                offset,
                topic,
                partition,
                key == null ? "no key" : "key " + key.quoted(),
                field.whyUndecoded() == null ? "" : " " + field.whyUndecoded(),
                tombstones == 0 ? "" : "; a tombstone has only its key and its headers"));
  }
}
