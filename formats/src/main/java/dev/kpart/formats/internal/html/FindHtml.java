package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.formats.internal.text.FindText;
import dev.kpart.internal.Words;
import dev.kpart.internal.find.FindReport;
import java.util.List;
import java.util.Objects;

/** One key's history as HTML. */
public final class FindHtml {
  private FindHtml() {}

  public static Element of(FindReport report) {
    long partitions =
        report.spellings().stream().map(FindReport.Spelling::partition).distinct().count();
    Element path = TimelineChart.path(report.partitions(), report.records());
    return el(
        "article",
        Blocks.verdict(
            partitions == 1 ? Blocks.Tone.GOOD : Blocks.Tone.WARN,
            report.matched() == 0 ? "None" : "Found",
            report.matched() == 0
                ? "No record was found"
                : Words.count(report.matched(), "record")
                    + " in "
                    + Words.count(partitions, "partition"),
            report.topic() + ": key " + report.key()),
        Blocks.findings("Findings", report.findings()),
        path == null ? null : Blocks.card("The key's path", null, path),
        Blocks.card(
            "Records",
            FindText.coverage(report),
            report.records().isEmpty()
                ? null
                : Blocks.wideTable(
                    "llrlw",
                    List.of("Time", "On", "Offset", "Producer", "Record"),
                    report.records().stream().map(FindHtml::row))));
  }

  private static List<Object> row(FindReport.Found record) {
    return List.of(
        record.time() == null ? "no timestamp" : Words.exactTime(record.time()),
        el(
            "span",
            Charts.partition(record.partition()),
            Boolean.TRUE.equals(record.misplaced())
                ? List.of(" ", Blocks.badge(Blocks.Tone.BAD, "Misplaced"))
                : null),
        record.offset(),
        Objects.toString(record.producerId(), ""),
        el(
            "div",
            el("code", FindText.value(record)),
            record.headers().stream().map(header -> el("p.caption", FindText.header(header)))));
  }
}
