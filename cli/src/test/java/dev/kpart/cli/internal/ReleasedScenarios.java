package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Staging.bytes;
import static dev.kpart.cli.internal.Traffic.java;

import dev.kpart.Schemes;
import dev.kpart.sandbox.internal.FixedRegistry;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Runs each command in enough situations to show every JSON field and every exit code. */
final class ReleasedScenarios {
  private static final int KEYS = 300;

  private final Map<String, Map<String, Run.Result>> results = new HashMap<>();
  private final String cluster = " --timeout 2m -b " + SharedBroker.bootstrapServers();
  private final String group = SharedBroker.uniqueName("group");
  private final Traffic sound = new Traffic(3, Map.of()).add(KEYS, java(3)).send();
  private final Traffic grown = new Traffic(4, Map.of("cleanup.policy", "compact"));
  private long time = grown.clock();

  ReleasedScenarios() throws IOException {
    stageGrowth();
    withoutACluster();
    reading();
    checking();
    assigning();
    migrating();
    repairing();
  }

  /** The command's results, by situation. */
  Map<String, Run.Result> of(String command) {
    return results.get(command);
  }

  /** All keys are written at 3 partitions; at 4, a third are deleted and a third updated. */
  private void stageGrowth() {
    IntStream.range(0, KEYS).forEach(i -> write(i, 3, "old"));
    IntStream.range(0, 2 * KEYS / 3).forEach(i -> write(i, 4, i < KEYS / 3 ? null : "new"));
    // Deleted where no writer puts it, so that repair cannot be sure of it.
    byte[] stray = key(KEYS - 1);
    int elsewhere =
        IntStream.range(0, 4)
            .filter(p -> p != java(3).applyAsInt(stray) && p != java(4).applyAsInt(stray))
            .findFirst()
            .orElseThrow();
    grown.add(elsewhere, time++, stray, null).send().commit(group, 1, 1, 1, 0);
  }

  private void withoutACluster() {
    run("a key", "locate KH01 -n 8 --explain");
    run("an unknown flag", "locate KH01 -n 8 --no-such-flag");
    run("two clients", "locate KH01 -n 8 --scheme java,librdkafka");
    try (FixedRegistry registry = new FixedRegistry("t-key", List.of("'long'"))) {
      run("a registered key", "locate 7 -n 8 -t t -r " + registry.url());
    }
    run("all", "profiles");
    run("no topic", "watch");
    run("all", "clients");
    run("all", "vectors");
    run("a missing file", "audit -i no-such-file");
    String numbers =
        Manual.read(Programs.root().resolve("testdata/dumps/cc-part-key-long-deser.txt"));
    run("keys printed as digits", "audit -i - -n 12", numbers);
    String table = "tenant,id\n" + "a,1\nb,2\n".repeat(100) + ",3\n";
    run("a file", "skew -i - -n 8 --key-column tenant --try 16", table);
    run(
        "two columns",
        "skew -i - -n 8 --key-column tenant --key-column id --try 16",
        table + "\uFFFD,4\n");
    run("one producer", "unkeyed -n 6 --records 30 --rate 10000 --linger-ms 100");
    run("all producers", "unkeyed -n 6 --records 30 --rate 10000 --producer all");
    run("a described group", "assign -t a:3,b:3 --consumers 4 --scenario join,restart");

    String pipeline = "set -o pipefail; \"$0\" locate -i - -n 8 | head -c 0";
    Run closed = Run.of("bash", "-c", pipeline, Run.launcher().toString());
    note("locate", "a closed pipe", closed.stdin("KH01\n".repeat(100_000)).finish());
  }

  private void reading() throws IOException {
    run("a sound topic", "audit -t " + sound.topic + cluster);
    run("a grown topic", "audit -t " + grown.topic + " --group " + group + cluster);
    run("a topic", "locate KH01 -t " + sound.topic + cluster);
    run("a topic", "skew -t " + sound.topic + cluster);
    run("a sample", "audit --sample 10 -t " + sound.topic + cluster);
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      run("a silent cluster", "audit -t orders --timeout 1s -b 127.0.0.1:" + silent.getLocalPort());
    }
    Traffic twin = new Traffic(3, Map.of()).add(KEYS, java(3)).send();
    run("like topics", "copartition " + sound.topic + " " + twin.topic + cluster);
    run("unlike topics", "copartition " + sound.topic + " " + grown.topic + cluster);
    run("a topic", "grow --to 8 --matrix 4,8 -t " + grown.topic + cluster);

