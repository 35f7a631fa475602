package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.sandbox.internal.SandboxException;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** One migration on its source's broker, run in this JVM. */
final class Move {
  final Traffic source;
  final String target;
  final String stateTopic;

  private final String flags;

  /** The flags are those of every run, such as "-n 6 --group a". */
  Move(Traffic source, String flags) {
    this(source, SharedBroker.uniqueName("target"), flags);
  }

  Move(Traffic source, String target, String flags) {
    this.source = source;
    this.target = target;
    this.stateTopic = "_kpart-migrate-" + target;
    this.flags = flags;
  }

  static boolean exists(String topic) {
    return exists(SharedBroker.get(), topic);
  }

  static boolean exists(Sandbox sandbox, String topic) {
    return Sandbox.get(sandbox.admin().listTopics().names()).contains(topic);
  }

  static Admin admin() {
    return SharedBroker.get().admin();
  }

  static void delete(String topic) {
    delete(SharedBroker.get(), topic);
  }

  static void delete(Sandbox sandbox, String topic) {
    Sandbox.get(sandbox.admin().deleteTopics(List.of(topic)).all());
    Await.until(topic + " is gone", () -> !exists(sandbox, topic));
  }

  /** A running producer can make a broker create the topic first, with one partition. */
  static void recreate(Sandbox sandbox, String topic, int partitions) {
    Await.until(
        topic + " is created again",
        () -> {
          try {
            if (exists(sandbox, topic)) {
              Sandbox.get(sandbox.admin().deleteTopics(List.of(topic)).all());
            }
            sandbox.createTopic(topic, partitions);
            return true;
          } catch (SandboxException e) {
            return false;
          }
        });
  }

  /** Drops every record that the topic has now, as retention would. */
  static void dropRecords(String topic) {
    Map<TopicPartition, RecordsToDelete> cuts = new HashMap<>();
    MigrationChecker.ends(SharedBroker.get(), topic)
        .forEach((partition, end) -> cuts.put(partition, RecordsToDelete.beforeOffset(end)));
    Sandbox.get(admin().deleteRecords(cuts).all());
  }

  List<String> argsWith(String allFlags) {
    String line =
        "migrate -b %s -t %s --to-topic %s %s"
            + (allFlags.contains("--timeout") ? "" : " --timeout 2m");
    String settle = allFlags.contains("--settle") ? "" : " --settle 0s";
    return List.of(
        (line.formatted(source.sandbox.bootstrapServers(), source.topic, target, allFlags) + settle)
            .split(" +", -1));
  }

  Run.Result run(String more) {
    return InProcess.run(argsWith(flags + " " + more));
  }

  /** Runs, and acts once when the run comes to this step. */
  Run.Result run(String more, String step, Runnable action) {
    AtomicBoolean acted = new AtomicBoolean();
    return InProcess.run(
        argsWith(flags + " " + more),
        line -> {
          if (line.endsWith(" " + step) && !acted.getAndSet(true)) {
            action.run();
          }
        });
  }

  /** Starts the packaged command, and returns once it has come to this step. */
  Run.Running start(String more, String step) {
    Run.Running running = Run.kpart(argsWith(flags + " " + more)).start();
    Await.until(
        "it is " + step, () -> running.err().contains("Z " + step) || !running.process().isAlive());
    assertThat(running.process().isAlive()).as(running.err()).isTrue();
    return running;
  }

  /** Waits until the target has been written to. */
  void awaitCopies() {
    Await.until(
        "records are copied",
        () ->
            MigrationChecker.ends(source.sandbox, target).values().stream()
                .anyMatch(end -> end > 0));
  }

  JsonNode plan() {
    return InProcess.json(run("--format json").expectExit(0));
  }

  JsonNode precopy() {
    return InProcess.json(run("--precopy --execute --format json").expectExit(0));
  }

  JsonNode execute() {
    return InProcess.json(run("--execute --format json").expectExit(0));
  }

  /** Checks that the final run is refused for this reason, and that it wrote nothing. */
  void assertRefused(String reason) {
    assertRefused(flags, reason);
  }

  void assertRefused(String allFlags, String reason) {
    List<?> before = written();
    Run.Result result = InProcess.run(argsWith(allFlags + " --execute")).expectExit(2);
    assertThat(result.err()).contains(reason);
    assertThat(written()).isEqualTo(before);
  }

  /** Returns the end offsets of the target and the state topic, where they exist. */
  List<?> written() {
    return Stream.of(target, stateTopic)
        .filter(topic -> exists(source.sandbox, topic))
        .map(topic -> MigrationChecker.ends(source.sandbox, topic))
        .toList();
  }

  MigrationChecker check() {
    return new MigrationChecker(source.sandbox, source.topic, target);
  }

  List<ConsumerRecord<byte[], byte[]>> copies() {
    return MigrationChecker.read(source.sandbox, target, "read_committed");
  }

  Map<String, String> targetSettings() {
    return MigrationChecker.ownSettings(source.sandbox, target);
  }

  static long replays(JsonNode report, String group) {
    for (JsonNode entry : report.get("groups")) {
      if (entry.get("group").asText().equals(group)) {
        return entry.get("replays").asLong();
      }
    }
    throw new AssertionError(group + " is not in " + report);
  }

  /**
   * Returns the last state that was saved, or null. A killed run's transaction may still be open.
   */
  JsonNode savedState() {
    return MigrationChecker.read(source.sandbox, stateTopic, "read_uncommitted").stream()
        .filter(record -> Arrays.equals(record.key(), Staging.bytes("state")))
        .reduce((first, second) -> second)
        .map(record -> InProcess.json(new Run.Result(0, new String(record.value(), UTF_8), "")))
        .orElse(null);
  }
}
