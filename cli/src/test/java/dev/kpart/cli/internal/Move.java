package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** One migration on the shared broker, run in this JVM. */
final class Move {
  final Traffic source;
  final String target = SharedBroker.uniqueName("target");
  final String stateTopic = "_kpart-migrate-" + target;

  private final String flags;

  /** The flags are those of every run, such as "-n 6 --group a". */
  Move(Traffic source, String flags) {
    this.source = source;
    this.flags = flags;
  }

  static boolean exists(String topic) {
    return Sandbox.get(admin().listTopics().names()).contains(topic);
  }

  static Admin admin() {
    return SharedBroker.get().admin();
  }

  static void delete(String topic) {
    Sandbox.get(admin().deleteTopics(List.of(topic)).all());
    Await.until(topic + " is gone", () -> !exists(topic));
  }

  /** Drops every record that the topic has now, as retention would. */
  static void dropRecords(String topic) {
    Map<TopicPartition, RecordsToDelete> cuts = new HashMap<>();
    MigrationChecker.ends(SharedBroker.get(), topic)
        .forEach((partition, end) -> cuts.put(partition, RecordsToDelete.beforeOffset(end)));
    Sandbox.get(admin().deleteRecords(cuts).all());
  }

  List<String> argsWith(String allFlags) {
    String line = "migrate -b %s --timeout 2m -t %s --to-topic %s %s";
    String settle = allFlags.contains("--settle") ? "" : " --settle 0s";
    return List.of(
        (line.formatted(SharedBroker.bootstrapServers(), source.topic, target, allFlags) + settle)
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
        .filter(Move::exists)
        .map(topic -> MigrationChecker.ends(SharedBroker.get(), topic))
        .toList();
  }

  MigrationChecker check() {
    return new MigrationChecker(SharedBroker.get(), source.topic, target);
  }

  List<ConsumerRecord<byte[], byte[]>> copies() {
    return MigrationChecker.read(SharedBroker.get(), target, "read_committed");
  }

  Map<String, String> targetSettings() {
    return MigrationChecker.ownSettings(SharedBroker.get(), target);
  }

  static long replays(JsonNode report, String group) {
    for (JsonNode entry : report.get("groups")) {
      if (entry.get("group").asText().equals(group)) {
        return entry.get("replays").asLong();
      }
    }
    throw new AssertionError(group + " is not in " + report);
  }
}
