package dev.kpart.formats.internal.input.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.kpart.KeyType;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way from a key as a tool shows it to the bytes that it may have been.
 *
 * @param name completes "Keys were read as"
 * @param toBytes gives null for a key that cannot be read so, which then stays as it is
 */
public record KeyReading(String name, Function<String, byte @Nullable []> toBytes) {
  public static final KeyReading TEXT = new KeyReading("text", text -> null);
  public static final KeyReading BASE64 = new KeyReading("Base64", KeyReading::base64);

  private static final Pattern HEX_DIGITS = Pattern.compile("(0x)?[0-9a-fA-F ]+");
  private static final List<KeyReading> OTHERS =
      List.of(
          // kafkactl encodes just these, and does not mark them.
          new KeyReading("Base64 wherever that gives bytes which are not text", KeyReading::binary),
          new KeyReading("hex", KeyReading::hex),
          new KeyReading(
              "JSON strings, with the quotes that the tool took off", KeyReading::quoted));

  /** The first of a list is how the layout is meant to be read. */
  public static final List<KeyReading> TEXT_FIRST =
      Stream.concat(Stream.of(TEXT, BASE64), OTHERS.stream()).toList();

  public static final List<KeyReading> BASE64_FIRST =
      Stream.concat(Stream.of(BASE64, TEXT), OTHERS.stream()).toList();

  /** Returns null if the key is no text, or cannot be read so. */
  byte @Nullable [] read(byte[] bytes, int start, int end) {
    return Bytes.isUtf8(bytes, start, end)
        ? toBytes.apply(new String(bytes, start, end - start, UTF_8))
        : null;
  }

  /** Takes only what an encoder writes, so that two texts never give the same bytes. */
  public static byte @Nullable [] base64(String text) {
    try {
      byte[] bytes = text.length() % 4 == 0 ? Base64.getDecoder().decode(text) : null;
      return bytes != null && Base64.getEncoder().encodeToString(bytes).equals(text) ? bytes : null;
    } catch (IllegalArgumentException notBase64) {
      return null;
    }
  }

  private static byte @Nullable [] binary(String text) {
    byte[] bytes = base64(text);
    return bytes == null || Bytes.isUtf8(bytes, 0, bytes.length) ? null : bytes;
  }

  public static byte @Nullable [] hex(String text) {
    String digits = text.replace(" ", "");
    return HEX_DIGITS.matcher(text).matches() && digits.length() % 2 == 0
        ? KeyType.HEX.encode(digits)
        : null;
  }

  private static byte[] quoted(String text) {
    return ('"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"')
        .getBytes(UTF_8);
  }
}
