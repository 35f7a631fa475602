package dev.kpart.internal.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Test;

class PeakMeterTest {
  private final PeakMeter meter = new PeakMeter();

  @Test
  void findsABurstThatLiesAcrossTwoMinutesOfTheClockAndTwoThreads() {
    send(0, 600, 1_000, 10);
    send(150_000, 6_000, 10, 10);
    send(400_000, 1, 1, 6_000_000);

    assertThat(meter.peak())
        .isEqualTo(new Peak(101, 6_000_600 / 60.0, Instant.ofEpochSecond(150), false));
  }

  @Test
  void countsALongHistoryMoreCoarsely() {
    send(0, 300_000, 1_000, 1);
    send(600_000, 600, 100, 1);

    assertThat(meter.peak()).isEqualTo(new Peak(11, 11, Instant.ofEpochSecond(600), false));
  }

  @Test
  void cannotTellWithoutTimestamps() {
    send(-1, 10, 0, 1);

    assertThat(meter.peak()).isNull();
  }

  private void send(long from, int records, long apart, int bytes) {
    RecordView record =
        new RecordView() {
          @Override
          public List<Header> headers() {
            return List.of();
          }
        };
    record.valueLength = bytes;
    try (RecordVisitor visitor = meter.newVisitor()) {
      for (int i = 0; i < records; i++) {
        record.time = from + i * apart;
        visitor.accept(record);
      }
    }
  }
}
