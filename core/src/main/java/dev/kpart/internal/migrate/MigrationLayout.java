package dev.kpart.internal.migrate;

import dev.kpart.Key;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.migrate.MigrationReport.Group;
import dev.kpart.internal.migrate.MigrationReport.Stage;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
import java.util.ArrayList;
import java.util.List;

/** A migration's plan or result. */
public final class MigrationLayout {
  private MigrationLayout() {}

  public static Layout of(MigrationReport report) {
    Layout out = new Layout();
    verdict(report, out);
    if (report.stage() == Stage.PLAN || report.stage() == Stage.DONE) {
      groups(report, out);
    }
    if (!report.findings().isEmpty()) {
      out.blank();
      report.findings().forEach(out::finding);
    }
    switch (report.stage()) {
      case PLAN, PRECOPY_PLAN -> plan(report, out);
      case PRECOPIED ->
          out.blank()
              .labelled(
                  "NEXT",
                  Prose.of(
                      "%s To cut over, stop the producers and the groups, and run it without %s."
                          + " Until then, do not use %s.",
                      report.heldBy().isEmpty()
                          ? Prose.of("Repeat this to copy more, or %s.", Flag.FOLLOW.after("add"))
                          : "Repeat this once group "
                              + GroupNotes.shown(report.heldBy())
                              + " has read on.",
                      Flag.PRECOPY,
                      report.toTopic()));
      case DONE -> {
        if (!report.hasProblems() && report.caughtUp() + report.skippedRecords() == 0) {
          procedure(report, "To cut over:", afterTheCopy(report), out);
        }
      }
      case CATCH_UP_PLAN, FOLLOWED, FAILED -> {}
    }
    return out;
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

  private static void verdict(MigrationReport report, Layout out) {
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
          out.labelled(
              "PLAN",
              Prose.of(
                  "Nothing is written without %s. This would %s %s %s. %s",
                  Flag.EXECUTE,
                  report.stage() == Stage.PLAN ? "copy" : "precopy",
                  report.remaining() == report.records()
                      ? records
                      : "the last " + Words.number(report.remaining()) + " of " + records,
                  route,
                  placed));
      case CATCH_UP_PLAN ->
          out.labelled(
              "PLAN",
              Prose.of(
                  "Nothing is written without %s. This would copy the %s %s, after all that the"
                      + " target has now.",
                  Flag.EXECUTE, Words.count(report.lateRecords(), "late record"), route));
      case PRECOPIED ->
          out.labelled(
              "OK",
              Tone.GOOD,
              "Precopied and verified %s %s; %s left for a later run. %s"
                  .formatted(
                      records,
                      route,
                      Words.count(report.remaining(), "record", "was", "were"),
                      placed));
      case FOLLOWED ->
          out.labelled(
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
          out.labelled(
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
          out.labelled("FAILED", Tone.BAD, "The copy " + route + " failed verification.");
    }
  }

  private static void groups(MigrationReport report, Layout out) {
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
    out.blank().table("lrrr", rows);
    if (report.groups().stream().anyMatch(group -> group.replays() > 0)) {
      out.indented(
          2,
          "A replay is a record that the group has read and gets again."
              + (report.stage() == Stage.PLAN
                  ? " A group that drains the source first has none."
                  : ""));
    }
  }

  private static void plan(MigrationReport report, Layout out) {
    List<String> settings = new ArrayList<>();
    report.settings().forEach((name, value) -> settings.add(name + "=" + value));
    out.blank()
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
    List<CharSequence> steps =
        new ArrayList<>(
            List.of(
                Prose.of(
                    "While the producers and consumers still run, %s %s %s, and leave that running."
                        + " It copies and verifies, and tells how long a pause to expect. Without"
                        + " this step the pause lasts for the whole copy.",
                    Flag.PRECOPY.after("add"), Flag.FOLLOW, Flag.EXECUTE),
                "Stop the producers of %s. Let the named groups drain if they must not replay, and stop them too."
                    .formatted(report.topic()),
                Prose.of(
                    "Add only %s. That takes over, copies and verifies the rest, restores the"
                        + " settings, and gives the groups their offsets on the target.",
                    Flag.EXECUTE)));
    steps.addAll(afterTheCopy(report));
    procedure(
        report, "For a short pause, run this command again with the same arguments:", steps, out);
  }

  private static List<CharSequence> afterTheCopy(MigrationReport report) {
    String source = report.topic();
    String target = report.toTopic();
    String block =
        "Block writes to %s, as shown below, in case a producer was missed.".formatted(source);
    String check =
        "run this command once more: it exits with 0 only if no record has reached %s since. Then delete %s and %s%s."
            .formatted(source, source, report.stateTopic(), onCluster(report));
    if (MigrateCode.STREAMS_TOPIC.isAmong(report.findings())) {
      NextStep back =
          NextStep.run("migrate")
              .with(Flag.TOPIC, target)
              .with(Flag.TO_TOPIC, source)
              .with(Flag.PARTITIONS, report.toPartitions())
              .with(Flag.SCHEME, report.scheme())
              .after(
                  report.keyLayout() == null
                      ? Flag.WINDOW_SUFFIX.to(report.windowSuffix())
                      : Flag.KEY_LAYOUT.to(report.keyLayout()))
              .with(Flag.EXECUTE);
      return List.of(
          block,
          "Keep the Streams application stopped, and " + check,
          Prose.of("Lift the block. Give the copy the name that Streams reads, with: %s", back),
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

  private static void procedure(
      MigrationReport report, String title, List<CharSequence> steps, Layout out) {
    out.blank().text(title);
    for (int i = 0; i < steps.size(); i++) {
      out.labelled("  " + (i + 1) + ".", steps.get(i));
    }
    fence(report, out);
    out.blank()
        .labelled(
            "NOTE",
            "These do not follow the topic: ACLs, quotas, schema subjects such as %s-value, offsets stored outside Kafka, and joined topics, which need %s too."
                .formatted(report.topic(), Words.count(report.toPartitions(), "partition")));
  }

  private static void fence(MigrationReport report, Layout out) {
    String acl =
        "  kafka-acls.sh --bootstrap-server BROKER --add --%s-principal 'User:*' \\\n"
            + "    --operation %s --topic "
            + report.topic();
    out.blank().text("To block writes:");
    acl.formatted("deny", "Write").lines().forEach(out::line);
    out.text(
        "Only if the topic has no ACL yet and is open to all, a first one would shut out its"
            + " readers and kpart too. There, run this before:");
    acl.formatted("allow", "All").lines().forEach(out::line);
    out.text("To lift the block, repeat what you ran with --remove in place of --add.");
  }

  private static String onCluster(MigrationReport report) {
    return report.toCluster() == null ? "" : " at " + report.toCluster().bootstrap();
  }
}
