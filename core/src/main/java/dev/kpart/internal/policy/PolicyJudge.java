package dev.kpart.internal.policy;

import dev.kpart.Finding;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.audit.OriginCode;
import dev.kpart.internal.order.OrderCode;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.report.ReadCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a topic to its rules, for every command. A broken rule is one error, beside the finding
 * that tells its cause and by which a baseline measures it.
 */
public record PolicyJudge(TopicRules rules) {
  private static final List<FindingCode> ABOUT_ORDER =
      Stream.<FindingCode>concat(
              Stream.of(AuditCode.values()).filter(AuditCode::harmsOnlyOrder),
              Stream.of(
                  OriginCode.TELLTALE, OriginCode.MISPLACING_ORIGIN, OrderCode.OUT_OF_SEQUENCE))
          .toList();

  /** Returns an audit as the policy sees it. */
  public TopicAudit judge(TopicAudit audit) {
    if (rules.file() == null) {
      return audit;
    }
    List<Finding> findings =
        Stream.concat(
                audit.findings().stream().map(this::excused),
                broken(audit, audit.findings()).stream())
            .sorted(Comparator.comparing(Finding::severity))
            .toList();
    return AuditReport.revised(
        audit,
        AuditWording.verdict(findings, audit.verdict() != Verdict.INCONCLUSIVE),
        summary(audit, findings),
        rules.owner(),
        findings);
  }

  /** Adds to an audit's summary what the policy has changed of its verdict. */
  public String summary(TopicAudit audit, List<Finding> judged) {
    if (PolicyCode.POLICY_BROKEN.isAmong(judged)) {
      return "it breaks the policy; " + audit.summary();
    }
    boolean isExcused =
        rules.orderIrrelevant()
            && audit.verdict() == Verdict.PROBLEMS
            && AuditWording.verdict(judged, true) == Verdict.OK;
    return audit.summary() + (isExcused ? "; by the policy, its order is irrelevant" : "");
  }

  /** Returns the finding as a remark if it is only about an order that nobody needs. */
  public Finding excused(Finding finding, FindingCode... alsoAboutOrder) {
    boolean isExcused =
        rules.orderIrrelevant()
            && finding.severity() != Finding.Severity.INFO
            && !rules.failOn().contains(finding.code())
            && Stream.concat(ABOUT_ORDER.stream(), Stream.of(alsoAboutOrder))
                .anyMatch(code -> code.is(finding));
    return isExcused
        ? FindingCode.lowered(finding, "By the policy, order is irrelevant here.")
        : finding;
  }

  /** Returns the rules that an audit breaks, given all that was found beside it. */
  public List<Finding> broken(TopicAudit audit, List<Finding> findings) {
    if (AuditReport.isUnreadable(audit)) {
      return List.of();
    }
    Integer partitions = audit.partitionsInferred() ? null : audit.partitions();
    List<Finding> all = new ArrayList<>(broken(partitions, audit.nullKeys(), findings));
    if (partitions == null && rules.partitions() != null) {
      all.add(
          PolicyCode.POLICY_UNUSED.warning(
              "A dump does not tell its topic's partition count, so that rule was not checked.",
              Prose.of("Give the count with %s.", Flag.PARTITIONS)));
    }
    return all;
  }

  /** The same from its parts. The count is null if it is not known. */
  public List<Finding> broken(@Nullable Integer partitions, long nullKeys, List<Finding> findings) {
    List<Finding> broken = new ArrayList<>();
    if (rules.keyed() && nullKeys > 0) {
      broken.add(
          error(
              "keyed",
              "Every record must have a key, but "
                  + Words.count(nullKeys, "record", "has", "have")
                  + " none",
              "Have every producer send a key."));
    }
    Integer wanted = rules.partitions();
    if (wanted != null && partitions != null && !wanted.equals(partitions)) {
      broken.add(
          error(
              "partitions:" + partitions,
              "The topic must have " + Words.count(wanted, "partition") + ", but has " + partitions,
              "If the count is meant, change the policy."));
    }
    for (Finding finding : findings) {
      boolean isError = finding.severity() == Finding.Severity.ERROR;
      RecordField sequence = rules.sequence();
      boolean ofSequence = sequence != null && sequence.label().equals(finding.subject());
      if (rules.scheme() != null && isError && AuditCode.UNEXPECTED_SCHEME.is(finding)) {
        broken.add(
            error(
                "scheme:" + finding.subject(),
                "Keys must be placed by " + rules.scheme() + " alone",
                null));
      } else if (ofSequence && isError && OrderCode.OUT_OF_SEQUENCE.is(finding)) {
        broken.add(
            error(
                "sequence",
                Words.escape("" + finding.subject()) + " must rise within each key",
                null));
      } else if (ofSequence && ReadCode.FIELD_MISSING.is(finding)) {
        broken.add(
            error(
                "sequence:missing",
                "Records must have " + Words.escape("" + finding.subject()),
                null));
      } else if (finding.severity() == Finding.Severity.WARNING
          && rules.failOn().contains(finding.code())) {
        broken.add(
            error(
                "failOn:" + finding.code(),
                "The warning " + finding.code() + " fails this topic",
                null));
      }
    }
    return broken.stream().distinct().toList();
  }

  private Finding error(String rule, String message, @Nullable String fix) {
    return PolicyCode.POLICY_BROKEN.error(message + " (" + rules.place() + ").", fix).about(rule);
  }
}
