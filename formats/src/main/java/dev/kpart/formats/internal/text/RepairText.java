package dev.kpart.formats.internal.text;

import dev.kpart.formats.internal.text.Page.Tone;
import dev.kpart.internal.Words;
import dev.kpart.internal.repair.RepairReport;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.internal.report.ReadCode;
import java.util.ArrayList;
import java.util.List;

/** A repair's plan or result. */
public final class RepairText {
  private RepairText() {}

  public static void print(RepairReport report, Page page) {
    String work =
        "%s to %s, for %s with a value left in another partition"
            .formatted(
                Words.count(report.tombstones(), "tombstone"),
                report.topic(),
                Words.count(report.repairedKeys(), "deleted key"));
    if (report.tombstones() == 0) {
      page.labelled(
          report.doubtfulKeys() > 0 || ReadCode.OPEN_TRANSACTION.isAmong(report.findings())
              ? "INCONCLUSIVE"
              : "OK",
          report.findings().isEmpty() ? Tone.GOOD : Tone.WARN,
          report.topic() + " has no zombie key that a tombstone can safely remove.");
    } else if (report.executed()) {
      page.labelled(
          "DONE", report.recreatedKeys() == 0 ? Tone.GOOD : Tone.BAD, "Wrote " + work + ".");
    } else {
      page.labelled("PLAN", "Nothing is written without --execute. This would write " + work + ".");
    }
    examples(page, "tombstone for", report.repairs());
    examples(page, "doubtful key", report.doubtful());
    examples(page, "created again", report.recreated());
    if (!report.findings().isEmpty()) {
      page.blank();
      report.findings().forEach(page::finding);
    }
    if (report.tombstones() > 0 && !report.executed()) {
      page.blank()
          .labelled(
              "NEXT",
              "Stop the producers, and run this with --execute before the keys' own tombstones"
                  + " expire. --keys-out FILE lists every key.");
    }
  }

  private static void examples(Page page, String heading, List<Entry> entries) {
    if (entries.isEmpty()) {
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of(heading, "partition"));
    entries.forEach(e -> rows.add(List.of(e.key().toString(), String.valueOf(e.partition()))));
    page.blank().table("lr", rows);
  }
}
