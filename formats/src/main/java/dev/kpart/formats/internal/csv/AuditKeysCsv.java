package dev.kpart.formats.internal.csv;

import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.table.KeyTable;
import java.io.Writer;
import java.util.stream.Collectors;

/** Writes the keys that audits count as one CSV table, a row for each key. */
public final class AuditKeysCsv {
  private final Csv csv;

  public AuditKeysCsv(Writer out) {
    csv = new Csv(out, "key", "keyHex", "topic", "problems", "partitions");
  }

  public void list(AuditFacts audit, KeyTable table) {
    audit.listKeys(
        table,
        (key, problems, partitions) ->
            csv.row(
                key,
                table.source().name(),
                String.join(" ", problems),
                partitions.stream().map(String::valueOf).collect(Collectors.joining(" "))));
  }
}
