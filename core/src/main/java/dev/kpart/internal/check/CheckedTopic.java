package dev.kpart.internal.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.audit.OrderCheck;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.order.OrderCode;
import dev.kpart.internal.policy.Policy;
import dev.kpart.internal.policy.PolicyJudge;
import dev.kpart.internal.policy.TopicRules;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.report.ReadCode;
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
 * @param certified null unless kpart grew it, and its records agree
 */
public record CheckedTopic(
    TopicAudit audit,
    @Nullable CheckFacts facts,
    List<Finding> joins,
    TopicRules rules,
    @Nullable CertifiedGrowth certified) {
  /** As old records expire, the same history can be told under another of these codes. */
  static final Set<String> MISPLACING =
      Stream.of(
              AuditCode.MIXED_SCHEMES,
              AuditCode.GROWN,
              AuditCode.KEYS_IGNORED,
              AuditCode.UNSTABLE_HASH,
              AuditCode.PERMUTED_PARTITIONS,
              AuditCode.AVAILABLE_PARTITIONS,
              AuditCode.PINNED_PARTITION,
              AuditCode.CUSTOM_PLACEMENT,
              AuditCode.UNEXPLAINED_KEYS,
              AuditCode.SPLIT_KEYS,
              AuditCode.MISPLACED_STATE)
          .map(FindingCode::code)
          .collect(Collectors.toSet());

  public CheckedTopic(TopicAudit audit, @Nullable CheckFacts facts, List<Finding> joins) {
    this(audit, facts, joins, TopicRules.NONE, null);
  }

  public static CheckedTopic unreadable(String topic, CharSequence why) {
    return new CheckedTopic(AuditReport.unreadable(topic, why), null, List.of());
  }

  public CheckedTopic with(List<Finding> ofJoins) {
    return new CheckedTopic(audit, facts, ofJoins, rules, certified);
  }

  CheckedTopic under(Policy policy) {
    return new CheckedTopic(audit, facts, joins, policy.of(audit.topic()), certified);
  }

  /** Returns a finding as the rules see it, for a check or a watch. */
  public static Measured excused(TopicRules rules, Measured found) {
    return found.as(
        new PolicyJudge(rules)
            .excused(found.finding(), CheckCode.PLACEMENT_CHANGED, CheckCode.KEYS_CHANGED));
  }

  /** Returns its part of the report, in which what the baseline covers is accepted. */
  public CheckReport.Topic against(Baseline baseline) {
    Baseline.Topic before = baseline.topic(audit.topic()).orElse(null);
    List<BaselineJudge.Judged> judged =
        facts == null || before == null
            ? findings().stream().map(found -> new BaselineJudge.Judged(found, false)).toList()
            : new BaselineJudge(
                    before, facts, requireNonNull(audit.partitions()), audit.keys(), certified)
                .judge(findings());
    // A change against the baseline may be about order too.
    List<Finding> standing = new ArrayList<>();
    List<CheckReport.Item> items = new ArrayList<>();
    for (BaselineJudge.Judged one : judged) {
      Measured ruled = excused(rules, one.found());
      standing.add(ruled.finding());
      items.add(CheckReport.Item.of(ruled, one.accepted(), next(ruled.finding())));
    }
    return CheckReport.Topic.of(
        audit, facts, rules.owner(), new PolicyJudge(rules).summary(audit, standing), items);
  }

  /** Returns what accepts it as it is now. What the earlier baseline had is kept while it holds. */
  public Optional<Baseline.Topic> accepted(Baseline earlier) {
    if (facts == null) {
      return earlier.topic(audit.topic());
    }
    int partitions = requireNonNull(audit.partitions());
    Baseline.Topic before =
        earlier.topic(audit.topic()).orElse(Baseline.Topic.unknown(audit.topic(), partitions));
    BaselineJudge changes = new BaselineJudge(before, facts, partitions, audit.keys(), certified);
    List<Accepted> accepted = new ArrayList<>();
    for (Measured found : findings()) {
      Accepted now = Accepted.of(found);
      if (!excused(rules, found).isRemark()) {
        // The earlier size stays, so that saving again and again lets nothing creep up unseen.
        accepted.add(
            changes
                .covering(found)
                .filter(old -> (old.overBy() == null) == (now.overBy() == null))
                .filter(old -> !old.size().equals(Size.UNKNOWN) || now.size().equals(Size.UNKNOWN))
                .orElse(now));
      }
    }
    // An idle topic whose records have expired still has its writers and its keys.
    boolean keepsWriters =
        facts.writers().isEmpty() && facts.writersBeyond(before.writers()).isEmpty();
    Set<KeyForm> forms = facts.keys().usual();
    KnownWriter main = facts.writers().contains(facts.main()) ? facts.main() : null;
    return Optional.of(
        new Baseline.Topic(
            audit.topic(),
            partitions,
            keepsWriters ? before.writers() : facts.writers(),
            keepsWriters ? before.main() : main,
            forms.isEmpty() ? before.keyForms() : forms,
            accepted));
  }

  /** Returns the command that tells more of a finding. */
  private NextStep.RunCommand next(Finding finding) {
    if (CheckCode.NOT_COPARTITIONED.is(finding)) {
      return NextStep.run("copartition").on(audit.topic(), String.valueOf(finding.subject()));
    }
    if (Stream.<FindingCode>of(AuditCode.HOT_KEY, CheckCode.SKEWED, AuditCode.UNUSED_PARTITIONS)
        .anyMatch(code -> code.is(finding))) {
      return NextStep.run("skew").with(Flag.TOPIC, audit.topic());
    }
    NextStep.RunCommand again =
        NextStep.run("audit").with(Flag.TOPIC, audit.topic()).withAny(Flag.POLICY, rules.file());
    return ReadCode.UNREADABLE.is(finding) ? again : again.with(Flag.ALL_GROUPS);
  }

  private List<Measured> findings() {
    List<Measured> all = new ArrayList<>();
    audit.findings().stream()
        .map(finding -> CheckWording.inCheck(finding, audit))
        .forEach(
            finding -> all.add(measured(certified == null ? finding : certified.excuse(finding))));
    if (facts != null && facts.skew() != null) {
      all.add(measured(facts.skew().finding()));
    }
    joins.forEach(finding -> all.add(Measured.of(finding)));
    new PolicyJudge(rules)
        .broken(audit, all.stream().map(Measured::finding).toList())
        .forEach(finding -> all.add(Measured.of(finding)));
    return all;
  }

  private Measured measured(Finding finding) {
    if (facts == null) {
      return Measured.of(finding);
    }
    if (MISPLACING.contains(finding.code())) {
      return new Measured(finding, facts.misplacingEnded(), facts.misplacing());
    }
    OrderCheck order = audit.order();
    if (order != null && OrderCode.OUT_OF_SEQUENCE.is(finding)) {
      long breaks = order.outOfOrderRecords() + requireNonNullElse(order.repeatedRecords(), 0L);
      return new Measured(finding, null, new Size(Size.share(breaks, audit.records()), null));
    }
    Ended ended =
        Words.named(KeyDifference.values(), String.valueOf(finding.subject()))
            .filter(unused -> AuditCode.LOOKALIKE_KEYS.is(finding))
            .map(facts.spellingsEnded()::get)
            .orElse(null);
    return new Measured(finding, ended, facts.sizes().getOrDefault(finding.code(), Size.UNKNOWN));
  }
}
