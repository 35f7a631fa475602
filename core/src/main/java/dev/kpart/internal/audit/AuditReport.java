package dev.kpart.internal.audit;

import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.report.ReadCode;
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

  public static boolean isUnreadable(TopicAudit topic) {
    return ReadCode.UNREADABLE.isAmong(topic.findings());
  }
}
