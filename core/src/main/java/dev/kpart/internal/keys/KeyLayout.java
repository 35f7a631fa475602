package dev.kpart.internal.keys;

import dev.kpart.Scheme;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A form of key of which the producer hashes only a part. */
public interface KeyLayout extends KeyCodec {
  /** Returns the bytes that are hashed, or null if the key does not have this layout. */
  byte @Nullable [] hashedPart(byte[] array, int offset, int length);

  /** Returns the schemes that such a part is hashed with, the usual one first. */
  List<Scheme> schemes();

  /** Returns the name that reports, flags and saved migrations use. It never changes. */
  String id();

  @Override
  default long hash(Scheme scheme, byte[] array, int offset, int length) {
    byte[] part = hashedPart(array, offset, length);
    return part == null ? NO_HASH : scheme.hash(part, 0, part.length);
  }
}
