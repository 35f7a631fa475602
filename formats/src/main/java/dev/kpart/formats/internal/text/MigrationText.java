package dev.kpart.formats.internal.text;

import dev.kpart.Key;
import dev.kpart.formats.internal.text.Page.Tone;
import dev.kpart.internal.Words;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.migrate.MigrationReport.Group;
import dev.kpart.internal.migrate.MigrationReport.Stage;
import java.util.ArrayList;
import java.util.List;

/** A migration's plan or result. */
public final class MigrationText {
  private MigrationText() {}

  public static void print(MigrationReport report, Page page) {
    verdict(report, page);
    if (report.stage() == Stage.PLAN || report.stage() == Stage.DONE) {
      groups(report, page);
    }
    if (!report.findings().isEmpty()) {
      page.blank();
      report.findings().forEach(page::finding);
    }
    switch (report.stage()) {
      case PLAN, PRECOPY_PLAN -> plan(report, page);
      case PRECOPIED ->
          page.blank()
              .labelled(
                  "NEXT",
                  (report.heldBy().isEmpty()
                          ? "Repeat this to catch up."
                          : "Repeat this once group "
                              + Words.list(
                                  report.heldBy().stream()
                                      .map(group -> Key.of(group).quoted())
                                      .toList(),
                                  5)
                              + " has read on.")
                      + " To cut over, stop the producers and the groups, and run"
                      + " it without --precopy. Until then, do not use "
                      + report.toTopic()
                      + ".");
      case DONE -> {
        if (!report.hasProblems()) {
          cutOver(report, page);
        }
      }
      case FAILED -> {}
    }
  }

  private static void verdict(MigrationReport report, Page page) {
    String records =
        Words.count(report.records(), "record") + " (" + Words.bytes(report.bytes()) + ")";
    String route =
        "from %s (%s) to %s (%s)"
            .formatted(
                report.topic(),
                Words.count(report.partitions(), "partition"),
                report.toTopic(),
                Words.number(report.toPartitions()));
    String placed =
        "Keys are placed by "
            + report.scheme()
            + (report.keyLayout() != null
                ? ", of the part that the layout " + report.keyLayout() + " hashes."
                : report.windowSuffix() == 0
                    ? "."
                    : ", without the window in their last " + report.windowSuffix() + " bytes.");
    switch (report.stage()) {
      case PLAN, PRECOPY_PLAN ->
          page.labelled(
              "PLAN",
              "Nothing is written without --execute. This would %s %s %s. %s"
                  .formatted(
                      report.stage() == Stage.PLAN ? "copy" : "precopy",
                      report.remaining() == report.records()
                          ? records
                          : "the last " + Words.number(report.remaining()) + " of " + records,
                      route,
                      placed));
      case PRECOPIED ->
          page.labelled(
              "OK",
              Tone.GOOD,
              "Precopied and verified %s %s; %s left for a later run. %s"
                  .formatted(
                      records,
                      route,
                      Words.count(report.remaining(), "record", "was", "were"),
                      placed));
      case DONE ->
          page.labelled(
              report.hasProblems() ? "FAIL" : "DONE",
              report.hasProblems() ? Tone.BAD : Tone.GOOD,
              "Copied and verified %s %s%s. %s"
                  .formatted(
                      records,
                      route,
                      report.precopied() == 0
                          ? ""
                          : ", " + Words.number(report.precopied()) + " of them by precopy",
                      report.hasProblems()
                          ? "But " + report.topic() + " has been written to since."
                          : placed));
      case FAILED ->
          page.labelled("FAILED", Tone.BAD, "The copy " + route + " failed verification.");
    }
  }

  private static void groups(MigrationReport report, Page page) {
    if (report.groups().isEmpty()) {
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("group", "unread", "skips", "replays"));
    for (Group group : report.groups()) {
      rows.add(
          List.of(
              Words.shorten(group.group(), 36),
              Words.number(group.unread()),
              "0",
              Words.number(group.replays())));
    }
    page.blank().table("lrrr", rows);
    if (report.groups().stream().anyMatch(group -> group.replays() > 0)) {
      page.indented(
          2,
          "A replay is a record that the group has read and gets again."
              + (report.stage() == Stage.PLAN
                  ? " A group that drains the source first has none."
                  : ""));
    }
  }

  private static void plan(MigrationReport report, Page page) {
    List<String> settings = new ArrayList<>();
    report.settings().forEach((name, value) -> settings.add(name + "=" + value));
    List<String> steps = new ArrayList<>();
    if (report.stage() == Stage.PLAN) {
      steps.add("You stop the producers of " + report.topic() + " and the named groups.");
    }
    steps.add(
        "kpart sets up %s, with %s%s, and %s for its progress."
            .formatted(
                report.toTopic(),
                Words.count(report.replicationFactor(), "replica"),
                settings.isEmpty() ? "" : " and " + String.join(", ", settings),
                report.stateTopic()));
    if (!report.heldBack().isEmpty()) {
      steps.add(
          "It overrides " + Words.list(report.heldBack()) + " until the final run is verified.");
    }
    steps.add("It copies in transactions, keeping each key's order, and reads the target back.");
    if (report.stage() == Stage.PLAN) {
      steps.add(
          "It restores the settings, and gives the named groups their offsets on the target.");
      steps.add("You start the consumers on " + report.toTopic() + ", then the producers.");
    }
    numbered(page.blank().text("With --execute:"), steps);
    notFollowing(report, page);
  }

  private static void cutOver(MigrationReport report, Page page) {
    String target = report.toTopic();
    numbered(
        page.blank().text("To cut over:"),
        List.of(
            "Start the consumers on %s%s."
                .formatted(
                    target, report.abortedRecords() ? ", with isolation.level=read_committed" : ""),
            "Start the producers on %s, hashing with %s.".formatted(target, report.scheme()),
            "Keep %s until you are sure: it is unchanged, and so are the groups' offsets on it. Then delete it and %s."
                .formatted(report.topic(), report.stateTopic())));
    notFollowing(report, page);
  }

  private static void notFollowing(MigrationReport report, Page page) {
    page.blank()
        .labelled(
            "NOTE",
            ("These do not follow the topic: ACLs, quotas, schema subjects such as %s-value,"
                 + " offsets stored outside Kafka, and joined topics, which need %s too. Seeking by"
                 + " time is not exact among the copied records.")
                .formatted(report.topic(), Words.count(report.toPartitions(), "partition")));
  }

  private static void numbered(Page page, List<String> steps) {
    for (int i = 0; i < steps.size(); i++) {
      page.labelled("  " + (i + 1) + ".", steps.get(i));
    }
  }
}
