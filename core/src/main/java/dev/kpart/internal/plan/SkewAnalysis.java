package dev.kpart.internal.plan;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.finePercent;
import static dev.kpart.internal.Words.number;

import dev.kpart.Finding;
import dev.kpart.internal.plan.SkewCauses.Blame;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.SkewReport;
import dev.kpart.plan.SkewReport.Cause;
import dev.kpart.plan.SkewReport.HotKey;
import dev.kpart.plan.SkewReport.WhatIf;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Measures a key table's skew, names its cause and tries other partition counts. */
public final class SkewAnalysis {
  /** A new count helps if it takes the busiest share below this fraction of what it is. */
  private static final double HELPS = 0.7;

  private SkewAnalysis() {}

  /** Makes one pass. With no counts to try, it tries a default list. */
  public static SkewReport run(Shards shards, Basis basis, List<Integer> tried) {
    Source source = shards.source();
    List<Integer> counts =
        tried.isEmpty() ? Counts.startingAt(basis.partitions()) : Counts.checked(tried);
    SkewPass pass = shards.summarize(() -> new SkewPass(basis, counts));

    Loads load = pass.load;
    List<HotKey> hotKeys =
        pass.top.items().stream()
            .map(t -> new HotKey(t.key(), t.records(), load.share(t.records()), t.partition()))
            .toList();
    double floor = hotKeys.isEmpty() ? 0 : hotKeys.get(0).share();
    List<WhatIf> whatIf =
        pass.tried.stream()
            .map(t -> new WhatIf(t.partitions(), t.busiestShare(), t.empty().size()))
            .toList();
    List<Blame> blames = new SkewCauses(pass, basis).find();
    Cause cause = blames.get(0).cause();

    List<Finding> findings = new ArrayList<>(blames.stream().map(Blame::finding).toList());
    advice(cause, load, floor, whatIf).ifPresent(findings::add);
    lastingLuck(cause, pass).ifPresent(findings::add);
    basis.notes().stream()
        .filter(note -> pass.keys > 0 || note.code().startsWith("count"))
        .forEach(findings::add);
    pass.rivals.finding("at other counts").ifPresent(findings::add);
    if (Boolean.TRUE.equals(source.compacted())) {
      findings.add(
          Finding.warning(
              "compacted",
              "The topic is compacted, so these figures count what survived, not the traffic. A hot"
                  + " key may not show.",
              "Read only what has not been cleaned yet, such as --since 10m."));
    }
    findings.addAll(Basis.sourceNotes(source));
    return new SkewReport(
        source.name(),
        summary(load),
        basis.scheme(),
        basis.partitions(),
        basis.observed(),
        source.has(Source.Column.VALUE),
        load.totalRecords(),
        pass.keys,
        pass.nullKeys,
        pass.emptyKeys,
        load.list(),
        load.busiest(),
        load.busiestShare(),
        1.0 / basis.partitions(),
        floor,
        load.empty(),
        cause,
        hotKeys,
        whatIf,
        findings);
  }

  private static String summary(Loads load) {
    return load.totalRecords() == 0
        ? "there are no records"
        : "p%d has %s of %s; the ideal is %s"
            .formatted(
                load.busiest(),
                finePercent(load.busiestShare()),
                count(load.totalRecords(), "record"),
                finePercent(1.0 / load.partitions()));
  }

  private static Optional<Finding> advice(
      Cause cause, Loads load, double floor, List<WhatIf> whatIf) {
    return switch (cause) {
      case EVEN, GROWN -> Optional.empty();
      case PINNED, NULL_KEYS ->
          Optional.of(noHelp("the producer, not a key's hash, chose this partition."));
      case HOT_KEY, EMPTY_KEY, FEW_KEYS, COLLIDING_KEYS ->
          Optional.of(
              floor > HELPS * load.busiestShare()
                  ? noHelp("the hottest key sets a floor of " + finePercent(floor) + ".")
                  : betterCount(load, floor, whatIf));
    };
  }

  private static Finding noHelp(String reason) {
    return Finding.warning("count-will-not-help", "More partitions will not help: " + reason, null);
  }

  private static Finding betterCount(Loads load, double floor, List<WhatIf> whatIf) {
    List<WhatIf> larger =
        whatIf.stream()
            .filter(other -> other.partitions() > load.partitions())
            .sorted(Comparator.comparingInt(WhatIf::partitions))
            .toList();
    for (WhatIf better : larger) {
      if (better.busiestShare() <= HELPS * load.busiestShare()) {
        String trap =
            larger.stream()
                .filter(other -> other.partitions() > better.partitions())
                .filter(other -> other.busiestShare() > 1.1 * better.busiestShare())
                .findFirst()
                .map(
                    w ->
                        " (%d is worse: %s)"
                            .formatted(w.partitions(), finePercent(w.busiestShare())))
                .orElse("");
        return Finding.info(
            "better-count",
            "At %s partitions the busiest would have %s%s. No count goes below %s."
                .formatted(
                    number(better.partitions()),
                    finePercent(better.busiestShare()),
                    trap,
                    finePercent(floor)),
            "Growing moves keys: check first with 'kpart grow --to " + better.partitions() + "'.");
      }
    }
    return Finding.info(
        "no-better-count",
        "None of the counts tried is much better. No count goes below " + finePercent(floor) + ".",
        "Name larger counts with --try.");
  }

  /** Luck with records evens out in time; luck with keys stays for as long as the keys do. */
  private static Optional<Finding> lastingLuck(Cause cause, SkewPass pass) {
    Loads load = pass.load;
    boolean lasting =
        cause == Cause.EVEN
            && pass.keys > 1
            && load.keys(load.busiest()) * load.partitions() >= 1.5 * load.totalKeys();
    return lasting
        ? Optional.of(
            Finding.info(
                "few-keys-seen",
                "If these %s are all there are, this spread will last: a key keeps its partition."
                    .formatted(count(pass.keys, "key")),
                null))
        : Optional.empty();
  }
}
