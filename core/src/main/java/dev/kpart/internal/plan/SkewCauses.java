package dev.kpart.internal.plan;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;
import static dev.kpart.internal.Words.percent;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.plan.TopKeys.Top;
import dev.kpart.internal.table.Tally;
import dev.kpart.plan.SkewReport.Cause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Explains the busiest partition. Its excess over the ideal is shared out among the suspects that
 * can be measured; what they leave is put down to how the keys happened to hash.
 */
final class SkewCauses {
  /** Below this multiple of the ideal, skew is not worth acting on, however certain it is. */
  private static final double MATERIAL = 1.25;

  /** Many small keys differ by luck alone. That becomes a finding only from this multiple. */
  private static final double MATERIAL_BY_LUCK = 1.5;

  private static final int FEW_KEYS_A_PARTITION = 20;
  private static final int HOT_TIMES_AVERAGE = 3;

  /** A cause, with the number of the busiest partition's records that it accounts for. */
  record Blame(Cause cause, double records, Finding finding) {}

  private final SkewPass pass;
  private final Basis basis;
  private final Loads load;
  private final int partitions;
  private final int busiest;
  private final long most;
  private final long records;
  private final double ideal;

  SkewCauses(SkewPass pass, Basis basis) {
    this.pass = pass;
    this.basis = basis;
    load = pass.load;
    partitions = load.partitions();
    busiest = load.busiest();
    most = load.records(busiest);
    records = load.totalRecords();
    ideal = (double) records / partitions;
  }

  /** Returns at least one cause, the main one first. */
  List<Blame> find() {
    if (records == 0) {
      return List.of(even("There are no records to weigh."));
    }
    if (partitions == 1) {
      return List.of(even("A single partition takes everything."));
    }
    boolean starved = !load.empty().isEmpty() && !Chance.explainsEmpty(records, partitions);
    if (!starved && Chance.explainsFullest(most, records, partitions)) {
      return List.of(
          even(
              "The load is even to within chance, for %s over %s."
                  .formatted(count(records, "record"), count(partitions, "partition"))));
    }
    if (!starved && most < MATERIAL * ideal) {
      return List.of(
          even("No partition is a quarter above the ideal: too little to be worth acting on."));
    }
    List<Top> hot = hotKeys();
    List<Blame> blames = new ArrayList<>(List.of(nullKeys(), emptyKey(), grown(hot), pinned(hot)));
    if (!hot.isEmpty()) {
      blames.add(0, hotKey(hot));
    }
    double excess = most - ideal;
    blames.removeIf(blame -> blame.records() <= 0 || blame.records() < excess / 4);
    double left = excess - blames.stream().mapToDouble(Blame::records).sum();
    if (blames.isEmpty() || left > excess / 2) {
      Blame luck = placement(left, starved);
      if (blames.isEmpty() || luck.cause() != Cause.EVEN) {
        blames.add(luck);
      }
    }
    blames.sort(Comparator.comparingDouble(Blame::records).reversed());
    return blames;
  }

  /** The keys that weigh on the busiest partition and far outweigh the average other key. */
  private List<Top> hotKeys() {
    long keyed = records - pass.nullKeys - pass.emptyKeys;
    long otherKeys = pass.keys - 1 - Long.signum(pass.emptyKeys);
    return pass.top.items().stream()
        .filter(top -> top.partition() == busiest && top.key().length() > 0)
        .filter(top -> top.recordsThere() >= most / 10.0)
        .filter(
            top ->
                (double) top.recordsThere() * otherKeys
                    >= (double) HOT_TIMES_AVERAGE * (keyed - top.records()))
        .filter(top -> otherKeys > 0 || top.recordsThere() > top.records() / 2)
        .toList();
  }

  private Blame hotKey(List<Top> hot) {
    long there = hot.stream().mapToLong(Top::recordsThere).sum();
    long all = hot.stream().mapToLong(Top::records).sum();
    boolean one = hot.size() == 1;
    double othersAverage = (double) (records - most) / (partitions - 1);
    boolean restNormal = most > there && most - there < MATERIAL * othersAverage;
    return blame(
        Cause.HOT_KEY,
        (double) there,
        "Hot %s %s: %s of all records, %s of p%d.%s"
            .formatted(
                one ? "key" : "keys",
                Words.list(hot.stream().map(top -> top.key().quoted()).toList(), 3),
                percent(load.share(all)),
                percent((double) there / most),
                busiest,
                restNormal
                    ? " Without " + (one ? "it" : "them") + " that partition is normal."
                    : ""),
        "Use a finer key, or salt "
            + (one ? "this one" : "these")
            + "; a salted key's records lose their order.");
  }

