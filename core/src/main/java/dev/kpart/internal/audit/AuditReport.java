package dev.kpart.internal.audit;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The audits of one or more topics, worst first. */
public record AuditReport(List<TopicAudit> topics) {
  public AuditReport {
    topics =
        topics.stream()
            .sorted(
                Comparator.comparing(TopicAudit::verdict)
                    .thenComparing(topic -> !topic.isUnreadable())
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
}
