package dev.kpart.cluster.internal.migrate.copy;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.UnacknowledgedWrites;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.state.StateTopic;
import dev.kpart.internal.Retry;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;

/**
 * Tells a follower to stop: because another run has asked to take over, or because this process is
 * ending. So it ends with a report and exit 0, and leaves no write half done.
 */
public final class YieldSignal implements AutoCloseable {
  /** How long a follower has to answer. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** A pass that ends within this time is finished and verified first. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  /** Ends a pass early. No batch is pending when it arrives. */
  static final class Yielding extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
  private final CompletableFuture<Long> raisedAt = new CompletableFuture<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread onExit = new Thread(this::raiseAndWait);
  private final Connection cluster;

  /** Listens from now on. */
  public YieldSignal(Context context) {
    cluster = context.targetCluster();
    consumer = new StateTopic(context).listen();
    Thread listener = new Thread(this::listen, "kpart-take-over");
    listener.setDaemon(true);
    listener.start();
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  /** Asks the follower to yield, and waits until it has or has had its time. */
  public static void askFollower(Context context) {
    Connection cluster = context.targetCluster();
    StateTopic stateTopic = new StateTopic(context);
    // Outside any transaction, since to start one would fence the follower.
    KafkaProducer<byte[], byte[]> producer =
        cluster.producer(Map.of("enable.idempotence", false, "linger.ms", 0));
    try {
      UnacknowledgedWrites writes = new UnacknowledgedWrites(cluster);
      var unused = producer.send(stateTopic.takeOverRequest(), writes.add(0));
      writes.awaitAll();
    } catch (KafkaException e) {
      throw cluster.explain("ask the follower to yield", e);
    } finally {
      producer.close(Duration.ZERO);
    }
    Retry.until(
        Collections.min(List.of(PATIENCE, cluster.timeout())),
        stateTopic::peek,
        state -> state == null || !state.following);
  }

  /** Waits for at most so long, and returns whether the follower should stop. */
  boolean await(Duration time) {
    try {
      raisedAt.get(Math.max(0, time.toMillis()), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException | InterruptedException e) {
      throw cluster.explain("listen for a run that takes over", e);
    }
  }

  /** Throws {@link Yielding} once a pass has had its time to finish. */
  public void checkpoint() {
    if (await(Duration.ZERO) && System.nanoTime() - raisedAt.join() > GRACE.toNanos()) {
      throw new Yielding();
    }
  }

  @Override
  public void close() {
    closed.countDown();
    consumer.wakeup();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException alreadyExiting) {
      // The hook has been waiting for this.
    }
  }

  private void listen() {
    try (consumer) {
      while (!raisedAt.isDone()) {
        for (var record : consumer.poll(PATIENCE)) {
          if (StateTopic.isTakeOverRequest(record)) {
            raisedAt.complete(System.nanoTime());
          }
        }
      }
    } catch (KafkaException e) {
      raisedAt.completeExceptionally(e);
    }
  }

  private void raiseAndWait() {
    raisedAt.complete(System.nanoTime());
    try {
      boolean unused = closed.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
