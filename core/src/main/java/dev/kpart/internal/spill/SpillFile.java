package dev.kpart.internal.spill;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Keeps byte arrays in memory while they fit a budget, and in a temporary file after that. */
public final class SpillFile implements AutoCloseable {
  /** The JDK copies each transfer through a native buffer of its size, and keeps that buffer. */
  private static final int TRANSFER_BYTES = 1 << 20;

  /** Stored bytes: in memory, or else at a position in the file. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Segment(byte @Nullable [] bytes, long position, int length) {}

  private final SpillDirectory directory;
  private long freeMemory;
  private long fileSize;

  private @Nullable FileChannel file;

  public SpillFile(SpillDirectory directory, long memoryBytes) {
    this.directory = directory;
    this.freeMemory = memoryBytes;
  }

  public synchronized Segment put(byte[] bytes) {
    if (bytes.length <= freeMemory) {
      freeMemory -= bytes.length;
      return new Segment(bytes, 0, bytes.length);
    }
    try {
      if (file == null) {
        file = directory.open(this);
      }
      long start = fileSize;
      for (int done = 0; done < bytes.length; ) {
        done += file.write(window(bytes, done), start + done);
      }
      fileSize += bytes.length;
      return new Segment(null, start, bytes.length);
    } catch (IOException e) {
      throw directory.failure(e);
    }
  }

  public synchronized boolean hasSpilled() {
    return fileSize > 0;
  }

  public byte[] get(Segment segment) {
    if (segment.bytes() != null) {
      return segment.bytes();
    }
    byte[] bytes = new byte[segment.length()];
    try {
      for (int done = 0; done < bytes.length; ) {
        int read = requireNonNull(file).read(window(bytes, done), segment.position() + done);
        if (read < 0) {
          throw new EOFException("the file was cut short");
        }
        done += read;
      }
      return bytes;
    } catch (IOException e) {
      throw directory.failure(e);
    }
  }

  /** Returns a segment that will not be asked for again. */
  public byte[] take(Segment segment) {
    if (segment.bytes() != null) {
      synchronized (this) {
        freeMemory += segment.length();
      }
    }
    return get(segment);
  }

  /** Removes the file. A later {@link #put} starts another. */
  @Override
  public synchronized void close() {
    if (file == null) {
      return;
    }
    try {
      file.close();

    } catch (IOException e) {
      throw directory.failure(e);
    } finally {
      file = null;
      fileSize = 0;
      directory.forget(this);
    }
  }

  private static ByteBuffer window(byte[] bytes, int from) {
    return ByteBuffer.wrap(bytes, from, Math.min(TRANSFER_BYTES, bytes.length - from));
  }
}
