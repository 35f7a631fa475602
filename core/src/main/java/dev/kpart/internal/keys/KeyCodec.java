package dev.kpart.internal.keys;

import dev.kpart.KeyType;
import dev.kpart.Scheme;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Tells which bytes of a key its producer hashed. Each is registered in {@link KeyCodecs}.
 * Thread-safe.
 */
public interface KeyCodec extends Serializable {
  /** Stands for the hash of a key that does not have this form. */
  long NO_HASH = Long.MIN_VALUE;

  /** Returns the hash that a producer of this form, with this scheme, took of the key. */
  default long hash(Scheme scheme, byte[] array, int offset, int length) {
    return scheme.hash(array, offset, length);
  }

  /** Returns how many bytes at the key's end are a window, which is not hashed. */
  default int windowBytes() {
    return 0;
  }

  /** Returns the type that was hashed, if the key is that type's value printed as digits. */
  default @Nullable KeyType printedType() {
    return null;
  }
}
