package dev.kpart.internal.skew;

import static dev.kpart.internal.Words.count;

import dev.kpart.internal.audit.LoadFacts;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.audit.UnusedPartitions;
import dev.kpart.internal.forecast.Counts;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.Loads;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.SkewReport.WhatIf;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A key table's skew, its causes, and what other partition counts would make of it. */
public record SkewFacts(
    Source source,
    ForecastAssumptions assumptions,
    SkewPass pass,
    SkewCauses causes,
    TopicKeys keys) {
  /** A new count helps if it takes the busiest share below this fraction of what it is. */
  public static final double HELPS = 0.7;

  /** Makes one pass. With no counts to try, it tries a default list. */
  public static SkewFacts of(Shards shards, ForecastAssumptions assumptions, List<Integer> tried) {
    List<Integer> counts =
        tried.isEmpty() ? Counts.startingAt(assumptions.partitions()) : Counts.checked(tried);
    SkewPass pass = shards.summarize(() -> new SkewPass(assumptions, counts));
    return new SkewFacts(
        shards.source(),
        assumptions,
        pass,
        new SkewCauses(pass, assumptions),
        TopicKeys.toShow(shards, assumptions.codec()));
  }

  /** Returns the hottest key's share, below which no count can take the busiest partition. */
  public double floor() {
    return pass.top.items().stream()
        .findFirst()
        .map(top -> pass.load.share(top.records()))
        .orElse(0.0);
  }

  public boolean isNearFloor() {
    return floor() > HELPS * pass.load.busiestShare();
  }

  public List<WhatIf> whatIf() {
    return pass.tried.stream()
        .map(t -> new WhatIf(t.partitions(), t.busiestShare(), t.empty().size()))
        .toList();
  }

  /** Returns the lowest of the larger counts that helps. */
  public Optional<WhatIf> betterCount() {
    return lowestAbove(
        assumptions.partitions(),
        other -> other.busiestShare() <= HELPS * pass.load.busiestShare());
  }

  /** Returns a still larger count that is clearly worse than this one. */
  public Optional<WhatIf> worseCountAbove(WhatIf better) {
    return lowestAbove(
        better.partitions(), other -> other.busiestShare() > 1.1 * better.busiestShare());
  }

  /** Luck with records evens out in time; luck with keys stays for as long as the keys do. */
  public boolean hasUnevenKeys() {
    Loads load = pass.load;
    return pass.keys > 1 && load.keys(load.busiest()) * load.partitions() >= 1.5 * load.totalKeys();
  }

  /** Returns how the records without a key lie, of which there must be some. */
  public UnkeyedSpread unkeyedSpread() {
    return UnkeyedSpread.of(
        pass.unkeyed, assumptions.partitions(), source.has(Source.Column.VALUE));
  }

  /** Returns the partitions that are found empty, if only the lowest are in use. */
  public Optional<UnusedPartitions> unusedHighPartitions() {
    return LoadFacts.unusedPartitions(pass.load::records, assumptions.partitions(), pass.keys)
        .filter(
            unused ->
                assumptions.observed()
                    && unused.onlyTheFirst()
                    && assumptions.earlierCounts().isEmpty());
  }

  private Optional<WhatIf> lowestAbove(int count, Predicate<WhatIf> wanted) {
    return whatIf().stream()
        .filter(other -> other.partitions() > count && wanted.test(other))
        .min(Comparator.comparingInt(WhatIf::partitions));
  }
}
