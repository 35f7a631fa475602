package dev.kpart;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.internal.BadInputException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;

/** How typed text becomes a key's bytes. The first four match Kafka's serializers. */
public enum KeyType {
  /** UTF-8, as {@code StringSerializer} writes it. */
  STRING("text"),
  /** Four bytes, big-endian, as {@code IntegerSerializer} writes them. */
  INT("a whole number that fits 32 bits"),
  /** Eight bytes, big-endian, as {@code LongSerializer} writes them. */
  LONG("a whole number that fits 64 bits"),
  /** The 36 lower-case characters that {@code UUIDSerializer} writes, not 16 raw bytes. */
  UUID("a UUID such as 123e4567-e89b-12d3-a456-426614174000"),
  /** The bytes themselves, two hex digits each, with an optional {@code 0x} in front. */
  HEX("pairs of hex digits"),
  /** The bytes themselves, in standard or URL-safe Base64. */
  BASE64("Base64");

  private final String expected;

  KeyType(String expected) {
    this.expected = expected;
  }

  /**
   * Returns the bytes that a producer would send for this text.
   *
   * @throws IllegalArgumentException giving the text, if it is not of this type
   */
  public byte[] encode(String text) {
    try {
      return switch (this) {
        case STRING -> text.getBytes(UTF_8);
        case INT -> ByteBuffer.allocate(Integer.BYTES).putInt(Integer.parseInt(text)).array();
        case LONG -> ByteBuffer.allocate(Long.BYTES).putLong(Long.parseLong(text)).array();
        case UUID -> uuid(text).getBytes(UTF_8);
        case HEX -> HexFormat.of().parseHex(text.startsWith("0x") ? text.substring(2) : text);
        case BASE64 -> Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
      };
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          "Key "
              + Key.of(text).quoted()
              + " is not "
              + expected
              + ", as key type "
              + name().toLowerCase(Locale.ROOT)
              + " requires.",
          e);
    }
  }

  private static String uuid(String text) {
    String canonical = java.util.UUID.fromString(text).toString();
    // fromString pads short groups, which would turn a typo into another key.
    if (!canonical.equalsIgnoreCase(text)) {
      throw new IllegalArgumentException(text);
    }
    return canonical;
  }
}
