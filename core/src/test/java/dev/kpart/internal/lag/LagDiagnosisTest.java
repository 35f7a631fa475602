package dev.kpart.internal.lag;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.lag.LagReport.Cause;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LagDiagnosisTest {
  private static final long FAST = 1_000;
  private final LagScene scene = new LagScene();

  @Test
  void aGroupThatKeepsUpHasNoCauseEvenBetweenCommits() {
    scene.partition("a", 0, 20, FAST).partition("b", 0, 20, FAST).commitsEvery(4_000);
    LagReport report = expect(Cause.NONE);
    assertThat(report.lag()).isEqualTo(120);
    assertThat(report.outRate()).isEqualTo(40);
  }

  @Test
  void namesTheHotKey() {
    scene
        .partition("a", 0, 10, FAST)
        .partition("b", 6_000, 210, 60)
        .keys(i -> i % 10 == 0 ? "key-" + i : "tenant-7");
    LagReport report = expect(Cause.HOT_KEY, "hot-key");
    assertThat(report.hotKeys())
        .containsExactly(new LagReport.HotKey("orders", 1, Key.of("tenant-7"), 0.9, 189));
    assertThat(report.findings().get(0).fix())
        .contains("More consumers or partitions will not help");
  }

  @Test
  void aBusyPartitionOfManyKeysHasNoHotKey() {
    scene.partition("a", 0, 10, FAST).partition("b", 6_000, 110, 60).keys(i -> "key-" + i);
    assertThat(expect(Cause.UNEVEN_ASSIGNMENT, "busy-partition").hotKeys()).isEmpty();
  }

  @Test
  void namesTheSlowMember() {
    scene.partition("a", 0, 40, FAST).partition("b", 6_000, 40, 10);
    assertThat(expect(Cause.SLOW_MEMBER, "slow-member").findings().get(0).message())
        .contains("member \"b\" on 10.0.0.1", "grows by 30 a second")
        .doesNotContain("\"a\"");
  }

  @Test
  void sendsAGroupWithAnIdleMemberToAssign() {
    scene.partition("a", 6_000, 35, 20).partition("a", 6_000, 35, 20).idle("b");
    assertThat(expect(Cause.UNEVEN_ASSIGNMENT, "uneven-assignment").findings().toString())
        .contains("1 member is idle", "kpart assign --group billing");
  }

  @Test
  void saysHowManyConsumersWouldKeepUp() {
    IntStream.range(0, 8).forEach(p -> scene.partition(p < 4 ? "a" : "b", 6_000, 22, 12));
    // 176 a second, over members that read 48.
    assertThat(expect(Cause.TOO_FEW_CONSUMERS, "too-few-consumers").findings().get(0).fix())
        .contains("at least 4; the partitions allow 8");
  }

  @Test
  void aBacklogThatIsSoonGoneIsNoFault() {
    scene.partition("a", 3_000, 10, 100).partition("b", 3_000, 10, 100);
    expect(Cause.NONE, "catching-up");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "b"})
  void aPartitionThatStandsWhileOthersAreCommittedIsStuck(String owner) {
    scene.partition("a", 0, 10, FAST).partition(owner, 6_000, 10, 0);
    assertThat(expect(Cause.STUCK, "stuck").findings().get(0).message())
        .contains("orders-1 stands at offset 100", "the key \"next\" and 26 B");
  }

  @ParameterizedTest
  @CsvSource({"300000, no-commit-seen", "300001, maybe-stuck"})
  void rareCommitsAreNotAStuckConsumerHoweverOldTheRecord(long age, String code) {
    scene.partition("a", 6_000, 10, FAST).commitsEvery(60_000).nextRecordsAge(age);
    expect(Cause.CANNOT_TELL, code);
    assertThat(WatchLength.isEnough(scene.observed())).isFalse();
  }

  @Test
  void aGroupWithoutMembersHasNoConsumer() {
    scene.partition(null, 50, 0, 0);
    expect(Cause.NO_CONSUMER, "no-consumer");
  }

  @Test
  void aPartitionWithoutAnOwnerIsNamed() {
    scene.partition("a", 0, 10, FAST).partition(null, 50, 0, 0);
    expect(Cause.NO_CONSUMER, "unowned-partitions");
  }

  @Test
  void nobodyIsBlamedAcrossARebalance() {
    scene.partition("a", 0, 40, FAST).partition("b", 6_000, 40, 10).rebalances();
    expect(Cause.CANNOT_TELL, "rebalancing");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 10})
  void anOffsetPastTheEndIsOutOfRangeEvenIfTheLogGrowsPastIt(long written) {
    scene.partition("a", -60, written, 0);

    assertThat(expect(Cause.OFFSET_OUT_OF_RANGE, "offset-out-of-range").findings().get(0).fix())
        .contains("latest", "earliest", "none", "--topic orders:0 --reset-offsets --to-earliest");
  }

  @Test
  void countsTheRecordsThatRetentionTook() {
    scene.partition("a", 6_000, 0, 0).logStartsAt(700);

    LagReport report = expect(Cause.RECORDS_EXPIRED, "records-expired");
    assertThat(report.lostRecords()).isEqualTo(600);
    assertThat(report.lag()).isEqualTo(5_400);
  }

  @Test
  void aDeletedMarkerIsNoLoss() {
    scene.partition(null, 1, 0, 0).logStartsAt(101);

    assertThat(expect(Cause.NONE).lostRecords()).isZero();
  }

  @Test
  void recordsThatWereDeletedBetweenTwoCommitsAreNoLoss() {
    scene.partition("a", 80, 20, FAST).commitsEvery(4_000).logStartsAt(150);

    assertThat(expect(Cause.NONE).lostRecords()).isZero();
  }

  @Test
  void saysWhenRetentionWillOvertakeAGroupThatReadsAtHalfThePace() {
    // 3,000 s behind with 600 s to spare, and falling behind by half a second each second.
    scene.partition("a", 59_890, 20, 10).nextRecordsAge(3_000_000).retains(3_600, 1e9);

    LagReport report = expect(Cause.TOO_FEW_CONSUMERS, "too-few-consumers", "retention-near");
    assertThat(report.secondsBehind()).isEqualTo(3_000);
    assertThat(report.overtakenAt()).isEqualTo(Instant.ofEpochMilli(LagScene.NOW + 1_200_000));
  }

  @Test
  void theSizeLimitMayComeFirst() {
    scene.partition(null, 5_890, 10, 0).retains(86_400, 9_000);

    assertThat(expect(Cause.NO_CONSUMER, "no-consumer", "retention-near").findings().toString())
        .contains("retention.bytes will overtake", "in about 5 min");
  }

  @Test
  void retentionIsNoThreatToAGroupThatCatchesUpOrCommitsRarely() {
    scene.partition("a", 3_000, 10, 100).nextRecordsAge(3_000_000).retains(3_600, 1e9);
    expect(Cause.NONE, "catching-up");

    LagScene rare = new LagScene().partition("a", 100, 10, FAST).commitsEvery(60_000);
    assertThat(rare.retains(3_600, 9_000).report().overtakenAt()).isNull();
  }

  private LagReport expect(Cause cause, String... codes) {
    LagReport report = scene.report();
    assertThat(report.findings()).extracting(Finding::code).containsExactly(codes);
    assertThat(report.cause()).isEqualTo(cause);
    return report;
  }
}
