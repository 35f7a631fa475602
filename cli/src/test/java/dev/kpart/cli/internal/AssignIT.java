package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;

class AssignIT {
  /** The lag of three topics' partitions: 22,800 in all, 15,500 of it on the partitions 0. */
  private static final int[][] LAG = {
    {9_000, 2_000, 1_000}, {4_000, 1_500, 800}, {2_500, 1_200, 800}
  };

  @Test
  void explainsWhySevenOfTenDefaultConsumersAreIdle() throws Exception {
    String group = SharedBroker.uniqueName("ten-workers");
    List<String> topics = Arrays.stream(LAG).map(lag -> laggingTopic(group, lag)).toList();
    List<KafkaConsumer<byte[], byte[]>> consumers =
        IntStream.range(0, 10).mapToObj(i -> consumer(group, topics)).toList();
    try {
      Await.until(
          "ten members share nine partitions",
          () -> {
            consumers.forEach(consumer -> consumer.poll(Duration.ZERO));
            var seen =
                Sandbox.get(SharedBroker.get().admin().describeConsumerGroups(List.of(group)).all())
                    .get(group);
            return seen.groupState() == GroupState.STABLE
                && seen.members().size() == 10
                && seen.members().stream()
                        .mapToInt(m -> m.assignment().topicPartitions().size())
                        .sum()
                    == 9;
          });
      String broker = SharedBroker.bootstrapServers();

      String text =
          Run.kpart("assign", "-b", broker, "--group", group).finish().expectExit(0).out();

      assertThat(text.replaceAll("\\s+", " "))
          .contains(
              "10 members, 9 partitions, lag 22,800 classic protocol, assignor range: 7 IDLE",
              "the same 3 members get everything",
              "range (now) 7 3 15,500 yes",
              "roundrobin 1 1 9,000 no",
              "cooperative-sticky 1 1 9,000 no",
              "uniform 1 1 9,000 no",
              "server-range 7 3 15,500 yes",
              "partition.assignment.strategy=cooperative-sticky",
              topics.get(0) + "-0 alone has a lag of 9,000",
              "FIX partition.assignment.strategy=org.apache.kafka.clients.consumer.CooperativeStickyAssignor");
      assertThat(text.lines().filter(line -> !line.startsWith("FIX")))
          .allMatch(line -> line.length() <= 80);

      JsonNode now =
          json("assign", "-b", broker, "--group", group, "--scenario", "join").at("/assignors/0");
      assertThat(now.get("current").asBoolean()).isTrue();
      assertThat(now.get("members")).hasSize(10);
      assertThat(now.at("/steps/0/idle").asInt()).isEqualTo(8);
    } finally {
      consumers.forEach(KafkaConsumer::close);
    }
  }

  @Test
  void playsAScenarioWithoutACluster() throws Exception {
    JsonNode range =
        json("assign", "--topics", "a:3", "--consumers", "3", "--scenario", "rolling-restart")
            .at("/assignors/0");
    assertThat(range.get("assignor").asText()).isEqualTo("range");
    assertThat(range.at("/members/0/partitions/0").asText()).isEqualTo("a-0");
    assertThat(range.get("rebalances").asInt()).isEqualTo(6);
    assertThat(range.get("paused").asInt()).isEqualTo(15);
    assertThat(range.get("steps")).hasSize(6);
  }

  private static JsonNode json(String... args) throws IOException {
    List<String> command =
        Stream.concat(Arrays.stream(args), Stream.of("--format", "json")).toList();
    return new ObjectMapper().readTree(Run.kpart(command).finish().expectExit(0).out());
  }

  /** Each partition has 100 records more than its lag, and the group has read those. */
  private static String laggingTopic(String group, int[] lag) {
    String topic = SharedBroker.topic("backlog", lag.length);
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int p = 0; p < lag.length; p++) {
      records.addAll(
          Collections.nCopies(lag[p] + 100, new ProducerRecord<>(topic, p, null, new byte[1])));
    }
    SharedBroker.send(Map.of(), records);
    SharedBroker.commit(group, topic, Map.of(0, 100L, 1, 100L, 2, 100L));
    return topic;
  }

  private static KafkaConsumer<byte[], byte[]> consumer(String group, List<String> topics) {
    Map<String, Object> properties =
        Map.of(
            "bootstrap.servers",
            SharedBroker.bootstrapServers(),
            "group.id",
            group,
            "enable.auto.commit",
            false,
            "heartbeat.interval.ms",
            100,
            "fetch.max.wait.ms",
            10);
    var consumer =
        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.subscribe(topics);
    return consumer;
  }
}
