package dev.kpart.internal.order;

import dev.kpart.Key;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.spill.Codec;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a check of order keeps of one record.
 *
 * @param sequence null only for a tombstone
 * @param restarts whether it is a tombstone, after which its key may start again
 * @param isOverdue whether its partition already had a record stamped later than a retry can be
 * @param checksum of its value, to tell a record that was sent again from another of that number
 */
record SequencedRecord(
    Key key,
    int partition,
    long offset,
    @Nullable Sequence sequence,
    boolean restarts,
    long time,
    long batchFirstTime,
    long batchLastTime,
    boolean isOverdue,
    int checksum,
    RecordSender sender) {
  static final Comparator<SequencedRecord> BY_KEY_AND_PLACE =
      (a, b) -> {
        int byKey = a.key.compareTo(b.key);
        return byKey != 0
            ? byKey
            : a.partition != b.partition
                ? Integer.compare(a.partition, b.partition)
                : Long.compare(a.offset, b.offset);
      };

  static final Codec<SequencedRecord> CODEC = new Encoding();

  /** Leaves out the fields that most records lack, and keeps a batch's times as small steps. */
  private static final class Encoding implements Codec<SequencedRecord> {
    private static final int FIXED = 1 + 1 + 4 + 8 + 8 + 4 + 4;
    private static final int RESTARTS = 1;
    private static final int VALUED = 2;
    private static final int IS_TIME = 4;
    private static final int FRACTION = 8;
    private static final int PRODUCER = 16;
    private static final int BATCH = 32;
    private static final int HEADERS = 64;
    private static final int OVERDUE = 128;
    private static final List<ClientHint> CLIENTS = List.of(ClientHint.values());
    private static final Key NO_HEADERS = Key.of("");

    @Override
    public int size(SequencedRecord record) {
      int flags = flags(record);
      return FIXED
          + record.key.length()
          + (has(flags, VALUED) ? 8 : 0)
          + (has(flags, FRACTION) ? 4 : 0)
          + (has(flags, PRODUCER) ? 8 : 0)
          + (has(flags, BATCH) ? 8 : 0)
          + (has(flags, HEADERS) ? 4 + record.sender.headers().length() : 0);
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // Read back within the same run.
    public void write(SequencedRecord record, ByteBuffer to) {
      int flags = flags(record);
      to.put((byte) flags).put((byte) record.sender.client().ordinal());
      to.putInt(record.partition)
          .putLong(record.offset)
          .putLong(record.time)
          .putInt(record.checksum);
      to.putInt(record.key.length()).put(record.key.bytes());
      if (record.sequence != null) {
        to.putLong(record.sequence.whole());
        if (has(flags, FRACTION)) {
          to.putInt(record.sequence.nanos());
        }
      }
      if (has(flags, PRODUCER)) {
        to.putLong(record.sender.producerId());
      }
      if (has(flags, BATCH)) {
        to.putInt((int) (record.time - record.batchFirstTime))
            .putInt((int) (record.batchLastTime - record.time));
      }
      if (has(flags, HEADERS)) {
        to.putInt(record.sender.headers().length()).put(record.sender.headers().bytes());
      }
    }

    @Override
    public SequencedRecord read(ByteBuffer from) {
      int flags = from.get();
      ClientHint client = CLIENTS.get(from.get());
      int partition = from.getInt();
      long offset = from.getLong();
      long time = from.getLong();
      int checksum = from.getInt();
      Key key = key(from);
      Sequence sequence =
          has(flags, VALUED)
              ? new Sequence(
                  from.getLong(),
                  has(flags, FRACTION) ? from.getInt() : 0,
                  has(flags, IS_TIME) ? Sequence.Kind.TIME : Sequence.Kind.NUMBER)
              : null;
      long producerId = has(flags, PRODUCER) ? from.getLong() : RecordView.NO_PRODUCER;
      long first = has(flags, BATCH) ? time - from.getInt() : -1;
      long last = has(flags, BATCH) ? time + from.getInt() : -1;
      return new SequencedRecord(
          key,
          partition,
          offset,
          sequence,
          has(flags, RESTARTS),
          time,
          first,
          last,
          has(flags, OVERDUE),
          checksum,
          new RecordSender(producerId, client, has(flags, HEADERS) ? key(from) : NO_HEADERS));
    }

    private static Key key(ByteBuffer from) {
      int length = from.getInt();
      from.position(from.position() + length);
      return Key.of(from.array(), from.arrayOffset() + from.position() - length, length);
    }

    private static int flags(SequencedRecord record) {
      Sequence sequence = record.sequence;
      boolean hasBatch =
          record.batchFirstTime >= 0
              && Math.abs(record.time - record.batchFirstTime)
                      + Math.abs(record.batchLastTime - record.time)
                  < Integer.MAX_VALUE;
      return (record.restarts ? RESTARTS : 0)
          | (record.isOverdue ? OVERDUE : 0)
          | (sequence == null
              ? 0
              : VALUED
                  | (sequence.kind() == Sequence.Kind.TIME ? IS_TIME : 0)
                  | (sequence.nanos() != 0 ? FRACTION : 0))
          | (record.sender.producerId() != RecordView.NO_PRODUCER ? PRODUCER : 0)
          | (hasBatch ? BATCH : 0)
          | (record.sender.headers().length() > 0 ? HEADERS : 0);
    }

    private static boolean has(int flags, int flag) {
      return (flags & flag) != 0;
    }
  }
}
