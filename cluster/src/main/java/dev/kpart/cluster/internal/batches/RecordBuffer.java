package dev.kpart.cluster.internal.batches;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.records.RecordView;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.ByteBufferOutputStream;
import org.apache.kafka.common.utils.ByteUtils;
import org.jspecify.annotations.Nullable;

/** Records in one array, encoded as in a batch. Fill it first, and then read it or send it. */
public final class RecordBuffer {
  /** A record's length, attributes, time and offset. */
  private static final int MOST_PREFIX_BYTES = 5 + 1 + 10 + 10;

  private byte[] bytes;

  /** The records begin after room for a batch's header. */
  private int size = BatchHeader.RECORDS;

  private int count;
  private long baseOffset;
  private long baseTime;
  private long latestTime;
  private @Nullable ByteBuffer compressed;
  private CompressionType codec = CompressionType.NONE;

  public RecordBuffer(int capacity) {
    this(new byte[BatchHeader.RECORDS + capacity]);
  }

  private RecordBuffer(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Returns an empty one in this one's array, whose records must no longer be needed. */
  public RecordBuffer recycled() {
    return new RecordBuffer(bytes);
  }

  /** Adds a record's key, value and headers. For a batch, the offsets must count up by one. */
  public void add(RecordView record, long offset, long time) {
    if (count++ == 0) {
      baseOffset = offset;
      baseTime = time;
      latestTime = time;
    }
    latestTime = Math.max(latestTime, time);
    if (record instanceof BatchRecord encoded) {
      begin(encoded.bodyBytes(), offset, time);
      encoded.copyBody(bytes, size);
      size += encoded.bodyBytes();
      return;
    }
    List<RecordView.Header> headers = record.headers();
    int body =
        fieldBytes(record.keyLength)
            + fieldBytes(record.valueLength)
            + ByteUtils.sizeOfVarint(headers.size());
    for (RecordView.Header header : headers) {
      body +=
          fieldBytes(header.name().length())
              + fieldBytes(header.value() == null ? -1 : header.value().length());
    }
    begin(body, offset, time);
    field(record.keyArray, record.keyOffset, record.keyLength);
    field(record.valueArray, record.valueOffset, record.valueLength);
    varlong(headers.size());
    for (RecordView.Header header : headers) {
      field(header.name().bytes(), 0, header.name().length());
      if (header.value() == null) {
        varlong(-1);
      } else {
        field(header.value().bytes(), 0, header.value().length());
      }
    }
  }

  public int capacity() {
    return bytes.length - BatchHeader.RECORDS;
  }

  public int bytes() {
    return size - BatchHeader.RECORDS;
  }

  /** Returns what gives each record in turn, in one view, and then null. */
  public Supplier<@Nullable RecordView> reader(int partition) {
    BatchRecord record = new BatchRecord();
    record.partition = partition;
    record.open(bytes, BatchHeader.RECORDS, size);
    return () -> {
      try {
        if (record.isLast()) {
          return null;
        }
        record.next(baseOffset, baseTime);
        return record;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  /** Chooses the codec by Kafka's name for it. It is none otherwise. */
  public synchronized void compressWith(String name) {
    codec = CompressionType.forName(name);
  }

  /** Compresses the records, unless that is done. Any thread may do so ahead of the send. */
  public synchronized void compress() {
    if (codec == CompressionType.NONE) {
      compressed = ByteBuffer.wrap(bytes, 0, size);
    }
    if (compressed != null) {
      return;
    }
    Compression compression = Compression.of(codec).build();
    ByteBufferOutputStream batch = new ByteBufferOutputStream(BatchHeader.RECORDS + size / 2);
    batch.position(BatchHeader.RECORDS);
    try (OutputStream out = compression.wrapForOutput(batch, RecordBatch.MAGIC_VALUE_V2)) {
      out.write(bytes, BatchHeader.RECORDS, bytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    compressed = batch.buffer().flip();
  }

  /** Returns the records as one batch of an idempotent producer. */
  synchronized MemoryRecords toBatch(long producerId, int sequence) {
    compress();
    ByteBuffer batch = requireNonNull(compressed).duplicate();
    DefaultRecordBatch.writeHeader(
        batch,
        0,
        count - 1,
        batch.limit(),
        RecordBatch.MAGIC_VALUE_V2,
        codec,
        TimestampType.CREATE_TIME,
        baseTime,
        latestTime,
        producerId,
        (short) 0,
        sequence,
        /* isTransactional= */ false,
        /* isControlBatch= */ false,
        /* isDeleteHorizonSet= */ false,
        RecordBatch.NO_PARTITION_LEADER_EPOCH,
        count);
    return MemoryRecords.readableRecords(batch.position(0));
  }

  private void begin(int body, long offset, long time) {
    int most = size + MOST_PREFIX_BYTES + body;
    if (most > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(most, 2 * size));
    }
    varlong(
        1L
            + ByteUtils.sizeOfVarlong(time - baseTime)
            + ByteUtils.sizeOfVarlong(offset - baseOffset)
            + body);
    bytes[size++] = 0;
    varlong(time - baseTime);
    varlong(offset - baseOffset);
  }

  private static int fieldBytes(int length) {
    return ByteUtils.sizeOfVarint(length) + Math.max(0, length);
  }

  private void field(byte[] array, int offset, int length) {
    varlong(length);
    if (length > 0) {
      System.arraycopy(array, offset, bytes, size, length);
      size += length;
    }
  }

  private void varlong(long value) {
    long rest = (value << 1) ^ (value >> 63);
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
  }
}
