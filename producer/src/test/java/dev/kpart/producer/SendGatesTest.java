package dev.kpart.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Await;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.junit.jupiter.api.Test;

class SendGatesTest {
  private final SendGates gates =
      new SendGates(new ProducerTraits(Map.of()), new Settings(Map.of()));
  private final SendGates.TopicGate gate = gates.of("orders");

  @Test
  void noSendOfABusyProducerPassesAGateThatIsShutAndFlushed() throws InterruptedException {
    AtomicLong passed = new AtomicLong();
    AtomicBoolean stop = new AtomicBoolean();
    Thread sender =
        new Thread(
            () -> {
              while (!stop.get()) {
                gate.enter();
                passed.incrementAndGet();
                gate.stored();
              }
            });
    open();
    sender.start();
    try {
      for (int hold = 0; hold < 5; hold++) {
        long before = passed.get();
        Await.until("it is busy", () -> passed.get() > before + 10_000);
        gate.shut();
        Await.until("it has flushed", gate::isFlushed);
        long flushed = passed.get();
        Await.until("it waits", () -> sender.getState() == Thread.State.TIMED_WAITING);
        assertThat(passed).hasValue(flushed);
        open();
      }
    } finally {
      stop.set(true);
      open();
      sender.join();
    }
  }

  @Test
  void aSendWithoutALeaseGoesOnWhenItsPatienceIsOver() {
    SendGates hasty =
        new SendGates(new ProducerTraits(Map.of("max.block.ms", 40)), new Settings(Map.of()));
    hasty.of("orders").openUntil(System.nanoTime());

    hasty.of("orders").enter();

    assertThat(hasty.adrift).isTrue();
    assertThat(hasty.of("orders").isFlushed()).isFalse();
  }

  @Test
  void aSendThatIsAcknowledgedTwiceHidesNoLaterOne() {
    open();
    gate.enter();
    gate.failed(new RecordTooLargeException());
    gate.failed(new RecordTooLargeException());
    assertThat(gate.isFlushed()).isTrue();

    gate.enter();

    assertThat(gate.isFlushed()).isFalse();
  }

  @Test
  void aTopicsSendsHoldUpNoOtherTopic() {
    SendGates.TopicGate payments = gates.of("payments");
    open();
    gates.of("orders").enter();
    assertThat(payments.isFlushed()).isTrue();

    gates.of("payments").stored();
    assertThat(gate.isFlushed()).isFalse();

    gates.of("orders").stored();
    assertThat(gate.isFlushed()).isTrue();
  }

  private void open() {
    gate.openUntil(System.nanoTime() + TimeUnit.HOURS.toNanos(1));
  }
}
