package dev.kpart.formats.internal.keys;

/** Turns a key as people type it into the bytes that a producer sends. Thread-safe. */
@FunctionalInterface
public interface KeyEncoder {
  /** Throws a {@link dev.kpart.internal.BadInputException} for text that is not such a key. */
  byte[] encode(String text);
}
