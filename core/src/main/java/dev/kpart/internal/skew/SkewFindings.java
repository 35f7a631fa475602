package dev.kpart.internal.skew;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.finePercent;
import static dev.kpart.internal.Words.number;
import static dev.kpart.internal.Words.percent;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.Fact;
import dev.kpart.internal.audit.PartlyHashed;
import dev.kpart.internal.audit.PlaceholderKeys;
import dev.kpart.internal.audit.SchemaWording;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.ForecastNotes;
import dev.kpart.internal.forecast.Loads;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.OddKeys;
import dev.kpart.internal.report.ReadNotes;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TopKeys;
import dev.kpart.plan.SkewReport;
import dev.kpart.plan.SkewReport.Cause;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Words a topic's skew: its causes, and whether another count would help. */
public final class SkewFindings {
  private static final String FEW_HASHED_PARTS =
      ", because the part of them that is hashed has few distinct values.";

  private final SkewFacts facts;
  private final SkewPass pass;
  private final Loads load;
  private final int busiest;
  private final UnaryOperator<Key> shown;

  private SkewFindings(SkewFacts facts, UnaryOperator<Key> shown) {
    this.shown = shown;
    this.facts = facts;
    this.pass = facts.pass();
    this.load = pass.load;
    this.busiest = load.busiest();
  }

  public static SkewReport report(SkewFacts facts) {
    return report(facts, facts.keys().display()::of);
  }

  /** The same, where a key is shown as something else than its bytes, such as what was typed. */
  public static SkewReport report(SkewFacts facts, UnaryOperator<Key> shown) {
    return new SkewFindings(facts, shown).report();
  }

  private SkewReport report() {
    Source source = facts.source();
    ForecastAssumptions assumptions = facts.assumptions();
    List<Cause> causes = facts.causes().list();
    List<Finding> findings = new ArrayList<>(causes.stream().map(this::of).toList());
    if (assumptions.codec() instanceof KeyLayout layout) {
      findings.add(
          new PartlyHashed(layout, load.partitions() - load.empty().size(), load.partitions())
              .finding());
    } else {
      facts.unusedHighPartitions().map(Fact::finding).ifPresent(findings::add);
    }

    advice(causes.get(0)).ifPresent(findings::add);
    findings.addAll(ForecastNotes.ofCount(assumptions, source));
    findings.addAll(pass.keys > 0 ? ForecastNotes.ofScheme(assumptions) : List.of());
    findings.addAll(
        ForecastNotes.ofRivals(pass.rivals.parted(), assumptions.scheme(), "at other counts"));
    if (Boolean.TRUE.equals(source.compacted())) {
      findings.add(
          AuditCode.COMPACTED.warning(
              "The topic is compacted, so these figures count what survived, not the traffic. A hot"
                  + " key may not show.",
              Prose.of(
                  "Read only what has not been cleaned yet, such as %s.", Flag.SINCE.to("10m"))));
    }
    findings.addAll(SchemaWording.ofRegistry(facts.keys()));
    findings.addAll(ReadNotes.of(source, "the topic", ""));
    String summary =
        load.totalRecords() == 0
            ? "there are no records"
            : "p%s has %s of %s; the ideal is %s"
                .formatted(
                    busiest,
                    finePercent(load.busiestShare()),
                    count(load.totalRecords(), "record"),
                    finePercent(1.0 / load.partitions()));
    return new SkewReport(
        source.name(),
        summary,
        assumptions.scheme(),
        assumptions.partitions(),
        assumptions.observed(),
        source.has(Source.Column.VALUE),
        load.totalRecords(),
        pass.keys,
        pass.nullKeys,
        pass.emptyKeys,
        load.list(),
        busiest,
        load.busiestShare(),
        1.0 / assumptions.partitions(),
        facts.floor(),
        load.empty(),
        causes.get(0),
        pass.top.items().stream()
            .map(
                t ->
                    new SkewReport.HotKey(
                        shown.apply(t.key()),
                        t.records(),
                        load.share(t.records()),
                        t.partition(),
                        t.partitions()))
            .toList(),
        facts.whatIf(),
        null,
        null,
        null,
        List.of(),
        findings);
  }

