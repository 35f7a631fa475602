package dev.kpart.cluster.internal.batches;

import static dev.kpart.cluster.internal.batches.BatchHeader.ATTRIBUTES;
import static dev.kpart.cluster.internal.batches.BatchHeader.BASE_OFFSET;
import static dev.kpart.cluster.internal.batches.BatchHeader.BASE_SEQUENCE;
import static dev.kpart.cluster.internal.batches.BatchHeader.BASE_TIME;
import static dev.kpart.cluster.internal.batches.BatchHeader.CODEC_BITS;
import static dev.kpart.cluster.internal.batches.BatchHeader.CONTROL_BIT;
import static dev.kpart.cluster.internal.batches.BatchHeader.CRC;
import static dev.kpart.cluster.internal.batches.BatchHeader.LOG_APPEND_TIME_BIT;
import static dev.kpart.cluster.internal.batches.BatchHeader.MAGIC;
import static dev.kpart.cluster.internal.batches.BatchHeader.MAX_TIME;
import static dev.kpart.cluster.internal.batches.BatchHeader.PRODUCER_EPOCH;
import static dev.kpart.cluster.internal.batches.BatchHeader.PRODUCER_ID;
import static dev.kpart.cluster.internal.batches.BatchHeader.RECORDS;
import static dev.kpart.cluster.internal.batches.BatchHeader.RECORD_COUNT;
import static dev.kpart.cluster.internal.batches.BatchHeader.TRANSACTIONAL_BIT;

import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.zip.CRC32C;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.BufferSupplier;
import org.apache.kafka.common.utils.CloseableIterator;

/**
 * Hands over the records of fetched batches as a consumer would give them, with no object for each.
 */
public final class BatchWalker {
  /** A control record's key is a version and a type, two bytes each. */
  private static final int ABORT_MARKER = 0;

  private static final int GZIP_SYSTEM_BYTE = 9;
  private static final int GZIP_UNIX = 3;
  private static final short XERIAL_SNAPPY_START = (short) 0x8253;

  private final BatchRecord record = new BatchRecord();
  private final OldRecord oldRecord = new OldRecord();
  private final BufferSupplier buffers = BufferSupplier.create();
  private final CRC32C checksum = new CRC32C();
  private final Set<Long> abortedProducers = new HashSet<>();
  private final Queue<Fetched.Abort> laterAborts =
      new PriorityQueue<>(Comparator.comparingLong(Fetched.Abort::firstOffset));

  /** Visits the records in the fetched range that no abort has cancelled. */
  public void walk(Fetched fetched, RecordVisitor visitor) {
    ByteBuffer batches = fetched.batches();
    abortedProducers.clear();
    laterAborts.clear();
    laterAborts.addAll(fetched.aborted());
    for (int at = 0, size; (size = BatchHeader.size(batches, at)) > 0; at += size) {
      ByteBuffer batch = batches.slice(at, size);
      try {
        if (BatchHeader.isOldFormat(batch, 0)) {
          walkOld(batch, fetched, visitor);
        } else {
          walk(batch, fetched, visitor);
        }
      } catch (IOException | CorruptRecordException | InvalidRecordException e) {
        throw new KafkaException(
            "the batch up to offset %s of %s is damaged (%s)"
                .formatted(BatchHeader.lastOffset(batch, 0), fetched.partition(), e.getMessage()));
      }
    }
  }

