package dev.kpart.formats.internal.input;

import dev.kpart.formats.internal.input.BlockSource.Block;
import dev.kpart.formats.internal.input.BlockSource.Boundary;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;

/** The blocks as text, so that CSV has the same limit on a line, and then the end mark. */
final class BlockReader extends Reader {
  /** A row put after the last one. A quote that is never closed swallows it, and is found out. */
  static final String END_MARK = "\uffff";

  private final BlockSource blocks;
  private final Block block = new Block();
  private final Reader end = new StringReader("\n" + END_MARK);
  private int at;

  BlockReader(BlockSource blocks) {
    this.blocks = blocks;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    if (at == block.length) {
      at = 0;
      if (!blocks.next(block, Boundary.EVERY_LINE)) {
        return end.read(into, offset, length);
      }
    }
    int count = Math.min(length, block.length - at);
    for (int i = 0; i < count; i++) {
      into[offset + i] = (char) (block.bytes[at++] & 0xff);
    }
    return count;
  }

  @Override
  public void close() {}
}
