package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.formats.internal.html.AuditHtml;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.CheckHtml;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Words;
import dev.kpart.internal.check.CheckReport;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A check of the cluster as a list of links, the worst first. */
final class CheckedTopics {
  private CheckedTopics() {}

  static Element of(CheckReport report) {
    return el(
        "article",
        Blocks.verdict(
            AuditHtml.tone(report.verdict()),
            AuditHtml.label(report.verdict()),
            report.summary(),
            "the cluster"),
        Blocks.card(
            "Topics",
            "The worst first.",
            el(
                "ul.findings.listed",
                report.topics().stream()
                    .map(
                        topic ->
                            row(
                                topic,
                                Map.of("show", firstView(topic), "topic", topic.topic()),
                                Words.count(requireNonNullElse(topic.partitions(), 0), "partition")
                                    + "; "
                                    + topic.summary())))),
        report.groups().isEmpty()
            ? null
            : Blocks.card(
                "Groups",
                null,
                el(
                    "ul.findings.listed",
                    report.groups().stream()
                        .map(
                            group ->
                                row(group, Map.of("show", "lag", "group", group.group()), null)))),
        Blocks.findings("Notes", report.findings()));
  }

  private static Element row(
      CheckReport.Part part, Map<String, String> address, @Nullable String summary) {
    return el(
        "li",
        CheckHtml.badge(part),
        el(
            "div",
            el(
                "p",
                ClusterPage.link(part.name(), address),
                " ",
                el("span.muted", part.isUnreadable() ? null : summary)),
            part.needingAttention().stream()
                .map(
                    item ->
                        el(
                            "p",
                            item.message()
                                .lines()
                                .findFirst()
                                .orElse("")
                                .replaceFirst(" For example:$", "")))));
  }

  /** Opens the view of the command that the check would run next. */
  private static String firstView(CheckReport.Topic topic) {
    return topic.needingAttention().stream()
            .findFirst()
            .filter(item -> String.valueOf(item.next()).startsWith("kpart skew"))
            .isPresent()
        ? "skew"
        : "audit";
  }
}