  private Blame nullKeys() {
    long here = pass.nullRecords.get(busiest);
    return blame(
        Cause.NULL_KEYS,
        aboveOthers(pass.nullRecords),
        "%s no key, and %s of them are on p%d."
            .formatted(count(pass.nullKeys, "record", "has", "have"), number(here), busiest),
        "Java producers stay on one partition for about batch.size bytes, which evens out with"
            + " volume ('kpart unkeyed' shows how fast). librdkafka's murmur2, consistent and fnv1a"
            + " partitioners send every null key to one partition: use their _random forms.");
  }

  private Blame emptyKey() {
    return blame(
        Cause.EMPTY_KEY,
        aboveOthers(pass.emptyRecords),
        "%s an empty key, and %s of them are on p%d. Most clients hash it like any other key."
            .formatted(
                count(pass.emptyKeys, "record", "has", "have"),
                number(pass.emptyRecords.get(busiest)),
                busiest),
        "Send null, not an empty string, when a record has no key.");
  }

  /** Growth accounts for what the partition has beyond what the new count would have given it. */
  private Blame grown(List<Top> hot) {
    long older = pass.olderRecords.get(busiest);
    return blame(
        Cause.GROWN,
        (double) (older - pass.olderRecordsOwed.get(busiest) - awayFromHome(hot)),
        "The topic has grown: %s on p%d date from when it had %s partitions."
            .formatted(count(older, "record"), busiest, Words.list(basis.earlierCounts())),
        "This fades as retention removes the older records. --since shows recent traffic alone.");
  }

  private Blame pinned(List<Top> hot) {
    long keys = pass.strayKeys.get(busiest);
    boolean crowded = !Chance.explainsFullest(keys, pass.strayKeys.total(), partitions);
    return blame(
        Cause.PINNED,
        crowded ? aboveOthers(pass.strayRecords) - awayFromHome(hot) : 0,
        (basis.schemeKnown()
                ? "p%d holds %s that %s puts elsewhere"
                    .formatted(busiest, count(keys, "key"), basis.scheme())
                : "p%d holds %s of the %s, far more than a hash would give it"
                    .formatted(busiest, number(keys), count(pass.keys, "key")))
            + ": a producer names the partition or has its own partitioner"
            + (busiest == 0 ? ", or the topic once had a single partition." : "."),
        "Find the producer that sets a partition, and let the key decide. 'kpart audit' tells"
            + " when it wrote and which keys are split.");
  }

  private Blame placement(double left, boolean starved) {
    long keysHere = load.keys(busiest);
    boolean manyKeys = pass.keys >= (long) FEW_KEYS_A_PARTITION * partitions;
    if (manyKeys && !Chance.explainsFullest(keysHere, load.totalKeys(), partitions)) {
      return blame(
          Cause.COLLIDING_KEYS,
          left,
          "%s of the %s land on p%d, far more than a good hash would put there."
              .formatted(number(keysHere), count(pass.keys, "key"), busiest),
          "Try other counts, or another scheme for a new topic.");
    }
    List<Top> top = pass.top.items();
    boolean lumpy = !top.isEmpty() && top.get(0).records() * (double) FEW_KEYS_A_PARTITION > ideal;
    if (!starved && !lumpy && most < MATERIAL_BY_LUCK * ideal) {
      return even(
          "The load is even to within chance, for %s over %s."
              .formatted(count(pass.keys, "key"), count(partitions, "partition")));
    }
    int empty = load.empty().size();
    String seen =
        manyKeys
            ? "Too few of the %s carry the traffic for it to average out over %s"
                .formatted(count(pass.keys, "key"), count(partitions, "partition"))
            : "Only %s for %s".formatted(count(pass.keys, "key"), count(partitions, "partition"))
                + (keysHere > 1 ? ", and %s share p%d".formatted(number(keysHere), busiest) : "");
    return blame(
        Cause.FEW_KEYS,
        left,
        seen + (empty > 0 ? "; " + count(empty, "partition", "is", "are") + " empty." : "."),
        "Use a key with more distinct values, or a count at which these keys fall better.");
  }

  /** The hot keys' records that the scheme would not put on the busiest partition now. */
  private long awayFromHome(List<Top> hot) {
    return hot.stream()
        .filter(top -> !basis.schemeKnown() || basis.place(top.key(), partitions) != busiest)
        .mapToLong(Top::recordsThere)
        .sum();
  }

  /** How much more the busiest partition has than the others have on average. */
  private double aboveOthers(Tally tally) {
    long here = tally.get(busiest);
    return here - (double) (tally.total() - here) / (partitions - 1);
  }

  private static Blame even(String message) {
    return new Blame(Cause.EVEN, 0, Finding.info("even", message, null));
  }

  private static Blame blame(Cause cause, double records, String message, @Nullable String fix) {
    return new Blame(cause, records, Finding.warning(Words.of(cause), message, fix));
  }
}
