package dev.kpart.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The figures and commands that users read and copy. */
class WordsTest {
  @ParameterizedTest
  @CsvSource({
    "999,999 ms",
    "1000,1 s",
    "119000,119 s",
    "120000,2 min",
    "7140000,119 min",
    "7200000,2 h",
    "169200000,47 h",
    "172800000,2 days"
  })
  void durationsChangeUnitAtTwoOfTheNext(long millis, String shown) {
    assertThat(Words.duration(millis)).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource({"0,0 B", "999,999 B", "1000,1.0 kB", "1500000,1.5 MB", "2000000000000,2.0 TB"})
  void sizesAreDecimal(long bytes, String shown) {
    assertThat(Words.bytes(bytes)).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource({"0,0.0%", "0.311,31.1%", "0.01,1.0%", "0.001,0.10%", "0.00075,0.075%"})
  void smallSharesKeepTwoDigits(double share, String shown) {
    assertThat(Words.finePercent(share)).isEqualTo(shown);
  }

  @Test
  void aCountOfOnePartitionIsSingular() {
    assertThat(Words.partitionCounts(List.of(1))).isEqualTo("1 partition");
    assertThat(Words.partitionCounts(List.of(1, 6))).isEqualTo("1 and 6 partitions");
    assertThat(Words.partitionCounts(List.of(1, 2, 3, 4, 5, 6, 7)))
        .isEqualTo("1, 2, 3, 4, 5, 6 and 7 partitions");
  }

  @Test
  void aShortenedListCountsWhatItLeavesOut() {
    assertThat(Words.list(List.of(1), 2)).isEqualTo("1");
    assertThat(Words.list(List.of(1, 2), 2)).isEqualTo("1 and 2");
    assertThat(Words.list(List.of(1, 2, 3, 4, 5), 2)).isEqualTo("1, 2 and 3 more");
  }

  @Test
  void shorteningKeepsBothEndsAndCountsCharacters() {
    assertThat(Words.shorten("🔑".repeat(7), 7)).isEqualTo("🔑".repeat(7));
    assertThat(Words.shorten("🔑bcdefgh🔑", 8)).isEqualTo("🔑bc...h🔑");
  }

  @Test
  void aNameStaysOneWordOfASuggestedCommand() {
    assertThat(Words.shellWord("dumps/orders-1.csv")).isEqualTo("dumps/orders-1.csv");
    assertThat(Words.shellWord("a\tb's")).isEqualTo("$'a\\x09b\\x27s'");
    assertThat(Words.shellWord("Bo's $HOME")).isEqualTo("'Bo'\\''s $HOME'");
  }

  @Test
  void onlyTheOrdinarySpaceIsShownAsItIs() {
    assertThat(Words.escape("a b\u00a0\u0080")).isEqualTo("a b\\u00a0\\u0080");
  }
}
