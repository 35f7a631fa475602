package dev.kpart.formats.internal.text;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.audit.Verdict;
import dev.kpart.formats.internal.text.Page.Tone;
import dev.kpart.internal.Words;
import dev.kpart.internal.check.CheckReport;
import dev.kpart.internal.check.CheckWording;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Prints what needs attention, the worst first and each with its next command, then one line for
 * the rest.
 */
public final class CheckText {
  private CheckText() {}

  public static void print(CheckReport report, Page page) {
    report.needingAttention().forEach(part -> print(part, page));
    List<CheckReport.Topic> sampled =
        report.topics().stream()
            .filter(topic -> topic.sampled() && topic.needingAttention().isEmpty())
            .toList();
    sampled.forEach(topic -> page.labelled("PART", topic.topic() + ": " + topic.summary()));
    String rest = CheckWording.rest(report);
    if (!rest.isEmpty()) {
      page.labelled("REST", Tone.GOOD, rest + ".");
    }
    report.findings().forEach(page::finding);
    AuditText.verdict(report.verdict(), report.summary() + ".", page);
  }

  private static void print(CheckReport.Part part, Page page) {
    String name = part instanceof CheckReport.Group ? "group " + part.name() : part.name();
    List<CheckReport.Item> items = part.needingAttention();
    if (part.isUnreadable()) {
      page.labelled("UNREAD", Tone.BAD, name + ": could not be read");
    } else {
      String codes =
          items.stream().map(CheckReport.Item::code).distinct().collect(Collectors.joining(", "));
      boolean fails = part.verdict() == Verdict.PROBLEMS;
      page.labelled(fails ? "FAIL" : "WARN", fails ? Tone.BAD : Tone.WARN, name + ": " + codes);
    }
    items.forEach(item -> page.indented(6, item.message()));
    if (part instanceof CheckReport.Topic topic
        && (topic.sampled()
            || (requireNonNullElse(topic.splitKeys(), 0L) > 0
                && part.verdict() == Verdict.PROBLEMS))) {
      page.indented(6, Words.sentence(topic.summary()));
    }
    if (part.verdict() == Verdict.PROBLEMS && !part.hasOngoingProblem()) {
      page.indented(6, "This has stopped. Once it is dealt with, --save-baseline accepts it.");
    }
    items.stream()
        .map(CheckReport.Item::next)
        .distinct()
        .forEach(next -> page.line("NEXT  " + next));
    page.blank();
  }
}
