package dev.kpart.internal.audit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NullKeysTest {
  @Test
  void aRareRecordWithoutAKeyIsNotRoundedToNone() {
    assertThat(new NullKeys(1, 515_103).finding().message()).contains("1 record (under 0.1%) has");
    assertThat(new NullKeys(6, 3_000).finding().message()).contains("6 records (0.2%) have");
  }
}
