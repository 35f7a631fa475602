package dev.kpart.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.KeyType;
import dev.kpart.internal.Utf8;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFormsTest {
  private final KeyDecoder decoder = new KeyDecoder(FlatJson.KEYS);

  /** Keys that hash apart land in different shards, where no analysis can compare them. */
  @ParameterizedTest
  @ValueSource(
      strings = {"AZ-az", " az-az", "az-az ", "az-az\t", "\taz-az", "\"az-az\"", " \"Az-aZ\""})
  void everySpellingHashesLikeThePlainKey(String spelling) {
    assertThat(hash(spelling, 64)).isEqualTo(hash(spelling, 0)).isEqualTo(hash("az-az", 5));
  }

  @Test
  void otherKeysHashApart() {
    assertThat(
            Stream.of("", " ", "  ", "a@", "a`", "a[", "a{", "a b", "ab").map(key -> hash(key, 64)))
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({
    "'',true",
    "20090a0d7e,true",
    "c3a9,true",
    "611f,false",
    "6100,false",
    "61c3,false",
    "80,false"
  })
  void textIsUtf8WithoutControlCharacters(String hex, boolean isText) {
    byte[] padded = KeyType.HEX.encode("00" + hex + "00");

    assertThat(Utf8.isText(padded, 1, padded.length - 2)).isEqualTo(isText);
  }

  @ParameterizedTest
  @CsvSource({
    "000000010702,263",
    "0000000107,-1",
    "010000000702,-1",
    "000000000002,-1",
    "00ff00000702,-1"
  })
  void aSchemaIdIsPositiveAndLiesBetweenAZeroByteAndABody(String hex, int id) {
    byte[] padded = KeyType.HEX.encode("ff" + hex + "ff");

    assertThat(WireFormat.schemaId(padded, 1, padded.length - 2)).isEqualTo(id);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # Too short to be a union's branch and a value
          00,             false
          # One Avro number, alone or after a union's branch
          808001,         true
          028001,         true
          008001,         true
          018001,         false
          808000,         false
          808080,         false
          800101,         false
          800001,         false
          # An Avro string, alone or before another field
          046120,         true
          04616201010101, true
          020a6162636465, true
          066162,         false
          056162,         false
          04611f,         false
          041f61,         false
          02610101010101, false
          # JSON
          7b207d,         true
          226122,         true
          7b017d,         false
          """)
  void aBodyIsPlainIfItReadsAsAValue(String body, boolean plain) {
    byte[] padded = KeyType.HEX.encode("ff0000000007" + body + "61");

    assertThat(WireFormat.hasPlainBody(padded, 6, padded.length - 1)).isEqualTo(plain);
  }

  private long hash(String key, int scratchBytes) {
    byte[] padded = ("##" + key + "##").getBytes(UTF_8);
    return decoder.hash(padded, 2, padded.length - 4, new byte[scratchBytes]);
  }
}
