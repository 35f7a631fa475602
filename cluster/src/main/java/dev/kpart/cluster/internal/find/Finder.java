package dev.kpart.cluster.internal.find;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.scan.Extent;
import dev.kpart.cluster.internal.scan.OffsetRange;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.cluster.internal.scan.TableSink;
import dev.kpart.internal.Progress;
import dev.kpart.internal.find.FindReport;
import dev.kpart.internal.find.History;
import dev.kpart.internal.find.Query;
import dev.kpart.internal.find.SearchPlan;
import dev.kpart.internal.findings.FindFindings;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import java.util.List;
import java.util.function.Supplier;

/** Finds one key's records: samples the topic to learn where it can be, then reads only there. */
public record Finder(Connection connection, TableOptions options, Progress progress) {
  private static final int SAMPLE_AT_EACH_END = 3_000;
  private static final int LEAST_OF_A_PARTITION = 30;
  private static final int MOST_OF_A_PARTITION = 250;
  private static final int SAMPLE_FETCH_BYTES = 64 << 10;

  public FindReport find(String name, Query query, ScanRange range) {
    TopicInfo topic = connection.describe(name);
    Extent extent = Extent.of(connection, topic, range);

    SearchPlan plan;
    try (KeyTable sample = new KeyTable(options.withThreads(1))) {
      sampleEnds(topic, extent.ranges(), () -> new TableSink(sample.newSink(), ScanRange.ALL));
      plan = SearchPlan.of(query, sample.seal(extent.source(topic, List.of(), List.of())));
    }
    History history = new History(plan, options.memoryBytes() / 2);
    new RangeReader(connection)
        .threads(options.threads())
        .progress(progress)
        .scan(
            topic,
            plan.partitions().stream().map(extent.ranges()::get).toList(),
            () -> new MatchSink(plan.matcher(), range, history));
    connection.requireUnchanged(topic);
    return FindFindings.report(history, extent.source(topic, List.of(), connection.notes()));
  }

  /** Each partition count that the topic ever had shows at the start of the partitions it added. */
  private void sampleEnds(
      TopicInfo topic, List<OffsetRange> ranges, Supplier<RecordVisitor> sinks) {
    int each =
        Math.max(
            LEAST_OF_A_PARTITION,
            Math.min(MOST_OF_A_PARTITION, SAMPLE_AT_EACH_END / ranges.size()));
    RangeReader reader =
        new RangeReader(connection).threads(1).partitionFetchBytes(SAMPLE_FETCH_BYTES).first(each);
    // By records, not offsets: compaction may have emptied any number of the oldest offsets.
    reader.scan(
        topic, ranges.stream().map(r -> r.oldest(Math.max(0, r.size() - each))).toList(), sinks);
    reader.scan(topic, ranges.stream().map(r -> r.newest(each)).toList(), sinks);
  }
}
