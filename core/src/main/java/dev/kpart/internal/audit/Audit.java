package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.Attribution.Share;
import dev.kpart.internal.audit.Rule.Hashed;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.Load;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Audits one key table: names its writers, counts the damage, and says what to do. */
public final class Audit {
  /** Receives a key that something is wrong with. */
  @FunctionalInterface
  public interface KeyListener {
    /** Each problem is a word such as "split", or a group's state such as "reordered:billing". */
    void accept(Key key, List<String> problems, List<Integer> partitions);
  }

  private static final String NO_PARTITIONS = "no-partition-column";

  private final Source source;
  private final Writers writers;
  private final Damage damage;
  private final TopicAudit report;

  private Audit(Shards shards) {
    source = shards.source();
    writers = Writers.infer(shards);
    boolean judged = Writers.canBeJudged(source);
    Spellings spellings =
        judged && writers.census.hasSpellings
            ? new Spellings(shards.canonicalizer(), shards.summarize(KeyShapes::new))
            : null;
    Lookalikes lookalikes =
        spellings == null ? null : shards.summarize(() -> new Lookalikes(spellings));
    Damage.Setting setting = setting(writers, spellings);
    boolean mayBeDamaged =
        writers.splitKeys() > 0
            || writers.rules().size() > 1
            || writers.unexplainedKeys() > 0
            || lookalikes != null;
    damage =
        judged && mayBeDamaged ? shards.summarize(() -> new Damage(setting)) : new Damage(setting);

    List<Finding> findings = new ArrayList<>();
    if (judged) {
      findings.addAll(new PlacementFindings(writers, damage).list());
      findings.addAll(lookalikes == null ? List.of() : lookalikes.findings());
      findings.addAll(VaryingFields.find(shards, writers.census.sample.items()));
      findings.addAll(CompactionFindings.list(writers, damage));
      findings.addAll(LoadFindings.list(writers));
    }
    GroupFindings groups = new GroupFindings(writers, damage);
    findings.addAll(groups.findings());
    findings.addAll(sourceNotes(source));
    findings.sort(Comparator.comparing(Finding::severity));
    report = report(writers, damage, groups, lookalikes == null ? 0 : lookalikes.keys(), findings);
  }

  public static Audit of(Shards shards) {
    return new Audit(shards);
  }

  public Writers writers() {
    return writers;
  }

  public TopicAudit report() {
    return report;
  }

  /** Lists every key that the report counts, in an order that depends on the keys alone. */
  public void listKeys(KeyTable table, KeyListener listener) {
    if (Writers.canBeJudged(source)) {
      table.visit(new KeyListing(damage.setting, CompactionFindings.applies(writers), listener));
    }
  }

  private static List<Finding> sourceNotes(Source source) {
    List<Finding> findings = new ArrayList<>(source.notes());
    if (!source.has(Source.Column.PARTITION)
        && source.notes().stream().noneMatch(note -> note.code().equals(NO_PARTITIONS))) {
      findings.add(
          Finding.warning(
              NO_PARTITIONS,
              "This input has keys, but does not say which partition each is in.",
              "Name a CSV's column with --partition-column, or take a dump with:\n"
                  + "  kcat -b HOST -C -t TOPIC -e -q -J > dump.jsonl"));
    }
    if (source.partial() != null) {
      findings.add(
          Finding.info(
              "partial",
              "Only part of the topic was read ("
                  + source.partial()
                  + "), so keys may be split with records outside it.",
              null));
    }
    return findings;
  }

  private static Damage.Setting setting(Writers writers, @Nullable Spellings spellings) {
    Share current = writers.soleActiveShare();
    List<Hashed> active =
        writers.list().stream()
            .filter(writer -> writer.active() && !writer.tentative())
            .map(Writer::rule)
            .toList();
    return new Damage.Setting(
        writers.rules(),
        current == null ? null : current.rule(),
        active,
        SchemeAdvice.targets(active),
        writers.scattersEmptyKey(),
        writers.source,
        spellings);
  }

  private static TopicAudit report(
      Writers writers,
      Damage damage,
      GroupFindings groups,
      long lookalikeKeys,
      List<Finding> findings) {
    Source source = writers.source;
    Census census = writers.census;
    boolean judged = Writers.canBeJudged(source);
    Verdict verdict =
        Verdict.of(
            findings, judged && PlacementFindings.isUnderstood(writers) && !source.hidesRecords());
    Integer partitions = writers.partitions();
    int shown =
        source.has(Source.Column.PARTITION)
            ? Objects.requireNonNullElse(partitions, census.records.size())
            : 0;
    List<Load> load =
        IntStream.range(0, shown)
            .mapToObj(
                p ->
                    new Load(
                        p,
                        census.records.get(p),
                        census.keysByPartition.get(p),
                        census.bytes.get(p)))
            .toList();
    boolean compacted = CompactionFindings.applies(writers);
    return new TopicAudit(
        source.name(),
        verdict,
        summary(verdict, writers, lookalikeKeys)
            + (compacted && damage.zombies > 0
                ? "; " + Words.count(damage.zombies, "deleted key") + " can come back"
                : ""),
        partitions,
        source.partitions() == null && partitions != null,
        source.partial(),
        census.records.total(),
        census.keys,
        census.nullKeys,
        judged ? writers.splitKeys() : null,
        judged ? writers.unexplainedKeys() : null,
        lookalikeKeys,
        damage.zombies,
        compacted ? damage.staleTwins : 0,
        compacted ? damage.stranded : 0,
        writers.list(),
        writers.attribution.sharedRecords,
        damage.example.items().stream().findFirst().orElse(null),
        groups.safeOffsets(),
        groups.groups(),
        load,
        List.copyOf(findings));
  }

  private static String summary(Verdict verdict, Writers writers, long lookalikeKeys) {
    long keys = writers.census.keys;
    long split = writers.splitKeys();
    if (!Writers.canBeJudged(writers.source)) {
      return "cannot tell from this input";
    }
    if (keys == 0 && !writers.source.hidesRecords()) {
      return writers.census.nullKeys == 0 ? "there are no records to judge" : "no record has a key";
    }
    if (split > 0) {
      return Words.number(split)
          + " of "
          + Words.count(keys, "key")
          + (split == 1 ? " is" : " are")
          + " in more than one partition";
    }
    if (verdict == Verdict.PROBLEMS) {
      return lookalikeKeys > 0
          ? Words.count(lookalikeKeys, "key", "is", "are")
              + " in more than one partition under different spellings"
          : "no key is split yet, but keys are not placed by one hash";
    }
    if (writers.source.hidesRecords()) {
      return "no key that was read is split, but an open transaction hides records";
    }
    return verdict == Verdict.OK
        ? (keys == 1 ? "its one key is" : "each of " + Words.count(keys, "key") + " is")
            + " in one partition"
        : "no key is split, but how keys are placed cannot be told";
  }
}
