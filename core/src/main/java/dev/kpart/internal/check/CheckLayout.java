package dev.kpart.internal.check;

import static dev.kpart.internal.Words.number;

import dev.kpart.Finding;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.policy.PolicyCode;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
import dev.kpart.internal.writers.KnownWriter;
import java.util.List;
import java.util.Objects;

/**
 * Lays out what needs attention, the worst first and each with its next command. A terminal has one
 * line for the rest and ends with the verdict; a page starts with it, and lists everything.
 */
public final class CheckLayout {

  private CheckLayout() {}

  public static Layout of(CheckReport report) {
    Layout out = new Layout();
    headline(report, out.onPage());
    out.onPage()
        .section("Needs attention", null)
        .table(
            "llw",
            List.of("state", "name", "why"),
            report.needingAttention().stream()
                .map(
                    part ->
                        List.of(
                            label(part), new Cell.Linked(name(part), firstStep(part)), why(part)))
                .toList());
    Layout findings = out.section("Findings", null);
    report.needingAttention().forEach(part -> attention(part, findings));
    report.topics().stream()
        .filter(topic -> topic.sampled() && topic.needingAttention().isEmpty())
        .forEach(
            topic ->
                findings.inTerminal().labelled("PART", topic.topic() + ": " + topic.summary()));
    String rest = CheckSummary.rest(report);
    findings.inTerminal().labelled("REST", Tone.GOOD, rest.isEmpty() ? null : rest + ".");
    report.findings().forEach(findings::finding);
    headline(report, out.inTerminal());
    out.onPage()
        .section("Topics", "The worst first.")
        .table(
            "llrrww",
            List.of("state", "topic", "partitions", "records read", "partitioners", "note"),
            report.topics().stream()
                .map(
                    topic ->
                        List.of(
                            label(topic),
                            new Cell.Linked(topic.topic(), firstStep(topic)),
                            Objects.toString(topic.partitions(), ""),
                            number(topic.records()) + (topic.sampled() ? " (a sample)" : ""),
                            KnownWriter.names(topic.writers()),
                            topic.sampled()
                                ? Prose.of(
                                    "%s reads it all. %s",
                                    NextStep.run("audit").with(Flag.TOPIC, topic.topic()),
                                    accepted(topic))
                                : accepted(topic)))
                .toList());
    out.onPage()
        .section("Groups", null)
        .table(
            "llrlw",
            List.of("state", "group", "lag", "cause", "note"),
            report.groups().stream()
                .map(
                    group ->
                        List.of(
                            label(group),
                            new Cell.Linked(group.group(), firstStep(group)),
                            number(group.lag()),
                            group.cause() == LagReport.Cause.NONE ? "" : Words.of(group.cause()),
                            accepted(group)))
                .toList());
    return out;
  }

  /** Green takes every record read, every group keeping up, and every rule applied. */
  private static void headline(CheckReport report, Layout out) {
    boolean isUnsure =
        report.topics().stream().anyMatch(CheckReport.Topic::sampled)
            || report.groups().stream().anyMatch(group -> group.verdict() != Verdict.OK)
            || PolicyCode.POLICY_UNUSED.isAmong(report.findings());
    Label label = Label.of(report.verdict());
    out.headline(
        isUnsure && label.tone() == Tone.GOOD ? new Label(label.word(), Tone.WARN) : label,
        "",
        report.summary() + ".");
  }

  private static String name(CheckReport.Part part) {
    return part instanceof CheckReport.Group ? "group " + part.name() : part.name();
  }

  private static String why(CheckReport.Part part) {
    return part.isUnreadable() ? "could not be read" : String.join(", ", part.newCodes());
  }

  private static void attention(CheckReport.Part part, Layout out) {
    List<CheckReport.Item> items = part.needingAttention();
    Label label = label(part);
    out.labelled(label.word(), label.tone(), name(part) + ": " + why(part));
    for (CheckReport.Item item : items) {
      out.indented(Layout.MARGIN, item.message()).onPage().labelled("FIX", item.fix());
    }
    boolean fails = part.verdict() == Verdict.PROBLEMS;
    if (part instanceof CheckReport.Topic topic
        && (topic.sampled() || (fails && Objects.requireNonNullElse(topic.splitKeys(), 0L) > 0))) {
      out.indented(Layout.MARGIN, Words.sentence(topic.summary()));
    }
    if (fails && !part.hasOngoingProblem()) {
      out.indented(
          Layout.MARGIN,
          Prose.of("This has stopped. Once it is dealt with, %s accepts it.", Flag.SAVE_BASELINE));
    }
    if (part instanceof CheckReport.Topic topic) {
      out.labelled("OWNER", topic.owner());
    }
    items.stream()
        .map(CheckReport.Item::next)
        .distinct()
        .forEach(next -> out.line(Prose.of("NEXT  %s", next)));
    out.blank();
  }

  private static Label label(CheckReport.Part part) {
    if (part.isUnreadable()) {
      return new Label("UNREAD", Tone.BAD);
    } else if (part.verdict() != Verdict.PROBLEMS && !part.needingAttention().isEmpty()) {
      return Label.of(Finding.Severity.WARNING);
    } else if (part.verdict() != Verdict.PROBLEMS
        && part instanceof CheckReport.Topic topic
        && topic.sampled()) {
      return new Label("SAMPLED", Tone.WARN);
    }
    return Label.of(part.verdict());
  }

  private static NextStep.RunCommand firstStep(CheckReport.Part part) {
    return part.needingAttention().stream()
        .map(CheckReport.Item::next)
        .filter(Objects::nonNull)
        .filter(next -> next.operands().isEmpty())
        .findFirst()
        .orElse(
            part instanceof CheckReport.Group
                ? NextStep.run("lag").with(Flag.GROUP, part.name())
                : NextStep.run("audit").with(Flag.TOPIC, part.name()));
  }

  private static String accepted(CheckReport.Part part) {
    return part.hasAccepted() ? "Accepted: " + String.join(", ", part.acceptedCodes()) : "";
  }
}
