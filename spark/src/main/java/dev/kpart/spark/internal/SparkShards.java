package dev.kpart.spark.internal;

import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.table.Combiner;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.Rows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.Summary;
import java.time.Clock;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;

/** The key table as an RDD of sorted shards. Only summaries come back to the driver. */
final class SparkShards implements Shards, AutoCloseable {
  private final Source source;
  private final KeyCodecs codecs;
  private final JavaRDD<byte[]> shards;

  /** Shuffles records, with the columns that {@link Segments} reads, into so many tasks. */
  SparkShards(JavaRDD<Row> records, Source source, KeyCodecs codecs, int tasks) {
    this.source = source;
    this.codecs = codecs;
    List<GroupOffsets> groups = source.groups();
    JavaPairRDD<Integer, byte[]> segments =
        records.mapPartitionsToPair(rows -> new Segments(rows, codecs, groups));
    shards =
        segments
            .groupByKey(Math.min(tasks, Combiner.SHARDS))
            .values()
            .map(shard -> new Rows(groups.size()).merge(shard.iterator()))
            .persist(StorageLevel.MEMORY_AND_DISK());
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
}
