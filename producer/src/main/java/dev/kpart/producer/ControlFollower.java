package dev.kpart.producer;

import static dev.kpart.internal.handover.HandoverProtocol.COMMANDS;
import static dev.kpart.internal.handover.HandoverProtocol.LEASE_MILLIS;
import static dev.kpart.internal.handover.HandoverProtocol.MEMBERS;
import static dev.kpart.internal.handover.HandoverProtocol.REPORT_MILLIS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.handover.HandoverLog;
import dev.kpart.internal.handover.Hold;
import dev.kpart.internal.handover.MemberReport;
import dev.kpart.producer.SendGates.Placing;
import dev.kpart.producer.SendGates.TopicGate;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/** The thread that speaks the protocol for one producer. No failure of it reaches a send. */
final class ControlFollower {
  private static final long CLOSE_MILLIS = 2_000;

  private final SendGates gates;
  private final Map<String, ?> configs;
  private final Thread thread;
  private final Map<String, Long> firstSeen = new HashMap<>();
  private final Set<String> unabortable = new HashSet<>();
  private volatile boolean closed;
  private boolean everRead;
  private boolean warned;
  private long sequence;

  ControlFollower(SendGates gates, Map<String, ?> configs) {
    this.gates = gates;
    this.configs = new HashMap<>(configs);
    thread = new Thread(this::run, "kpart-handover | " + gates.traits.clientId());
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  void close() {
    closed = true;
    gates.adrift = true;
    try {
      thread.join(CLOSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try {
      while (!closed) {
        long began = System.nanoTime();
        try (ControlClients clients = new ControlClients(configs)) {
          if (awaitTopics(clients)) {
            follow(clients);
          }
        } catch (RuntimeException e) {
          SendGates.LOG.log(
              warned ? Level.DEBUG : Level.WARNING, "Cannot follow " + COMMANDS + " for now.", e);
          warned = true;
          if (e instanceof AuthorizationException && !everRead) {
            standAside(System.nanoTime());
          } else {
            Thread.sleep(since(began) < REPORT_MILLIS ? 1_000 : 0);
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      gates.adrift = true;
    }
  }

  private boolean awaitTopics(ControlClients clients) throws InterruptedException {
    while (!closed) {
      long asked = System.nanoTime();
      if (clients.find()) {
        return true;
      }
      if (everRead) {
        Thread.sleep(1_000);
      } else {
        standAside(asked);
      }
    }
    return false;
  }

  /** That there is nothing to follow holds for a lease too, and kpart waits one out. */
  private void standAside(long asked) throws InterruptedException {
    do {
      gates.all().forEach(gate -> gate.openUntil(asked + MILLISECONDS.toNanos(LEASE_MILLIS)));
      Thread.sleep(50);
    } while (!closed && since(asked) < REPORT_MILLIS);
  }

  private void follow(ControlClients clients) throws InterruptedException {
    List<TopicGate> leased = List.of();
    List<String> flushed = List.of();
    long renewed = System.nanoTime() - MILLISECONDS.toNanos(REPORT_MILLIS);
    while (!closed) {
      List<TopicGate> all = gates.all();
      List<String> flushedNow = flushed(clients.log, leased);
      if (since(renewed) >= REPORT_MILLIS
          || all.size() != leased.size()
          || !flushedNow.equals(flushed)) {
        renewed = System.nanoTime();
        // This writes and then reads; kpart holds and then reads. So one of them sees the other.
        if (!all.isEmpty()) {
          clients.write(MEMBERS, report(all, gates.traits.expiryMillis(), flushedNow));
        }
        clients.readToEnd();
        leased = all;
        flushed = flushedNow;
        everRead = true;
        warned = false;
        apply(clients.log, leased, renewed);
        if (clients.log.open().stream().noneMatch(this::isOverdue) && !closed) {
          gates.adrift = false;
        }
      } else {
        clients.poll();
        apply(clients.log, leased, renewed);
      }
      for (Hold hold : clients.log.open()) {
        if (isOverdue(hold)) {
          if (!clients.write(COMMANDS, hold.abort())) {
            unabortable.add(hold.id());
          }
          clients.readToEnd();
        }
      }
    }
    List<TopicGate> all = gates.all();
    if (!all.isEmpty()) {
      boolean isDone = all.stream().allMatch(TopicGate::isFlushed);
      clients.write(MEMBERS, report(all, isDone ? 0 : gates.traits.doubtMillis(), List.of()));
    }
  }

  private void apply(HandoverLog log, List<TopicGate> leased, long renewed) {
    for (TopicGate gate : leased) {
      HandoverLog.InForce inForce = log.inForce(gate.topic);
      if (inForce != null) {
        gate.place(
            new Placing(
                Uuid.fromString(inForce.topicId()),
                inForce.count(),
                inForce.exact(),
                known(inForce.scheme())));
      }
      Hold hold = log.holding(gate.topic);
      if (hold == null || unabortable.contains(hold.id())) {
        gate.openUntil(renewed + MILLISECONDS.toNanos(LEASE_MILLIS));
      } else {
        gate.shut();
        firstSeen.putIfAbsent(hold.id(), System.nanoTime());
      }
    }
  }

  /** Call only when the log has been applied to these gates, so that the held ones are shut. */
  private List<String> flushed(HandoverLog log, List<TopicGate> leased) {
    return log.open().stream()
        .filter(hold -> firstSeen.containsKey(hold.id()) && !gates.adrift && !leased.isEmpty())
        .filter(hold -> !unabortable.contains(hold.id()))
        .filter(hold -> hold.scheme() == null || known(hold.scheme()) != null)
        .filter(
            hold ->
                leased.stream()
                    .filter(gate -> hold.equals(log.holding(gate.topic)))
                    .allMatch(TopicGate::isFlushed))
        .map(Hold::id)
        .toList();
  }

  private boolean isOverdue(Hold hold) {
    Long seen = firstSeen.get(hold.id());
    return seen != null && since(seen) >= hold.limitMillis() && !unabortable.contains(hold.id());
  }

  private String report(List<TopicGate> all, long expiryMillis, List<String> flushed) {
    return new MemberReport(
            gates.id,
            ++sequence,
            expiryMillis,
            gates.traits.patienceMillis(),
            gates.traits.fitness(),
            all.stream().map(gate -> gate.topic).filter(ControlFollower::isLegal).toList(),
            all.stream()
                .filter(TopicGate::isUnsure)
                .map(gate -> gate.topic)
                .filter(ControlFollower::isLegal)
                .toList(),
            flushed,
            gates.traits.clientId()
                + ", process "
                + ProcessHandle.current().pid()
                + " on "
                + Objects.requireNonNullElse(System.getenv("HOSTNAME"), "an unnamed host"))
        .line();
  }

  /** A send to a topic that cannot exist must not garble the report. */
  private static boolean isLegal(String topic) {
    return topic.matches("[\\w.-]{1,249}");
  }

  private static @Nullable Scheme known(@Nullable String scheme) {
    try {
      return scheme == null ? null : Schemes.named(scheme);
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static long since(long nanos) {
    return (System.nanoTime() - nanos) / 1_000_000;
  }
}
