package dev.kpart.producer;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.kpart.internal.handover.HandoverProtocol;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Where one producer's sends wait and are counted, by topic. The follower opens and shuts them. */
final class SendGates {
  static final System.Logger LOG = System.getLogger(Handover.class.getName());

  private static final long BETWEEN_STAMPS = MILLISECONDS.toNanos(10);

  /** The clock costs more than all the rest, so from 50,000 sends a second one in 32 reads it. */
  private static final int STRIDE = 32;

  private static final long BUSY_STRIDE = MICROSECONDS.toNanos(20 * STRIDE);
  private static final long NAP = MILLISECONDS.toNanos(10);

  /**
   * The application writes these and Kafka's I/O thread the last, so they are a cache line apart.
   */
  private static final int ENTERED = 16;

  private static final int LAST_STRIDE = ENTERED + 1;
  private static final int NOT_STORED = ENTERED + 2;
  private static final int STORED = 2 * ENTERED;

  final long id = UUID.randomUUID().getLeastSignificantBits() & Long.MAX_VALUE;
  final ProducerTraits traits;

  /** A send has waited for as long as it may. None waits again until the follower has caught up. */
  volatile boolean adrift;

  private final Map<String, TopicGate> gates = new ConcurrentHashMap<>();

  private final Settings settings;

  /** Most producers have one topic, and each record would look it up three times. */
  private volatile @Nullable TopicGate first;

  SendGates(ProducerTraits traits, Settings settings) {
    this.traits = traits;
    this.settings = settings;
  }

  TopicGate of(String topic) {
    TopicGate known = first;
    return known != null && known.topic.equals(topic) ? known : lookUp(topic);
  }

  private TopicGate lookUp(String topic) {
    TopicGate gate = gates.get(topic);
    if (gate == null) {
      gate = gates.computeIfAbsent(topic, TopicGate::new);
      first = Objects.requireNonNullElse(first, gate);
    }
    return gate;
  }

  List<TopicGate> all() {
    return List.copyOf(gates.values());
  }

  /** One topic's gate. It starts shut. */
  final class TopicGate {
    final String topic;
    final TopicPlacer placer;
    private final byte[] stamp;
    private final AtomicLongArray sends = new AtomicLongArray(3 * ENTERED);
    private volatile boolean shut = true;
    private volatile boolean busy;
    private volatile long openUntil = System.nanoTime();

    private volatile long unsureUntil = openUntil;
    private volatile long nextStamp = openUntil;

    private TopicGate(String topic) {
      this.topic = topic;
      placer = new TopicPlacer(topic, settings);
      sends.set(LAST_STRIDE, openUntil);
      stamp = ByteBuffer.allocate(Long.BYTES).putLong(HandoverProtocol.stamp(id, topic)).array();
    }

    /**
     * Counts a send in, once it may go, and returns its header if it needs one. A producer id tells
     * whose the records between two stamps are.
     */
    byte @Nullable [] enter() {
      // Counted first: then either this sees the gate shut, or the follower sees the count.
      boolean atStride = sends.incrementAndGet(ENTERED) % STRIDE == 0;
      if (busy && !atStride && !shut) {
        return traits.idempotent ? null : stamp;
      }
      return enterByClock(atStride);
    }

    private byte @Nullable [] enterByClock(boolean atStride) {
      long now = System.nanoTime();
      for (long waited = 0; !isOpen(now); now = System.nanoTime()) {
        busy = false;
        sends.incrementAndGet(NOT_STORED);
        waited = await(waited);
        sends.incrementAndGet(ENTERED);
      }
      if (atStride) {
        boolean quick = now - sends.getOpaque(LAST_STRIDE) < BUSY_STRIDE;
        sends.setOpaque(LAST_STRIDE, now);
        // The I/O thread reads this object, and each write would take it from that core's cache.
        if (quick != busy) {
          busy = quick;
        }
      }
      if (traits.idempotent && now - nextStamp < 0) {
        return null;
      }
      nextStamp = now + BETWEEN_STAMPS;
      return stamp;
    }

    /** Kafka sends the record whatever an interceptor throws, so an interrupt must wait too. */
    private long await(long waitedBefore) {
      long waited = waitedBefore;
      boolean interrupted = false;
      for (long now = System.nanoTime(); !isOpen(now); now = System.nanoTime()) {
        if (waited >= MILLISECONDS.toNanos(traits.patienceMillis)) {
          adrift = true;
          LOG.log(
              waited == 0 ? Level.DEBUG : Level.WARNING,
              "No word from {0}; sends to {1} go on by the last count known.",
              HandoverProtocol.COMMANDS,
              topic);
          break;
        }
        interrupted |= Thread.interrupted();
        LockSupport.parkNanos(NAP);
        // Time spent frozen does not count, or a thawed producer would give up without asking.
        waited += Math.min(System.nanoTime() - now, 20 * NAP);
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      return waited;
    }

    private boolean isOpen(long now) {
      return (!shut && now - openUntil < 0) || adrift;
    }

    /** Only Kafka's I/O thread learns of a success, so this needs no atomic addition. */
    void stored() {
      sends.setRelease(STORED, sends.getPlain(STORED) + 1);
    }

    void failed(Exception failure) {
      // A plain KafkaException is what a forced close gives the sends that were under way.
      if (failure instanceof RetriableException || failure.getClass() == KafkaException.class) {
        unsureUntil = System.nanoTime() + MILLISECONDS.toNanos(traits.doubtMillis);
      }
      sends.incrementAndGet(NOT_STORED);
    }

    /** The follower calls it many times a second, so a gate that has fallen idle is not busy. */
    void openUntil(long nanos) {
      openUntil = nanos;
      shut = false;
      busy = false;
      inFlight();
    }

    void shut() {
      shut = true;
    }

    boolean isUnsure() {
      return System.nanoTime() - unsureUntil < 0;
    }

    boolean isFlushed() {
      return inFlight() == 0 && !isUnsure();
    }

    /** Only the follower may ask. It also mends a count that has fallen below zero. */
    private long inFlight() {
      long count = -sends.get(STORED) - sends.get(NOT_STORED) + sends.get(ENTERED);
      if (count < 0) {
        // Kafka can acknowledge a send twice when it fails.
        sends.addAndGet(NOT_STORED, count);
      }
      return Math.max(0, count);
    }
  }
}
