package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.sandbox.internal.FixedRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryKeyListTest {
  @ParameterizedTest
  @ValueSource(strings = {"skew", "grow --to 6", "locate"})
  void aListsKeysAreEncodedByTheSubjectThatIsNamed(String command) {
    try (FixedRegistry registry = new FixedRegistry("ids-key", List.of("'long'"))) {
      String line = command + " -n 3 -i - --key-subject ids-key -r " + registry.url();

      // Confluent's prefix with schema id 1, and one byte of Avro.
      assertThat(InProcess.typedJson(line, "1\n2\n3\n4\n5\n6\n").findValuesAsText("keyHex"))
          .isNotEmpty()
          .allMatch(hex -> hex.matches("0000000001.."));
    }
  }

  @Test
  void theAnswerComesBeforeTheAdvice() {
    try (FixedRegistry registry = new FixedRegistry("ids-key", List.of("'long'"))) {
      String line = "locate 42 -n 3 --scheme java,crc32 --key-subject ids-key -r " + registry.url();

      assertThat(InProcess.typed(line).expectExit(0).out())
          .containsSubsequence("goes to partition", "do not place every key alike");
    }
  }
}
