package dev.kpart.cluster.internal.migrate.rekey;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.cluster.internal.migrate.state.Rekeying;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.migrate.MigrateCode;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyVisitor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Counts what some respellings do to a topic's keys. */
public final class MergedSpellings implements KeyVisitor {
  private final Respeller respeller;
  private final KeyDisplay display;
  private long respelled;
  private long left;
  private long conflicts;
  private String respelledExample = "";
  private String leftExample = "";
  private String conflictExample = "";

  public MergedSpellings(TopicKeys keys, List<Rekeying.Respelling> respellings) {
    respeller = new Respeller(keys.decoder(), respellings);
    display = keys.display();
  }

  @Override
  public void add(KeyRows rows) {
    Key key = rows.key();
    Key written = newKey(key);
    if (!written.equals(key)) {
      respelledExample = respelled++ == 0 ? shown(key) + "\n  " + shown(written) : respelledExample;
    } else if (respeller.replacesStyleOf(key)) {
      leftExample = left++ == 0 ? shown(key) : leftExample;
    }
  }

  @Override
  public void addSpellings(List<KeyRows> keys) {
    for (List<KeyRows> merged :
        keys.stream().collect(Collectors.groupingBy(rows -> newKey(rows.key()))).values()) {
      Map<Boolean, List<KeyRows>> deleted =
          merged.stream().collect(Collectors.partitioningBy(MergedSpellings::endsInTombstone));
      List<KeyRows> gone = requireNonNull(deleted.get(true));
      List<KeyRows> live = requireNonNull(deleted.get(false));
      if (!gone.isEmpty() && !live.isEmpty() && conflicts++ == 0) {
        conflictExample =
            shown(gone.get(0).key()) + " is deleted, and " + shown(live.get(0).key()) + " is live";
      }
    }
  }

  /** Such a tombstone may have deleted the entity, or only have cleaned up its old spelling. */
  public void requireNoDeletedTwin() {
    if (conflicts > 0) {
      throw new BadInputException(
          Prose.of(
              "%s one spelling that ends in a tombstone and another that is live, so a merge could"
                  + " delete a live key or bring a deleted one back. For example, %s. Delete the"
                  + " other spelling too, or %s to let the newest record decide.",
              Words.count(conflicts, "key", "has", "have"),
              conflictExample,
              Flag.NEWEST_WINS.after("add")));
    }
  }

  public List<Finding> notes() {
    List<Finding> notes = new ArrayList<>();
    notes.add(
        respelled == 0
            ? MigrateCode.REKEYED.warning(
                "No key is spelled in ways that the audit calls an error, so every key keeps its"
                    + " bytes.",
                Prose.of(
                    "If the keys have a schema, name the registry with %s and start again.",
                    Flag.SCHEMA_REGISTRY))
            : MigrateCode.REKEYED.info(
                "%s written in another spelling, from the first of these to the second:\n  %s"
                    .formatted(Words.count(respelled, "key", "is", "are"), respelledExample),
                "Every producer of the target must use that spelling."));
    if (left > 0) {
      notes.add(
          AuditCode.LOOKALIKE_KEYS.warning(
              "%s the old spelling, since the new one cannot hold such values as %s."
                  .formatted(Words.count(left, "key", "keeps", "keep"), leftExample),
              null));
    }
    return notes;
  }

  private Key newKey(Key key) {
    Respeller.Respelled written = respeller.respell(key);
    return written == null ? key : written.key();
  }

  private String shown(Key key) {
    SchemaId id = display.decoder().decode(key).schemaId();
    return display.of(key) + (id == null ? "" : " (schema id " + id + ")");
  }

  private static boolean endsInTombstone(KeyRows key) {
    return key.endsInTombstone(
        IntStream.range(0, key.size())
            .boxed()
            .max(Comparator.comparingLong(key::lastTime))
            .orElseThrow());
  }
}
