package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.report.ReadCode;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The audits of one or more topics, worst first.
 *
 * @param topics one for each topic, the worst first
 */
public record AuditReport(List<TopicAudit> topics) {
  public AuditReport {
    topics =
        topics.stream()
            .sorted(
                Comparator.comparing(TopicAudit::verdict)
                    .thenComparing(topic -> !isUnreadable(topic))
                    .thenComparingLong(
                        topic ->
                            -(Objects.requireNonNullElse(topic.splitKeys(), 0L)
                                + topic.lookalikeKeys()))
                    .thenComparing(TopicAudit::topic))
            .toList();
  }

  public boolean hasProblems() {
    return topics.stream().anyMatch(topic -> topic.verdict() == Verdict.PROBLEMS);
  }

  /** Stands for a topic that could not be read, among others that could. */
  public static TopicAudit unreadable(String topic, CharSequence reason) {
    return new TopicAudit(
        topic,
        null,
        Verdict.INCONCLUSIVE,
        "could not be read",
        null,
        false,
        null,
        0,
        0,
        0,
        null,
        null,
        0,
        0,
        0,
        0,
        List.of(),
        0,
        null,
        0,
        null,
        null,
        WhoWrote.BY_PRODUCER,
        List.of(),
        null,
        null,
        List.of(),
        List.of(),
        List.of(),
        List.of(ReadCode.UNREADABLE.warning(reason, null)));
  }

  /** Returns the same figures under another judgement. */
  public static TopicAudit revised(
      TopicAudit audit,
      Verdict verdict,
      String summary,
      @Nullable String owner,
      List<Finding> findings) {
    return new TopicAudit(
        audit.topic(),
        owner,
        verdict,
        summary,
        audit.partitions(),
        audit.partitionsInferred(),
        audit.partial(),
        audit.records(),
        audit.keys(),
        audit.nullKeys(),
        audit.splitKeys(),
        audit.unexplainedKeys(),
        audit.lookalikeKeys(),
        audit.zombieKeys(),
        audit.staleTwinKeys(),
        audit.strandedKeys(),
        audit.writers(),
        audit.sharedRecords(),
        audit.example(),
        audit.misplacedRecords(),
        audit.lastMisplaced(),
        audit.recordsSinceMisplaced(),
        audit.originBy(),
        audit.origins(),
        audit.telltale(),
        audit.order(),
        audit.safeOffsets(),
        audit.groups(),
        audit.load(),
        findings);
  }

  public static boolean isUnreadable(TopicAudit topic) {
    return ReadCode.UNREADABLE.isAmong(topic.findings());
  }
}
