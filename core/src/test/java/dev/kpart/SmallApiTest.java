package dev.kpart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kpart.internal.Parallel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SmallApiTest {
  @Test
  void murmurRefusesANullKeyAndABadCount() {
    MurmurPartitioner murmur = new MurmurPartitioner();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> murmur.partition((String) null, 3))
        .withMessageContaining("null");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> murmur.partition("k", 0))
        .withMessageContaining("is 0");
    assertThat(murmur.partition("k", 1)).isZero();
  }

  @Test
  void roundRobinCountsAndResets() {
    RoundRobinPartitioner roundRobin = new RoundRobinPartitioner();
    assertThat(IntStream.range(0, 5).map(i -> roundRobin.partition(null, 3)))
        .containsExactly(0, 1, 2, 0, 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> roundRobin.partition("k", -2))
        .withMessageContaining("-2");
    roundRobin.reset();
    assertThat(roundRobin.partition("k", 3)).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {Integer.MAX_VALUE - 2, Long.MAX_VALUE - 2, -3})
  void roundRobinStaysInRangeWhenItsCounterOverflows(long start) {
    RoundRobinPartitioner roundRobin = new RoundRobinPartitioner(start);
    assertThat(IntStream.range(0, 8).map(i -> roundRobin.partition("k", 7)))
        .allMatch(partition -> partition >= 0 && partition < 7);
  }

  @Test
  void roundRobinIsEvenAcrossThreads() {
    RoundRobinPartitioner roundRobin = new RoundRobinPartitioner();
    List<List<Integer>> drawn =
        Parallel.run(
            4,
            thread ->
                IntStream.range(0, 30_000).mapToObj(i -> roundRobin.partition("k", 6)).toList());
    assertThat(
            drawn.stream()
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(p -> p, Collectors.counting()))
                .values())
        .containsOnly(20_000L);
  }

  @Test
  void rangeGivesTheFirstConsumersTheExtrasInListOrder() {
    Map<String, List<Integer>> assignment =
        new RangeAssignor().assign(7, List.of("d", "b", "a", "c"));
    assertThat(assignment.keySet()).containsExactly("d", "b", "a", "c");
    assertThat(assignment.values())
        .containsExactly(List.of(0, 1), List.of(2, 3), List.of(4, 5), List.of(6));
  }

  @Test
  void rangeRefusesBadArguments() {
    RangeAssignor range = new RangeAssignor();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> range.assign(0, List.of("a")))
        .withMessageContaining("is 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> range.assign(3, List.of()))
        .withMessageContaining("[]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> range.assign(3, List.of("a", "b", "a")))
        .withMessageContaining("'a'");
  }

  @Test
  void rangeEqualsKafkasOwn() {
    SplittableRandom random = new SplittableRandom(6);
    for (int i = 0; i < 300; i++) {
      int count = 1 + random.nextInt(60);
      List<String> consumers =
          IntStream.rangeClosed(0, random.nextInt(20)).mapToObj(c -> "c" + c).sorted().toList();
      List<PartitionInfo> partitions =
          IntStream.range(0, count)
              .mapToObj(p -> new PartitionInfo("t", p, null, new Node[0], new Node[0]))
              .toList();
      Map<String, Subscription> members =
          consumers.stream().collect(Collectors.toMap(c -> c, c -> new Subscription(List.of("t"))));
      Map<String, List<Integer>> expected = new HashMap<>();
      new org.apache.kafka.clients.consumer.RangeAssignor()
          .assignPartitions(Map.of("t", partitions), members)
          .forEach(
              (consumer, owned) ->
                  expected.put(consumer, owned.stream().map(TopicPartition::partition).toList()));
      assertThat(new RangeAssignor().assign(count, consumers)).isEqualTo(expected);
    }
  }
}
