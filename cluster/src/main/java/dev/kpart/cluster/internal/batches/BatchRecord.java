package dev.kpart.cluster.internal.batches;

import dev.kpart.Key;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.records.RecordView;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A view that steps through the records of one batch in message format 2, compressed or not. */
final class BatchRecord extends RecordView {
  private static final int WINDOW_BYTES = 64 << 10;
  private static final int LONGEST_VARINT = 5;

  /** For decompressed bytes. It grows to the largest record, never to a whole batch. */
  private byte[] window = {};

  private @Nullable InputStream decompressed;
  private byte[] bytes = window;
  private int at;
  private int limit;
  private int bodyAt;
  private int headersAt;
  private int recordEnd;

  void open(byte[] array, int from, int to) {
    decompressed = null;
    use(array);
    recordEnd = from;
    limit = to;
  }

  void open(InputStream records) {
    if (window.length == 0) {
      window = new byte[WINDOW_BYTES];
    }
    open(window, 0, 0);
    decompressed = records;
  }

  /** Moves to the next record. */
  void next(long baseOffset, long baseTime) throws IOException {
    at = recordEnd;
    if (limit - at < LONGEST_VARINT) {
      fill(LONGEST_VARINT);
    }
    int size = varint();
    if (size < 0 || (size > limit - at && !fill(size))) {
      throw new CorruptRecordException("a record is longer than its batch");
    }
    recordEnd = at + size;
    // The record's attributes are not used.
    at++;
    time = baseTime + varlong();
    offset = baseOffset + varlong();
    bodyAt = at;
    keyLength = Math.max(-1, varint());
    keyOffset = skip(keyLength);
    valueLength = Math.max(-1, varint());
    valueOffset = skip(valueLength);
    headersAt = at;
  }

  /** Returns the size of the key, the value and the headers as they are encoded. */
  int bodyBytes() {
    return recordEnd - bodyAt;
  }

  void copyBody(byte[] to, int position) {
    System.arraycopy(bytes, bodyAt, to, position, bodyBytes());
  }

  /** Returns whether the batch ends with this record. */
  boolean isLast() throws IOException {
    return recordEnd == limit && (decompressed == null || decompressed.read() < 0);
  }

  @Override
  public List<Header> headers() {
    at = headersAt;
    int count = varint();
    List<Header> headers = count == 0 ? List.of() : new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int nameLength = Math.max(0, varint());
      Key name = Key.of(bytes, skip(nameLength), nameLength);
      int length = varint();
      headers.add(new Header(name, length < 0 ? null : Key.of(bytes, skip(length), length)));
    }
    return headers;
  }

  @Override
  public @Nullable SchemaId headerSchemaId(SchemaId.Headers names) {
    return bytes[headersAt] == 0 ? null : super.headerSchemaId(names);
  }

  @Override
  public @Nullable Header lastHeader(Key name) {
    at = headersAt;
    int count = varint();
    // Most records have no header of this length, and then nothing is allocated.
    for (int i = 0; i < count; i++) {
      int nameLength = varint();
      if (nameLength == name.length()) {
        return super.lastHeader(name);
      }
      skip(nameLength);
      skip(varint());
    }
    return null;
  }

  /** Steps over a field, and returns where it starts. */
  private int skip(int length) {
    int start = at;
    if (Math.max(0, length) > recordEnd - start) {
      throw new CorruptRecordException("a field is longer than its record");
    }
    at += Math.max(0, length);
    return start;
  }

  /** Decompresses more, and returns whether so many bytes are now at hand. */
  private boolean fill(int wanted) throws IOException {
    if (decompressed == null) {
      return false;
    }
    System.arraycopy(window, at, window, 0, limit - at);
    limit -= at;
    at = 0;
    for (int read = 0; limit < wanted && read >= 0; limit += Math.max(0, read)) {
      // By doubling, so that a false size costs no more memory than the bytes that are there.
      if (limit == window.length) {
        window = Arrays.copyOf(window, (int) Math.min(wanted, 2L * limit));
      }
      read = decompressed.read(window, limit, window.length - limit);
    }
    use(window);
    return limit >= wanted;
  }

  private void use(byte[] array) {
    bytes = array;
    keyArray = array;
    valueArray = array;
  }

  private int varint() {
    return (int) varlong();
  }

  /** Nearly all take one or two bytes. */
  private long varlong() {
    long value = bytes[at];
    if (value >= 0) {
      at++;
    } else if (bytes[at + 1] >= 0) {
      value = (value & 0x7f) | ((long) bytes[at + 1] << 7);
      at += 2;
    } else {
      return longer();
    }
    return (value >>> 1) ^ -(value & 1);
  }

  private long longer() {
    byte[] in = bytes;
    int i = at;
    byte b = in[i++];
    long value = b & 0x7f;
    for (int shift = 7; b < 0; shift += 7) {
      b = in[i++];
      value |= (long) (b & 0x7f) << shift;
    }
    at = i;
    return (value >>> 1) ^ -(value & 1);
  }
}
