package dev.kpart.internal.baseline;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.check.CheckFacts;
import dev.kpart.internal.check.CheckReport;
import dev.kpart.internal.check.CheckWording;
import dev.kpart.internal.check.Ended;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.writers.KnownWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One topic's audit, ready to be held against any baseline.
 *
 * @param facts null if it could not be read
 * @param joins what is wrong between it and other topics
 */
public record CheckedTopic(TopicAudit audit, @Nullable CheckFacts facts, List<Finding> joins) {
  /** As old records expire, the same history can be told under another of these codes. */
  private static final Set<String> MISPLACING =
      Stream.of(
              AuditCode.MIXED_SCHEMES,
              AuditCode.GROWN,
              AuditCode.KEYS_IGNORED,
              AuditCode.PINNED_PARTITION,
              AuditCode.CUSTOM_PLACEMENT,
              AuditCode.UNEXPLAINED_KEYS,
              AuditCode.SPLIT_KEYS,
              AuditCode.MISPLACED_STATE)
          .map(FindingCode::code)
          .collect(Collectors.toSet());

  public CheckedTopic with(List<Finding> ofJoins) {
    return new CheckedTopic(audit, facts, ofJoins);
  }

  /** Returns its part of the report, in which what the baseline covers is accepted. */
  public CheckReport.Topic against(Baseline baseline) {
    List<KnownWriter> known = baseline.writersOf(audit.topic());
    List<KnownWriter> changed = facts == null ? List.of() : facts.writersBeyond(known);
    List<CheckReport.Item> items = new ArrayList<>();
    if (!changed.isEmpty()) {
      items.add(
          CheckWording.item(
              audit.topic(), CheckWording.placementChanged(known, changed), false, null));
    }
    for (Finding finding : findings()) {
      items.add(
          CheckWording.item(
              audit.topic(), finding, !covering(finding, baseline).isEmpty(), ended(finding)));
    }
    return CheckReport.Topic.of(audit, facts == null ? List.of() : facts.writers(), items);
  }

  /** Returns what accepts it as it is now. What the earlier baseline had is kept while it holds. */
  public Optional<Baseline.Topic> accepted(Baseline earlier) {
    if (facts == null) {
      return earlier.topic(audit.topic());
    }
    List<KnownWriter> known = earlier.writersOf(audit.topic());
    List<Accepted> accepted = new ArrayList<>();
    for (Finding finding : findings()) {
      Ended ended = ended(finding);
      List<Accepted> kept =
          covering(finding, earlier).stream()
              .filter(old -> ended == null || old.overBy() != null)
              .toList();
      if (finding.severity() != Finding.Severity.INFO) {
        accepted.addAll(kept.isEmpty() ? List.of(Accepted.of(finding, ended)) : kept);
      }
    }
    // An idle topic whose records have expired still has its writers.
    boolean keepsWriters = facts.writers().isEmpty() && facts.writersBeyond(known).isEmpty();
    return Optional.of(
        new Baseline.Topic(
            audit.topic(),
            requireNonNull(audit.partitions()),
            keepsWriters ? known : facts.writers(),
            accepted));
  }

  private List<Finding> findings() {
    return Stream.of(
            CheckWording.findings(audit).stream(),
            Stream.ofNullable(facts)
                .flatMap(known -> Stream.ofNullable(known.skew()))
                .map(CheckWording::skewed),
            joins.stream())
        .flatMap(findings -> findings)
        .toList();
  }

  private List<Accepted> covering(Finding finding, Baseline baseline) {
    if (facts == null || AuditReport.isUnreadable(audit)) {
      return List.of();
    }
    // Under another writer other records are the misplaced ones, so no earlier end says anything.
    Ended ended =
        isMisplacing(finding) && !facts.writersBeyond(baseline.writersOf(audit.topic())).isEmpty()
            ? null
            : ended(finding);
    return baseline.ofTopic(audit.topic()).stream()
        .filter(
            accepted ->
                accepted.covers(finding, ended)
                    || (isMisplacing(finding)
                        && MISPLACING.contains(accepted.code())
                        && accepted.isStillOver(ended)))
        .toList();
  }

  private @Nullable Ended ended(Finding finding) {
    if (facts == null || joins.contains(finding)) {
      return null;
    }
    if (isMisplacing(finding)) {
      return facts.misplacingEnded();
    }
    return Stream.of(KeyDifference.values())
        .filter(
            difference ->
                AuditCode.LOOKALIKE_KEYS.isAmong(List.of(finding))
                    && Words.of(difference).equals(finding.subject()))
        .findFirst()
        .map(facts.spellingsEnded()::get)
        .orElse(null);
  }

  private boolean isMisplacing(Finding finding) {
    return MISPLACING.contains(finding.code()) && !joins.contains(finding);
  }
}
