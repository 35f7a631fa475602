package dev.kpart.producer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.kpart.Scheme;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SchemePartitionerTest {
  private static final String TOPIC = "eu.orders";
  private static final byte[] KH03 = "KH03".getBytes(UTF_8);

  @Test
  void placesEveryKeyAsTheRealClientsDidEvenWithoutLeaders() throws IOException {
    List<String> rows = Files.readAllLines(Programs.root().resolve("testdata/vectors/schemes.tsv"));
    Map<Integer, Cluster> clusters = new HashMap<>();
    assertThat(rows).hasSizeGreaterThan(10_000);
    for (String row : rows.subList(1, rows.size())) {
      String[] cell = row.split("\t", -1);
      if (!cell[3].equals("random")) {
        Cluster cluster =
            clusters.computeIfAbsent(Integer.valueOf(cell[2]), count -> cluster(count, 0));
        int partition =
            send(
                configured(Map.of("kpart.scheme", cell[0])),
                HexFormat.of().parseHex(cell[1]),
                cluster);
        assertThat(partition).as(row).isEqualTo(Integer.parseInt(cell[3]));
      }
    }
  }

  @Test
  void keepsHashingOverTheOldCount() {
    assertThat(send(configured(Map.of()), KH03, cluster(6))).isEqualTo(3);
    assertThat(send(configured(Map.of("kpart.partitions", 3)), KH03, cluster(6))).isZero();
  }

  @Test
  void aTopicsOwnSettingsWinEachOnItsOwn() {
    Map<String, ?> settings =
        Map.of(
            "kpart.scheme",
            "librdkafka",
            "kpart.partitions",
            "3",
            "kpart.scheme." + TOPIC,
            " Java ",
            "kpart.partitions.other",
            "1");
    assertThat(send(configured(settings), KH03, cluster(6))).isZero();
    assertThat(
            send(
                configured(Map.of("kpart.partitions", "3", "kpart.partitions." + TOPIC, "all")),
                KH03,
                cluster(6)))
        .isEqualTo(3);
    assertThat(
            send(
                configured(
                    Map.of("kpart.scheme", "kafkajs-legacy", "kpart.scheme." + TOPIC, "sarama")),
                new byte[0],
                cluster(12)))
        .isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "kpart.scheme, crc33, 'murmur2, crc32, fnv1a-abs'",
    "kpart.scheme.orders, '', librdkafka",
    "kpart.scheme, kafka-go, does not place records by their key",
    "kpart.partitions, 0, at least 1",
    "kpart.partitions.orders, twelve, at least 1",
    "kpart.partitions, 99999999999, at least 1",
    "kpart.schema, crc32, 'kpart.scheme, kpart.partitions'",
    "kpart.scheme., crc32, kpart.scheme.TOPIC"
  })
  void aBadSettingFailsAtStartUp(String name, String value, String help) {
    assertThatThrownBy(() -> configured(Map.of(name, value)))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll(name, help);
  }

  @Test
  void unkeyedRecordsStayForABatchAndAvoidLeaderlessPartitions() {
    SchemePartitioner partitioner =
        configured(Map.of("batch.size", "1090", "kpart.partitions", "2"));
    Cluster cluster = cluster(6, 1, 4, 5);
    Set<Integer> used = new HashSet<>();
    for (int batch = 0; batch < 200; batch++) {
      Set<Integer> run =
          IntStream.range(0, 10)
              .mapToObj(i -> send(partitioner, null, cluster))
              .collect(Collectors.toSet());
      assertThat(run).hasSize(1);
      used.addAll(run);
    }
    assertThat(used).containsExactlyInAnyOrder(1, 4, 5);
  }

  @Test
  void unkeyedRecordsLeaveAPartitionThatLosesItsLeader() {
    SchemePartitioner partitioner = configured(Map.of());
    assertThat(send(partitioner, null, cluster(6, 2))).isEqualTo(2);
    assertThat(send(partitioner, null, cluster(6, 0, 1, 2, 3))).isEqualTo(2);
    assertThat(send(partitioner, null, cluster(6, 5))).isEqualTo(5);
    assertThat(send(configured(Map.of()), null, cluster(6, 99))).isBetween(0, 5);
  }

  @Test
  void anEmptyKeyIsScatteredOnlyWhereTheClientScattersIt() {
    assertThat(partitionsOfEmptyKeys("librdkafka")).hasSize(12).allMatch(p -> p >= 0 && p < 12);
    assertThat(partitionsOfEmptyKeys("java")).containsExactly(9);
  }

  @Test
  void threadsShareOnePartitioner() {
    SchemePartitioner partitioner =
        configured(Map.of("kpart.scheme", "crc32", "batch.size", 1_090));
    Cluster cluster = cluster(7);
    AtomicIntegerArray unkeyed = new AtomicIntegerArray(7);
    IntStream.range(0, 200_000)
        .parallel()
        .forEach(
            i -> {
              byte[] key = ("user-" + i).getBytes(UTF_8);
              CRC32 crc = new CRC32();
              crc.update(key);
              assertThat(send(partitioner, key, cluster)).isEqualTo(crc.getValue() % 7);
              unkeyed.incrementAndGet(send(partitioner, null, cluster));
            });
    // A lost update would leave a run that is not exactly ten records long.
    IntStream.range(0, 7).forEach(p -> assertThat(unkeyed.get(p) % 10).isZero());
  }

  @ParameterizedTest
  @MethodSource("dev.kpart.Schemes#all")
  void aKeyedRecordAllocatesNothing(Scheme scheme) {
    // Counts above 127, which the JDK does not keep boxed.
    SchemePartitioner partitioner =
        configured(Map.of("kpart.scheme", scheme.name(), "kpart.partitions." + TOPIC, 200));
    Cluster cluster = cluster(300);
    byte[] key = "müller-0123456789".getBytes(UTF_8);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int records = 20_000;
    long allocated = 0;
    for (int pass = 0; pass < 2; pass++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < records; i++) {
        partitioner.partition(TOPIC, key, key, null, null, cluster);
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }
    // The smallest object takes 16 bytes.
    assertThat(allocated).isBetween(0L, (long) records);
  }

  private static Set<Integer> partitionsOfEmptyKeys(String scheme) {
    SchemePartitioner partitioner = configured(Map.of("kpart.scheme", scheme, "batch.size", 0));
    Cluster cluster = cluster(12);
    return IntStream.range(0, 1_000)
        .mapToObj(i -> send(partitioner, new byte[0], cluster))
        .collect(Collectors.toSet());
  }

  private static SchemePartitioner configured(Map<String, ?> settings) {
    SchemePartitioner partitioner = new SchemePartitioner();
    partitioner.configure(settings);
    return partitioner;
  }

  private static int send(SchemePartitioner partitioner, byte[] key, Cluster cluster) {
    return partitioner.partition(TOPIC, key, key, null, new byte[100], cluster);
  }

  /** Metadata in which the partitions named have a leader, or all if none is named. */
  private static Cluster cluster(int partitions, Integer... led) {
    Node broker = new Node(0, "offline", 0);
    List<PartitionInfo> infos =
        IntStream.range(0, partitions)
            .mapToObj(
                p ->
                    new PartitionInfo(
                        TOPIC,
                        p,
                        led.length == 0 || List.of(led).contains(p) ? broker : null,
                        new Node[0],
                        new Node[0]))
            .toList();
    return new Cluster("offline", List.of(broker), infos, Set.of(), Set.of());
  }
}
