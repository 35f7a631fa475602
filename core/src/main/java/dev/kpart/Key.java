package dev.kpart;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.internal.Utf8;
import dev.kpart.internal.Words;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A key's exact bytes, with ways to show them safely. Immutable; ordered by unsigned bytes. */
public final class Key implements Comparable<Key>, Serializable {
  private static final long serialVersionUID = 1;
  private static final int SHOWN_CHARACTERS = 60;

  private final byte[] bytes;
  private final @Nullable String decoded;

  private Key(byte[] bytes) {
    this(bytes, null);
  }

  private Key(byte[] bytes, @Nullable String decoded) {
    this.bytes = bytes;
    this.decoded = decoded;
  }

  /** Returns the key with this text as UTF-8. */
  public static Key of(String text) {
    return new Key(text.getBytes(UTF_8));
  }

  /** Returns the key with a copy of these bytes. */
  public static Key of(byte[] bytes) {
    return new Key(bytes.clone());
  }

  /** Returns the key with a copy of this slice. */
  public static Key of(byte[] array, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, array.length);
    return new Key(Arrays.copyOfRange(array, offset, offset + length));
  }

  /** Returns an equal key that is shown as this text, such as the JSON of its Avro bytes. */
  public Key decodedAs(String text) {
    return new Key(bytes, text);
  }

  /** Returns what the bytes stand for, if a schema or a known layout has told; else null. */
  public @Nullable String decoded() {
    return decoded;
  }

  /** Returns a copy of the bytes. */
  public byte[] bytes() {
    return bytes.clone();
  }

  /** Returns the number of bytes. */
  public int length() {
    return bytes.length;
  }

  /** Returns the bytes as lower-case hex. */
  public String hex() {
    return HexFormat.of().formatHex(bytes);
  }

  /**
   * Returns the exact text, or {@code 0x} and the hex if the bytes are not UTF-8. Control
   * characters are kept, so print {@link #toString} to a terminal instead.
   */
  public String text() {
    return Utf8.isValid(bytes, 0, bytes.length) ? new String(bytes, UTF_8) : "0x" + hex();
  }

  /**
   * Returns {@link #toString} in double quotes, unless it has them already, or is hex or decoded.
   */
  public String quoted() {
    String shown = toString();
    return decoded != null || isBinary() || needsQuotes(text()) ? shown : '"' + shown + '"';
  }

  /**
   * Returns the key for a terminal: escaped, shortened to about 60 characters, quoted where its
   * ends would not show, and {@link #decoded} or else in hex if it is binary.
   */
  @Override
  public String toString() {
    return toString(SHOWN_CHARACTERS);
  }

  /**
   * The same, in about so many characters. A checksum of the whole key stands for the part that is
   * cut out, so that keys which differ only there can still be told apart.
   */
  public String toString(int limit) {
    String text = decoded != null ? decoded : isBinary() ? "0x" + hex() : new String(bytes, UTF_8);
    String shown = Words.escape(Words.shortenDistinctly(text, limit));
    return needsQuotes(text) ? '"' + shown + '"' : shown;
  }

  private boolean isBinary() {
    for (byte b : bytes) {
      if (b == 0) {
        return true;
      }
    }
    return !Utf8.isValid(bytes, 0, bytes.length);
  }

  private static boolean needsQuotes(String text) {
    return text.isEmpty() || text.startsWith(" ") || text.endsWith(" ");
  }

  @Override
  public int compareTo(Key other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && Arrays.equals(bytes, key.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }
}
