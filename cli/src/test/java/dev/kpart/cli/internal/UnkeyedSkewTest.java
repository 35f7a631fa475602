package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Skew among records without a key, which fades only if a sticky producer made it. */
class UnkeyedSkewTest {
  private static final String VALUE = "v".repeat(500);

  /** As many of these records as fill a batch of 16 KB. */
  private static final int BATCH = 32;

  @Test
  void roundRobinThatSkipsEverySecondPartitionLasts() {
    JsonNode skew =
        InProcess.typedJson(
            "skew -n 8 -i " + Programs.root() + "/testdata/cases/unkeyed-every-second.jsonl", "");

    assertThat(InProcess.message(skew, "null-keys"))
        .contains("Every second partition", "will not change");
    assertThat(InProcess.finding(skew, "null-keys").get("fix").asText())
        .contains("RoundRobinPartitioner")
        .doesNotContain("evens out", "librdkafka");
  }

  @Test
  void aFewWritersThatEachKeepAPartitionAreNotSticky() {
    assertThat(kind(3000, i -> List.of(1, 2, 7).get(i % 3))).isEqualTo("kept-partitions");
    assertThat(kind(60, i -> i % 3)).isEqualTo("kept-partitions");
    assertThat(kind(3000, i -> 5)).isEqualTo("one-partition");
  }

  @Test
  void aWriterThatKeepsAPartitionIsSeenAmongOthers() {
    assertThat(kind(6000, i -> i % 2 == 0 ? 5 : i / 2 % 12)).isEqualTo("favoured");
  }

  @Test
  void stickyBatchesAreNeverSaidToLast() {
    SplittableRandom random = new SplittableRandom(480);
    List<String> kinds = new ArrayList<>();
    for (int batches = 3; batches < 60; batches += 2) {
      int[] partitions = random.ints(batches, 0, 12).toArray();
      kinds.add(kind(batches * BATCH, i -> partitions[i / BATCH]));
    }

    assertThat(kinds).containsOnly("sticky", "even");
  }

  private static String kind(int records, IntUnaryOperator partition) {
    String dump =
        IntStream.range(0, records)
            .mapToObj(
                i ->
                    "{\"partition\":%d,\"offset\":%d,\"ts\":%d,\"key\":null,\"payload\":\"%s\"}\n"
                        .formatted(
                            partition.applyAsInt(i), i, 1_790_000_000_000L + 100L * i, VALUE))
            .collect(Collectors.joining());
    JsonNode cause = InProcess.typedJson("skew -n 12 -i -", dump).at("/findings/0");
    return cause.get(cause.get("code").asText().equals("null-keys") ? "subject" : "code").asText();
  }
}
