package dev.kpart.formats.internal.csv;

import dev.kpart.Client;
import dev.kpart.internal.locate.ClientsReport;
import java.io.Writer;

/** The client table as CSV. */
public final class ClientsCsv {
  private ClientsCsv() {}

  public static void write(ClientsReport table, Writer out) {
    Csv csv =
        new Csv(
            out,
            "name",
            "library",
            "version",
            "setting",
            "scheme",
            "nullKey",
            "fix",
            "evidence",
            "note");
    for (Client c : table.clients()) {
      csv.row(
          c.name(),
          c.library(),
          c.version(),
          c.setting(),
          c.scheme(),
          c.nullKey(),
          c.fix(),
          c.evidence(),
          c.note());
    }
  }
}
