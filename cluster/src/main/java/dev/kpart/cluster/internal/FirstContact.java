package dev.kpart.cluster.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.kpart.internal.IncompleteException;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.Node;

/**
 * The first contact with a cluster. If the answer is slow to come, looks at the port for the
 * reason.
 */
record FirstContact(KafkaErrors errors, ClientSettings settings) {
  private static final Duration CLOSED_PORT_WAIT = Duration.ofMillis(300);
  private static final Duration PROBE_AFTER = Duration.ofSeconds(3);

  Collection<Node> await(Future<Collection<Node>> nodes)
      throws ExecutionException, InterruptedException {
    Duration timeout = settings.timeout();
    long deadline = System.nanoTime() + timeout.toNanos();
    long pause = Math.min(PROBE_AFTER.toNanos(), timeout.toNanos() / 3);
    try {
      return nodes.get(Math.min(CLOSED_PORT_WAIT.toNanos(), pause / 2), NANOSECONDS);
    } catch (TimeoutException slow) {
      // Kafka's client would try a closed port again and again.
      if (settings.addresses().stream()
          .allMatch(address -> PortProbe.isClosed(address, CLOSED_PORT_WAIT))) {
        throw new IncompleteException(errors.unreachable(PortProbe.Answer.REFUSED), slow);
      }
    }

    try {
      return nodes.get(pause, NANOSECONDS);
    } catch (TimeoutException slow) {
      PortProbe.Answer answer =
          PortProbe.ask(errors.firstAddress(), (int) Math.max(1, NANOSECONDS.toMillis(pause)));
      Optional<String> mismatch = errors.mismatch(answer);
      if (mismatch.isPresent() && !nodes.isDone()) {
        throw new IncompleteException(mismatch.get(), slow);
      }
      return awaitUntil(deadline, nodes, errors.unreachable(answer));
    }
  }

  private static <T> T awaitUntil(long deadline, Future<T> future, String whyLate)
      throws ExecutionException, InterruptedException {
    try {
      return future.get(deadline - System.nanoTime(), NANOSECONDS);
    } catch (TimeoutException e) {
      throw new IncompleteException(whyLate, e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof org.apache.kafka.common.errors.TimeoutException) {
        throw new IncompleteException(whyLate, e);
      }
      throw e;
    }
  }
}
