package dev.kpart.cluster.internal.find;

import dev.kpart.Scheme;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.scan.Extent;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.internal.Progress;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.find.Criteria;
import dev.kpart.internal.find.FindFindings;
import dev.kpart.internal.find.FindReport;
import dev.kpart.internal.find.History;
import dev.kpart.internal.find.NewestRecords;
import dev.kpart.internal.find.Query;
import dev.kpart.internal.find.SearchPlan;
import dev.kpart.internal.records.FieldFilter;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.records.TableSink;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.WriterInference;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds records. It samples the topic first, to learn how keys are spelled and where they may be.
 */
public record Finder(Connection connection, TableOptions options, Progress progress) {
  private static final int SAMPLE_AT_EACH_END = 3_000;
  private static final int LEAST_OF_A_PARTITION = 30;
  private static final int MOST_OF_A_PARTITION = 250;
  private static final int SAMPLE_FETCH_BYTES = 64 << 10;

  /** Finds one key's records. */
  public FindReport find(
      String name,
      Query query,
      List<FieldFilter> where,
      @Nullable Scheme expected,
      ScanRange range) {
    TopicInfo topic = connection.describe(name);
    Extent extent = Extent.of(connection, topic, range);

    Criteria criteria = new Criteria(where, null);
    SearchPlan plan;
    WriterInference writers;
    try (KeyTable sample = new KeyTable(options.withThreads(1))) {
      writers = sampleEnds(topic, extent, sample);
      plan = SearchPlan.of(query, sample, writers);
    }
    History history = new History(plan, options.memoryBytes() / 2);
    Supplier<RecordVisitor> sinks = () -> new MatchSink(plan.matcher(), criteria, history);
    if (plan.partitions().size() == topic.partitions()) {
      writers = scanAll(topic, extent, range, sinks);
    } else {
      scan(
          topic,
          plan.partitions().stream().map(extent.ranges()::get).toList(),
          () -> range.filter(sinks.get()));
    }
    return FindFindings.report(
        history,
        criteria.expecting(writers, expected),
        extent.source(topic, List.of(), connection.notes()));
  }

  /** Finds records by their fields, whatever their keys, and so reads every partition. */
  public FindReport findWhere(
      String name, List<FieldFilter> where, int limit, @Nullable Scheme expected, ScanRange range) {
    NewestRecords found = new NewestRecords(limit, options.memoryBytes() / 2);
    TopicInfo topic = connection.describe(name);
    Extent extent = Extent.of(connection, topic, range);
    Criteria criteria = new Criteria(where, null);
    TopicKeys keys;
    try (KeyTable sample = new KeyTable(options.withThreads(1))) {
      keys = TopicKeys.of(sample, sampleEnds(topic, extent, sample)).andSubject(sample);
    }
    WriterInference writers =
        scanAll(
            topic,
            extent,
            range,
            () ->
                RecordVisitor.only(criteria::matches, record -> found.add(Criteria.found(record))));
    return FindFindings.report(
        found,
        criteria.expecting(writers, expected),
        keys,
        extent.source(topic, List.of(), connection.notes()));
  }

  /** Names the writers from every record, so that what is misplaced here is so in an audit too. */
  private WriterInference scanAll(
      TopicInfo topic, Extent extent, ScanRange range, Supplier<RecordVisitor> visitors) {
    try (KeyTable table = new KeyTable(options.withMemory(options.memoryBytes() / 2))) {
      scan(
          topic,
          extent.ranges(),
          () -> range.filter(new TableSink(table.newSink(), visitors.get())));
      return WriterInference.of(table.seal(extent.source(topic, List.of(), List.of())));
    }
  }

  private void scan(TopicInfo topic, List<OffsetRange> ranges, Supplier<RecordVisitor> visitors) {
    new RangeReader(connection)
        .threads(options.threads())
        .progress(progress)
        .scan(topic, ranges, visitors);
    connection.requireUnchanged(topic);
  }

  /** Each partition count that the topic ever had shows at the start of the partitions it added. */
  private WriterInference sampleEnds(TopicInfo topic, Extent extent, KeyTable sample) {
    List<OffsetRange> ranges = extent.ranges();
    Supplier<RecordVisitor> sinks = () -> new TableSink(sample.newSink());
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
    return WriterInference.of(sample.seal(extent.source(topic, List.of(), List.of())));
  }
}
