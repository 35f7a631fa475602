package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.TopicAudit.Group;
import dev.kpart.internal.audit.TopicAudit.Offset;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Says where each consumer group stands, and from which offsets any reader is safe. */
final class GroupFindings {
  private final Writers writers;
  private final Damage damage;

  GroupFindings(Writers writers, Damage damage) {
    this.writers = writers;
    this.damage = damage;
  }

  /**
   * Empty unless one writer is left, the offsets are real and no record is hidden. A partition not
   * listed is safe throughout.
   */
  List<Offset> safeOffsets() {
    int partitions =
        writers.source.has(Source.Column.OFFSET) && !writers.source.hidesRecords()
            ? damage.safeOffsets.size()
            : 0;
    return IntStream.range(0, partitions)
        .mapToObj(p -> new Offset(p, damage.safeOffsets.get(p)))
        .filter(safe -> safe.offset() > 0)
        .toList();
  }

  List<Group> groups() {
    return IntStream.range(0, damage.groups.size())
        .mapToObj(this::group)
        .sorted(Comparator.comparing(Group::state).reversed().thenComparing(Group::group))
        .toList();
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    for (GroupOffsets group : writers.source.groups()) {
      List<String> missing =
          IntStream.range(0, Objects.requireNonNullElse(writers.partitions(), 0))
              .filter(p -> !group.committed().containsKey(p))
              .mapToObj(p -> "p" + p)
              .toList();
      if (!missing.isEmpty()) {
        findings.add(
            Finding.warning(
                "no-committed-offset",
                "Group "
                    + Words.escape(group.group())
                    + " has no committed offset on "
                    + Words.list(missing, 8)
                    + "; all records there count as unread. With auto.offset.reset=latest, the"
                    + " default, it would skip them.",
                "Set auto.offset.reset=earliest before the group reads those partitions."));
      }
    }
    return findings;
  }

  private Group group(int index) {
    GroupOffsets offsets = writers.source.groups().get(index);
    Damage.Exposure exposure = damage.groups.get(index);
    List<Offset> behind =
        safeOffsets().stream()
            .filter(safe -> offsets.committed().getOrDefault(safe.partition(), 0L) < safe.offset())
            .map(
                safe ->
                    new Offset(
                        safe.partition(), offsets.committed().getOrDefault(safe.partition(), 0L)))
            .toList();
    GroupState state =
        exposure.reordered > 0
            ? GroupState.REORDERED
            : exposure.atRisk > 0 || writers.isStillSplitting()
                ? GroupState.AT_RISK
                : GroupState.CLEAR;
    boolean reordered = state == GroupState.REORDERED;
    List<Key> examples = (reordered ? exposure.reorderedExamples : exposure.atRiskExamples).items();
    return new Group(
        offsets.group(),
        state,
        reordered ? exposure.reordered : exposure.atRisk,
        exposure.reordered,
        exposure.atRisk,
        examples,
        behind,
        summary(state, exposure, examples, behind));
  }

  private String summary(
      GroupState state, Damage.Exposure exposure, List<Key> examples, List<Offset> behind) {
    String example = examples.isEmpty() ? "" : " (such as " + examples.get(0) + ")";
    String pending = " unread records in two partitions";
    String summary =
        switch (state) {
          case REORDERED ->
              "at least "
                  + Words.count(exposure.reordered, "key")
                  + " got newer records first"
                  + example
                  + (exposure.atRisk > 0
                      ? "; " + Words.number(exposure.atRisk) + " more with" + pending
                      : "");
          case AT_RISK ->
              exposure.atRisk > 0
                  ? Words.count(exposure.atRisk, "key", "has", "have") + pending + example
                  : "new records are still being split";
          case CLEAR ->
              (writers.source.hidesRecords() ? "in the part that was read, " : "")
                  + "no key has"
                  + pending
                  + (writers.splitKeys() > 0
                      ? " now; offsets cannot show the order it read in"
                      : "");
        };
    List<String> gaps =
        behind.stream()
            .map(
                at ->
                    "p"
                        + at.partition()
                        + " at "
                        + at.offset()
                        + " < "
                        + damage.safeOffsets.get(at.partition()))
            .toList();
    return gaps.isEmpty() ? summary : summary + "; " + Words.list(gaps, 2);
  }
}
