package dev.kpart.formats.internal.csv;

import dev.kpart.internal.ProfileList;
import java.io.Writer;

/** The saved profiles as CSV. */
public final class ProfilesCsv {
  private ProfilesCsv() {}

  public static void write(ProfileList list, Writer out) {
    Csv csv =
        new Csv(
            out,
            "name",
            "selected",
            "bootstrap",
            "protocol",
            "mechanism",
            "schemaRegistry",
            "problem");
    for (ProfileList.Profile p : list.profiles()) {
      csv.row(
          p.name(),
          p.selected(),
          p.bootstrap(),
          p.protocol(),
          p.mechanism(),
          p.schemaRegistry(),
          p.problem());
    }
  }
}
