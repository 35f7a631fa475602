package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.Traffic.java;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepairIT {
  private static final int KEYS = 400;
  private static final byte[] LIVE = "live".getBytes(UTF_8);

  @TempDir Path directory;

  private final Traffic topic = new Traffic(8, Map.of("cleanup.policy", "compact"));
  private long time = topic.clock();

  @Test
  void removesZombiesAndLeavesLiveKeysAlone() throws IOException {
    stageGrowth();
    // Deleted where no writer puts it: the value may be the live one.
    int stray = KEYS - 1;
    write(stray, (java(6).applyAsInt(key(stray)) + 1) % 6, null);
    topic.send();
    long zombies = moved(0, 100).count();
    long[] before = topic.ends();
    Path keys = directory.resolve("keys.csv");

    JsonNode plan = InProcess.json(repair("--keys-out", keys.toString()).expectExit(0));
    assertThat(plan.get("tombstones").asLong()).isEqualTo(zombies).isPositive();
    assertThat(plan.get("staleTwins").asLong()).isEqualTo(moved(100, 300).count());
    assertThat(plan.get("doubtfulKeys").asLong()).isEqualTo(1);
    assertThat(findings(plan)).containsExactly("doubtful-keys", "stale-twins");
    assertThat(Files.readAllLines(keys)).hasSize((int) zombies + 2);
    assertThat(topic.ends()).isEqualTo(before);

    assertThat(InProcess.json(repair("--execute").expectExit(0)).get("tombstones").asLong())
        .isEqualTo(zombies);

    assertThat(Arrays.stream(topic.ends()).sum()).isEqualTo(Arrays.stream(before).sum() + zombies);
    assertThat(keysWithAValueLeft())
        .isEqualTo(
            IntStream.range(100, KEYS).mapToObj(i -> "profile-" + i).collect(Collectors.toSet()));
    JsonNode again = InProcess.json(repair("--execute").expectExit(0));
    assertThat(again.get("tombstones").asLong()).isZero();
    assertThat(again.get("scheme").asText()).isEqualTo("murmur2");
    assertThat(new Move(topic, "-n 8 --scheme murmur2").plan().get("doubtfulKeys").asLong())
        .isZero();
  }

  @Test
  void writesNothingWhileTwoWritersAreActive() {
    for (int i = 0; i < KEYS; i++) {
      write(i, Traffic.librdkafka(8).applyAsInt(key(i)), new byte[1]);
      write(i, java(8).applyAsInt(key(i)), null);
    }
    long[] before = topic.send().ends();

    JsonNode result = InProcess.json(repair("--execute").expectExit(0));

    assertThat(result.get("doubtfulKeys").asLong()).isGreaterThan(KEYS / 2);
    assertThat(InProcess.ask("repair", "-t", topic.topic).out())
        .startsWith("INCONCLUSIVE")
        .contains("kpart migrate");
    assertThat(topic.ends()).isEqualTo(before);
  }

  @Test
  void refusesATopicThatIsBeingWrittenOrNotCompacted() {
    stageGrowth();
    topic.send();
    write(0, java(8).applyAsInt(key(0)), new byte[1]);
    try (var open = topic.sendUncommitted()) {
      long[] before = topic.ends();
      assertThat(repair("--execute").expectExit(2).err()).contains("being written");
      assertThat(topic.ends()).isEqualTo(before);
      open.abortTransaction();
    }
    List<String> plain =
        List.of(
            "repair", "-b", SharedBroker.bootstrapServers(), "-t", SharedBroker.topic("plain", 1));
    assertThat(InProcess.run(plain).expectExit(2).err()).contains("not compacted");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void putsBackAKeyThatIsCreatedAgainMeanwhileUnlessThatMayAbort(boolean inAnOpenTransaction) {
    stageGrowth();
    topic.send();
    int zombie = moved(0, 100).findFirst().orElseThrow();
    List<Producer<byte[], byte[]>> open = new ArrayList<>();

    Run.Result result =
        InProcess.run(
            args("--execute"),
            line -> {
              if (line.endsWith("writing tombstones")) {
                write(zombie, java(8).applyAsInt(key(zombie)), LIVE);
                write(KEYS, java(8).applyAsInt(key(KEYS)), new byte[1]);
                if (inAnOpenTransaction) {
                  open.add(topic.sendUncommitted());
                } else {
                  topic.send();
                }
              }
            });
    open.forEach(Producer::close);

    JsonNode report = InProcess.json(result.expectExit(1));
    assertThat(report.get("recreated").findValuesAsText("key"))
        .containsExactly("profile-" + zombie);
    assertThat(report.at("/findings/0/severity").asText())
        .isEqualTo(inAnOpenTransaction ? "error" : "warning");
    assertThat(lastValues(zombie).get(java(6).applyAsInt(key(zombie))))
        .isEqualTo(inAnOpenTransaction ? null : LIVE);
  }

  @Test
  void endsEarlyAndLosesNothingOnceAProducerHasStarted() {
    time -= 9_000_000; // So that no record is stamped in the future.

    IntStream.range(0, 3_000).forEach(i -> write(i, java(6).applyAsInt(key(i)), new byte[1]));
    IntStream.range(0, 3_000).forEach(i -> write(i, java(8).applyAsInt(key(i)), null));
    topic.send();

    Run.Result result =
        InProcess.run(
            args("--execute"),
            line -> {
              if (line.endsWith("writing tombstones")) {
                IntStream.range(0, 3_000).forEach(i -> write(i, java(8).applyAsInt(key(i)), LIVE));
                topic.send();
              }
            });

    assertThat(result.expectExit(3).err()).contains("ended after 1,000 of", "was put back");
    Map<String, byte[]> last = new HashMap<>();
    MigrationChecker.read(SharedBroker.get(), topic.topic, "read_uncommitted")
        .forEach(r -> last.put(r.partition() + new String(r.key(), UTF_8), r.value()));
    assertThat(last.values()).doesNotContainNull();
  }

  private Map<Integer, byte[]> lastValues(int key) {
    Map<Integer, byte[]> last = new HashMap<>();
    MigrationChecker.read(SharedBroker.get(), topic.topic, "read_uncommitted").stream()
        .filter(r -> Arrays.equals(r.key(), key(key)))
        .forEach(r -> last.put(r.partition(), r.value()));
    return last;
  }

  @Test
  void leavesARepairedKeyAloneOnceItHasANewerValueElsewhere() {
    stageGrowth();
    topic.send();
    repair("--execute").expectExit(0);
    int zombie = moved(0, 100).findFirst().orElseThrow();
    int third =
        IntStream.range(0, 8)
            .filter(p -> p != java(6).applyAsInt(key(zombie)))
            .filter(p -> p != java(8).applyAsInt(key(zombie)))
            .findFirst()
            .orElseThrow();
    write(zombie, third, new byte[1]);
    topic.send();

    JsonNode again = InProcess.json(repair("--execute").expectExit(0));

    assertThat(keysWithAValueLeft()).contains("profile-" + zombie);
    assertThat(again.get("scheme").asText()).isEqualTo("murmur2");
    assertThat(again.get("doubtful").findValuesAsText("key")).containsExactly("profile-" + zombie);
  }

  /** All keys are written at 6 partitions; at 8, 100 are deleted and 200 updated. */
  private void stageGrowth() {
    IntStream.range(0, KEYS).forEach(i -> write(i, java(6).applyAsInt(key(i)), new byte[1]));
    IntStream.range(0, 300)
        .forEach(i -> write(i, java(8).applyAsInt(key(i)), i < 100 ? null : new byte[1]));
  }

  private Set<String> keysWithAValueLeft() {
    Map<String, Boolean> last = new HashMap<>();
    MigrationChecker.read(SharedBroker.get(), topic.topic, "read_committed")
        .forEach(r -> last.put(r.partition() + new String(r.key(), UTF_8), r.value() != null));
    return last.keySet().stream()
        .filter(last::get)
        .map(row -> row.substring(1))
        .collect(Collectors.toSet());
  }

  private static IntStream moved(int from, int to) {
    return IntStream.range(from, to)
        .filter(i -> java(6).applyAsInt(key(i)) != java(8).applyAsInt(key(i)));
  }

  private static byte[] key(int number) {
    return ("profile-" + number).getBytes(UTF_8);
  }

  private void write(int key, int partition, byte[] value) {
    time += 1000;
    topic.add(partition, time, key(key), value);
  }

  private Run.Result repair(String... flags) {
    return InProcess.run(args(flags));
  }

  private List<String> args(String... flags) {
    String line = "repair --format json --settle 0s --timeout 2m -b %s -t %s";
    String[] always = line.formatted(SharedBroker.bootstrapServers(), topic.topic).split(" ", -1);
    return Stream.concat(Stream.of(always), Stream.of(flags)).toList();
  }
}
