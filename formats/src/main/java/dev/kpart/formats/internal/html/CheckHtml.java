package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;
import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.audit.Verdict;
import dev.kpart.formats.internal.html.Blocks.Tone;
import dev.kpart.internal.Words;
import dev.kpart.internal.check.CheckReport;
import dev.kpart.internal.check.CheckWording;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** A check as HTML: what needs attention, then every topic and group in a table. */
public final class CheckHtml {
  private CheckHtml() {}

  public static Element of(CheckReport report) {
    return el(
        "article",
        Blocks.verdict(
            AuditHtml.tone(report.verdict()),
            AuditHtml.label(report.verdict()),
            report.summary(),
            "the cluster"),
        report.needingAttention().stream().map(CheckHtml::attention),
        Blocks.findings("Notes", report.findings()),
        Blocks.card(
            "Topics",
            "The worst first.",
            Blocks.table(
                "llrrlw",
                List.of("State", "Topic", "Partitions", "Records read", "Writers", "Accepted"),
                report.topics().stream()
                    .map(
                        topic ->
                            List.of(
                                badge(topic),
                                topic.topic(),
                                Objects.toString(topic.partitions(), ""),
                                Words.number(topic.records())
                                    + (topic.sampled() ? " (a sample)" : ""),
                                CheckWording.names(topic.writers()),
                                accepted(topic))))),
        report.groups().isEmpty()
            ? null
            : Blocks.card(
                "Groups",
                null,
                Blocks.table(
                    "llw",
                    List.of("State", "Group", "Accepted"),
                    report.groups().stream()
                        .map(group -> List.of(badge(group), group.group(), accepted(group))))));
  }

  private static Element attention(CheckReport.Part part) {
    List<CheckReport.Item> items = part.needingAttention();
    return requireNonNull(
            Blocks.findings(
                (part instanceof CheckReport.Group ? "Group " : "Topic ") + part.name(),
                items.stream()
                    .map(
                        item ->
                            new Finding(
                                item.code(),
                                item.severity(),
                                item.message(),
                                item.fix(),
                                item.subject()))
                    .toList()))
        .add(
            el("p.caption", "Run next"),
            items.stream().map(CheckReport.Item::next).distinct().map(next -> el("pre", next)));
  }

  public static Element badge(CheckReport.Part part) {
    if (part.isUnreadable()) {
      return Blocks.badge(Tone.BAD, "Unread");
    }
    if (part instanceof CheckReport.Topic topic
        && topic.sampled()
        && topic.needingAttention().isEmpty()) {
      return Blocks.badge(AuditHtml.tone(Verdict.INCONCLUSIVE), "Sampled");
    }
    return part.verdict() != Verdict.PROBLEMS && !part.needingAttention().isEmpty()
        ? Blocks.badge(Tone.WARN, "Warning")
        : Blocks.badge(AuditHtml.tone(part.verdict()), AuditHtml.label(part.verdict()));
  }

  private static String accepted(CheckReport.Part part) {
    return part.findings().stream()
        .filter(CheckReport.Item::accepted)
        .map(CheckReport.Item::code)
        .distinct()
        .collect(Collectors.joining(", "));
  }
}
