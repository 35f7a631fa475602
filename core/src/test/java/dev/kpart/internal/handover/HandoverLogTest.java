package dev.kpart.internal.handover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.grow.GrowthCertificate;
import dev.kpart.internal.grow.Roster;
import dev.kpart.internal.handover.HandoverLog.InForce;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The lines are spelled out: clusters hold them for ever, so every release must read them. */
class HandoverLogTest {
  private static final String HOLD = "1 hold a 10000 6 crc32 orders:ID:3";

  @Test
  void theFirstOfGoAndAbortWins() {
    assertThat(inForce(log(HOLD, "1 go a", "1 abort a"))).isEqualTo("ID exactly 6 crc32");
    assertThat(inForce(log(HOLD, "1 abort a", "1 go a", HOLD, "1 go a")))
        .isEqualTo("ID at most 3 null");
  }

  @Test
  void aHoldOnAHeldTopicIsVoidAsAWhole() {
    HandoverLog log = log(HOLD, "1 hold b 10000 9 - other:X:3 orders:ID:3", "1 go b");

    assertThat(log.open()).extracting(Hold::line).containsExactly(HOLD);
    assertThat(log.inForce("other")).isNull();
  }

  @Test
  void aLaterHoldKeepsWhatIsInForceUnlessTheTopicIsNew() {
    assertThat(inForce(log(HOLD, "1 abort a", "1 hold b 10000 6 - orders:ID:6")))
        .isEqualTo("ID at most 3 null");
    assertThat(inForce(log(HOLD, "1 go a", "1 hold b 10000 9 - orders:ID:6", "1 go b")))
        .isEqualTo("ID exactly 9 crc32");
    assertThat(inForce(log(HOLD, "1 go a", "1 hold b 10000 2 - orders:NEW:1", "1 go b")))
        .isEqualTo("NEW exactly 2 null");
  }

  @Test
  void otherRecordsChangeNothing() {
    assertThat(log("", "1 hold a", "2" + HOLD.substring(1), "1 hold a 1 0 - t:ID:3").hasHadHold())
        .isFalse();
  }

  @Test
  void aMemberCountsUntilItLeavesOrExpires() {
    String line = "1 member 7 2 1000 30000 fit orders,other - a b billing, process 1";
    Roster roster = new Roster();
    roster.apply(line, 0);
    roster.apply("1 member 7 1 1000 30000 fit other - - - late", 5);

    assertThat(roster.writers(List.of("orders"), 999))
        .extracting(heard -> heard.report().kept + " " + heard.report().name)
        .containsExactly("[b] billing, process 1");
    assertThat(roster.writers(List.of("orders"), 1000)).isEmpty();
    roster.apply("1 member 7 3 0 30000 fit orders - - - billing", 10);
    assertThat(roster.writers(List.of("orders"), 0)).isEmpty();
    assertThat(roster.issued(7 - 1008770331L, "orders", 0)).isTrue();
    assertThat(roster.issued(7 - 1008770331L, "other", 0)).isFalse();
  }

  @Test
  void aMemberThatWritesWithoutReportingIsNoLongerOne() {
    Roster roster = new Roster();
    roster.apply("1 member 7 1 630000 30000 fit orders - - - billing", 0);

    assertThat(roster.issued(7 - 1008770331L, "orders", 629_999)).isTrue();
    assertThat(roster.issued(7 - 1008770331L, "orders", 630_000)).isFalse();
    assertThat(roster.issued(HandoverProtocol.stamp(7, "other"), "other", 0)).isFalse();
  }

  @Test
  void certificatesVouchOnlyWithoutAGap() {
    List<GrowthCertificate> all =
        Stream.of(
                "1 grown t:ID:1 2 - 5",
                "1 grown t:ID:3 6 crc32 7,8,9 YSBi",
                "1 grown t:ID:6 12 - 9,9,9,0,0,0")
            .map(line -> GrowthCertificate.parse(line).orElseThrow())
            .toList();

    assertThat(all.get(1).groups()).containsExactly("a b");
    assertThat(GrowthCertificate.safeFrom(all, 12)).isEqualTo(3);
    assertThat(GrowthCertificate.safeFrom(all, 13)).isEqualTo(13);
  }

  private static String inForce(HandoverLog log) {
    InForce now = log.inForce("orders");
    return now.topicId
        + (now.by == null ? " at most " : " exactly ")
        + now.count
        + " "
        + now.scheme;
  }

  private static HandoverLog log(String... lines) {
    HandoverLog log = new HandoverLog();
    List.of(lines).forEach(log::apply);
    return log;
  }
}
