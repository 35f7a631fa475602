package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;

import dev.kpart.cluster.AssignmentSimulation;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Words;
import dev.kpart.internal.assign.AssignLayout;
import dev.kpart.internal.assign.TopicList;
import dev.kpart.internal.report.Tone;
import dev.kpart.plan.AssignReport;
import dev.kpart.plan.AssignReport.Member;
import dev.kpart.plan.AssignReport.Move;
import dev.kpart.plan.AssignReport.Outcome;
import dev.kpart.plan.AssignReport.Promise;
import dev.kpart.plan.AssignReport.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Who owns what in a consumer group, and what moves when its members come and go. */
public final class ConsumersView {
  private static final int MOST_STEPS_LISTED = 40;

  private final Form form;
  private final Map<String, Integer> topics;
  private final int consumers;
  private final Changes changes;

  private ConsumersView(Form form) {
    this.form = form;
    topics = topics(form.text("topics"));
    consumers = form.integer("consumers", 1, 1_000);
    changes = new Changes(form.text("scenario"));
  }

  public static Element render(Form form) {
    return new ConsumersView(form).render();
  }

  private Element render() {
    AssignReport report = simulate();
    String assignor = form.text("assignor", AssignmentSimulation.assignors().get(0));
    Outcome outcome =
        report.assignors().stream()
            .filter(one -> one.assignor().equals(assignor))
            .findFirst()
            .orElseThrow(() -> new BadEntry("assignor", "Choose an assignor from the list."));
    List<Step> steps = outcome.steps();
    Integer picked = form.index("step", steps.size() + 1);
    boolean whole = picked == null && steps.size() > 1;
    int shown = picked == null ? steps.size() : picked;
    Step step = shown == 0 ? null : steps.get(shown - 1);
    List<Member> members = step == null ? outcome.members() : step.members();
    int idle = step == null ? outcome.idle() : step.idle();
    String idleness =
        "%d of %s %s idle"
            .formatted(idle, count(members.size(), "consumer"), idle == 1 ? "is" : "are");
    return el(
        "article",
        Blocks.verdict(
            Tone.PLAIN,
            assignor,
            step == null
                ? idleness
                : whole
                    ? headline(outcome)
                    : step.event() + ": " + count(step.moved(), "partition", "moves", "move"),
            step == null
                ? count(report.partitions(), "partition") + " in " + count(topics.size(), "topic")
                : idleness),
        step == null ? figures(report, outcome) : whole ? totals(outcome) : figures(outcome, step),
        new Owners(changes, shown == steps.size())
            .card(
                outcome,
                members,
                step == null ? List.of() : whole ? netMoves(outcome, members) : step.moves(),
                step == null ? List.of() : step.stopped()),
        steps.isEmpty() ? null : history(outcome, whole ? null : shown),
        comparison(report, assignor),
        drawer(form).findings("Worth knowing", report.findings()),
        Controls.commands(null, List.of(command(assignor).toString())));
  }

  /** Tries the group without its scenario when it fails, to tell whose fault that is. */
  private AssignReport simulate() {
    AssignmentSimulation group =
        AssignmentSimulation.of(topics).consumers(consumers).staticMembership(form.isSet("static"));
    try {
      return Form.blame("scenario", group.scenario(changes.text())::run);
    } catch (BadEntry e) {
      Form.blame("topics", group.scenario("")::run);
      throw e;
    }
  }

  private static Map<String, Integer> topics(String text) {
    List<String> words = List.of(text.replaceAll("\\s*:\\s*", ":").split("[,\\s]+", 0));
    TopicList given = Form.blame("topics", () -> TopicList.parse(words));
    if (!given.uncounted().isEmpty()) {
      throw new BadEntry("topics", "Write each topic as NAME:PARTITIONS, such as orders:12.");
    }
    return given.counts();
  }

  private static Element figures(AssignReport report, Outcome outcome) {
    return Blocks.figures(
        Blocks.figure("Partitions", number(report.partitions()), "to share out"),
        Blocks.figure("Most owned", number(outcome.mostPartitions()), "by one consumer"),
        Blocks.figure("Idle", number(outcome.idle()), "consumers that own nothing"),
        Blocks.figure(
            "Equal numbers together",
            promise(outcome.keepsNumbersTogether()),
            "which a join needs"));
  }

  private static Element figures(Outcome outcome, Step step) {
    String back = AssignLayout.gotBack(outcome, step);
    return Blocks.figures(
        Blocks.figure("Moved", number(step.moved()), "each may be processed twice"),
        Blocks.figure("Paused", number(step.paused()), "revoked from running members"),
        Blocks.figure("Unread", number(step.unread()), "owned by no running member"),
        back == null
            ? Blocks.figure("Rebalances", number(step.rebalances()), "in this step")
            : Blocks.figure("Gets its own back", back, count(step.rebalances(), "rebalance")));
  }

