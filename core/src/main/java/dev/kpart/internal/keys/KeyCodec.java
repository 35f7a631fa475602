package dev.kpart.internal.keys;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.Scheme;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One form that a key can have. A codec tells the logical key behind such bytes, or which bytes
 * their producer hashed, or both. Each is registered in {@link KeyCodecs}. Thread-safe.
 */
public interface KeyCodec extends Serializable {
  /** Stands for the hash of a key that does not have this form. */
  long NO_HASH = Long.MIN_VALUE;

  /** Returns null unless the key has this form and other bytes could spell it too. */
  default @Nullable DecodedKey decode(Key key) {
    return null;
  }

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
