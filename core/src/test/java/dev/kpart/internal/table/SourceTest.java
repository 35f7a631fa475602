package dev.kpart.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.report.ReadNotes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"delete|false", "compact|true", "compact,delete|true"})
  void aTopicIsCompactedIfItsPolicyIncludesThat(String policy, boolean compacted) {
    Map<String, String> settings = Map.of("cleanup.policy", policy, "delete.retention.ms", "5000");

    Source source = Source.topic("t", 3, settings::get, null, List.of(), List.of());

    assertThat(source.compacted()).isEqualTo(compacted);
    assertThat(source.tombstoneMillis()).isEqualTo(5_000);
  }

  @Test
  void anOpenTransactionIsReportedWithWhatItHides() {
    long[] committed = {10, 20, 30};

    assertThat(ReadNotes.openTransaction(new CommittedEnds(committed, committed))).isEmpty();
    assertThat(
            ReadNotes.openTransaction(new CommittedEnds(new long[] {12, 20, 35}, committed))
                .get(0)
                .message())
        .contains(" 7 records", "p0 and p2");
  }
}
