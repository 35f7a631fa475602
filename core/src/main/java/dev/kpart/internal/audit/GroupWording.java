package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.audit.GroupState;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.GroupOffsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Says where each consumer group stands. */
final class GroupWording {
  private static final String PENDING = " unread records in two partitions";

  private GroupWording() {}

  /** Returns the worst first. */
  static List<TopicAudit.Group> groups(AuditFacts audit) {
    return audit.groups().stream()
        .map(group -> group(group, audit))
        .sorted(
            Comparator.comparing(TopicAudit.Group::state)
                .reversed()
                .thenComparing(TopicAudit.Group::group))
        .toList();
  }

  static List<Finding> findings(AuditFacts audit) {
    List<Finding> findings = new ArrayList<>();
    for (GroupOffsets group : audit.writers.source.groups()) {
      List<String> missing =
          IntStream.range(0, requireNonNullElse(audit.writers.partitions(), 0))
              .filter(p -> !group.committed().containsKey(p))
              .mapToObj(p -> "p" + p)
              .toList();
      if (!missing.isEmpty()) {
        findings.add(
            AuditCode.NO_COMMITTED_OFFSET
                .warning(
                    "Group %s has no committed offset on %s; all records there count as unread. With auto.offset.reset=latest, the default, it would skip them."
                        .formatted(Words.escape(group.group()), Words.list(missing, 8)),
                    "Set auto.offset.reset=earliest before the group reads those partitions.")
                .about(group.group()));
      }
    }
    return findings;
  }

  private static TopicAudit.Group group(AuditFacts.Group group, AuditFacts audit) {
    List<TopicAudit.Offset> behind = new ArrayList<>();
    List<String> gaps = new ArrayList<>();
    for (TopicAudit.Offset safe : audit.safeOffsets()) {
      long committed = group.offsets().committed().getOrDefault(safe.partition(), 0L);
      if (committed < safe.offset()) {
        behind.add(new TopicAudit.Offset(safe.partition(), committed));
        gaps.add("p%s at %s < %s".formatted(safe.partition(), committed, safe.offset()));
      }
    }
    return new TopicAudit.Group(
        group.offsets().group(),
        group.state(),
        group.state() == GroupState.REORDERED ? group.reorderedKeys() : group.atRiskKeys(),
        group.reorderedKeys(),
        group.atRiskKeys(),
        group.examples(),
        behind,
        summary(group, audit) + (gaps.isEmpty() ? "" : "; " + Words.list(gaps, 2)));
  }

  private static String summary(AuditFacts.Group group, AuditFacts audit) {
    String example = group.examples().isEmpty() ? "" : " (such as " + group.examples().get(0) + ")";
    long atRisk = group.atRiskKeys();
    boolean paused = audit.has(Paused.class);
    return switch (group.state()) {
      case REORDERED ->
          "at least %s got newer records first%s"
                  .formatted(Words.count(group.reorderedKeys(), "key"), example)
              + (atRisk > 0 ? "; " + Words.number(atRisk) + " more with" + PENDING : "");
      case AT_RISK ->
          atRisk > 0
              ? Words.count(atRisk, "key", "has", "have") + PENDING + example
              : paused
                  ? "no record has been misplaced lately, but that producer may come back"
                  : "new records are still being split";
      case CLEAR ->
          (audit.writers.source.hidesRecords() ? "in the part that was read, " : "")
              + "no key has"
              + PENDING
              + (audit.writers.splitKeys() > 0
                  ? " now; offsets cannot show the order it read in"
                  : "");
    };
  }
}
