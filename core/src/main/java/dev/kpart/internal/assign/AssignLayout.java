package dev.kpart.internal.assign;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Layout;
import dev.kpart.plan.AssignReport;
import dev.kpart.plan.AssignReport.Member;
import dev.kpart.plan.AssignReport.Outcome;
import dev.kpart.plan.AssignReport.Promise;
import dev.kpart.plan.AssignReport.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lays out assignors side by side, then who owns what or what each step costs. */
public final class AssignLayout {
  /** Members or steps listed for each assignor when there are several. */
  private static final int ROWS_SHOWN = 12;

  private static final int EVENT_WIDTH = 30;

  private AssignLayout() {}

  public static Layout of(AssignReport report) {
    Layout out = new Layout();
    List<Outcome> outcomes = report.assignors();
    out.text(verdict(report)).blank();
    sideBySide(outcomes, out);
    List<Outcome> played = outcomes.stream().filter(outcome -> !outcome.steps().isEmpty()).toList();
    if (!played.isEmpty()) {
      scenarioTotals(played, out.blank());
    }
    if (!report.findings().isEmpty()) {
      out.blank();
      report.findings().forEach(finding -> finding(finding, out));
    }
    // A live group's real assignment always comes along, so it does not count as a choice.
    boolean inFull = outcomes.stream().filter(outcome -> !outcome.current()).count() <= 1;
    int limit = inFull ? Integer.MAX_VALUE : ROWS_SHOWN;
    if (inFull || played.isEmpty()) {
      boolean live = outcomes.get(0).current();
      Map<List<Member>, List<String>> alike = new LinkedHashMap<>();
      for (Outcome outcome : outcomes) {
        if (inFull || outcome.current() || !live) {
          alike.computeIfAbsent(outcome.members(), unused -> new ArrayList<>()).add(name(outcome));
        }
      }
      int shown = live ? Integer.MAX_VALUE : limit;
      alike.forEach((members, names) -> OwnersLayout.add(Words.list(names), members, shown, out));
    }
    for (Outcome outcome : played) {
      steps(outcome, limit, out);
      if (inFull) {
        OwnersLayout.add(
            name(outcome) + ", afterwards",
            outcome.steps().get(outcome.steps().size() - 1).members(),
            limit,
            out);
      }
    }
    if (!inFull) {
      out.blank().text(Prose.of("%s shows one assignor in full.", Flag.ASSIGNOR.to("NAME")));
    }
    return out;
  }

  private static String verdict(AssignReport report) {
    String size =
        Words.count(report.consumers(), "member")
            + ", "
            + Words.count(report.partitions(), "partition");
    AssignReport.Group group = report.group();
    Outcome first = report.assignors().get(0);
    String start =
        group == null ? size : group.group() + ": " + size + ", lag " + Words.number(group.lag());
    if (group != null && first.current()) {
      String idle = first.idle() == 0 ? "none idle" : first.idle() + " IDLE";
      return "%s\n%s protocol, assignor %s: %s"
          .formatted(start, group.protocol(), first.assignor(), idle);
    }
    Map<Integer, List<String>> byIdle = new TreeMap<>(Comparator.reverseOrder());
    for (Outcome outcome : report.assignors()) {
      byIdle.computeIfAbsent(outcome.idle(), unused -> new ArrayList<>()).add(outcome.assignor());
    }
    List<String> parts = new ArrayList<>();
    byIdle.forEach(
        (idle, names) ->
            parts.add(
                (idle == 0 ? "none" : Words.number(idle))
                    + " idle under "
                    + (names.size() <= 2 || parts.size() < byIdle.size() - 1
                        ? Words.list(names)
                        : parts.isEmpty() ? "any assignor" : "the others")));
    return start + ": " + String.join("; ", parts);
  }

