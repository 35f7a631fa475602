package dev.kpart.internal.grow;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.SchemaWording;
import dev.kpart.internal.capacity.Recommendation;
import dev.kpart.internal.forecast.ForecastNotes;
import dev.kpart.internal.forecast.Loads;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.report.ReadNotes;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.GrowthReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Words what a new partition count would move, and what it risks. */
public final class GrowthFindings {
  /** What a plan warns of, and a growth in place has dealt with or made too late. */
  private static final Set<FindingCode> OVERTAKEN =
      Set.of(
          GrowCode.GROUP_LAG,
          GrowCode.NO_LAG,
          GrowCode.GROUP_MAY_SKIP,
          GroupCode.OFFSETS_PENDING,
          ReadCode.OPEN_TRANSACTION,
          GrowCode.PRODUCERS_KEEP_OLD_COUNT,
          GrowCode.CHEAPER_COUNT);

  private static final int FEWEST_OF_A_HOT_KEY = 30;

  /** A report, and the typed answer of which it holds only the text. */
  public record Advised(GrowthReport report, GrowthAdvice.Answer answer) {}

  private GrowthFindings() {}

  /** Takes what a look at the live cluster found, beside the facts. */
  public static GrowthReport report(GrowthFacts facts, List<Finding> checks) {
    return advise(facts, checks, null, GrowthContext.NONE).report();
  }

  /** The same with its advice, and what became of --execute if it was given. */
  public static Advised advise(
      GrowthFacts facts,
      List<Finding> checks,
      @Nullable GrowthOutcome outcome,
      GrowthContext context) {
    Source source = facts.source();
    GrowthPass pass = facts.pass();
    Scheme scheme = facts.assumptions().scheme();
    boolean schemeKnown = facts.assumptions().schemeKnown();
    int from = facts.assumptions().partitions();
    int to = facts.to();
    boolean rehashes = !facts.toScheme().equals(scheme);
    GrowthAdvice advice = new GrowthAdvice(source, from, to, rehashes, context);
    List<Finding> findings = new ArrayList<>(ForecastNotes.ofCount(facts.assumptions(), source));
    findings.addAll(ForecastNotes.ofScheme(facts.assumptions()));
    findings.addAll(
        ForecastNotes.ofRivals(pass.rivals.parted(), scheme, "at " + Words.count(to, "partition")));
    boolean schemeIsSure =
        schemeKnown && findings.stream().allMatch(note -> note.severity() == Finding.Severity.INFO);
    if (pass.keys == 0 && pass.before.totalRecords() > 0) {
      findings.add(
          AuditCode.NULL_KEYS.info("No record has a key, so none of those read would move.", null));
    }
    boolean isTrivial =
        to > from && pass.keys == 0 && pass.before.totalRecords() > 0 && source.partial() == null;

    findings.removeAll(isTrivial ? ForecastNotes.ofScheme(facts.assumptions()) : List.of());
    Recommendation recommendation = context.recommendation();
    findings.addAll(recommendation == null ? List.of() : recommendation.findings());
    pointless(facts).filter(unused -> to > from && outcome == null).ifPresent(findings::add);
    findings.addAll(advice.risks());
    findings.addAll(to > from || (to == from && rehashes) ? checks : List.of());
    if (pass.displacedKeys > 0 && schemeKnown) {
      findings.add(
          GrowCode.ALREADY_DISPLACED.warning(
              "%s records outside the partition that %s gives at %s. Moves are counted from that one."
                  .formatted(
                      Words.count(pass.displacedKeys, "key", "already has", "already have"),
                      scheme,
                      Words.count(from, "partition")),
              "Run 'kpart audit' first to see why."));
    }

    if (!isTrivial && !rehashes && recommendation == null && pointless(facts).isEmpty()) {
      facts.cheaperCount().ifPresent(count -> findings.add(cheaper(facts, count)));
    }
    findings.addAll(SchemaWording.ofRegistry(facts.keys()));
    findings.addAll(ReadNotes.of(source, "the topic", ""));
    if (outcome != null) {
      OVERTAKEN.forEach(code -> findings.removeIf(code::is));
      findings.addAll(0, outcome.findings());
    }
    findings.sort(Comparator.comparing(Finding::severity));
    GrowthAdvice.Answer answer =
        outcome == null
            ? advice.answer(
                findings,
                schemeIsSure ? scheme : null,
                rehashes ? facts.toScheme() : null,
                isTrivial)
            : outcome.answer(to > from, findings);
    String summary =
        isTrivial
            ? "no record has a key, so nothing moves"
            : pass.keys == 0
                ? Words.percent(facts.expectedShare(to)) + " of all possible keys move"
                : "%s of %s %s (%s)"
                    .formatted(
                        Words.number(pass.movedKeys),
                        Words.count(pass.keys, "key"),
                        pass.movedKeys == 1 ? "moves" : "move",
                        Words.percent((double) pass.movedKeys / pass.keys));
    Duration held = outcome == null ? context.held() : outcome.held();
    GrowthReport report =
        new GrowthReport(
            source.name(),
            summary,
            scheme,
            from,
            to,
            recommendation == null ? null : Integer.valueOf(recommendation.count()),
            source.has(Source.Column.VALUE),
            pass.keys,
            pass.before.totalRecords(),
            pass.movedKeys,
            pass.movedRecords,
            pass.movedToExisting,
            facts.expectedShare(to),
            pass.moves(),
            pass.examples(facts.keys().display()),
            spread(pass.before, pass.keys),
            spread(pass.after, pass.keys),
            pass.matrix(),
            findings,
            answer.steps().stream().map(CharSequence::toString).toList(),
            answer.verdict(),
            answer.cause().toString(),
            outcome != null && outcome.executed(),
            held == null ? null : Double.valueOf(held.toMillis() / 1000.0));
    return new Advised(report, answer);
  }

  private static Finding cheaper(GrowthFacts facts, int count) {
    int from = facts.assumptions().partitions();
    return GrowCode.CHEAPER_COUNT.info(
        "The cheapest count nearby is %s: it moves %s of all possible keys, against %s at %s.%s"
            .formatted(
                count,
                Words.percent(facts.expectedShare(count)),
                Words.percent(facts.expectedShare(facts.to())),
                facts.to(),
                count % from == 0
                    ? " At a multiple of " + from + ", keys move only to the new partitions."
                    : ""),
        null);
  }

  /** Says so if one key keeps the busiest partition at least twice as busy as it should be. */
  private static Optional<Finding> pointless(GrowthFacts facts) {
    Loads before = facts.pass().before;
    return facts.pass().hottest.items().stream()
        .filter(top -> top.records() >= FEWEST_OF_A_HOT_KEY)
        .filter(
            top ->
                before.share(top.records())
                    > Math.max(SkewFacts.HELPS * before.busiestShare(), 2.0 / facts.to()))
        .findFirst()
        .map(
            top ->
                GrowCode.GROWTH_POINTLESS.warning(
                    "Growing will hardly help the busiest partition: key %s alone has %s of the records. The busiest has %s now, and would have %s."
                        .formatted(
                            facts.keys().display().of(top.key()).quoted(),
                            Words.finePercent(before.share(top.records())),
                            Words.finePercent(before.busiestShare()),
                            Words.finePercent(facts.pass().after.busiestShare())),
                    "Use a finer key, or salt this one; 'kpart skew' tries other keys."));
  }

  private static GrowthReport.Spread spread(Loads loads, long keys) {
    return keys == 0
        ? new GrowthReport.Spread(0, 0, List.of())
        : new GrowthReport.Spread(loads.busiestShare(), loads.empty().size(), loads.list());
  }
}
