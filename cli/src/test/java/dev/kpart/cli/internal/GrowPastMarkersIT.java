package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.SharedBroker;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Offsets alone cannot tell that a group has read everything, since some are no record's. */
class GrowPastMarkersIT {
  private final Growing growing = new Growing();

  @Test
  void anOpenTransactionHoldsItUpButMarkersAndAbortedRecordsDoNot() {
    try (var producer = growing.sandbox.producer(Map.of("transactional.id", growing.topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      SharedBroker.send(producer, growing.records());
      growing.assertRefused("a transaction is open on p0, p1 and p2");
      producer.abortTransaction();
    }
    Map<Integer, Long> before = growing.offsets(growing.group);

    growing.execute("--settle 1ms").expectExit(0);

    assertThat(growing.offsets(growing.group)).hasSize(6).containsAllEntriesOf(before);
  }
}
