package dev.kpart.cluster.internal.migrate.state;

import dev.kpart.Key;
import dev.kpart.internal.records.RecordView;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The count and an order-sensitive hash of one target partition's records so far. */
public final class Checksum {
  private static final long ODD = 0x9e3779b97f4a7c15L;

  public long records;
  public long hash;

  /** Adds a record's key, value and headers, with this timestamp. */
  public void add(RecordView record, long time) {
    mix(time);
    mix(digest(record.keyArray, record.keyOffset, record.keyLength));
    mix(digest(record.valueArray, record.valueOffset, record.valueLength));
    for (RecordView.Header header : record.headers()) {
      mix(digest(header.name()));
      mix(digest(header.value()));
    }
    records++;
  }

  /** Returns a checksum of no records that goes on from this hash. */
  public static Checksum after(long hash) {
    Checksum checksum = new Checksum();
    checksum.hash = hash;
    return checksum;
  }

  private static long digest(@Nullable Key bytes) {
    return bytes == null ? -1 : digest(bytes.bytes(), 0, bytes.length());
  }

  /** Returns the length and the CRC together, or -1 for null. */
  private static long digest(byte[] array, int offset, int length) {
    if (length < 0) {
      return -1;
    }
    CRC32C crc = new CRC32C();
    crc.update(array, offset, length);
    return (long) length << 32 | crc.getValue();
  }

  public Checksum copy() {
    Checksum copy = new Checksum();
    copy.records = records;
    copy.hash = hash;
    return copy;
  }

  private void mix(long value) {
    hash = Long.rotateLeft((hash ^ value) * ODD, 29);
  }
}
