package dev.kpart.cluster.internal.migrate.spill;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A temporary file of items: written once, then read once in the same order. */
final class Spool<T> implements AutoCloseable {
  private final Scratch scratch;
  private final Codec<T> codec;
  private final Path file;
  private @Nullable OutputStream out;
  private @Nullable DataInputStream in;
  private long unread;

  Spool(Scratch scratch, Codec<T> codec) {
    this.scratch = scratch;
    this.codec = codec;
    this.file = scratch.newFile();
  }

  void add(T item) {
    int size = codec.size(item);
    ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + size).putInt(size);
    codec.write(item, bytes);
    try {
      if (out == null) {
        out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
      }
      out.write(bytes.array());
    } catch (IOException e) {
      throw scratch.failure(e);
    }
    unread++;
  }

  /** Ends the writing, and gives up the file's handle until the first read. */
  void seal() {
    try {
      if (out != null) {
        out.close();
        out = null;
      }
    } catch (IOException e) {
      throw scratch.failure(e);
    }
  }

  /** Returns the next item of a sealed spool, or null after the last. */
  @Nullable T next() {
    if (unread == 0) {
      close();
      return null;
    }
    try {
      if (in == null) {
        in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)));
      }
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      unread--;
      return codec.read(ByteBuffer.wrap(bytes));
    } catch (IOException e) {
      throw scratch.failure(e);
    }
  }

  @Override
  public void close() {
    seal();
    try {
      if (in != null) {
        in.close();
      }
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw scratch.failure(e);
    }
  }
}
