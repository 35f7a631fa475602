package dev.kpart.internal.order;

import static dev.kpart.internal.order.SentRecords.VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.audit.OrderCheck;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the counts to a plain walk through the records, however these arrive and spill. */
class OrderCountsPropertyTest {
  private static final SentRecords.Writer WRITER = SentRecords.Writer.idempotent(1);
  private static final Source TOPIC = Source.topic("t", 3, List.of());

  static IntStream seeds() {
    return IntStream.range(0, 12);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void countsAreExact(int seed, @TempDir Path directory) {
    SplittableRandom random = new SplittableRandom(seed);
    SentRecords sent = new SentRecords();
    Map<String, Long> next = new HashMap<>();
    Map<String, Long> highest = new HashMap<>();
    Map<String, Long> latest = new HashMap<>();
    Map<String, TreeSet<Long>> seen = new HashMap<>();
    Set<String> brokenKeys = new HashSet<>();
    Set<String> lateKeys = new HashSet<>();
    long outOfOrder = 0;
    long repeated = 0;
    long missing = 0;
    long late = 0;
    for (int i = 0; i < 12_000; i++) {
      int number = random.nextInt(3) == 0 ? 0 : random.nextInt(1_500);
      String key = "k" + number;
      long time = 10L * i - (random.nextInt(30) == 0 ? random.nextInt(50_000) : 0);
      if (time < latest.merge(key, time, Math::max)) {
        late++;
        lateKeys.add(key);
      }
      if (random.nextInt(200) == 0) {
        sent.send(WRITER, key, number % 3, null, time, null);
        next.remove(key);
        highest.remove(key);
        missing += gaps(seen.remove(key));
        continue;
      }
      long version =
          next.merge(key, 1L, Long::sum) + (random.nextInt(15) == 0 ? random.nextInt(-3, 3) : 0);
      sent.send(WRITER, key, number % 3, version, time, "v");
      long before = highest.getOrDefault(key, Long.MIN_VALUE);
      repeated += version == before ? 1 : 0;
      if (version < before) {
        outOfOrder++;
        brokenKeys.add(key);
      }
      highest.merge(key, version, Math::max);
      seen.computeIfAbsent(key, unused -> new TreeSet<>()).add(version);
    }
    missing += seen.values().stream().mapToLong(OrderCountsPropertyTest::gaps).sum();
    TableOptions options = StagedTopic.ONE_THREAD.withTmpDir(directory).withThreads(1 + seed % 3);
    if (seed % 4 == 0) {
      assertThat(sent.audit(null, TOPIC, options, false).order().outOfOrderRecords())
          .isEqualTo(late);
    } else if (seed % 4 == 1) {
      Collections.reverse(sent.records);
    } else if (seed % 4 == 2) {
      Collections.shuffle(sent.records, new Random(seed));
    }
    options = seed < 6 ? options : options.withMemory(200_000);

    OrderCheck byVersion = sent.audit(VERSION, TOPIC, options, true).order();
    OrderCheck byTime = sent.audit(null, TOPIC, options, true).order();

    assertThat(
            List.of(
                byVersion.outOfOrderRecords(),
                byVersion.outOfOrderKeys(),
                byVersion.repeatedRecords(),
                byVersion.missingRecords()))
        .containsExactly(outOfOrder, (long) brokenKeys.size(), repeated, missing)
        .doesNotContain(0L);
    assertThat(List.of(byTime.outOfOrderRecords(), byTime.outOfOrderKeys()))
        .containsExactly(late, (long) lateKeys.size());
  }

  private static long gaps(SortedSet<Long> numbers) {
    return numbers == null ? 0 : numbers.last() - numbers.first() + 1 - numbers.size();
  }
}