  private static void sideBySide(List<Outcome> outcomes, Layout out) {
    boolean lag = outcomes.get(0).worstLag() != null;
    boolean together =
        outcomes.stream().anyMatch(outcome -> outcome.keepsNumbersTogether() != null);
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        cells(
            "assignor",
            "idle",
            lag ? "most" : "most partitions",
            lag ? "worst lag" : null,
            together ? "partition N together" : null));
    for (Outcome outcome : outcomes) {
      rows.add(
          cells(
              name(outcome),
              Words.number(outcome.idle()),
              Words.number(outcome.mostPartitions()),
              worstLag(outcome),
              together ? promise(outcome.keepsNumbersTogether()) : null));
    }
    out.table(lag ? "lrrrl" : "lrrl", rows);
  }

  private static @Nullable String worstLag(Outcome outcome) {
    Long atMost = outcome.worstLagAtMost();
    return atMost == null
        ? null
        : (atMost.equals(outcome.worstLag()) ? "" : "up to ") + Words.number(atMost);
  }

  private static void scenarioTotals(List<Outcome> outcomes, Layout out) {
    boolean restarts = outcomes.get(0).restartsGetPartitionsBack() != null;
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        cells(
            "over " + Words.count(outcomes.get(0).steps().size(), "step"),
            "rebalances",
            "moved",
            "paused",
            restarts ? "gets its partitions back" : null));
    for (Outcome outcome : outcomes) {
      rows.add(
          cells(
              name(outcome),
              Words.number(outcome.rebalances()),
              Words.number(outcome.moved()),
              Words.number(outcome.paused()),
              restarts ? promise(outcome.restartsGetPartitionsBack()) : null));
    }
    out.table("lrrrl", rows);
  }

  private static void steps(Outcome outcome, int limit, Layout out) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        cells(
            "step",
            "rebalances",
            "moved",
            "paused",
            "unread",
            "idle",
            outcome.restartsGetPartitionsBack() == null ? null : "back"));
    for (Step step : outcome.steps().subList(0, Math.min(limit, outcome.steps().size()))) {

      rows.add(
          cells(
              event(step),
              Words.number(step.rebalances()),
              Words.number(step.moved()),
              Words.number(step.paused()),
              Words.number(step.unread()),
              Words.number(step.idle()),
              gotBack(outcome, step)));
    }
    out.blank().text(name(outcome) + ", step by step").table("lrrrrrl", rows);
    if (outcome.steps().size() > limit) {
      out.indented(2, "and " + Words.count(outcome.steps().size() - limit, "more step"));
    }
  }

  /** Where chance decides, the simulation's one outcome is no answer. Null if nobody restarts. */
  public static @Nullable String gotBack(Outcome outcome, Step step) {
    Boolean back = step.gotPartitionsBack();
    if (back == null) {
      return null;
    }
    return outcome.restartsGetPartitionsBack() == Promise.BY_CHANCE && step.rebalances() > 0
        ? "maybe"
        : back ? "yes" : "no";
  }

  /** Keeps the end: that is where members' names differ, and what happened is told. */
  private static String event(Step step) {
    String event = step.event();
    return event.length() <= EVENT_WIDTH
        ? event
        : "..." + event.substring(event.length() - EVENT_WIDTH + 3);
  }

  private static void finding(Finding finding, Layout out) {
    if (AssignCode.IDLE_MEMBERS.is(finding)) {
      out.message("CAUSE", finding);
    } else if (AssignCode.FLOOR.is(finding)) {
      out.message("FLOOR", finding);
    } else if (AssignCode.BETTER_ASSIGNOR.is(finding)) {
      out.message("BEST", finding).fix("FIX", finding);
    } else {
      out.finding(finding);
    }
  }

  private static String name(Outcome outcome) {
    return Words.shorten(outcome.assignor(), 24) + (outcome.current() ? " (now)" : "");
  }

  private static String promise(@Nullable Promise promise) {
    return promise == null ? "" : Words.of(promise).replace('-', ' ');
  }

  /** A table row without the columns that do not apply. */
  private static List<String> cells(@Nullable String... cells) {
    return Arrays.stream(cells).filter(Objects::nonNull).toList();
  }
}
