package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Plays several {@link WriteFaultRound}s side by side, and strikes them all at once while they
 * write.
 */
final class WriteFaults {
  enum Fault {
    KILL,
    SUSPEND,
    BROKER,
    TERM,
    SUSPEND_BRIEFLY,
    INT
  }

  private static final List<String> MODES = List.of("", "--catch-up", "", "--precopy --follow", "");

  private final Sandbox sandbox;
  private final int brokers;
  private final Map<String, Integer> tally;
  private final SplittableRandom random;
  private final Fault fault;
  private final String mode;
  private final List<WriteFaultRound> rounds;

  /** The turn chooses the fault and the kind of run, and goes through every pair of them. */
  WriteFaults(
      Sandbox sandbox,
      int brokers,
      long turn,
      List<Long> seeds,
      Path tmp,
      Map<String, Integer> tally) {
    this.sandbox = sandbox;
    this.brokers = brokers;
    this.tally = tally;
    random = new SplittableRandom(turn);
    fault = List.of(Fault.values()).get((int) (turn % Fault.values().length));
    mode = MODES.get((int) (turn % MODES.size()));
    rounds = all(seeds, seed -> new WriteFaultRound(sandbox, seed, tmp));
  }

  void play() {
    boolean catchUp = mode.equals("--catch-up");
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> ownProducer = CompletableFuture.completedFuture(null);
    if (catchUp) {
      all(
          rounds,
          round -> {
            JsonNode report = round.finish("");
            round.write();
            return report;
          });
      ownProducer =
          CompletableFuture.runAsync(() -> produce(done), task -> new Thread(task).start());
    }
    List<JsonNode> reports;
    try (Run.Running old =
        SideBySide.start(
            rounds.stream().map(round -> String.join(" ", round.args(mode))).toList())) {
      Await.until(
          "most of them copy",
          () ->
              2 * old.out().lines().filter(line -> line.endsWith("Z copying")).count()
                      > rounds.size()
                  || !old.process().isAlive());
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(random.nextInt(100, 900)));
      int stopped = strike(old);
      CompletableFuture<Void> waking =
          fault != Fault.SUSPEND_BRIEFLY
              ? CompletableFuture.completedFuture(null)
              : CompletableFuture.runAsync(
                  () -> TopicFaultRound.signal("CONT", old),
                  CompletableFuture.delayedExecutor(random.nextInt(3000), TimeUnit.MILLISECONDS));
      reports = all(rounds, round -> round.finish(catchUp ? mode : ""));
      waking.join();
      if (fault == Fault.SUSPEND) {
        wake(old);
      }
      assertThat(old.finish().out())
          .doesNotContain("which is a bug")
          .doesNotContainPattern("(?m)^\\d+ exit 1$");
      if (stopped >= 0) {
        sandbox.restart(stopped);
      }
    } finally {
      done.set(true);
    }
    ownProducer.join();
    all(
        rounds,
        round -> {
          try {
            round.check(reports.get(rounds.indexOf(round)), !catchUp);
          } catch (AssertionError e) {
            throw new AssertionError("Seed " + round.seed + " failed: " + e.getMessage(), e);
          }
          round.delete();
          return count("rounds of " + (mode.isEmpty() ? "a final run" : mode) + " with " + fault);
        });
  }

  /** Returns the broker that is left stopped, or -1. */
  private int strike(Run.Running old) {
    if (fault == Fault.BROKER) {
      int broker = random.nextInt(brokers);
      if (brokers > 1 && random.nextBoolean()) {
        sandbox.stop(broker);
      } else {
        sandbox.kill(broker);
      }
      if (brokers == 1) {
        sandbox.restart(broker);
      }
      if (!mode.contains("--follow")) {
        old.finish();
      }
      return brokers > 1 ? broker : -1;
    }
    boolean suspends = fault == Fault.SUSPEND || fault == Fault.SUSPEND_BRIEFLY;
    TopicFaultRound.signal(suspends ? "STOP" : fault.name(), old);
    if (!suspends) {
      old.finish();
    }
    all(rounds, round -> count("runs struck " + round.whereItStopped()));
    return -1;
  }

  private void wake(Run.Running old) {
    List<?> before = all(rounds, WriteFaultRound::traces);
    TopicFaultRound.signal("CONT", old);
    old.finish();
    assertThat(all(rounds, WriteFaultRound::traces))
        .as("what the runs that woke up late may not change")
        .isEqualTo(before);
  }

  private void produce(AtomicBoolean done) {
    try (var producer = sandbox.producer()) {
      for (int i = 0; !done.get(); i++) {
        var unused =
            producer.send(
                new ProducerRecord<>(
                    rounds.get(i % rounds.size()).move.target,
                    Staging.bytes("customer-" + i % 23),
                    new byte[1]));
        LockSupport.parkNanos(20_000_000);
      }
    }
  }

  private synchronized int count(String event) {
    return tally.merge(event, 1, Integer::sum);
  }

  private static <A, B> List<B> all(List<A> items, Function<A, B> work) {
    return items.stream()
        .map(
            item ->
                CompletableFuture.supplyAsync(
                    () -> work.apply(item), task -> new Thread(task).start()))
        .toList()
        .stream()
        .map(CompletableFuture::join)
        .toList();
  }
}
