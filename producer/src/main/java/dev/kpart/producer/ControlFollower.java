package dev.kpart.producer;

import static dev.kpart.internal.handover.HandoverProtocol.ABSENCE_MILLIS;
import static dev.kpart.internal.handover.HandoverProtocol.COMMANDS;
import static dev.kpart.internal.handover.HandoverProtocol.EXPIRY_MILLIS;
import static dev.kpart.internal.handover.HandoverProtocol.LEASE_MILLIS;
import static dev.kpart.internal.handover.HandoverProtocol.MEMBERS;
import static dev.kpart.internal.handover.HandoverProtocol.REPORT_MILLIS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.kpart.internal.handover.HandoverLog;
import dev.kpart.internal.handover.HandoverLog.InForce;
import dev.kpart.internal.handover.Hold;
import dev.kpart.internal.handover.MemberReport;
import dev.kpart.internal.hash.Recipe;
import dev.kpart.producer.SendGates.TopicGate;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

  /** By topic: the last completed hold, and the last before which no send had gone adrift. */
  private final Map<String, String> followed = new HashMap<>();

  private final Map<String, String> kept = new HashMap<>();
  private volatile boolean closed;
  private boolean everRead;
  private boolean warned;
  private long sequence;

  ControlFollower(SendGates gates, Map<String, ?> configs) {
    this.gates = gates;
    this.configs = new HashMap<>(configs);
    thread = new Thread(this::run, "kpart-handover | " + gates.traits.clientId);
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
      gates.all().forEach(gate -> gate.openUntil(asked + MILLISECONDS.toNanos(ABSENCE_MILLIS)));
      Thread.sleep(50);
    } while (!closed && since(asked) < REPORT_MILLIS);
  }

  private void follow(ControlClients clients) throws InterruptedException {
    List<TopicGate> leased = List.of();
    List<Set<String>> reported = List.of();
    long renewed = System.nanoTime() - MILLISECONDS.toNanos(REPORT_MILLIS);
    while (!closed) {
      List<TopicGate> all = gates.all();
      Set<String> flushed = flushed(clients.log, leased);
      List<Set<String>> news = List.of(flushed, Set.copyOf(kept.values()));
      if (since(renewed) >= REPORT_MILLIS
          || all.size() != leased.size()
          || !news.equals(reported)) {
        renewed = System.nanoTime();
        // This writes and then reads; kpart holds and then reads. So one of them sees the other.
        if (!all.isEmpty()) {
          clients.write(MEMBERS, report(all, EXPIRY_MILLIS, flushed));
        }
        clients.readToEnd();
        leased = all;
        reported = news;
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
            unabortable.add(hold.id);
          }
          clients.readToEnd();
        }
      }
    }
    List<TopicGate> all = gates.all();
    if (!all.isEmpty()) {
      boolean isDone = all.stream().allMatch(TopicGate::isFlushed);
      clients.write(MEMBERS, report(all, isDone ? 0 : gates.traits.doubtMillis, Set.of()));
    }
  }

  private void apply(HandoverLog log, List<TopicGate> leased, long renewed) {
    for (TopicGate gate : leased) {
      InForce inForce = log.inForce(gate.topic);
      if (inForce != null) {
        gate.placer.follow(inForce);
        if (inForce.by != null && !inForce.by.equals(followed.put(gate.topic, inForce.by))) {
          if (!isKnown(inForce.scheme)) {
            SendGates.LOG.log(
                Level.ERROR,
                "{0} was handed over to the scheme {1}, which this plug-in is too old to know.",
                gate.topic,
                inForce.scheme);
          } else if (!gates.adrift) {
            kept.put(gate.topic, inForce.by);
          }
        }
      }
      Hold hold = log.holding(gate.topic);
      if (hold == null || unabortable.contains(hold.id)) {
        gate.openUntil(renewed + MILLISECONDS.toNanos(LEASE_MILLIS));
      } else {
        gate.shut();
        firstSeen.putIfAbsent(hold.id, System.nanoTime());
      }
    }
  }

  /** Call only when the log has been applied to these gates, so that the held ones are shut. */
  private Set<String> flushed(HandoverLog log, List<TopicGate> leased) {
    return log.open().stream()
        .filter(hold -> firstSeen.containsKey(hold.id) && !gates.adrift && !leased.isEmpty())
        .filter(hold -> !unabortable.contains(hold.id) && isKnown(hold.scheme))
        .filter(
            hold ->
                leased.stream()
                    .filter(gate -> hold.equals(log.holding(gate.topic)))
                    .allMatch(TopicGate::isFlushed))
        .map(hold -> hold.id)
        .collect(Collectors.toSet());
  }

  private boolean isOverdue(Hold hold) {
    Long seen = firstSeen.get(hold.id);
    return seen != null && since(seen) >= hold.limitMillis && !unabortable.contains(hold.id);
  }

  private String report(List<TopicGate> all, long expiryMillis, Set<String> flushed) {
    return MemberReport.line(
        gates.id,
        ++sequence,
        expiryMillis,
        gates.traits.patienceMillis,
        gates.traits.fitness,
        topics(all.stream()),
        topics(all.stream().filter(TopicGate::isUnsure)),
        flushed,
        Set.copyOf(kept.values()),
        gates.traits.clientId
            + ", process "
            + ProcessHandle.current().pid()
            + " on "
            + Objects.requireNonNullElse(System.getenv("HOSTNAME"), "an unnamed host"));
  }

  /** A send to a topic that cannot exist must not garble the report. */
  private static List<String> topics(Stream<TopicGate> some) {
    return some.map(gate -> gate.topic)
        .filter(topic -> topic.matches("[\\w.-]{1,249}"))
        .collect(Collectors.toList());
  }

  private static boolean isKnown(@Nullable String scheme) {
    return scheme == null || Recipe.find(scheme).isPresent();
  }

  private static long since(long nanos) {
    return (System.nanoTime() - nanos) / 1_000_000;
  }
}