  private void walk(ByteBuffer batch, Fetched fetched, RecordVisitor visitor) throws IOException {
    checksum.reset();
    checksum.update(batch.slice(ATTRIBUTES, batch.limit() - ATTRIBUTES));
    if ((int) checksum.getValue() != batch.getInt(CRC)) {
      throw new CorruptRecordException("its checksum is wrong");
    }
    int attributes = batch.getShort(ATTRIBUTES);
    long producerId = batch.getLong(PRODUCER_ID);
    while (!laterAborts.isEmpty()
        && laterAborts.element().firstOffset() <= BatchHeader.lastOffset(batch, 0)) {
      abortedProducers.add(laterAborts.remove().producerId());
    }
    boolean transactional = (attributes & TRANSACTIONAL_BIT) != 0;
    if ((attributes & CONTROL_BIT) != 0) {
      visitRecords(
          batch,
          Long.MIN_VALUE,
          Long.MAX_VALUE,
          marker -> {
            if (marker.keyLength >= Integer.BYTES
                && ByteBuffer.wrap(marker.keyArray).getShort(marker.keyOffset + Short.BYTES)
                    == ABORT_MARKER) {
              abortedProducers.remove(producerId);
            }
          });
    } else if (!transactional || !abortedProducers.contains(producerId)) {
      record.topic = fetched.partition().topic();
      record.partition = fetched.partition().partition();
      record.producerId = Math.max(RecordView.NO_PRODUCER, producerId);
      record.transactional = transactional;
      record.clientHint =
          ClientHint.of(
              producerId,
              batch.getShort(PRODUCER_EPOCH),
              batch.getInt(BASE_SEQUENCE),
              isCompressedUnlikeJava(batch));
      visitRecords(batch, fetched.from(), fetched.to(), visitor);
    }
  }

  private void visitRecords(ByteBuffer batch, long from, long to, RecordVisitor visitor)
      throws IOException {
    int count = batch.getInt(RECORD_COUNT);
    // Compaction keeps a producer's last batch even when it has removed all its records.
    if (count == 0) {
      return;
    }
    if (codec(batch) == CompressionType.NONE) {
      record.open(
          batch.array(), batch.arrayOffset() + RECORDS, batch.arrayOffset() + batch.limit());
      visitOpened(batch, count, from, to, visitor);
      return;
    }
    try (InputStream records =
        Compression.of(codec(batch))
            .build()
            .wrapForInput(
                batch.slice(RECORDS, batch.limit() - RECORDS), batch.get(MAGIC), buffers)) {
      record.open(records);
      visitOpened(batch, count, from, to, visitor);
    }
  }

  private void visitOpened(ByteBuffer batch, int count, long from, long to, RecordVisitor visitor)
      throws IOException {
    long baseOffset = batch.getLong(BASE_OFFSET);
    long baseTime = batch.getLong(BASE_TIME);
    boolean stampedByBroker = (batch.getShort(ATTRIBUTES) & LOG_APPEND_TIME_BIT) != 0;
    long appendTime = batch.getLong(MAX_TIME);
    record.batchFirstTime = stampedByBroker ? -1 : baseTime;
    record.batchLastTime = stampedByBroker ? -1 : appendTime;
    for (int i = 0; i < count; i++) {
      try {
        record.next(baseOffset, baseTime);
      } catch (ArrayIndexOutOfBoundsException e) {
        throw new CorruptRecordException("it has fewer records than it says", e);
      }
      if (stampedByBroker) {
        record.time = appendTime;
      }
      if (record.offset >= from && record.offset < to) {
        visitor.accept(record);
      }
    }
    if (!record.isLast()) {
      throw new CorruptRecordException("it has more records than it says");
    }
  }

  private void walkOld(ByteBuffer bytes, Fetched fetched, RecordVisitor visitor) {
    RecordBatch batch = MemoryRecords.readableRecords(bytes).firstBatch();
    batch.ensureValid();
    oldRecord.topic = fetched.partition().topic();
    oldRecord.partition = fetched.partition().partition();
    try (CloseableIterator<Record> records = batch.streamingIterator(buffers)) {
      while (records.hasNext()) {
        oldRecord.set(records.next());
        if (oldRecord.offset >= fetched.from() && oldRecord.offset < fetched.to()) {
          visitor.accept(oldRecord);
        }
      }
    }
  }

  private static boolean isCompressedUnlikeJava(ByteBuffer batch) {
    return batch.limit() > RECORDS + GZIP_SYSTEM_BYTE
        && switch (codec(batch)) {
          case GZIP -> batch.get(RECORDS + GZIP_SYSTEM_BYTE) == GZIP_UNIX;
          case SNAPPY -> batch.getShort(RECORDS) != XERIAL_SNAPPY_START;
          default -> false;
        };
  }

  private static CompressionType codec(ByteBuffer batch) {
    return CompressionType.forId(batch.getShort(ATTRIBUTES) & CODEC_BITS);
  }
}
