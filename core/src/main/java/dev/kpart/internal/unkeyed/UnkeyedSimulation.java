package dev.kpart.internal.unkeyed;

import dev.kpart.plan.UnkeyedReport;
import dev.kpart.plan.UnkeyedReport.Load;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Sends the traffic through its producer's rule, record by record. */
public final class UnkeyedSimulation {
  private UnkeyedSimulation() {}

  public static UnkeyedReport run(Traffic traffic, int timelineLimit) {
    Sender sender = Sender.of(traffic);
    Runs runs = new Runs(timelineLimit);
    long[] load = new long[traffic.partitions()];
    int current = sender.send(0);
    long start = 0;
    load[current]++;
    for (long index = 1; index < traffic.records(); index++) {
      int partition = sender.send(traffic.millisAt(index));
      load[partition]++;
      if (partition != current) {
        runs.add(current, start, index - start, true);
        current = partition;
        start = index;
      }
    }
    runs.add(current, start, traffic.records() - start, false);

    List<Integer> empty =
        IntStream.range(0, load.length).filter(p -> load[p] == 0).boxed().toList();
    double busiestShare = (double) Arrays.stream(load).max().orElseThrow() / traffic.records();
    return new UnkeyedReport(
        traffic.producer().label(),
        traffic.partitions(),
        traffic.records(),
        traffic.recordSize(),
        traffic.rate(),
        traffic.batchSize(),
        traffic.lingerMs(),
        traffic.brokers(),
        traffic.seed(),
        IntStream.range(0, load.length).mapToObj(p -> new Load(p, load[p])).toList(),
        busiestShare,
        empty,
        runs.count(),
        runs.median(),
        runs.longest(),
        sender.batches.opened(),
        runs.timeline(),
        UnkeyedAdvice.findings(traffic, runs, busiestShare, sender.batches.anyFilled()));
  }
}
