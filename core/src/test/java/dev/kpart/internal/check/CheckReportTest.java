package dev.kpart.internal.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.report.Block;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.report.Tone;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckReportTest {
  private static final CheckReport.Topic HEALTHY = topic("a", Verdict.OK, false);
  private static final CheckReport.Topic SAMPLED = topic("b", Verdict.OK, true);

  @Test
  void whatABrokerLeftUnreadIsSaidFirst() {
    CheckReport.Topic unread = CheckedTopic.unreadable("c", "No answer.").against(Baseline.NONE);
    Finding noGroups = ReadCode.UNREADABLE.warning("No answer.", null).about(CheckSummary.GROUPS);

    assertThat(CheckReport.of(List.of(HEALTHY, unread), List.of(), List.of(noGroups)).summary())
        .isEqualTo(
            "Incomplete: could not read 1 topic and the groups. Checked 1 topic: none with"
                + " problems");
  }

  @Test
  void theUnsureSortBeforeTheHealthy() {
    CheckReport.Topic unsure = topic("c", Verdict.INCONCLUSIVE, false);

    assertThat(CheckReport.of(List.of(HEALTHY, SAMPLED, unsure), List.of(), List.of()).topics())
        .containsExactly(unsure, SAMPLED, HEALTHY);
  }

  @Test
  void theHeadlineIsGreenOnlyIfAllWasReadAndEveryGroupKeepsUp() {
    CheckReport.Group unsure =
        new CheckReport.Group("g", Verdict.INCONCLUSIVE, LagReport.Cause.NONE, 9, List.of());

    assertThat(tone(List.of(HEALTHY), List.of())).isEqualTo(Tone.GOOD);
    assertThat(tone(List.of(HEALTHY, SAMPLED), List.of())).isEqualTo(Tone.WARN);
    assertThat(tone(List.of(HEALTHY), List.of(unsure))).isEqualTo(Tone.WARN);
  }

  private static Tone tone(List<CheckReport.Topic> topics, List<CheckReport.Group> groups) {
    Block first = CheckLayout.of(CheckReport.of(topics, groups, List.of())).blocks(true).get(0);
    return ((Block.Headline) first).label().tone();
  }

  private static CheckReport.Topic topic(String name, Verdict verdict, boolean sampled) {
    return new CheckReport.Topic(
        name, null, verdict, "", 3, null, sampled, 9, 9, 0L, List.of(), List.of());
  }
}
