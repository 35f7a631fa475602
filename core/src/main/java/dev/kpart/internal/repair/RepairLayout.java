package dev.kpart.internal.repair;

import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.report.Tone;
import java.util.List;

/** A repair's plan or result. */
public final class RepairLayout {
  private RepairLayout() {}

  public static Layout of(RepairReport report) {
    Layout out = new Layout();
    String work =
        "%s to %s, for %s with a value left in another partition"
            .formatted(
                Words.count(report.tombstones(), "tombstone"),
                report.topic(),
                Words.count(report.repairedKeys(), "deleted key"));
    if (report.tombstones() == 0) {
      out.labelled(
          report.doubtfulKeys() > 0 || ReadCode.OPEN_TRANSACTION.isAmong(report.findings())
              ? "INCONCLUSIVE"
              : "OK",
          report.findings().isEmpty() ? Tone.GOOD : Tone.WARN,
          report.topic() + " has no deleted key whose old value a tombstone can safely remove.");
    } else if (report.executed()) {
      out.labelled(
          "DONE", report.recreatedKeys() == 0 ? Tone.GOOD : Tone.BAD, "Wrote " + work + ".");
    } else {
      out.labelled(
          "PLAN",
          Prose.of("Nothing is written without %s. This would write %s.", Flag.EXECUTE, work));
    }
    examples(out, "tombstone for", report.repairs());
    examples(out, "doubtful key", report.doubtful());
    examples(out, "created again", report.recreated());
    if (!report.findings().isEmpty()) {
      out.blank();
      report.findings().forEach(out::finding);
    }
    if (report.tombstones() > 0 && !report.executed()) {
      out.blank()
          .labelled(
              "NEXT",
              Prose.of(
                  "Stop the producers, and run this with %s before the keys' own tombstones expire."
                      + " %s lists every key.",
                  Flag.EXECUTE, Flag.KEYS_OUT.to("FILE")));
    }
    return out;
  }

  private static void examples(Layout out, String heading, List<Entry> entries) {
    if (entries.isEmpty()) {
      return;
    }
    List<List<String>> rows =
        entries.stream().map(e -> List.of(e.key().toString(), "" + e.partition())).toList();
    out.blank().table("lr", List.of(heading, "partition"), rows);
  }
}
