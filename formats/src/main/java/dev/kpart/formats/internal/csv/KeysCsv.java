package dev.kpart.formats.internal.csv;

import static java.util.stream.Collectors.joining;

import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.origins.OpenAudit;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.plan.GrowthReport.MovedKey;
import java.io.Writer;
import java.util.function.Consumer;

/** The files of --keys-out. Each method starts a table, and returns what writes its rows. */
public final class KeysCsv {
  private KeysCsv() {}

  /** The keys that one or more audits count. */
  public static Consumer<OpenAudit> audited(Writer out, boolean decodesKeys) {
    Csv csv = new Csv(out, decodesKeys, "key,keyHex,topic,problems,partitions,partition,offset");
    return open -> list(open, csv);
  }

  public static Consumer<MovedKey> moved(Writer out, boolean decodesKeys) {
    Csv csv = new Csv(out, decodesKeys, "key,keyHex,from,to,records");
    return moved -> csv.row(moved.key(), moved.from(), moved.to(), moved.records());
  }

  public static Consumer<Doubt> doubtful(Writer out, KeyDisplay display) {
    Csv csv = new Csv(out, !display.decoder().schemas().isEmpty(), "key,keyHex,reason");
    return doubt -> csv.row(display.of(doubt.key()), doubt.reason());
  }

  public static Consumer<Entry> repaired(Writer out, boolean decodesKeys) {
    Csv csv = new Csv(out, decodesKeys, "key,keyHex,partition,action");
    return entry -> csv.row(entry.key(), entry.partition(), entry.action());
  }

  private static void list(OpenAudit open, Csv csv) {
    AuditFacts audit = open.facts().audit();
    String topic = open.table().source().name();
    audit.listKeys(
        open.table(),
        listed ->
            csv.row(
                listed.key(),
                topic,
                String.join(" ", listed.problems()),
                listed.partitions().stream().map(String::valueOf).collect(joining(" ")),
                listed.partition(),
                listed.offset()));
    if (open.order() != null) {
      open.order()
          .listKeys(
              broken ->
                  csv.row(
                      audit.shown(broken.key()),
                      topic,
                      Words.of(broken.mark()),
                      broken.partition(),
                      broken.partition(),
                      broken.offset()));
    }
  }
}
