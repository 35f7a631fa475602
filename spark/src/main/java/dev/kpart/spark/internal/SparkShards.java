package dev.kpart.spark.internal;

import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.table.Combiner;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.HeaderSchemaIds;
import dev.kpart.internal.table.Rows;
import dev.kpart.internal.table.ShardWriter;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.Summary;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/** The key table as an RDD of sorted shards. Only summaries come back to the driver. */
final class SparkShards implements Shards, AutoCloseable {
  private final Source source;
  private final KeyCodecs codecs;
  private final int tasks;
  private final CollectionAccumulator<SchemaId> headerIds;
  private JavaRDD<byte[]> shards;

  /** Shuffles records, with the columns that {@link Segments} reads, into so many tasks. */
  SparkShards(JavaRDD<Row> records, Source source, KeyCodecs codecs, int tasks) {
    this.source = source;
    this.codecs = codecs;
    List<GroupOffsets> groups = source.groups();
    this.tasks = Math.min(tasks, Combiner.SHARDS);
    KeyDecoder decoder = codecs.byBytes();
    CollectionAccumulator<SchemaId> ids = records.context().collectionAccumulator();
    headerIds = ids;
    shards =
        merged(records.mapPartitionsToPair(rows -> new Segments(rows, decoder, groups, ids::add)));
  }

  /** Known once a pass has been made. */
  @Override
  public List<SchemaId> headerIds() {
    HeaderSchemaIds ids = new HeaderSchemaIds();
    headerIds.value().forEach(ids::add);
    return ids.list();
  }

  @Override
  public void regroup(KeyDecoder decoder) {
    int groups = source.groups().size();
    JavaRDD<byte[]> before = shards;
    shards =
        merged(
            before.flatMapToPair(
                shard -> {
                  List<Tuple2<Integer, byte[]>> segments = new ArrayList<>();
                  ShardWriter writer =
                      new ShardWriter(
                          decoder,
                          groups,
                          Integer.MAX_VALUE,
                          (to, segment) -> segments.add(new Tuple2<>(to, segment)));
                  writer.add(shard);
                  writer.flush();
                  return segments.iterator();
                }));
    shards.count();
    before.unpersist(false);
  }

  @Override
  public Source source() {
    return source;
  }

  @Override
  public KeyCodecs codecs() {
    return codecs;
  }

  @Override
  public Clock clock() {
    return Clock.systemUTC();
  }

  @Override
  public <S extends Summary<S>> S summarize(Summary.Factory<S> factory) {
    int groups = source.groups().size();
    JavaRDD<S> summaries =
        shards.mapPartitions(
            some -> {
              S summary = factory.create();
              Rows rows = new Rows(groups);
              some.forEachRemaining(shard -> rows.visit(shard, summary));
              return List.of(summary).iterator();
            });
    return summaries.treeReduce(
        (first, second) -> {
          first.merge(second);
          return first;
        });
  }

  @Override
  public void close() {
    shards.unpersist(false);
  }

  private JavaRDD<byte[]> merged(JavaPairRDD<Integer, byte[]> segments) {
    int groups = source.groups().size();
    return segments
        .groupByKey(tasks)
        .values()
        .map(shard -> new Rows(groups).merge(shard.iterator()))
        .persist(StorageLevel.MEMORY_AND_DISK());
  }
}
