package dev.kpart.plan;

import static dev.kpart.Schemes.MURMUR2;
import static dev.kpart.plan.SampleKeys.KH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.plan.GrowthReport.Move;
import dev.kpart.plan.GrowthReport.MovedKey;
import dev.kpart.plan.GrowthReport.Pair;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrowthTest {
  @ParameterizedTest
  @CsvSource({"3,6,16", "4,8,15", "6,12,16", "3,8,28", "1,2,23", "12,16,27"})
  void movesWhatMovedOnTheBroker(int from, int to, long moved) {
    GrowthReport report = Growth.of(KH, MURMUR2, from, to, 16, 12, 8, 6, 4, 3, 2, 1);

    assertThat(report.movedKeys()).isEqualTo(moved);
    assertThat(report.moves().stream().mapToLong(Move::keys).sum()).isEqualTo(moved);
    assertThat(report.matrix())
        .hasSize(28)
        .extracting(Pair::from, Pair::to, Pair::movedKeys)
        .contains(tuple(from, to, moved));
  }

  @Test
  void weighsMovesByRecords() {
    GrowthReport report =
        Growth.of(
            Map.of(Key.of("KH01"), 1L, Key.of("KH03"), 2L, Key.of("KH05"), 4L, Key.of("KH07"), 9L),
            MURMUR2,
            3,
            6);

    assertThat(report.movedRecords()).isEqualTo(6);
    assertThat(report.movedToExisting()).isZero();
    assertThat(report.examples())
        .containsExactly(
            new MovedKey(Key.of("KH05"), 1, 4, 4), new MovedKey(Key.of("KH03"), 0, 3, 2));
    assertThat(report.after().load())
        .extracting(Load::records)
        .containsExactly(1L, 0L, 9L, 2L, 4L, 0L);
    assertThat(report.after().emptyPartitions()).isEqualTo(2);
  }

  @Test
  void expectedSharesAreExact() {
    assertThat(Growth.expectedShare(MURMUR2, 12, 16)).isEqualTo(0.75);
    assertThat(Growth.expectedShare(MURMUR2, 7, 14)).isEqualTo(0.5);
    assertThat(Growth.expectedShare(Schemes.named("jump"), 12, 16)).isEqualTo(0.25);
  }

  @ParameterizedTest
  @CsvSource({"12,16", "3,8", "10,4", "5,5"})
  void expectedSharesAgreeWithCountingForEveryScheme(int from, int to) {
    int[] hashes = new SplittableRandom(7).ints(20_000).toArray();
    for (Scheme scheme : Schemes.all()) {
      double moved = 0;
      for (int hash : hashes) {
        moved += scheme.reduce(hash, from) != scheme.reduce(hash, to) ? 1 : 0;
      }
      assertThat(Growth.expectedShare(scheme, from, to))
          .as(scheme.name())
          .isCloseTo(moved / hashes.length, within(0.015));
    }
  }

  @Test
  void pointsToTheCheapestNearbyCountAndAlwaysWarnsOfState() {
    assertThat(Growth.of(List.of(), MURMUR2, 12, 16).findings())
        .anySatisfy(
            finding ->
                assertThat(finding.message())
                    .contains("nearby is 24", "50.0%", "only to the new partitions"))
        .extracting(Finding::code)
        .contains("stateful-processors");
    assertThat(Growth.of(List.of(), MURMUR2, 12, 24).findings())
        .extracting(Finding::code)
        .doesNotContain("cheaper-count");
  }

  @Test
  void shrinkingPointsToMigrate() {
    GrowthReport report = Growth.of(KH, MURMUR2, 8, 4);

    assertThat(report.findings().get(0).code()).isEqualTo("cannot-shrink");
    assertThat(String.join("\n", report.steps()))
        .contains("kpart migrate")
        .doesNotContain("kpart grow");
  }

  @Test
  void routesAreLeftOutPastAHundredThousandPairsOfPartitions() {
    assertThat(Growth.of(KH, MURMUR2, 250, 400).moves()).isNotEmpty();
    assertThat(Growth.of(KH, MURMUR2, 250, 401).moves()).isEmpty();
  }
}
