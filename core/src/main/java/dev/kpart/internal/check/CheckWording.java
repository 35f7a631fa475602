package dev.kpart.internal.check;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.audit.SchemeAdvice;
import dev.kpart.internal.copartition.CopartitionFacts;
import dev.kpart.internal.copartition.CopartitionFindings;
import dev.kpart.internal.copartition.CopartitionReport;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.order.OrderCode;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.report.FindingProse;
import dev.kpart.internal.writers.KnownWriter;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Words what a check adds to the audits, or changes in them. */
public final class CheckWording {

  /** A later tombstone in the part that was not read would undo these. */
  private static final List<FindingCode> NEEDING_ALL_RECORDS =
      List.of(AuditCode.ZOMBIE_KEYS, AuditCode.STALE_TWINS, AuditCode.STRANDED_VALUES);

  private CheckWording() {}

  /** Returns an audit's finding as it counts in a check of every topic. */
  static Finding inCheck(Finding finding, TopicAudit audit) {
    if (audit.keys() == 0 && AuditCode.NULL_KEYS.is(finding)) {
      return AuditCode.NULL_KEYS.info("No record has a key, so none has an order to keep.", null);
    }
    for (FindingCode code : NEEDING_ALL_RECORDS) {
      if (audit.partial() != null && code.is(finding)) {
        return code.warning(
            finding.message()
                + " A tombstone in the part that was not read may have removed such a value.",
            FindingProse.of(finding).fix());
      }
    }
    return finding;
  }

  /** A key's sequence may start again after a tombstone, which a sample may have left out. */
  public static TopicAudit withUnreadTombstones(TopicAudit audit) {
    List<Finding> findings =
        audit.findings().stream()
            .map(
                finding ->
                    OrderCode.OUT_OF_SEQUENCE.is(finding)
                            && finding.severity() == Finding.Severity.ERROR
                        ? OrderCode.OUT_OF_SEQUENCE
                            .warning(
                                finding.message()
                                    + " Such a key may have been deleted, and begun again, in the"
                                    + " part that was not read.",
                                Prose.of("%s reads everything.", Flag.FULL))
                            .about(requireNonNull(finding.subject()))
                        : finding)
            .toList();
    return AuditReport.revised(audit, audit.verdict(), audit.summary(), audit.owner(), findings);
  }

  /** Words a writer that a baseline lacks, which may have replaced those that it has. */
  public static Finding placementChanged(
      List<KnownWriter> known, List<KnownWriter> now, boolean replaced) {
    String message =
        replaced
            ? "Keys are now placed by %s, but the baseline has %s. Most keys are no longer"
                + " where their earlier records, and any state built from them, are."
            : "Some keys are now placed by %s, but the baseline has only %s.";
    Scheme before = known.get(0).scheme();
    Scheme after = now.get(0).scheme();
    Prose accept =
        Prose.of(
            "If the change is meant, accept it with '%s'.",
            NextStep.run("check").with(Flag.SAVE_BASELINE));
    return CheckCode.PLACEMENT_CHANGED
        .error(
            message.formatted(KnownWriter.names(now), KnownWriter.names(known)),
            before == null || after == null || before.equals(after)
                ? accept
                : Prose.of("%s Otherwise:\n%s", accept, SchemeAdvice.agreeWith(before, after)))
        .about(
            now.stream()
                .map(
                    writer ->
                        writer.scheme() == null
                            ? "unknown"
                            : writer.scheme() + ":" + writer.partitions())
                .collect(Collectors.joining(",")));
  }

  public static Finding grown(int from, int to) {
    return AuditCode.GROWN
        .error(
            "The partition count grew %s -> %s, which moves keys.".formatted(from, to),
            "A consumer that is behind can read a moved key's new records before its old ones, and"
                + " on a compacted topic the old value stays for good.")
        .about(to);
  }

  public static Finding keysChanged(Set<KeyForm> before, Set<KeyForm> now) {
    return CheckCode.KEYS_CHANGED
        .error(
            "Keys now arrive as %s, where they were %s. They hash to other partitions than the earlier keys, so an entity's new records are not in order with its old ones."
                .formatted(KeyForm.titles(now), KeyForm.titles(before)),
            Prose.of(
                "Undo the change of the producer's key or key serializer. If it is meant, accept it"
                    + " with '%s'.",
                NextStep.run("check").with(Flag.SAVE_BASELINE)))
        .about(now.stream().map(Words::of).sorted().collect(Collectors.joining(",")));
  }

  /** Words, for one of two topics that a Streams application reads, how the two differ. */
  public static Finding notCopartitioned(
      String application, String other, CopartitionFacts facts, boolean mayRepartition) {
    CopartitionReport report = CopartitionFindings.report(facts);
    Finding cause = report.findings().get(0);
    String doubt =
        !facts.shareKeys()
            ? " No key was seen in both, so they may not be joined at all."
            : mayRepartition
                ? " The application has repartition topics, which may make up for this."
                : "";
    return CheckCode.NOT_COPARTITIONED
        .errorIf(
            doubt.isEmpty(),
            "Streams application %s reads %s. If it joins them, rows miss each other. %s%s"
                .formatted(
                    Key.of(application).quoted(),
                    Words.list(report.topics()),
                    cause.message(),
                    doubt),
            FindingProse.of(cause).fix())
        .about(other);
  }

  public static Finding gone(List<String> topics) {
    return CheckCode.TOPIC_GONE.warning(
        "%s no longer listed: %s. A topic that this principal may not describe looks just like a deleted one."
            .formatted(Words.count(topics.size(), "topic", "is", "are"), Words.list(topics, 8)),
        null);
  }
}