    Traffic registered = new Traffic(1, Map.of());
    registered.add(0, time, new byte[] {0, 0, 0, 0, 41, 2, 'a'}, bytes("v")).send();
    run("a key", "find customer-1 --all-partitions -t " + grown.topic + cluster);
    run("no such key", "find nobody --sample 10 -t " + grown.topic + cluster);
    run(
        "a key with a schema id",
        "find 00000000290261 --key-type hex -t " + registered.topic + cluster);
  }

  private void checking() {
    Traffic mixed = new Traffic(3, Map.of());
    for (int round = 0; round < 3; round++) {
      mixed.add(KEYS, java(3)).add(KEYS, key -> Schemes.named("crc32").partition(key, 3));
    }
    run("a sound topic", "check -t " + sound.topic + cluster);
    run("a mixed topic", "check -t " + mixed.send().topic + cluster);

    String lag = "lag --observe 1s" + cluster + " --group ";
    Traffic small = new Traffic(1, Map.of()).add(KEYS, java(1)).send();
    small.commit(group + "-done", KEYS).commit(group + "-gone", 1);
    run("a group that has read everything", lag + group + "-done");
    run("a group without members", lag + group + "-gone");
  }

  private void assigning() {
    String live = SharedBroker.uniqueName("live");
    SharedBroker.commit(live, sound.topic, Map.of(0, 1L, 1, 1L, 2, 1L));
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            SharedBroker.bootstrapServers(),
            "group.id",
            live,
            "enable.auto.commit",
            false,
            "fetch.max.wait.ms",
            10);
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.subscribe(List.of(sound.topic));
      Await.until("the member reads", () -> !consumer.poll(Duration.ofMillis(50)).isEmpty());
      run("a live group", "assign --scenario join --group " + live + cluster);
    }
  }

  private void migrating() {
    String flags = "-n 6 --scheme murmur2 --group " + group;
    Move move = new Move(grown, flags);
    note("migrate", "a plan", move.run("--format json"));
    note("migrate", "a precopy", move.run("--precopy --execute --format json"));
    note("migrate", "another run's arguments", InProcess.run(move.argsWith("-n 7 --execute")));
    note("migrate", "a fenced run", move.run("--execute", "copying", move::execute));
    note("migrate", "a final run", move.run("--execute --format json"));
    Move spoiled = new Move(sound, "-n 6 --scheme murmur2");
    Runnable intrude = () -> SharedBroker.write(spoiled.target, List.of("x"));
    note(
        "migrate",
        "a failed verification",
        spoiled.run("--execute --format json", "copying", intrude));
  }

  private void repairing() {
    String repair = "repair --settle 0s -t " + grown.topic + cluster;
    run("a plan", repair);
    Run.Result overtaken =
        InProcess.run(
            List.of((repair + " --execute --format json").split(" ")),
            line -> {
              if (line.endsWith("writing tombstones")) {
                IntStream.range(0, KEYS / 3).forEach(i -> write(i, 4, "again"));
                grown.send();
              }
            });
    note("repair", "a key written again", overtaken);
  }

  private void write(int customer, int partitions, String value) {
    grown.add(java(partitions).applyAsInt(key(customer)), time++, key(customer), bytes(value));
  }

  private static byte[] key(int customer) {
    return bytes("customer-" + customer);
  }

  private void run(String situation, String line) {
    run(situation, line, "");
  }

  private void run(String situation, String line, String stdin) {
    note(line.split(" ", -1)[0], situation, InProcess.typed(line + " --format json", stdin));
  }

  private void note(String command, String situation, Run.Result result) {
    results.computeIfAbsent(command, unused -> new HashMap<>()).put(situation, result);
  }
}
