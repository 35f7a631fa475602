package dev.kpart.producer;

import static dev.kpart.internal.handover.HandoverProtocol.COMMANDS;
import static dev.kpart.internal.handover.HandoverProtocol.MEMBERS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Schemes;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.grow.GrowthRequest;
import dev.kpart.cluster.internal.grow.InPlaceGrowth;
import dev.kpart.internal.Progress;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.grow.GrowthContext;
import dev.kpart.internal.grow.GrowthOutcome;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged plug-ins where people run them: on Java 11, on both clients, and in Connect. */
@Tag("slow")
class HandoverHostsIT {
  private static final String HANDOVER = Handover.class.getName();
  private static final List<String> HOSTS = List.of("java3", "java4", "connect");

  @TempDir Path directory;
  private final String topic = SharedBroker.topic("hosts", 3);
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void endEverything() {
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }

  @Test
  void schemePartitionerRunsOnJava11() {
    for (int client : List.of(3, 4)) {
      List<String> command = PluginJar.onJava11(client, topic);
      command.add("partitioner.class=" + SchemePartitioner.class.getName());
      command.add("kpart.scheme=sarama");
      List<String> keys = keys("java" + client);
      Run.of(command).stdin(String.join("\n", keys)).finish().expectExit(0);
      assertPlaced(keys, "sarama", 3);
    }
  }

  @Test
  void oneHandoverMovesThemAll() throws IOException {
    // So that each producer is a member before its first record.
    SharedBroker.get().createTopic(COMMANDS, 1, Map.of("retention.ms", "-1"));
    SharedBroker.get().createTopic(MEMBERS, 1, Map.of("message.timestamp.type", "LogAppendTime"));
    for (int client : List.of(3, 4)) {
      List<String> command = PluginJar.onJava11(client, topic);
      command.addAll(List.of("partitioner.class=" + HANDOVER, "interceptor.classes=" + HANDOVER));
      start(command);
    }
    startConnect();
    assertPlaced(send("before"), "java", 3);

    GrowthRequest request =
        new GrowthRequest(
            List.of(topic),
            7,
            Schemes.CRC32,
            Duration.ofMinutes(2),
            null,
            Duration.ofSeconds(25),
            Set.of(),
            GrowthContext.NONE);
    try (Connection connection = Connection.open(SharedBroker.bootstrapServers());
        InPlaceGrowth growth = new InPlaceGrowth(connection, request, Progress.NONE)) {
      GrowthOutcome outcome = growth.run(ForecastAssumptions.given(Schemes.MURMUR2, 3));
      assertThat(outcome.findings()).extracting("code").containsExactly("handed-over");
    }

    assertPlaced(send("after"), "librdkafka", 7);
  }

  /** A standalone worker, whose connector makes each line of a file a key. */
  private void startConnect() throws IOException {
    String worker =
        """
        bootstrap.servers=%1$s
        listeners=http://127.0.0.1:0
        plugin.discovery=service_load
        offset.storage.file.filename=%2$s/offsets
        key.converter=org.apache.kafka.connect.storage.StringConverter
        value.converter=org.apache.kafka.connect.storage.StringConverter
        producer.partitioner.class=%3$s
        producer.interceptor.classes=%3$s
        """
            .formatted(SharedBroker.bootstrapServers(), directory, HANDOVER);
    String connector =
        """
        name=lines
        connector.class=org.apache.kafka.connect.file.FileStreamSourceConnector
        file=%s
        topic=%s
        transforms=wrap,copy,unwrap
        transforms.wrap.type=org.apache.kafka.connect.transforms.HoistField$Value
        transforms.wrap.field=line
        transforms.copy.type=org.apache.kafka.connect.transforms.ValueToKey
        transforms.copy.fields=line
        transforms.unwrap.type=org.apache.kafka.connect.transforms.ExtractField$Key
        transforms.unwrap.field=line
        """
            .formatted(Files.createFile(directory.resolve("lines")), topic);
    start(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            "org.apache.kafka.connect.cli.ConnectStandalone",
            Files.writeString(directory.resolve("worker.properties"), worker).toString(),
            Files.writeString(directory.resolve("lines.properties"), connector).toString()));
  }

  private void start(List<String> command) throws IOException {
    started.add(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("output" + started.size()).toFile())
            .start());
  }

  private List<String> send(String when) throws IOException {
    for (int i = 0; i < 2; i++) {
      var input = started.get(i).outputWriter(UTF_8);
      input.write(String.join("\n", keys(when + HOSTS.get(i))) + "\n");
      input.flush();
    }
    Files.write(directory.resolve("lines"), keys(when + HOSTS.get(2)), StandardOpenOption.APPEND);
    return HOSTS.stream().flatMap(host -> keys(when + host).stream()).toList();
  }

  private static List<String> keys(String prefix) {
    return IntStream.range(0, 30).mapToObj(i -> prefix + "-" + i).toList();
  }

  private void assertPlaced(List<String> keys, String client, int count) {
    Map<String, Integer> found = new HashMap<>();
    try (var consumer =
        new KafkaConsumer<>(
            Map.<String, Object>of(
                "bootstrap.servers",
                SharedBroker.bootstrapServers(),
                "auto.offset.reset",
                "earliest"),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.assign(
          IntStream.range(0, count).mapToObj(p -> new TopicPartition(topic, p)).toList());
      Await.until(
          "all keys are written",
          () -> {
            for (int i = 0; i < started.size(); i++) {
              assertThat(started.get(i).isAlive())
                  .as(Files.readString(directory.resolve("output" + i)))
                  .isTrue();
            }
            consumer.poll(Duration.ofMillis(100)).forEach(r -> found.put(r.key(), r.partition()));
            return found.keySet().containsAll(keys);
          });
    }
    assertThat(keys)
        .allMatch(
            key -> found.get(key) == Schemes.named(client).partition(key.getBytes(UTF_8), count));
  }
}