  private static String headline(Outcome outcome) {
    return "Over %s, partitions move %s"
        .formatted(
            count(outcome.steps().size(), "step"),
            outcome.moved() == 1 ? "once" : count(outcome.moved(), "time"));
  }

  private static Element totals(Outcome outcome) {
    Promise back = outcome.restartsGetPartitionsBack();
    return Blocks.figures(
        Blocks.figure("Moved", number(outcome.moved()), "in all steps together"),
        Blocks.figure("Paused", number(outcome.paused()), "revoked from running members"),
        Blocks.figure("Rebalances", number(outcome.rebalances()), null),
        back == null
            ? null
            : Blocks.figure("Get their own back", promise(back), "after restarting"));
  }

  /** The partitions whose owner at the end is not the one that they started with. */
  private static List<Move> netMoves(Outcome outcome, List<Member> atEnd) {
    Map<String, String> first = new HashMap<>();
    outcome
        .members()
        .forEach(member -> member.partitions().forEach(p -> first.put(p, member.member())));
    return atEnd.stream()
        .flatMap(
            member ->
                member.partitions().stream()
                    .map(p -> new Move(p, first.getOrDefault(p, member.member()), member.member())))
        .filter(move -> !move.from().equals(move.to()))
        .toList();
  }

  /** No step is shown while the figures are those of the whole scenario. */
  private static Element history(Outcome outcome, @Nullable Integer shown) {
    List<Step> steps = outcome.steps();
    int first = Math.max(0, steps.size() - MOST_STEPS_LISTED);
    List<List<Object>> rows = new ArrayList<>();
    rows.add(List.of(stepButton(0, "the start", shown), "", "", "", outcome.idle()));
    IntStream.range(first, steps.size())
        .forEach(
            i -> {
              Step step = steps.get(i);
              rows.add(
                  List.of(
                      stepButton(i + 1, step.event(), shown),
                      step.rebalances(),
                      step.moved(),
                      step.paused(),
                      step.idle()));
            });
    if (steps.size() > 1) {
      rows.add(
          List.of(
              Controls.button("link", "step-all", Map.of("step", ""), "all steps")
                  .with("aria-pressed", shown == null),
              outcome.rebalances(),
              outcome.moved(),
              outcome.paused(),
              ""));
    }
    return Blocks.card(
        "Step by step",
        (first > 0 ? "The last " + MOST_STEPS_LISTED + " steps. " : "")
            + "Click one to see the group as it was then.",
        Blocks.wideTable(
            "lrrrr", List.of("Step", "Rebalances", "Moved", "Paused", "Idle"), rows.stream()));
  }

  private static Element stepButton(int step, String event, @Nullable Integer shown) {
    return Controls.button("link", "step-" + step, Map.of("step", step), event)
        .with("aria-pressed", Objects.equals(shown, step));
  }

  private static Element comparison(AssignReport report, String chosen) {
    boolean changed = !report.assignors().get(0).steps().isEmpty();
    List<String> header =
        List.of("Assignor", "Idle", "Most owned", "Equal numbers together", "Moved", "Paused");
    return Blocks.card(
            "All assignors",
            changed
                ? "Idle and owned are at the start; moved and paused add up every step."
                : "Kafka's own classes, run on the same group.",
            Blocks.wideTable(
                "lrrrrr",
                changed ? header : header.subList(0, 4),
                report.assignors().stream()
                    .map(
                        one ->
                            List.of(
                                Controls.button(
                                        "link",
                                        "assignor-" + one.assignor(),
                                        Map.of("assignor", one.assignor()),
                                        one.assignor())
                                    .with("aria-pressed", one.assignor().equals(chosen)),
                                one.idle(),
                                one.mostPartitions(),
                                promise(one.keepsNumbersTogether()),
                                one.moved(),
                                one.paused()))))
        .with("id", "assignors");
  }

  private static String promise(@Nullable Promise promise) {
    return promise == null
        ? "n/a"
        : promise == Promise.BY_CHANCE ? "only by chance" : Words.of(promise);
  }

  private NextStep.RunCommand command(String assignor) {
    NextStep.RunCommand command =
        NextStep.run("assign")
            .with(
                Flag.TOPICS,
                topics.entrySet().stream()
                    .map(topic -> topic.getKey() + ":" + topic.getValue())
                    .collect(Collectors.joining(",")))
            .with(Flag.CONSUMERS, consumers)
            .with(Flag.ASSIGNOR, assignor);
    return (form.isSet("static") ? command.with(Flag.STATIC) : command)
        .withAny(Flag.SCENARIO, changes.text());
  }

  public static ViewDrawer drawer(Form form) {
    return new ViewDrawer(
        NextStep.run("assign").with(Flag.TOPICS, form.text("topics")),
        Map.of(
            Flag.TOPICS,
            "Topics",
            Flag.CONSUMERS,
            "Consumers at the start",
            Flag.ASSIGNOR,
            "Assignor",
            Flag.STATIC,
            "Static membership",
            Flag.SCENARIO,
            "Then"));
  }
}
