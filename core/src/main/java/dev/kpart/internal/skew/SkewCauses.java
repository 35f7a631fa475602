package dev.kpart.internal.skew;

import dev.kpart.internal.audit.LoadFacts;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.Loads;
import dev.kpart.internal.table.Tally;
import dev.kpart.internal.table.TopKeys.Top;
import dev.kpart.plan.SkewReport.Cause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Explains the busiest partition. Its excess over the ideal is shared out among the causes that can
 * be measured; what they leave is put down to how the keys happened to hash.
 */
public final class SkewCauses {
  /** Many small keys differ by luck alone. That becomes a finding only from this multiple. */
  private static final double MATERIAL_BY_LUCK = 1.5;

  private static final int FEW_KEYS_A_PARTITION = 20;

  /** A cause, with the number of the busiest partition's records that it accounts for. */
  private record Excess(Cause cause, double records) {}

  /** Why a load counts as even. */
  public enum Evenness {
    NO_RECORDS,
    ONE_PARTITION,
    LUCK_OF_RECORDS,
    IMMATERIAL,
    LUCK_OF_KEYS
  }

  private final SkewPass pass;
  private final ForecastAssumptions assumptions;
  private final Loads load;
  private final int partitions;
  private final int busiest;
  private final long most;
  private final long records;
  private final double ideal;
  private final boolean starved;

  SkewCauses(SkewPass pass, ForecastAssumptions assumptions) {
    this.pass = pass;
    this.assumptions = assumptions;
    load = pass.load;
    partitions = load.partitions();
    busiest = load.busiest();
    most = load.records(busiest);
    records = load.totalRecords();
    ideal = (double) records / partitions;
    starved = !load.empty().isEmpty() && !LoadFacts.mayLeaveEmpty(records, partitions);
  }

  /** Returns at least one cause, the main one first. */
  public List<Cause> list() {
    List<Cause> causes = ofBusiest();
    return assumptions.silent() == null
        ? causes
        : Stream.concat(
                causes.stream().filter(cause -> cause != Cause.EVEN),
                Stream.of(Cause.SILENT_PARTITION))
            .toList();
  }

  private List<Cause> ofBusiest() {
    if (evenness() != Evenness.LUCK_OF_KEYS) {
      return List.of(Cause.EVEN);
    }
    boolean crowded =
        !LoadFacts.isLuck(pass.strayKeys.get(busiest), pass.strayKeys.total(), partitions);
    // Growth accounts for what the partition has beyond what the new count would have given it.
    long older = pass.olderRecords.get(busiest) - pass.olderRecordsOwed.get(busiest);
    List<Excess> causes =
        new ArrayList<>(
            List.of(
                new Excess(Cause.HOT_KEY, (double) hotRecords()),
                new Excess(Cause.NULL_KEYS, aboveOthers(pass.nullRecords)),
                new Excess(Cause.EMPTY_KEY, aboveOthers(pass.emptyRecords)),
                new Excess(Cause.GROWN, (double) (older - misplacedHotRecords())),
                new Excess(
                    Cause.PINNED,
                    crowded ? aboveOthers(pass.strayRecords) - misplacedHotRecords() : 0)));
    double excess = most - ideal;
    causes.removeIf(cause -> cause.records() <= 0 || cause.records() < excess / 4);
    double left = excess - causes.stream().mapToDouble(Excess::records).sum();
    if (causes.isEmpty() || (left > excess / 2 && ofHashing() != Cause.EVEN)) {
      causes.add(new Excess(ofHashing(), left));
    }
    return causes.stream()
        .sorted(Comparator.comparingDouble(Excess::records).reversed())
        .map(Excess::cause)
        .toList();
  }

  /** Returns the reason, if the cause is {@link Cause#EVEN}. */
  public Evenness evenness() {
    if (records == 0 || partitions == 1) {
      return records == 0 ? Evenness.NO_RECORDS : Evenness.ONE_PARTITION;
    }
    if (!starved && LoadFacts.isLuck(most, records, partitions)) {
      return Evenness.LUCK_OF_RECORDS;
    }
    return !starved && most < LoadFacts.MATERIAL * ideal
        ? Evenness.IMMATERIAL
        : Evenness.LUCK_OF_KEYS;
  }

  /** Returns the hot keys of the busiest partition. */
  public List<Top> hotKeys() {
    long keyed = records - pass.nullKeys - pass.emptyKeys;
    long keys = pass.keys - Long.signum(pass.emptyKeys);
    return pass.top.items().stream()
        .filter(top -> top.partition() == busiest && top.key().length() > 0)
        .filter(top -> LoadFacts.isHot(top, keyed, keys, records, partitions))
        .toList();
  }

  /** Returns how many records those have there. */
  public long hotRecords() {
    return hotKeys().stream().mapToLong(Top::recordsThere).sum();
  }

  public boolean isNormalWithoutHotKeys() {
    long rest = most - hotRecords();
    return rest > 0 && rest < LoadFacts.MATERIAL * (records - most) / (partitions - 1);
  }

  public boolean hasManyKeys() {
    return pass.keys >= (long) FEW_KEYS_A_PARTITION * partitions;
  }

  private Cause ofHashing() {
    if (hasManyKeys() && !LoadFacts.isLuck(load.keys(busiest), load.totalKeys(), partitions)) {
      return Cause.COLLIDING_KEYS;
    }
    List<Top> top = pass.top.items();
    boolean lumpy = !top.isEmpty() && top.get(0).records() * (double) FEW_KEYS_A_PARTITION > ideal;
    return !starved && !lumpy && most < MATERIAL_BY_LUCK * ideal ? Cause.EVEN : Cause.FEW_KEYS;
  }

  /** The hot keys' records that the scheme would not put on the busiest partition now. */
  private long misplacedHotRecords() {
    return hotKeys().stream()
        .filter(
            top ->
                !assumptions.schemeKnown() || assumptions.place(top.key(), partitions) != busiest)
        .mapToLong(Top::recordsThere)
        .sum();
  }

  /** How much more the busiest partition has than the others have on average. */
  private double aboveOthers(Tally tally) {
    long here = tally.get(busiest);
    return here - (double) (tally.total() - here) / (partitions - 1);
  }
}
