package dev.kpart.plan;

import static dev.kpart.Schemes.CRC32;
import static dev.kpart.Schemes.MURMUR2;
import static dev.kpart.plan.SampleKeys.KH;
import static dev.kpart.plan.SampleKeys.users;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.plan.SkewReport.Cause;
import dev.kpart.plan.SkewReport.HotKey;
import dev.kpart.plan.SkewReport.WhatIf;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.junit.jupiter.api.Test;

class SkewTest {
  @Test
  void loadsPartitionsAsTheBrokerDid() {
    SkewReport report = Skew.of(KH, MURMUR2, 8, 16, 24);

    assertThat(report.load())
        .extracting(Load::records)
        .containsExactly(3L, 5L, 1L, 8L, 2L, 5L, 3L, 5L);
    assertThat(report.busiestShare()).isEqualTo(0.25);
    assertThat(report.hotKeys()).extracting(HotKey::key).isEqualTo(KH.subList(0, 10));
    assertThat(report.cause()).isEqualTo(Cause.EVEN);
    assertThat(report.findings()).extracting(Finding::code).contains("few-keys-seen");
    assertThat(report.whatIf()).extracting(WhatIf::emptyPartitions).containsExactly(3, 5);
    assertThat(Skew.of(KH, MURMUR2, 16).emptyPartitions()).containsExactly(0, 2, 4);
    assertThat(Skew.of(KH, MURMUR2, 24).emptyPartitions()).containsExactly(2, 4, 5, 12, 18);
  }

  @Test
  void aHotKeySetsAFloorThatMorePartitionsCannotBreak() {
    Map<Key, Long> weights = users(3_000, 30);
    Key acme = Key.of("tenant-acme");
    weights.put(acme, 30_000L);

    SkewReport report = Skew.of(weights, MURMUR2, 12);
    int home = BuiltInPartitioner.partitionForKey(acme.bytes(), 12);

    assertThat(report.cause()).isEqualTo(Cause.HOT_KEY);
    assertThat(report.hotKeys())
        .hasSize(10)
        .startsWith(new HotKey(acme, 30_000, 0.25, home, List.of(home)));
    assertThat(report.floorShare()).isEqualTo(0.25);
    assertThat(report.whatIf())
        .extracting(WhatIf::partitions)
        .containsExactly(12, 16, 18, 24, 48, 96);
    assertThat(report.findings())
        .extracting(Finding::code)
        .containsExactly("hot-key", "count-will-not-help");
  }

  @Test
  void equalKeysThatCollideAreTooFewAndAnotherCountHelps() {
    Map<Key, Long> weights = new HashMap<>();
    KH.forEach(key -> weights.put(key, 1_000L));

    SkewReport report = Skew.of(weights, MURMUR2, 8);

    assertThat(report.cause()).isEqualTo(Cause.FEW_KEYS);
    assertThat(report.findings().get(0).message()).contains("32 keys", "8 share p3");
    assertThat(report.findings()).extracting(Finding::code).contains("better-count");
    assertThat(Skew.of(users(3, 1_000), MURMUR2, 12).cause()).isEqualTo(Cause.FEW_KEYS);
  }

  @Test
  void theEmptyKeyIsACauseOnlyWhereTheClientHashesIt() {
    Map<Key, Long> weights = users(3_000, 30);
    weights.put(Key.of(""), 30_000L);

    assertThat(Skew.of(weights, MURMUR2, 12).cause()).isEqualTo(Cause.EMPTY_KEY);
    assertThat(Skew.of(weights, MURMUR2, 12).busiestPartition()).isEqualTo(9);
    assertThat(Skew.of(weights, CRC32, 12).cause()).isEqualTo(Cause.EVEN);
    assertThat(Skew.of(weights, CRC32, 12).records()).isEqualTo(120_000);
  }

  @Test
  void blamesTheHashWhenItGathersManyKeys() {
    List<Key> keys =
        users(6_000, 1).keySet().stream()
            .filter(key -> BuiltInPartitioner.partitionForKey(key.bytes(), 4) == 0)
            .toList();

    assertThat(Skew.of(keys, MURMUR2, 12).cause()).isEqualTo(Cause.COLLIDING_KEYS);
  }

  @Test
  void randomKeysAreNotCalledSkewed() {
    SplittableRandom random = new SplittableRandom(4);
    for (int trial = 0; trial < 60; trial++) {
      List<Key> keys =
          Stream.generate(() -> Key.of("k" + random.nextLong()))
              .limit(1 + random.nextInt(600))
              .toList();
      assertThat(Skew.of(keys, MURMUR2, 1 + random.nextInt(50)).cause()).isEqualTo(Cause.EVEN);
    }
    assertThat(Skew.of(users(1_000, 500), MURMUR2, 12).cause()).isEqualTo(Cause.EVEN);
  }

  @Test
  void acceptsNoKeysButRefusesBadNumbers() {
    assertThat(Skew.of(List.of(), MURMUR2, 3).emptyPartitions()).containsExactly(0, 1, 2);
    assertThatIllegalArgumentException().isThrownBy(() -> Skew.of(KH, MURMUR2, 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Skew.of(users(2, Long.MAX_VALUE), MURMUR2, 8));
    assertThatIllegalArgumentException().isThrownBy(() -> Skew.of(KH, MURMUR2, 8, 100_001));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Skew.of(users(1, -1), MURMUR2, 8))
        .withMessageContaining("-1");
  }

  /**
   * KH01 to KH32 put 8 keys on one of 8 partitions, so a count helps if it has at most 5 on any.
   */
  @Test
  void theLowestLargerCountThatHelpsIsAdvisedAndAWorseOneAboveItIsNamed() {
    Map<Key, Long> weights = new HashMap<>();
    KH.forEach(key -> weights.put(key, 1_000L));
    int[] tried = IntStream.rangeClosed(2, 33).map(count -> 35 - count).toArray();
    int better = IntStream.range(9, 34).filter(n -> mostKeys(n) <= 5).min().orElseThrow();
    int worse =
        IntStream.range(better, 34).filter(n -> mostKeys(n) > mostKeys(better)).min().orElseThrow();

    Finding advice = Skew.of(weights, MURMUR2, 8, tried).findings().get(1);

    assertThat(advice.fix()).contains("--to " + better + "'");
    assertThat(advice.message()).contains("(" + worse + " is worse");
    assertThat(Skew.of(weights, MURMUR2, 8, 4).findings().get(1).code())
        .isEqualTo("no-better-count");
  }

  @Test
  void equallyBusyKeysAreListedInByteOrderHoweverManyThereAre() {
    Map<Key, Long> weights = users(500, 2);
    weights.put(Key.of("absent"), 0L);

    SkewReport report = Skew.of(weights, MURMUR2, 3);

    assertThat(report.keys()).isEqualTo(500);
    assertThat(report.hotKeys())
        .extracting(HotKey::key)
        .isEqualTo(users(500, 2).keySet().stream().sorted().limit(10).toList());
  }

  private static long mostKeys(int partitions) {
    return Collections.max(
        KH.stream()
            .collect(
                Collectors.groupingBy(
                    key -> BuiltInPartitioner.partitionForKey(key.bytes(), partitions),
                    Collectors.counting()))
            .values());
  }
}
