package dev.kpart.cluster.internal.migrate.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The count and an order-sensitive hash of one target partition's records so far. */
public final class Checksum {
  private static final long ODD = 0x9e3779b97f4a7c15L;

  public long records;
  public long hash;

  /** Adds a record's key, value and headers, with this timestamp. */
  public void add(ConsumerRecord<byte[], byte[]> record, long time) {
    add(time, record.key(), digest(record.value()), record.headers());
  }

  /** The same, for a record whose value has been replaced by its {@link #digest}. */
  public void add(long time, byte @Nullable [] key, long valueDigest, Headers headers) {
    mix(time);
    mix(digest(key));
    mix(valueDigest);
    for (Header header : headers.toArray()) {
      mix(digest(header.key().getBytes(UTF_8)));
      mix(digest(header.value()));
    }
    records++;
  }

  /** Returns the length and the CRC together, or -1 for null. */
  public static long digest(byte @Nullable [] bytes) {
    return bytes == null ? -1 : digest(bytes, 0, bytes.length);
  }

  public static long digest(byte[] array, int offset, int length) {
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
