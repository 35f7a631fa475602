package dev.kpart.cluster.internal.find;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.scan.Extent;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.cluster.internal.scan.StalledTopics;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Progress;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.find.Criteria;
import dev.kpart.internal.find.FindFindings;
import dev.kpart.internal.find.FindReport;
import dev.kpart.internal.find.FoundOrder;
import dev.kpart.internal.find.History;
import dev.kpart.internal.find.NewestRecords;
import dev.kpart.internal.find.Query;
import dev.kpart.internal.find.Search;
import dev.kpart.internal.find.SearchPlan;
import dev.kpart.internal.find.TopicsSearched;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.records.TableSink;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.WriterInference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Finds records. It samples the topic first, to learn how keys are spelled and where they may be.
 */
public record Finder(Connection connection, TableOptions options, Progress progress) {
  private static final int SAMPLE_AT_EACH_END = 3_000;
  private static final int LEAST_OF_A_PARTITION = 30;
  private static final int MOST_OF_A_PARTITION = 250;
  private static final int SAMPLE_FETCH_BYTES = 64 << 10;

  /** Searches each topic that a regular expression matches, and goes on where one fails. */
  public TopicsSearched findInAll(TopicPattern pattern, Supplier<Search> search, ScanRange range) {
    List<String> topics = pattern.topics(connection);
    StalledTopics stalled = new StalledTopics(connection, topics);
    List<FindReport> reports = new ArrayList<>();
    List<Finding> failures = new ArrayList<>();
    for (String topic : topics) {
      try {
        reports.add(stalled.read(topic, name -> find(name, search.get(), range)));
      } catch (IncompleteException | BadInputException e) {
        failures.add(TopicsSearched.unreadable(topic, e));
      }
    }
    return new TopicsSearched(reports, failures);
  }

  public FindReport find(String name, Search search, ScanRange range) {
    TopicInfo topic = connection.describe(name);
    Extent extent = Extent.of(connection, topic, range);
    Criteria criteria = new Criteria(search.where(), null);
    Query query = search.query();
    long memory = options.memoryBytes() / 2;
    try (KeyTable sample = new KeyTable(options.withThreads(1));
        FoundOrder order = new FoundOrder(search.sequence(), options.withMemory(memory / 2))) {
      WriterInference writers = sampleEnds(topic, extent, sample);
      if (query == null) {
        NewestRecords found = new NewestRecords(search.limit(), memory);
        TopicKeys keys = TopicKeys.of(sample, writers).andSubject(sample);
        writers =
            scanAll(
                topic,
                extent,
                range,
                writers,
                () ->
                    RecordVisitor.only(criteria::matches, record -> found.add(order.add(record))));
        return FindFindings.report(
            found,
            criteria.expecting(writers, search.expected()),
            order,
            keys,
            extent.source(topic, List.of(), connection.notes()));
      }
      SearchPlan plan = SearchPlan.of(query, sample, writers);
      History history = new History(plan, memory);
      Supplier<RecordVisitor> sinks = () -> new MatchSink(plan.matcher(), criteria, history, order);
      if (plan.partitions().size() == topic.partitions()) {
        writers = scanAll(topic, extent, range, writers, sinks);
      } else {
        scan(
            topic,
            plan.partitions().stream().map(extent.ranges()::get).toList(),
            () -> range.filter(sinks.get()));
      }
      return FindFindings.report(
          history,
          criteria.expecting(writers, search.expected()),
          order,
          extent.source(topic, List.of(), connection.notes()));
    }
  }

  /** Returns writers by which what is misplaced here is so in an audit too. */
  private WriterInference scanAll(
      TopicInfo topic,
      Extent extent,
      ScanRange range,
      WriterInference atEnds,
      Supplier<RecordVisitor> visitors) {
    // One that alone wrote both ends was there first and is active, whoever wrote between them.
    if (atEnds.rules().size() == 1 && atEnds.sure().size() == 1 && atEnds.unexplainedKeys() == 0) {
      scan(topic, extent.ranges(), () -> range.filter(visitors.get()));
      return atEnds;
    }
    try (KeyTable table = new KeyTable(options.withMemory(options.memoryBytes() / 4))) {
      scan(
          topic,
          extent.ranges(),
          () -> range.filter(new TableSink(table.newPartitionSink(), visitors.get())));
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
