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
record Greeting(Diagnosis diagnosis, Duration timeout) {
  private static final Duration PROBE_AFTER = Duration.ofSeconds(3);

  Collection<Node> await(Future<Collection<Node>> nodes)
      throws ExecutionException, InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    long pause = Math.min(PROBE_AFTER.toNanos(), timeout.toNanos() / 3);
    try {
      return nodes.get(pause, NANOSECONDS);
    } catch (TimeoutException slow) {
      PortProbe.Answer answer =
          PortProbe.ask(diagnosis.firstAddress(), (int) Math.max(1, NANOSECONDS.toMillis(pause)));
      Optional<String> mismatch = diagnosis.mismatch(answer);
      if (mismatch.isPresent() && !nodes.isDone()) {
        throw new IncompleteException(mismatch.get(), slow);
      }
      return awaitUntil(deadline, nodes, diagnosis.unreachable(answer));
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
