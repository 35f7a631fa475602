package dev.kpart.internal.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StretchesTest {
  @Test
  void aLogThatFitsIsReadWhole() {
    Stretches plan = new Stretches(500, 24_701, 24_201 * 100, 100, 0.5);
    assertThat(read(plan, LongStream.range(500, 24_701), 100)).hasSize(24_201);
    assertThat(plan.leftSomeOut()).isFalse();
  }

  @Test
  void aCompactedLogIsReadWholeIfItsRecordsFit() {
    Stretches plan = new Stretches(0, 10_000_000, 2_000_000, 100, 0.5);
    assertThat(read(plan, LongStream.range(0, 5_000).map(i -> i * 2_000), 100)).hasSize(5_000);
    assertThat(plan.leftSomeOut()).isFalse();
  }

  @Test
  void aLargeLogIsReadAllOverAndToBothEndsWithinItsAllowance() {
    Stretches plan = new Stretches(0, 1_000_000, 4_000_000, 100, 0.5);
    List<Long> taken = read(plan, LongStream.range(0, 1_000_000), 100);

    assertThat(plan.leftSomeOut()).isTrue();
    assertThat(taken).hasSizeBetween(39_000, 40_100).startsWith(0L).endsWith(999_999L);
    assertThat(taken.stream().map(offset -> offset / 40_000).distinct()).hasSize(25);
  }

  @Test
  void recordsThatAreLargerThanTheySeemedDoNotBreakTheBudget() {
    Stretches plan = new Stretches(0, 1_000, 100_000, 100, 0.5);
    assertThat(read(plan, LongStream.range(0, 1_000), 10_000)).hasSizeBetween(10, 30);
    assertThat(plan.leftSomeOut()).isTrue();
  }

  private static List<Long> read(Stretches plan, LongStream offsets, int bytes) {
    RecordView record =
        new RecordView() {
          @Override
          public List<Header> headers() {
            return List.of();
          }
        };
    record.keyLength = 0;
    record.valueLength = bytes;
    return offsets
        .filter(offset -> offset >= plan.wantedFrom())
        .filter(
            offset -> {
              record.offset = offset;
              return plan.take(record);
            })
        .boxed()
        .toList();
  }
}
