package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.Key;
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
    return IntStream.range(0, audit.damage.groups.size())
        .mapToObj(index -> group(index, audit))
        .sorted(
            Comparator.comparing(TopicAudit.Group::state)
                .reversed()
                .thenComparing(TopicAudit.Group::group))
        .toList();
  }

  static List<Finding> findings(AuditFacts audit) {
    List<Finding> findings = new ArrayList<>();
    for (GroupOffsets group : audit.writers.source.groups()) {
      List<Integer> missing =
          IntStream.range(0, requireNonNullElse(audit.writers.partitions(), 0))
              .filter(p -> !group.committed().containsKey(p))
              .boxed()
              .toList();
      if (!missing.isEmpty()) {
        findings.add(
            AuditCode.NO_COMMITTED_OFFSET
                .warning(
                    "Group %s has no committed offset on %s; all records there count as unread. With auto.offset.reset=latest, the default, it would skip them."
                        .formatted(Words.escape(group.group()), Words.partitions(missing, 8)),
                    "Set auto.offset.reset=earliest before the group reads those partitions.")
                .about(group.group()));
      }
    }
    return findings;
  }

  private static TopicAudit.Group group(int index, AuditFacts audit) {
    GroupOffsets offsets = audit.writers.source.groups().get(index);
    Damage.Exposure keys = audit.damage.groups.get(index);
    GroupState state =
        keys.reordered > 0
            ? GroupState.REORDERED
            : keys.atRisk > 0 || audit.writers.isStillSplitting()
                ? GroupState.AT_RISK
                : GroupState.CLEAR;
    List<Key> examples =
        (keys.reordered > 0 ? keys.reorderedExamples : keys.atRiskExamples)
            .items().stream().map(audit::shown).toList();
    List<TopicAudit.Offset> behind = new ArrayList<>();
    List<String> gaps = new ArrayList<>();
    for (TopicAudit.Offset safe : audit.safeOffsets()) {
      long committed = offsets.committed().getOrDefault(safe.partition(), 0L);
      if (committed < safe.offset()) {
        behind.add(new TopicAudit.Offset(safe.partition(), committed));
        gaps.add("p%s at %s < %s".formatted(safe.partition(), committed, safe.offset()));
      }
    }
    return new TopicAudit.Group(
        offsets.group(),
        state,
        keys.reordered > 0 ? keys.reordered : keys.atRisk,
        keys.reordered,
        keys.atRisk,
        examples,
        behind,
        summary(state, keys, examples, audit) + (gaps.isEmpty() ? "" : "; " + Words.list(gaps, 2)));
  }

  private static String summary(
      GroupState state, Damage.Exposure keys, List<Key> examples, AuditFacts audit) {
    String example = examples.isEmpty() ? "" : " (such as " + examples.get(0) + ")";
    long atRisk = keys.atRisk;
    boolean paused = audit.has(Paused.class);
    return switch (state) {
      case REORDERED ->
          "at least %s got newer records first%s"
                  .formatted(Words.count(keys.reordered, "key"), example)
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
