package dev.kpart.internal.keys;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Words;
import dev.kpart.internal.hash.LittleEndian;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys of Kafka Streams' stores and windowed output. Each wraps the application's own key, K,
 * and only K is hashed. Numbers are big-endian, and times are 8 bytes of milliseconds.
 */
public enum StreamsKey implements KeyLayout {
  /** K and the window's start: windowed output, and the changelog of a suppression. */
  TIME_WINDOW(8),
  /** K, the window's start and a sequence number: a window store, or one side of a stream join. */
  WINDOW_STORE(12),
  /** K, the session's end and its start. */
  SESSION_WINDOW(16),
  /** A time, 1 for the left side or 0 for the right, and K: what an outer join has not matched. */
  OUTER_JOIN_STORE(0),
  /** The length of K in 4 bytes, K and a primary key: a foreign-key join's subscriptions. */
  FOREIGN_KEY_STORE(0);

  private static final int TIME_AND_SIDE = Long.BYTES + 1;

  private final int windowBytes;

  StreamsKey(int windowBytes) {
    this.windowBytes = windowBytes;
  }

  @Override
  public byte @Nullable [] hashedPart(byte[] array, int offset, int length) {
    int end = end(array, offset, length);
    return end < 0 ? null : Arrays.copyOfRange(array, offset + start(), offset + end);
  }

  @Override
  public long hash(Scheme scheme, byte[] array, int offset, int length) {
    int end = end(array, offset, length);
    return end < 0 ? NO_HASH : scheme.hash(array, offset + start(), end - start());
  }

  /** A store's changelog follows the partitions of its input, whichever client wrote that. */
  @Override
  public List<Scheme> schemes() {
    return List.of(Schemes.MURMUR2, Schemes.CRC32, Schemes.FNV1A_ABS);
  }

  @Override
  public String id() {
    return Words.of(this);
  }

  @Override
  public int windowBytes() {
    return windowBytes;
  }

  /** Returns a key of this layout in words, such as "user-39 @ 2026-12-26T05:01:00Z". */
  String describe(byte[] key, Function<byte[], String> readable) {
    int end = end(key, 0, key.length);
    String own = readable.apply(Arrays.copyOfRange(key, start(), end));
    return switch (this) {
      case TIME_WINDOW -> own + " @ " + time(key, end);
      case WINDOW_STORE -> {
        int sequence = ByteBuffer.wrap(key).getInt(end + Long.BYTES);
        yield own + " @ " + time(key, end) + (sequence == 0 ? "" : " #" + sequence);
      }
      case SESSION_WINDOW -> own + " @ " + time(key, end + Long.BYTES) + "/" + time(key, end);
      case OUTER_JOIN_STORE ->
          own + " @ " + time(key, 0) + (key[Long.BYTES] == 1 ? " left" : " right");
      case FOREIGN_KEY_STORE ->
          own + " <- " + readable.apply(Arrays.copyOfRange(key, end, key.length));
    };
  }

  private static Instant time(byte[] key, int at) {
    return Instant.ofEpochMilli(ByteBuffer.wrap(key).getLong(at));
  }

  /** Returns where K starts within a key. */
  private int start() {
    return this == OUTER_JOIN_STORE ? TIME_AND_SIDE : this == FOREIGN_KEY_STORE ? Integer.BYTES : 0;
  }

  /** Returns where K ends within the key, or -1 if the key does not have this layout. */
  private int end(byte[] array, int offset, int length) {
    if (length <= start() + windowBytes) {
      return -1;
    }
    return switch (this) {
      case OUTER_JOIN_STORE ->
          isTime(array, offset) && (array[offset + Long.BYTES] & ~1) == 0 ? length : -1;
      case FOREIGN_KEY_STORE -> {
        int size = Integer.reverseBytes(LittleEndian.getInt(array, offset));
        yield size > 0 && size < length - start() ? start() + size : -1;
      }
      case TIME_WINDOW, WINDOW_STORE, SESSION_WINDOW ->
          isTime(array, offset + length - windowBytes) ? length - windowBytes : -1;
    };
  }

  /** Until the year 10889, the two highest bytes of a time are zero. */
  private static boolean isTime(byte[] array, int offset) {
    return array[offset] == 0 && array[offset + 1] == 0;
  }
}
