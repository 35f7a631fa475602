package dev.kpart.sandbox.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class SandboxIT {
  @Test
  void threeBrokersAcceptRecordsWithOneStoppedAndLeaveNoProcess() throws Exception {
    List<ProcessHandle> children;
    try (Sandbox sandbox = Sandbox.builder().threeBrokers().start()) {
      children = ProcessHandle.current().children().toList();
      assertThat(sandbox.bootstrapServers().split(","))
          .hasSize(3)
          .allMatch(a -> a.startsWith("127.0.0.1:"));
      sandbox.createTopic("orders", 3);
      sandbox.stop(1);
      assertThat(children).filteredOn(ProcessHandle::isAlive).hasSize(2);
      try (var producer = sandbox.producer()) {
        for (int p = 0; p < 3; p++) {
          var record = new ProducerRecord<>("orders", p, new byte[1], new byte[1]);
          assertThat(producer.send(record).get().offset()).isZero();
        }
      }
    }
    assertThat(children).noneMatch(ProcessHandle::isAlive);
  }
}
