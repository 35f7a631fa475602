package dev.kpart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.serialization.UUIDSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyTypeTest {
  @Test
  void bytesEqualKafkasSerializers() {
    SplittableRandom random = new SplittableRandom(5);
    for (int i = 0; i < 2_000; i++) {
      long number = random.nextLong() >> random.nextInt(64);
      UUID uuid = new UUID(random.nextLong(), number);
      int[] units = random.ints(random.nextInt(10), 0, 0x10000).toArray();
      String text = new String(units, 0, units.length);
      assertThat(KeyType.STRING.encode(text))
          .isEqualTo(new StringSerializer().serialize("t", text));
      assertThat(KeyType.INT.encode(String.valueOf((int) number)))
          .isEqualTo(new IntegerSerializer().serialize("t", (int) number));
      assertThat(KeyType.LONG.encode(String.valueOf(number)))
          .isEqualTo(new LongSerializer().serialize("t", number));
      assertThat(KeyType.UUID.encode(uuid.toString().toUpperCase(Locale.ROOT)))
          .isEqualTo(new UUIDSerializer().serialize("t", uuid));
    }
  }

  @ParameterizedTest
  @CsvSource({"HEX,00fbFF", "HEX,0x00fbff", "BASE64,APv/", "BASE64,APv_"})
  void rawBytesCanBeTyped(KeyType type, String text) {
    assertThat(type.encode(text)).containsExactly(0, -5, -1);
  }

  @ParameterizedTest
  @CsvSource({"INT,2147483648", "INT,' 1'", "LONG,1.0", "UUID,1-2-3-4-5", "HEX,abc", "BASE64,a*b"})
  void textOfAnotherTypeIsRefusedWithItsValue(KeyType type, String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> type.encode(text))
        .withMessageContaining(text);
  }

  @Test
  void keysAreShownSafely() {
    assertThat(Key.of("a\033[2Jb\n\u202e")).hasToString("a\\x1b[2Jb\\n\\u202e");
    assertThat(Key.of("")).hasToString("\"\"");
    assertThat(Key.of("a ").quoted()).isEqualTo("\"a \"");
    assertThat(Key.of("müller").quoted()).isEqualTo("\"müller\"");
    assertThat(Key.of(new byte[] {0, 1})).hasToString("0x0001");
    assertThat(Key.of(new byte[] {-1}).text()).isEqualTo("0xff");
    assertThat(Key.of("a".repeat(500) + "z").toString()).hasSize(60).contains("...").endsWith("z");
  }
}
