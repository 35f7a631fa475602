package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.order.OrderFacts;
import dev.kpart.internal.order.OrderWording;
import dev.kpart.internal.report.InputCode;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.report.ReadNotes;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.TableTotals;
import dev.kpart.internal.writers.WriterInference;
import dev.kpart.plan.Load;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the facts of an audit into its report. */
public final class AuditWording {
  private final AuditFacts audit;
  private final WriterInference writers;
  private final Source source;

  private final WhoWrote origins;
  private final @Nullable OrderWording order;
  private final List<Finding> notes;

  private AuditWording(
      AuditFacts audit, WhoWrote origins, @Nullable OrderFacts order, List<Finding> notes) {
    this.order = order == null ? null : new OrderWording(order);
    this.notes = notes;
    this.origins = origins;
    this.audit = audit;
    this.writers = audit.writers;
    this.source = writers.source;
  }

  public static TopicAudit report(AuditFacts audit, @Nullable OrderFacts order) {
    return report(audit, WhoWrote.UNKNOWN, order, List.of());
  }

  /** Reports where keys are, and nothing of their order. */
  public static TopicAudit report(AuditFacts audit) {
    return report(audit, null);
  }

  public static TopicAudit report(
      AuditFacts audit, WhoWrote origins, @Nullable OrderFacts order, List<Finding> notes) {
    return new AuditWording(audit, origins, order, notes).report();
  }

  /**
   * Fails a user's test, with the cause and the fix, unless every record is seen to be in place.
   */
  public static void requirePlacedBy(TopicAudit report, Scheme expected) {
    String problem;
    if (report.misplacedRecords() > 0) {
      problem =
          "%s of %s not where %s puts the key."
              .formatted(
                  Words.number(report.misplacedRecords()),
                  Words.count(report.records(), "record", "is", "are"),
                  expected);
    } else if (report.keys() == 0 || ReadCode.OPEN_TRANSACTION.isAmong(report.findings())) {
      problem =
          report.keys() == 0
              ? "no record has a key, so there is no placement to check."
              : "not every record could be read.";
    } else {
      return;
    }
    throw new AssertionError(
        report.topic()
            + ": "
            + problem
            + report.findings().stream()
                .filter(finding -> finding.severity() != Finding.Severity.INFO)
                .map(
                    finding ->
                        "\n"
                            + finding.message()
                            + (finding.fix() == null ? "" : "\n" + finding.fix()))
                .collect(Collectors.joining()));
  }

  public static Verdict verdict(List<Finding> findings, boolean isUnderstood) {
    return hasError(findings) ? Verdict.PROBLEMS : isUnderstood ? Verdict.OK : Verdict.INCONCLUSIVE;
  }

