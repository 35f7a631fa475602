package dev.kpart.internal.capacity;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.skew.SkewCode;
import dev.kpart.plan.SkewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What only a live topic shows of its load. The peak is null if it cannot be told. */
public record TopicTraffic(@Nullable Peak peak, Leadership leadership) {
  /** Returns the report with the peak and the brokers. */
  public SkewReport addTo(SkewReport skew) {
    List<SkewReport.Broker> brokers = leadership.load(skew.load());
    List<Finding> findings = new ArrayList<>(skew.findings());
    Optional<Finding> leaders =
        leadership.finding(brokers, skew.records() > 0 && skew.cause() == SkewReport.Cause.EVEN);
    leaders.ifPresent(finding -> findings.add(1, finding));
    if (skew.records() > 0) {
      doubt().ifPresent(findings::add);
    }
    return new SkewReport(
        skew.source(),
        skew.summary() + (leaders.isPresent() ? "; the leaders are uneven" : ""),
        skew.scheme(),
        skew.partitions(),
        skew.observed(),
        skew.valuesCounted(),
        skew.records(),
        skew.keys(),
        skew.nullKeys(),
        skew.emptyKeys(),
        skew.load(),
        skew.busiestPartition(),
        skew.busiestShare(),
        skew.idealShare(),
        skew.floorShare(),
        skew.emptyPartitions(),
        skew.cause(),
        skew.hotKeys(),
        skew.whatIf(),
        peak == null ? null : Double.valueOf(peak.recordsPerSecond()),
        peak == null ? null : Double.valueOf(peak.bytesPerSecond()),
        peak == null ? null : peak.at(),
        brokers,
        findings);
  }

  /** Says why the peak is not known, or may be too low. */
  Optional<Finding> doubt() {
    if (peak == null) {
      return Optional.of(
          SkewCode.PEAK_UNSURE.info(
              "The busiest minute cannot be told: no record with a timestamp was read, or they span"
                  + " years.",
              Prose.of("Choose a time with traffic by %s.", Flag.SINCE)));
    }
    return peak.isShort()
        ? Optional.of(
            SkewCode.PEAK_UNSURE.info(
                "The records span less than a minute, so a whole minute of such traffic would have"
                    + " a higher peak.",
                null))
        : Optional.empty();
  }
}
