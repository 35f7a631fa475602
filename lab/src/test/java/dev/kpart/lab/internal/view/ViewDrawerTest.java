package dev.kpart.lab.internal.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import org.junit.jupiter.api.Test;

class ViewDrawerTest {
  private final ViewDrawer audit =
      new ClusterPage(new Form("topic=orders&since=2h", new byte[0])).drawer(" -b BROKER");

  @Test
  void namesItsOwnControl() {
    assertThat(
            audit.reworded(Prose.of("Too much. %s.", Flag.SINCE.to("10m").after("Add"))).toString())
        .isEqualTo("Too much. Set \"Only since\" to 10m.");
  }

  @Test
  void givesACommandForAFlagThatItLacks() {
    assertThat(
            audit.failure(
                new IncompleteException(Prose.of("No progress; %s.", Flag.TIMEOUT.after("raise")))))
        .containsEntry(
            "message",
            "No progress; use the command below.\n"
                + "  kpart audit -t orders --all-groups --since 2h --timeout DURATION -b BROKER");
  }

  @Test
  void leavesAUsersTextAsItIs() {
    assertThat(
            audit.failure(new BadInputException(Prose.of("Key %s is bad.", "a; add --since 1h"))))
        .containsEntry("message", "Key a; add --since 1h is bad.");
  }

  @Test
  void linksOnlyToAViewThatDoesAllOfACommand() {
    NextStep.RunCommand skew = NextStep.run("skew").with(Flag.TOPIC, "orders");

    assertThat(audit.address(skew.with(Flag.SINCE, "1h")))
        .isEqualTo("#cluster?show=skew&since=1h&topic=orders");
    assertThat(audit.address(skew.with(Flag.KEY_FROM, "header:a"))).isNull();
  }
}
