package dev.kpart.formats.internal.text;

import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.migrate.FollowStatus;
import dev.kpart.internal.migrate.MigrateCode;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.migrate.MigrationReport.Group;
import dev.kpart.internal.migrate.MigrationReport.Stage;
import dev.kpart.internal.report.Tone;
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
                          ? "Repeat this to copy more, or add --follow."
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
        if (!report.hasProblems() && report.caughtUp() + report.skippedRecords() == 0) {
          cutOver(report, page);
        }
      }
      case CATCH_UP_PLAN, FOLLOWED, FAILED -> {}
    }
  }

  /** Returns the line in which a follower says where it stands. */
  public static String status(FollowStatus status) {
    List<String> holders = new ArrayList<>();
    status.heldBy().forEach(group -> holders.add("group " + Key.of(group).quoted()));
    if (status.openTransaction()) {
      holders.add("an open transaction");
    }
    return "Following: %s verified, %s left%s. Expect a pause of about %s."
        .formatted(
            Words.number(status.records()),
            Words.number(status.remaining()),
            holders.isEmpty() ? "" : ", held back by " + Words.list(holders, 3),
            Words.duration(status.pause().plusMillis(999).toSeconds() * 1000));
  }

  private static void verdict(MigrationReport report, Page page) {
    String records =
        Words.count(report.records(), "record") + " (" + Words.bytes(report.bytes()) + ")";
    String route =
        "from %s (%s) to %s%s (%s)"
            .formatted(
                report.topic(),
                Words.count(report.partitions(), "partition"),
                report.toTopic(),
                onCluster(report),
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
      case CATCH_UP_PLAN ->
          page.labelled(
              "PLAN",
              "Nothing is written without --execute. This would copy the %s %s, after all that the target has now."
                  .formatted(Words.count(report.lateRecords(), "late record"), route));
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
      case FOLLOWED ->
          page.labelled(
              "OK",
              Tone.GOOD,
              "Precopied %s%s %s, and stopped following. The next run %s the rest; do not use %s until it says DONE."
                  .formatted(
                      report.verified() ? "and verified " : "",
                      records,
                      route,
                      report.verified() ? "copies" : "verifies them and copies",
                      report.toTopic()));
      case DONE ->
          page.labelled(
              report.hasProblems() ? "FAIL" : "DONE",
              report.hasProblems() ? Tone.BAD : Tone.GOOD,
              "Copied and verified %s %s%s. %s"
                  .formatted(
                      records,
                      route,
                      (report.precopied() == 0
                              ? ""
                              : ", " + Words.number(report.precopied()) + " of them by precopy")
                          + (report.caughtUp() == 0
                              ? ""
                              : ", and " + Words.number(report.caughtUp()) + " by catch-up"),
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
    page.blank()
        .text(
            "It sets up %s, with %s%s, and %s for its progress.%s"
                .formatted(
                    report.toTopic(),
                    Words.count(report.replicationFactor(), "replica"),
                    settings.isEmpty() ? "" : " and " + String.join(", ", settings),
                    report.stateTopic(),
                    report.heldBack().isEmpty()
                        ? ""
                        : " It overrides "
                            + Words.list(report.heldBack())
                            + " until the final run is verified."));
    List<String> steps =
        new ArrayList<>(
            List.of(
                "While the producers and consumers still run, add --precopy --follow --execute, and"
                    + " leave that running. It copies and verifies, and tells how long a pause to"
                    + " expect. Without this step the pause lasts for the whole copy.",
                "Stop the producers of %s. Let the named groups drain if they must not replay, and stop them too."
                    .formatted(report.topic()),
                "Add only --execute. That takes over, copies and verifies the rest, restores the"
                    + " settings, and gives the groups their offsets on the target."));
    steps.addAll(afterTheCopy(report));
    numbered(
        page.blank().text("For a short pause, run this command again with the same arguments:"),
        steps);
    fence(report, page);
    notFollowing(report, page);
  }

  private static void cutOver(MigrationReport report, Page page) {
    numbered(page.blank().text("To cut over:"), afterTheCopy(report));
    fence(report, page);
    notFollowing(report, page);
  }

  private static List<String> afterTheCopy(MigrationReport report) {
    String source = report.topic();
    String target = report.toTopic();
    String block =
        "Block writes to %s, as shown below, in case a producer was missed.".formatted(source);
    String check =
        "run this command once more: it exits with 0 only if no record has reached %s since. Then delete %s and %s%s."
            .formatted(source, source, report.stateTopic(), onCluster(report));
    if (MigrateCode.STREAMS_TOPIC.isAmong(report.findings())) {
      String part =
          report.keyLayout() == null
              ? "--window-suffix " + report.windowSuffix()
              : "--key-layout " + report.keyLayout();
      return List.of(
          block,
          "Keep the Streams application stopped, and " + check,
          "Lift the block. Give the copy the name that Streams reads, with: kpart migrate -t %s --to-topic %s -n %s --scheme %s %s --execute"
              .formatted(target, source, report.toPartitions(), report.scheme(), part),
          "Delete the application's local state, and start it.");
    }
    return List.of(
        block,
        "Start the consumers on %s%s."
            .formatted(
                target + onCluster(report),
                report.abortedRecords() ? ", with isolation.level=read_committed" : ""),
        "Start the producers on %s, hashing with %s.".formatted(target, report.scheme()),
        "Keep %s until you are sure: it is unchanged, and so are the groups' offsets on it. Before you delete it, %s"
            .formatted(source, check));
  }

  private static void fence(MigrationReport report, Page page) {
    String acl =
        "  kafka-acls.sh --bootstrap-server BROKER --add --%s-principal 'User:*' \\\n"
            + "    --operation %s --topic "
            + report.topic();
    page.blank().text("To block writes:");
    acl.formatted("deny", "Write").lines().forEach(page::line);
    page.text(
        "Only if the topic has no ACL yet and is open to all, a first one would shut out its"
            + " readers and kpart too. There, run this before:");
    acl.formatted("allow", "All").lines().forEach(page::line);
    page.text("To lift the block, repeat what you ran with --remove in place of --add.");
  }

  private static String onCluster(MigrationReport report) {
    return report.toCluster() == null ? "" : " at " + report.toCluster().bootstrap();
  }

  private static void notFollowing(MigrationReport report, Page page) {
    page.blank()
        .labelled(
            "NOTE",
            "These do not follow the topic: ACLs, quotas, schema subjects such as %s-value, offsets stored outside Kafka, and joined topics, which need %s too."
                .formatted(report.topic(), Words.count(report.toPartitions(), "partition")));
  }

  private static void numbered(Page page, List<String> steps) {
    for (int i = 0; i < steps.size(); i++) {
      page.labelled("  " + (i + 1) + ".", steps.get(i));
    }
  }
}
