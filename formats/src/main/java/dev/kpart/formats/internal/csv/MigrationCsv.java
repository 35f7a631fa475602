package dev.kpart.formats.internal.csv;

import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.migrate.MigrationReport.Group;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A migration and its doubtful keys as CSV. */
public final class MigrationCsv {
  private MigrationCsv() {}

  /** One row for each group, or one with no group if none was named. */
  public static void write(MigrationReport report, Writer out) {
    Csv csv =
        new Csv(
            out,
            "stage",
            "topic",
            "toTopic",
            "records",
            "verified",
            "doubtfulKeys",
            "group",
            "unread",
            "replays");
    List<@Nullable Group> groups = new ArrayList<>(report.groups());
    if (groups.isEmpty()) {
      groups.add(null);
    }
    for (Group group : groups) {
      csv.row(
          report.stage(),
          report.topic(),
          report.toTopic(),
          report.records(),
          report.verified(),
          report.doubtfulKeys(),
          group == null ? null : group.group(),
          group == null ? null : group.unread(),
          group == null ? null : group.replays());
    }
  }

  /** Starts the table of doubtful keys, and returns what writes a row. */
  public static Consumer<Doubt> keys(Writer out, KeyDisplay display) {
    Csv csv = new Csv(out, !display.decoder().schemas().isEmpty(), "key", "keyHex", "reason");
    return doubt -> csv.row(display.of(doubt.key()), doubt.reason());
  }
}
