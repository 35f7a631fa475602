package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.table.Source.KeyBytes;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyListTest {
  @Test
  void keepsEveryByteButLineEndsAndTheByteOrderMark() {
    Read read = Read.of("\ufeffa\r\n b \nA\nnull\n \n\"q\"\nx\ty\nlast");

    assertThat(read.texts())
        .containsExactlyInAnyOrder("a", " b ", "A", "null", " ", "\"q\"", "x\ty", "last");
    assertThat(read.source().columns()).isEmpty();
    assertThat(read.source().keyBytes()).isEqualTo(KeyBytes.EXACT);
    assertThat(read.codes()).isEmpty();
  }

  @Test
  void skipsBlankLinesAndSaysSo() {
    Read read = Read.of("a\n\n\r\na\n");

    assertThat(read.keys()).isEqualTo(Map.of(Key.of("a"), Map.of(0, 2L)));
    assertThat(read.notes()).contains("2 blank lines (first on line 2)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":1}\n{\"id\":2,\"key\":3}\n",
        "a\nPartition:3 b\n",
        "1\n2\n",
        "key\nvalue\n"
      })
  void isNotMistakenForADump(String list) {
    assertThat(Read.of(list).texts()).containsExactlyInAnyOrder(list.split("\n"));
  }

  @Test
  void warnsOfLinesThatLookLikeColumns() {
    assertThat(Read.of("id,n\na,1\nb,2\n").notes()).contains("--key-column");
  }

  @Test
  void convertsANamedCharsetAndWarnsWithoutOne() {
    byte[] latin = "müller\n".getBytes(ISO_8859_1);

    assertThat(Read.of(Read.input("list", latin, in(ISO_8859_1))).texts())
        .containsExactly("müller");
    assertThat(Read.of(Read.input(latin)).notes()).contains("not UTF-8", "--charset");
  }

  @Test
  void asksForTheCharsetOfUtf16() {
    byte[] wide = "müller\r\n".getBytes(UTF_16);

    assertThat(Read.of(Read.input("list", wide, in(UTF_16))).texts()).containsExactly("müller");
    assertThatThrownBy(() -> Read.of(Read.input(wide))).hasMessageContaining("--charset UTF-16");
  }

  @Test
  void refusesCarriageReturnsAsTheOnlyLineEnds() {
    assertThatThrownBy(() -> Read.of("a\rb\rc\r")).hasMessageContaining("carriage returns");
  }

  @Test
  void givesTheLineOfAKeyThatIsNotOfItsType() {
    ReadOptions longs = ReadOptions.DEFAULTS.withEncoder(KeyType.LONG::encode);

    assertThatThrownBy(() -> Read.of("ids.txt", "1\n2\nthree\n", longs))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("ids.txt, line 3: Key \"three\"");
  }

  @Test
  void refusesAnInputWithoutRecords() {
    assertThatThrownBy(() -> Read.of("")).hasMessageContaining("No records");
  }

  private static ReadOptions in(Charset charset) {
    return new ReadOptions(null, List.of(), null, null, charset, null, null, null, null);
  }
}