  private Finding of(Cause cause) {
    return switch (cause) {
      case EVEN -> SkewCode.EVEN.info(even(), null);
      case HOT_KEY -> hotKey();
      case SILENT_PARTITION -> Objects.requireNonNull(facts.assumptions().silent()).finding();
      case NULL_KEYS ->
          UnkeyedFindings.of(
              facts.unkeyedSpread(),
              "%s no key, and %s of them are on p%s."
                  .formatted(
                      count(pass.nullKeys, "record", "has", "have"),
                      number(pass.nullRecords.get(busiest)),
                      busiest));
      case EMPTY_KEY ->
          SkewCode.EMPTY_KEY.warning(
              "%s an empty key, and %s of them are on p%s. Most clients hash it like any other key."
                  .formatted(
                      count(pass.emptyKeys, "record", "has", "have"),
                      number(pass.emptyRecords.get(busiest)),
                      busiest),
              "Send null, not an empty string, when a record has no key.");
      case GROWN ->
          AuditCode.GROWN.warning(
              "The topic has grown, or is a mirror of a narrower one: %s on p%s date from when it had %s."
                  .formatted(
                      count(pass.olderRecords.get(busiest), "record"),
                      busiest,
                      Words.partitionCounts(facts.assumptions().earlierCounts())),
              Prose.of(
                  "After a growth this fades as retention removes the older records, and %s shows"
                      + " recent traffic alone. A mirror keeps its source's partition numbers, so"
                      + " there it lasts.",
                  Flag.SINCE));
      case PINNED -> pinned();
      case COLLIDING_KEYS -> collidingKeys();
      case FEW_KEYS -> fewKeys();
    };
  }

  private String even() {
    String byLuck =
        "The load is even to within chance, for %s over "
            + count(load.partitions(), "partition")
            + ".";
    return switch (facts.causes().evenness()) {
      case NO_RECORDS -> "There are no records to weigh.";
      case ONE_PARTITION -> "A single partition takes everything.";
      case LUCK_OF_RECORDS -> byLuck.formatted(count(load.totalRecords(), "record"));
      case IMMATERIAL ->
          "No partition is a quarter above the ideal: too little to be worth acting on.";
      case LUCK_OF_KEYS -> byLuck.formatted(count(pass.keys, "key"));
    };
  }

  private Finding hotKey() {
    List<TopKeys.Top> hot = facts.causes().hotKeys();
    if (hot.stream().allMatch(top -> OddKeys.isPlaceholder(top.key()))) {
      return new PlaceholderKeys(hot, load.totalRecords()).finding();
    }
    boolean one = hot.size() == 1;
    return AuditCode.HOT_KEY
        .warning(
            "Hot %s %s: %s of all records, %s of p%s.%s"
                .formatted(
                    one ? "key" : "keys",
                    Words.list(
                        hot.stream().map(top -> shown.apply(top.key()).quoted()).toList(), 3),
                    percent(load.share(hot.stream().mapToLong(TopKeys.Top::records).sum())),
                    percent((double) facts.causes().hotRecords() / load.records(busiest)),
                    busiest,
                    facts.causes().isNormalWithoutHotKeys()
                        ? " Without " + (one ? "it" : "them") + " that partition is normal."
                        : ""),
            "Use a finer key, or salt "
                + (one ? "this one" : "these")
                + "; a salted key's records lose their order.")
        .about(hot.get(0).key());
  }

