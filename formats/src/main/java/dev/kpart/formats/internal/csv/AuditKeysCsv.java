package dev.kpart.formats.internal.csv;

import dev.kpart.internal.Words;
import dev.kpart.internal.origins.OpenAudit;
import dev.kpart.internal.table.KeyTable;
import java.io.Writer;
import java.util.stream.Collectors;

/** Writes the keys that audits count as one CSV table, a row for each key. */
public final class AuditKeysCsv {
  private final Csv csv;

  public AuditKeysCsv(Writer out, boolean decodesKeys) {
    csv =
        new Csv(
            out,
            decodesKeys,
            "key",
            "keyHex",
            "topic",
            "problems",
            "partitions",
            "partition",
            "offset");
  }

  public void list(OpenAudit open) {
    KeyTable table = open.table();
    open.facts()
        .audit()
        .listKeys(
            table,
            listed ->
                csv.row(
                    listed.key(),
                    table.source().name(),
                    String.join(" ", listed.problems()),
                    listed.partitions().stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(" ")),
                    listed.partition(),
                    listed.offset()));
    if (open.order() != null) {
      open.order()
          .listKeys(
              broken ->
                  csv.row(
                      open.facts().audit().shown(broken.key()),
                      table.source().name(),
                      Words.of(broken.mark()),
                      broken.partition(),
                      broken.partition(),
                      broken.offset()));
    }
  }
}
