package dev.kpart.formats.internal.text;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.formats.internal.text.Page.Tone;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.origins.OriginCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Prints audits: the verdict, the cause, one example, the fix, and then the lesser findings. */
public final class AuditText {
  private static final int MOST_OFFSETS = 24;

  private AuditText() {}

  /**
   * Prints one topic in full; for several, a line each and then in full those that need attention.
   */
  public static void print(AuditReport report, Page page) {
    if (report.topics().size() == 1) {
      print(report.topics().get(0), page);
      return;
    }
    for (TopicAudit topic : report.topics()) {
      verdict(topic, page, causes(topic));
    }
    for (TopicAudit topic : report.topics()) {
      if (topic.verdict() == Verdict.PROBLEMS || AuditReport.isUnreadable(topic)) {
        print(topic, page.blank());
      }
    }
  }

  public static void print(TopicAudit topic, Page page) {
    verdict(topic, page, "");
    if (!AuditReport.isUnreadable(topic)) {
      page.indented(6, extent(topic));
    }
    List<Finding> findings = topic.findings();
    boolean hasCause = topic.verdict() == Verdict.PROBLEMS;
    Finding who = findings.stream().filter(AuditText::saysWho).findFirst().orElse(null);
    if (who != null) {
      page.labelled("WHO", who.message());
    }
    if (hasCause) {
      page.labelled("CAUSE", findings.get(0).message());
    }
    writers(topic, page);
    OriginsText.print(topic, page);
    example(topic, page);
    String fix = hasCause ? findings.get(0).fix() : null;
    if (fix != null) {
      page.labelled("FIX", fix);
    }
    if (who != null && who.fix() != null) {
      page.labelled("FIND", who.fix());
    }
    readers(topic, page);
    findings.stream()
        .skip(hasCause ? 1 : 0)
        .filter(finding -> !saysWho(finding))
        .forEach(page::finding);
    if (hasCause && (topic.example() != null || topic.lookalikeKeys() > 0)) {
      page.line("List the keys with --keys-out FILE.");
    }
  }

  static void verdict(Verdict verdict, String text, Page page) {
    switch (verdict) {
      case PROBLEMS -> page.labelled("FAIL", Tone.BAD, text);
      case INCONCLUSIVE -> page.labelled("INCONCLUSIVE", Tone.WARN, text);
      case OK -> page.labelled("OK", Tone.GOOD, text);
    }
  }

  private static void verdict(TopicAudit topic, Page page, String suffix) {
    verdict(topic.verdict(), topic.topic() + ": " + topic.summary() + suffix, page);
  }

  private static boolean saysWho(Finding finding) {
    return OriginCode.TELLTALE.isAmong(List.of(finding))
        || OriginCode.MISPLACING_ORIGIN.isAmong(List.of(finding));
  }

  private static String causes(TopicAudit topic) {
    List<String> codes =
        topic.findings().stream()
            .filter(
                finding ->
                    finding.severity() != Finding.Severity.INFO && !AuditReport.isUnreadable(topic))
            .map(Finding::code)
            .distinct()
            .toList();
    return codes.isEmpty() ? "" : " (" + String.join(", ", codes) + ")";
  }

  private static String extent(TopicAudit topic) {
    String records = Words.count(topic.records(), "record");
    Integer partitions = topic.partitions();
    return (topic.partial() == null
            ? "read all " + records
            : "PARTIAL: read " + records + " (" + topic.partial() + ")")
        + (partitions == null
            ? ""
            : "; "
                + Words.count(partitions, "partition")
                + (topic.partitionsInferred() ? ", inferred from the keys" : ""));
  }

  private static void writers(TopicAudit topic, Page page) {
    boolean showCounts =
        topic.writers().stream()
            .anyMatch(writer -> !Objects.equals(writer.partitions(), topic.partitions()));
    List<List<String>> rows = new ArrayList<>();
    Set<Scheme> described = new HashSet<>();
    for (InferredWriter writer : topic.writers()) {
      rows.add(
          List.of(
              writer.scheme()
                  + (showCounts ? " at " + writer.partitions() : "")
                  + (writer.tentative() ? "?" : ""),
              Words.count(writer.records(), "record"),
              described.add(writer.scheme()) ? writer.scheme().usedBy() : ""));
    }
    if (topic.sharedRecords() > 0) {
      rows.add(
          List.of(
              rows.size() == 2 ? "either" : "several",
              Words.count(topic.sharedRecords(), "record"),
              "placed alike by more than one"));
    }
    page.table("lrl", rows);
  }

  private static void example(TopicAudit topic, Page page) {
    TopicAudit.Example example = topic.example();
    if (example == null) {
      return;
    }
    List<String> places = new ArrayList<>();
    for (TopicAudit.Sighting seen : example.sightings()) {
      places.add(
          "p"
              + seen.partition()
              + (seen.offset() == null ? "" : " offset " + seen.offset())
              + (seen.writer() == null ? "" : " (" + seen.writer() + ")"));
    }
    int more = example.partitions() - places.size();
    page.labelled(
        "EXAMPLE",
        example.key()
            + ": "
            + String.join(", ", places)
            + (more > 0 ? " and " + more + " more" : ""));
  }

  private static void readers(TopicAudit topic, Page page) {
    if (!topic.safeOffsets().isEmpty()) {
      page.labelled(
          "SAFE",
          "from offset "
              + Words.list(
                  topic.safeOffsets().stream()
                      .map(safe -> "p" + safe.partition() + ":" + safe.offset())
                      .toList(),
                  MOST_OFFSETS));
    }
    for (TopicAudit.Group group : topic.groups()) {
      Tone tone =
          switch (group.state()) {
            case REORDERED -> Tone.BAD;
            case AT_RISK -> Tone.WARN;
            case CLEAR -> Tone.GOOD;
          };
      page.labelled(
          "GROUP",
          tone,
          Words.escape(group.group())
              + " "
              + group.state().name().replace('_', ' ')
              + ": "
              + group.summary());
    }
  }
}