  private static boolean hasError(List<Finding> findings) {
    return findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.ERROR);
  }

  private TopicAudit report() {
    TableTotals totals = writers.totals;
    List<Finding> ofPlaces = findings();
    List<Finding> ofOrder = order == null ? List.of() : order.findings(audit::shown);
    List<Finding> findings =
        Stream.of(ofPlaces, ofOrder, notes)
            .flatMap(List::stream)
            .sorted(Comparator.comparing(Finding::severity))
            .toList();
    Verdict verdict =
        verdict(findings, audit.isUnderstood() && (order == null || !order.showsNothing()));
    Integer partitions = writers.partitions();
    int shown = source.has(Source.Column.PARTITION) ? writers.leastPartitions() : 0;
    long zombies = audit.sum(ZombieKeys.class, ZombieKeys::keys);
    return new TopicAudit(
        source.name(),
        null,
        verdict,
        headline(ofPlaces, ofOrder)
            + (audit.isCompacted() && zombies > 0
                ? "; " + Words.count(zombies, "deleted key") + " can come back"
                : ""),
        partitions,
        source.partitions() == null && partitions != null,
        source.partial(),
        totals.records.total(),
        totals.keys,
        totals.nullKeys,
        source.showsPlacement() ? writers.splitKeys() : null,
        source.showsPlacement() ? writers.unexplainedKeys() : null,
        audit.lookalikeKeys(),
        zombies,
        audit.sum(StaleTwins.class, StaleTwins::keys),
        audit.sum(StrandedValues.class, StrandedValues::keys),
        audit.namedWriters(),
        writers.attribution.sharedRecords,
        audit.example(),
        audit.misplacedRecords(),
        audit.lastMisplaced(),
        audit.recordsSinceMisplaced(),
        origins.by(),
        origins.origins(),
        origins.telltale(),
        order == null ? null : order.check(audit::shown),
        audit.safeOffsets(),
        GroupWording.groups(audit),
        IntStream.range(0, shown)
            .mapToObj(
                p ->
                    new Load(
                        p,
                        totals.records.get(p),
                        totals.keysByPartition.get(p),
                        totals.bytes.get(p)))
            .toList(),
        findings);
  }

  private List<Finding> findings() {
    List<Finding> findings = new ArrayList<>(audit.causes().stream().map(Fact::finding).toList());
    if (source.showsPlacement() && writers.splitKeys() > 0 && !hasError(findings)) {
      findings.add(
          AuditCode.SPLIT_KEYS.error(
              "The cause of " + Words.count(writers.splitKeys(), "split key") + " cannot be told.",
              null));
    }
    findings.addAll(origins.findings());
    findings.addAll(WriterFindings.remarks(audit.namedWriters()));
    audit.facts().stream().skip(audit.causes().size()).map(Fact::finding).forEach(findings::add);
    findings.addAll(GroupWording.findings(audit));
    if (!source.has(Source.Column.PARTITION)
        && !InputCode.NO_PARTITION_COLUMN.isAmong(source.notes())) {
      findings.add(
          InputCode.NO_PARTITION_COLUMN.warning(
              "This input has keys, but does not say which partition each is in.",
              Prose.of(
                  "Name a CSV's column with %s, or take a dump with:\n"
                      + "  kcat -b HOST -C -t TOPIC -e -q -J > dump.jsonl",
                  Flag.PARTITION_COLUMN)));
    }
    findings.addAll(
        ReadNotes.of(source, "the topic", ", so keys may be split with records outside it"));
    return findings;
  }

  /** Leads with what is wrong, and says of order what was checked. */
  private String headline(List<Finding> ofPlaces, List<Finding> ofOrder) {
    String places = summary(verdict(ofPlaces, audit.isUnderstood()), ofPlaces);
    if (order == null
        || writers.totals.keys == 0
        || (hasError(ofPlaces) && !order.isWorthTelling())) {
      return places;
    }
    return hasError(ofOrder) && !hasError(ofPlaces)
        ? order.headline() + "; " + places
        : places + "; " + order.headline();
  }

  private String summary(Verdict verdict, List<Finding> findings) {
    long keys = writers.totals.keys;
    long split = writers.splitKeys();
    if (!source.showsPlacement()) {
      return "cannot tell from this input";
    }
    if (keys == 0 && !source.hidesRecords()) {
      return writers.totals.nullKeys == 0 ? "there are no records to judge" : "no record has a key";
    }
    if (split > 0 && writers.streamsKeys != null) {
      return Words.count(split, "key")
          + " of the application "
          + (split == 1 ? "is" : "are")
          + " in more than one partition";
    }
    if (split > 0) {
      return "%s of %s %s in more than one partition"
          .formatted(Words.number(split), Words.count(keys, "key"), split == 1 ? "is" : "are");
    }
    if (AuditCode.DAMAGED_KEYS.isAmong(findings)
        && verdict == Verdict.PROBLEMS
        && audit.lookalikeKeys() == 0) {
      return "no key is split by its bytes, but some keys are damaged";
    }
    if (verdict == Verdict.PROBLEMS) {
      return audit.lookalikeKeys() > 0
          ? Words.count(audit.lookalikeKeys(), "key", "is", "are")
              + " in more than one partition under different spellings"
          : "no key is split yet, but keys are not placed by "
              + (AuditCode.UNEXPECTED_SCHEME.isAmong(findings)
                  ? "the expected scheme"
                  : "one hash");
    }
    if (source.hidesRecords()) {
      return "no key that was read is split, but an open transaction hides records";
    }
    if (audit.leavesKeysUndecoded()) {
      return "no key is split by its bytes, but not all keys could be decoded and compared";
    }
    return verdict == Verdict.OK
        ? (keys == 1 ? "its one key is" : "each of " + Words.count(keys, "key") + " is")
            + " in one partition"
        : "no key is split, but how keys are placed cannot be told";
  }
}
