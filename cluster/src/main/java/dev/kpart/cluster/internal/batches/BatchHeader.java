package dev.kpart.cluster.internal.batches;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.CorruptRecordException;

/** Where a batch keeps each field, as Kafka's protocol guide gives it for message format 2. */
final class BatchHeader {
  static final int BASE_OFFSET = 0;

  /** Of all that follows this field. */
  static final int LENGTH = 8;

  static final int LEADER_EPOCH = 12;

  /** The message format. This and the first two fields are the same in the older formats. */
  static final int MAGIC = 16;

  /** Of all that follows this field. */
  static final int CRC = 17;

  static final int ATTRIBUTES = 21;
  static final int LAST_OFFSET_DELTA = 23;
  static final int BASE_TIME = 27;
  static final int MAX_TIME = 35;
  static final int PRODUCER_ID = 43;
  static final int PRODUCER_EPOCH = 51;
  static final int BASE_SEQUENCE = 53;
  static final int RECORD_COUNT = 57;
  static final int RECORDS = 61;

  static final int CODEC_BITS = 0x07;
  static final int LOG_APPEND_TIME_BIT = 0x08;
  static final int TRANSACTIONAL_BIT = 0x10;
  static final int CONTROL_BIT = 0x20;

  private BatchHeader() {}

  /** Returns the size of the batch at this position, or -1 if the fetch ends within it. */
  static int size(ByteBuffer batches, int at) {
    if (batches.limit() - at <= MAGIC) {
      return -1;
    }
    long size = (long) LEADER_EPOCH + batches.getInt(at + LENGTH);
    byte magic = batches.get(at + MAGIC);
    if (magic < 0 || magic > 2 || size < (magic == 2 ? RECORDS : CRC)) {
      throw new CorruptRecordException(
          "a record batch has the format " + magic + " and " + size + " bytes");
    }
    return size > batches.limit() - at ? -1 : (int) size;
  }

  static boolean isOldFormat(ByteBuffer batches, int at) {
    return batches.get(at + MAGIC) < 2;
  }

  /** An older batch starts with its last offset. Compaction may have removed that record. */
  static long lastOffset(ByteBuffer batches, int at) {
    return batches.getLong(at + BASE_OFFSET)
        + (isOldFormat(batches, at) ? 0 : batches.getInt(at + LAST_OFFSET_DELTA));
  }
}
