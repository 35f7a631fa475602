package dev.kpart.internal.capacity;

import dev.kpart.Finding;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.forecast.ExpectedMoves;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.report.FindingProse;
import dev.kpart.internal.skew.SkewCode;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.SkewReport;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The count that a topic should have; never less than it has. The findings show the arithmetic. */
public record Recommendation(int count, List<Finding> findings) {
  /** A consumer needs speed to spare, to catch up after a pause and for the traffic to grow. */
  private static final double HEADROOM = 1.5;

  /** Even leaders are worth moving this share of the keys more. */
  private static final double EVEN_LEADERS = 0.05;

  private static final double[] STEPS = {1, 1.15, 1.3, 1.5, 2, 2.5, 3, 4, 6, 8};

  /** Tries counts on the real keys, in one pass. */
  public static Recommendation of(
      Shards keys, ForecastAssumptions assumptions, TopicTraffic traffic, ConsumerRate rate) {
    Peak peak = traffic.peak();
    if (peak == null) {
      throw new BadInputException(
          Prose.of(
              "No count can be recommended. %s",
              FindingProse.of(traffic.doubt().orElseThrow()).joined()));
    }
    double consumers = peak.recordsPerSecond() * HEADROOM / rate.perSecond();
    if (consumers > Checks.MAX_PARTITIONS) {
      throw new BadInputException(
          "That rate would need more than %s partitions; it is in records a second."
              .formatted(Words.number(Checks.MAX_PARTITIONS)));
    }
    int from = assumptions.partitions();
    int brokers = Math.max(1, traffic.leadership().brokers().size());
    int needed = (int) Math.ceil(consumers);
    SkewFacts skew = SkewFacts.of(keys, assumptions, candidates(from, needed, brokers));
    List<SkewReport.WhatIf> tried = skew.whatIf();
    boolean hasKeys = skew.pass().keys > 0;
    double best = tried.stream().mapToDouble(SkewReport.WhatIf::busiestShare).min().orElseThrow();
    boolean isEnough = best * consumers <= 1;
    // Where no count is enough, one will do that serves the other keys and is not clearly bettered.
    double forOthers = Math.min((1 - skew.floor()) * consumers, (double) skew.pass().keys);
    List<SkewReport.WhatIf> fitting =
        tried.stream()
            .filter(
                one ->
                    isEnough
                        ? one.busiestShare() * consumers <= 1
                        : one.busiestShare() == best
                            || (one.partitions() >= forOthers
                                && SkewFacts.HELPS * one.busiestShare() < best))
            .toList();
    int least = fitting.get(0).partitions();
    SkewReport.WhatIf chosen =
        Collections.min(
            fitting.stream()
                .filter(one -> one.partitions() <= Math.max(1.5 * least, 2.0 * from))
                .toList(),
            Comparator.comparingDouble(
                one ->
                    one.partitions() == from
                        ? -1
                        : (hasKeys
                                ? ExpectedMoves.share(assumptions.scheme(), from, one.partitions())
                                : 0)
                            + (one.partitions() % brokers == 0 ? 0 : EVEN_LEADERS)));
    int count = chosen.partitions();
    double busiest = chosen.busiestShare() * peak.recordsPerSecond();

    List<String> lines = new ArrayList<>();
    lines.add(
        count == from
            ? "Keep "
                + Words.count(from, "partition")
                + (isEnough ? "." : ", since more would hardly help.")
            : (rate.isLowerBound() && isEnough ? "It needs at most " : "Grow to ")
                + Words.count(count, "partition")
                + (isEnough ? "." : ", which relieves all but the busiest keys."));
    lines.add(
        "Peak: %s records a second, in the minute from %s."
            .formatted(Words.rate(peak.recordsPerSecond()), Words.time(peak.at())));
    lines.add(
        "One consumer: %s%s a second, %s."
            .formatted(
                rate.isLowerBound() ? "at least " : "",
                Words.rate(rate.perSecond()),
                rate.group() == null ? "as given" : "measured in group " + rate.group()));
    lines.add(
        "With headroom: %s x %s / %s, rounded up, is %s."
            .formatted(
                Words.rate(peak.recordsPerSecond()),
                HEADROOM,
                Words.rate(rate.perSecond()),
                Words.count(needed, "consumer")));
    lines.add(
        "Balance: at %s, the busiest partition gets %s of the records, or %s a second at the peak; the headroom allows %s."
            .formatted(
                count,
                Words.finePercent(chosen.busiestShare()),
                Words.rate(busiest),
                Words.rate(rate.perSecond() / HEADROOM)));
    lines.add(
        "Brokers: %s can%s be shared evenly among %s."
            .formatted(count, count % brokers == 0 ? "" : "not", Words.count(brokers, "broker")));
    if (count > from && hasKeys) {
      lines.add(
          "Moves: %s of all possible keys%s."
              .formatted(
                  Words.percent(ExpectedMoves.share(assumptions.scheme(), from, count)),
                  least == count
                      ? ""
                      : "; %s would do too, and moves %s"
                          .formatted(
                              least,
                              Words.percent(
                                  ExpectedMoves.share(assumptions.scheme(), from, least)))));
    }
    List<Finding> findings = new ArrayList<>();
    findings.add(CapacityCode.RECOMMENDED_COUNT.info(String.join("\n", lines), null).about(count));
    if (!isEnough) {
      findings.add(
          CapacityCode.NO_COUNT_ENOUGH.warning(
              "No count up to %s leaves that headroom. The hottest key alone has %s of the records, or %s a second at the peak."
                  .formatted(
                      tried.get(tried.size() - 1).partitions(),
                      Words.finePercent(skew.floor()),
                      Words.rate(skew.floor() * peak.recordsPerSecond())),
              "Make the consumers faster, or use a finer key."));
    }
    findings.addAll(doubts(keys.source(), traffic, rate));
    return new Recommendation(count, findings);
  }

  private static List<Finding> doubts(Source source, TopicTraffic traffic, ConsumerRate rate) {
    List<Finding> doubts = new ArrayList<>(traffic.doubt().stream().toList());
    if (rate.isLowerBound()) {
      doubts.add(
          CapacityCode.RATE_LOWER_BOUND.warning(
              "Group %s keeps up, or also reads other topics, so its rate is only a lower bound of its speed. Fewer partitions may well do."
                  .formatted(rate.group()),
              Prose.of(
                  "Measure it while it works off a backlog, or %s.",
                  Flag.CONSUMER_RATE.after("give"))));
    }
    if (Boolean.TRUE.equals(source.compacted())) {
      doubts.add(
          SkewCode.PEAK_UNSURE.warning(
              "Compaction has removed records, so the real peak and the hottest key may be larger.",
              Prose.of(
                  "Read only what has not been cleaned yet, such as %s.", Flag.SINCE.to("10m"))));
    }
    return doubts;
  }

  /** Today's count, and ever larger ones that are multiples of it, of the brokers, or of both. */
  private static List<Integer> candidates(int from, int needed, int brokers) {
    int both =
        from / BigInteger.valueOf(from).gcd(BigInteger.valueOf(brokers)).intValue() * brokers;
    Set<Integer> counts = new TreeSet<>(List.of(from, Math.min(Checks.MAX_PARTITIONS, 2 * from)));
    for (double step : STEPS) {
      for (int unit : new int[] {from, brokers, both}) {
        counts.add(
            (int)
                Math.min(
                    Checks.MAX_PARTITIONS,
                    unit * Math.ceil(step * Math.max(needed, from + 1) / unit)));
      }
    }
    return List.copyOf(counts);
  }
}
