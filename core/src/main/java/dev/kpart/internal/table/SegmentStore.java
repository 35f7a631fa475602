package dev.kpart.internal.table;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.TempDirectory;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Keeps byte arrays in memory while they fit a budget, and in a temporary file after that. */
final class SegmentStore implements AutoCloseable {
  /** The JDK copies each transfer through a native buffer of its size, and keeps that buffer. */
  private static final int TRANSFER_BYTES = 1 << 20;

  /** Stored bytes: in memory, or else at a position in the file. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Segment(byte @Nullable [] bytes, long position, int length) {}

  private final Path parent;
  private long freeMemory;
  private long fileSize;
  private @Nullable TempDirectory directory;
  private @Nullable FileChannel file;

  SegmentStore(long memoryBytes, Path parent) {
    this.freeMemory = memoryBytes;
    this.parent = parent;
  }

  synchronized Segment put(byte[] bytes) {
    if (bytes.length <= freeMemory) {
      freeMemory -= bytes.length;
      return new Segment(bytes, 0, bytes.length);
    }
    if (directory == null) {
      directory = new TempDirectory(parent);
    }
    try {
      if (file == null) {
        file =
            FileChannel.open(
                directory.path().resolve("shards"),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE);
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

  byte[] get(Segment segment) {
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
      throw requireNonNull(directory).failure(e);
    }
  }

  /** Returns a segment that will not be asked for again. */
  byte[] take(Segment segment) {
    if (segment.bytes() != null) {
      synchronized (this) {
        freeMemory += segment.length();
      }
    }
    return get(segment);
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw requireNonNull(directory).failure(e);
    } finally {
      if (directory != null) {
        directory.close();
      }
    }
  }

  private static ByteBuffer window(byte[] bytes, int from) {
    return ByteBuffer.wrap(bytes, from, Math.min(TRANSFER_BYTES, bytes.length - from));
  }
}