  private Finding pinned() {
    long keys = pass.strayKeys.get(busiest);
    String seen =
        facts.assumptions().schemeKnown()
            ? "p%s holds %s that %s puts elsewhere"
                .formatted(busiest, count(keys, "key"), facts.assumptions().scheme())
            : "p%s holds %s of the %s, far more than a hash would give it"
                .formatted(busiest, number(keys), count(pass.keys, "key"));
    return SkewCode.PINNED
        .warning(
            seen
                + ": a producer names the partition or has its own partitioner"
                + (busiest == 0 ? ", or the topic once had a single partition." : "."),
            "Find the producer that sets a partition, and let the key decide. 'kpart audit' tells"
                + " when it wrote and which keys are split.")
        .about(busiest);
  }

  private String onBusiest() {
    return "%s of the %s land on p%s"
        .formatted(number(load.keys(busiest)), count(pass.keys, "key"), busiest);
  }

  private Finding collidingKeys() {
    return facts.assumptions().codec() instanceof KeyLayout
        ? SkewCode.COLLIDING_KEYS.warning(onBusiest() + FEW_HASHED_PARTS, null)
        : SkewCode.COLLIDING_KEYS.warning(
            onBusiest() + ", far more than a good hash would put there.",
            facts.isNearFloor() ? null : "Try other counts, or another scheme for a new topic.");
  }

  private Finding fewKeys() {
    if (facts.assumptions().codec() instanceof KeyLayout) {
      return SkewCode.FEW_KEYS.warning(onBusiest() + FEW_HASHED_PARTS, null);
    }
    String keys = count(pass.keys, "key");
    String partitions = count(load.partitions(), "partition");
    int empty = load.empty().size();
    String seen =
        facts.causes().hasManyKeys()
            ? "Too few of the %s carry the traffic for it to average out over %s"
                .formatted(keys, partitions)
            : "Only %s for %s".formatted(keys, partitions)
                + (load.keys(busiest) > 1
                    ? ", and %s share p%s".formatted(number(load.keys(busiest)), busiest)
                    : "");
    return SkewCode.FEW_KEYS.warning(
        seen + (empty > 0 ? "; " + count(empty, "partition", "is", "are") + " empty." : "."),
        "Use a key with more distinct values"
            + (facts.isNearFloor() ? "." : ", or a count at which these keys fall better."));
  }

  private Optional<Finding> advice(Cause cause) {
    return switch (cause) {
      case GROWN, SILENT_PARTITION -> Optional.empty();
      case EVEN ->
          Optional.of(
                  SkewCode.FEW_KEYS_SEEN.info(
                      "If these %s are all there are, this spread will last: a key keeps its partition."
                          .formatted(count(pass.keys, "key")),
                      null))
              .filter(note -> facts.hasUnevenKeys());
      case PINNED, NULL_KEYS ->
          Optional.of(noHelp("the producer, not a key's hash, chose this partition."));
      case HOT_KEY, EMPTY_KEY, FEW_KEYS, COLLIDING_KEYS ->
          Optional.of(
              facts.isNearFloor()
                  ? noHelp("the hottest key sets a floor of " + finePercent(facts.floor()) + ".")
                  : betterCount());
    };
  }

  private static Finding noHelp(String reason) {
    return SkewCode.COUNT_WILL_NOT_HELP.warning("More partitions will not help: " + reason, null);
  }

  private Finding betterCount() {
    String floor = "No count goes below " + finePercent(facts.floor()) + ".";
    SkewReport.WhatIf better = facts.betterCount().orElse(null);
    if (better == null) {
      return SkewCode.NO_BETTER_COUNT.info(
          "None of the counts tried is much better. " + floor,
          Prose.of("Name larger counts with %s.", Flag.TRY));
    }
    String worse =
        facts
            .worseCountAbove(better)
            .map(w -> " (%s is worse: %s)".formatted(w.partitions(), finePercent(w.busiestShare())))
            .orElse("");
    return SkewCode.BETTER_COUNT.info(
        "At %s partitions the busiest would have %s%s. %s"
            .formatted(
                number(better.partitions()), finePercent(better.busiestShare()), worse, floor),
        Prose.of(
            "Growing moves keys: check first with '%s'.",
            NextStep.run("grow").with(Flag.TO, better.partitions())));
  }
}
