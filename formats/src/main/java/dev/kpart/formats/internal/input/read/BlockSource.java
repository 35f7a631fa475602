package dev.kpart.formats.internal.input.read;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.apache.commons.io.input.CloseShieldInputStream;

/** Cuts a stream into blocks of whole records, for any number of threads to take in turn. */
public final class BlockSource {
  public static final int LONGEST_LINE = 16 << 20;

  private static final int BLOCK = 1 << 18;

  /** Room to see that a record follows the longest line. */
  private static final int LARGEST_BLOCK = LONGEST_LINE + 64;

  /** One thread's buffer, filled again and again. */
  public static final class Block {
    public byte[] bytes = new byte[BLOCK];
    public int length;

    /** Where in the input it starts, in bytes from 0 and in lines from 1. */
    public long position;

    public long line;
  }

  /** Finds where a block may end. */
  @FunctionalInterface
  public interface Boundary {
    Boundary EVERY_LINE = Bytes::lastLineStart;

    /** Takes bytes that start with a record, and returns where the last one starts. */
    int lastRecordStart(byte[] bytes, int end);
  }

  private final InputStream in;
  private final String name;
  private final boolean eager;

  /** What has been read and not yet handed out. */
  private byte[] pending = new byte[BLOCK];

  private int length;
  private long position;
  private long line = 1;
  private boolean ended;

  /** With {@code eager}, lines are handed out as they arrive instead of when a block is full. */
  public BlockSource(InputStream in, String name, boolean eager) {
    this.in = in;
    this.name = name;
    this.eager = eager;
  }

  public String name() {
    return name;
  }

  /** Returns the first lines, which stay to be read. A key list need not wait for many. */
  public synchronized Head head(boolean isKeyList) {
    do {
      fill();
    } while (!ended && length < pending.length && !isKeyList && !isBareKeys());
    return Head.of(pending, length, ended);
  }

  /** Returns what has been read and stays to be handed out. */
  public synchronized byte[] unread() {
    return Arrays.copyOf(pending, length);
  }

  /** Adds to what is {@link #unread}, or returns false if there is no more. */
  public synchronized boolean readAhead() {
    if (ended) {
      return false;
    }
    if (length == pending.length) {
      grow();
    }
    fill();
    return true;
  }

  /** Hands out everything from this byte on, for a format that does not go by lines. */
  public synchronized InputStream stream(int from) {
    InputStream read = new ByteArrayInputStream(pending, from, length - from);
    // A sequence closes each stream that it has read, and the input must stay open.
    return ended ? read : new SequenceInputStream(read, CloseShieldInputStream.wrap(in));
  }

  /** Fills the block with the next records, or returns false at the end. */
  public synchronized boolean next(Block block, Boundary boundary) {
    int cut = eager && !ended ? boundary.lastRecordStart(pending, length) : 0;
    while (cut == 0) {
      fill();
      cut = ended ? length : boundary.lastRecordStart(pending, length);
      if (ended) {
        break;
      }
      if (cut == 0 && length == pending.length) {
        grow();
      }
    }
    if (cut > LONGEST_LINE
        && Bytes.beforeReturn(pending, 0, Bytes.lineEnd(pending, 0, cut)) > LONGEST_LINE) {
      throw tooLong();
    }
    byte[] full = pending;
    length -= cut;
    pending = block.bytes.length > length ? block.bytes : new byte[full.length];
    System.arraycopy(full, cut, pending, 0, length);
    block.bytes = full;
    block.length = cut;
    block.position = position;
    block.line = line;
    position += cut;
    line += Bytes.countLineEnds(full, 0, cut);
    return cut > 0;
  }

  /** Hands out nothing more. */
  synchronized void stop() {
    ended = true;
    length = 0;
  }

  private void fill() {
    try {
      while (!ended && length < pending.length) {
        int count = in.read(pending, length, pending.length - length);
        ended = count < 0;
        length += Math.max(0, count);
        if (eager && count > 0 && pending[length - 1] == '\n' && in.available() == 0) {
          return;
        }
      }
    } catch (IOException e) {
      stop();
      throw failure(name, e);
    }
  }

  /** Lines with nothing that could part two columns are a key list, whatever follows them. */
  private boolean isBareKeys() {
    for (int at = 0; at < length; at++) {
      if (" \t,;|".indexOf(pending[at]) >= 0) {
        return false;
      }
    }
    return true;
  }

  private void grow() {
    if (length == LARGEST_BLOCK) {
      throw tooLong();
    }
    pending = Arrays.copyOf(pending, Math.min(4 * length, LARGEST_BLOCK));
  }

  private BadInputException tooLong() {
    stop();
    return new BadInputException(
        name
            + ", line "
            + line
            + ": The line or record is longer than the limit of 16 MB; check that this is a key"
            + " list or a dump, leave the values out of a dump, and in CSV look for a quote that is"
            + " never closed.");
  }

  public static BadInputException failure(String name, IOException e) {
    if (e instanceof CharacterCodingException) {
      return new BadInputException(
          Prose.of(
              "%s is not in the encoding that %s names; name the one it was saved in.",
              name, Flag.CHARSET),
          e);
    }
    String cause = e instanceof EOFException ? "the gzip data is cut off" : e.getMessage();
    return new BadInputException(
        "Cannot read " + name + " (" + cause + "); copy or make it again.", e);
  }
}
