package dev.kpart.cluster.internal.migrate.plan;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.Step;
import dev.kpart.cluster.internal.migrate.copy.CopiedOffsetsCheck;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.order.Histories;
import dev.kpart.cluster.internal.migrate.order.LateArrivals;
import dev.kpart.cluster.internal.migrate.order.SplitKeys;
import dev.kpart.cluster.internal.migrate.order.Wait;
import dev.kpart.cluster.internal.migrate.rekey.Rekeyer;
import dev.kpart.cluster.internal.migrate.rekey.UnkeyableRecords;
import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.records.TableSink;
import dev.kpart.internal.spill.PartitionSpools;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Reads the part of the source that is not yet copied: once for its keys, and, if some are split,
 * once more for their histories. It also sees the records that an open transaction hides, since a
 * record must wait for those too.
 */
public final class Survey {
  /** How far ahead of this machine's a producer's clock may be. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

  /** Below what a broker accepts in one request by default. */
  private static final int LARGEST_RECORD = 60 << 20;

  private final Context context;
  private final RunStart runStart;
  private final SourceEnds horizon;
  private final Doubts doubts;
  private final Rekeyer rekeyer;
  private final UnkeyableRecords unkeyable;
  private final Totals totals;
  private final SchemaIds schemaIds = new SchemaIds();
  private final SurveyedOffsets surveyedOffsets;

  /** Prepares to read up to the horizon. Only a precopy looks past its open transactions. */
  public Survey(
      Context context, RunStart runStart, SourceEnds horizon, Doubts doubts, Rekeyer rekeyer) {
    this.rekeyer = rekeyer;
    this.unkeyable = new UnkeyableRecords(rekeyer);
    this.context = context;
    this.runStart = runStart;
    this.horizon = horizon;
    this.doubts = doubts;
    this.totals = new Totals(runStart.source().partitions());
    // Compaction may take a record at any time, so such a source has nothing to be held to.
    boolean compacted = runStart.source().isCompacted();
    long[] from = runStart.from();
    this.surveyedOffsets =
        new SurveyedOffsets(
            context.spillDirectory(), from, compacted ? from : runStart.ends().committed());
  }

  public CopiedOffsetsCheck offsetsCheck() {
    return surveyedOffsets.check(runStart.source().name());
  }

  /** Refuses schema ids that the target's registry would misread, and returns any warning. */
  public List<Finding> checkSchemaIds() {
    return schemaIds.check(context.request(), totals.records);
  }

  public Totals totals() {
    return totals;
  }

  public long[] ends() {
    return context.request().precopy() ? horizon.written() : horizon.committed();
  }

  /** Fills and seals the table, and calls the check between fetches. */
  public void readKeys(KeyTable table, Runnable check) {
    State saved = runStart.saved();
    LateArrivals late = saved == null ? null : new LateArrivals(saved, doubts);
    read(
        Step.SURVEYING,
        runStart.from(),
        ends(),
        check,
        () -> {
          TableSink rows = new TableSink(table.newSink());
          Totals own = new Totals(runStart.source().partitions());
          SurveyedOffsets.Recorder offsets = surveyedOffsets.new Recorder();
          return new RecordVisitor() {
            @Override
            public void accept(RecordView record) {

              own.add(record);
              if (context.request().otherCluster()) {
                schemaIds.add(record);
              }
              offsets.add(record.partition, record.offset);
              if (late != null) {
                late.check(record);
              }
              rows.accept(record);
            }

            @Override
            public void close() {
              totals.add(own);
              offsets.close();
              rows.close();
            }
          };
        });
    TopicInfo source = runStart.source();
    unkeyable.requireNone(source.name());
    table.seal(Source.topic(source.name(), source.partitions(), runStart.groupOffsets()));
    if (totals.largestRecord > LARGEST_RECORD) {
      throw new BadInputException(
          "%s has a record of %s, and the most that can be copied is %s; delete it first."
              .formatted(
                  source.name(), Words.bytes(totals.largestRecord), Words.bytes(LARGEST_RECORD)));
    }
  }

  /** Works out which records must wait for which. */
  public PartitionSpools<Wait> order(SplitKeys split, Placer sourcePlacer) {
    if (split.count() == 0) {
      return PartitionSpools.none();
    }
    Histories histories = new Histories(context.spillDirectory(), sourcePlacer.partitions());
    read(
        Step.ORDERING,
        split.from(),
        split.to(),
        () -> {},
        () ->
            record -> {
              Key key = record.key();
              int partition = record.partition;
              if (key == null || !split.mayContain(key.bytes())) {
                histories.pass(partition, record.time);
              } else {

                histories.add(
                    key, partition, record.offset, record.time, sourcePlacer.isHome(record));
              }
            });
    return histories.finish(System.currentTimeMillis() + CLOCK_SKEW.toMillis(), doubts::add);
  }

  private void read(
      Step step, long[] from, long[] to, Runnable check, Supplier<RecordVisitor> sinks) {
    TopicInfo topic = runStart.source();
    step.start(context.progress(), Offsets.between(from, to));
    long[] committed = Offsets.min(to, horizon.committed());
    context
        .sourceReader(check)
        .scan(
            topic,
            OffsetRange.between(topic, from, committed),
            () -> rekeyer.visitor(sinks.get(), unkeyable::add));
    // These may yet be aborted, so one that gets no key is no reason to refuse.
    context
        .sourceReader(check)
        .uncommitted()
        .scan(
            topic,
            OffsetRange.between(topic, Offsets.max(from, committed), to),
            () -> rekeyer.visitor(sinks.get(), record -> {}));
  }
}
