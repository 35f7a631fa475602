package dev.kpart.spark.internal;

import dev.kpart.Key;
import dev.kpart.internal.order.LateKeys;
import dev.kpart.internal.order.OrderCounts;
import dev.kpart.internal.order.OrderFold;
import dev.kpart.internal.order.RunWriter;
import dev.kpart.internal.order.SequenceField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.spill.SpillDirectory;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Checks order on the executors: records are shuffled by key, and only counts come back. */
final class SparkOrder {
  private static final long TASK_BYTES = 128 << 20;

  /** Stands in for a shard, to carry what a task could not read. A retried task counts once. */
  private static final int UNREAD = -1;

  /** Is made on each executor, since a field may hold a connection to a registry. */
  interface Field extends Supplier<@Nullable RecordField>, Serializable {}

  private SparkOrder() {}

  /** Counts the records that pass a filter, if there is one. */
  static OrderCounts count(
      Dataset<Row> topic, Field field, LateKeys.@Nullable Filter filter, int tasks) {
    JavaRDD<Row> records =
        topic
            .selectExpr(
                "key",
                "value",
                "partition",
                "offset",
                "greatest(unix_millis(timestamp), -1)",
                "headers",
                "topic")
            .javaRDD();
    return records
        .mapPartitionsToPair(rows -> new Runs(rows, new SequenceField(field.get(), null), filter))
        .groupByKey(tasks)
        .mapPartitions(shards -> List.of(fold(shards, field.get() == null)).iterator())
        .treeReduce(OrderCounts::merge);
  }

  private static OrderCounts fold(
      Iterator<Tuple2<Integer, Iterable<Serializable>>> shards, boolean isTimestamp) {
    try (SpillDirectory directory =
        new SpillDirectory(Path.of(System.getProperty("java.io.tmpdir")), TASK_BYTES)) {
      OrderFold fold = new OrderFold(isTimestamp, directory, TASK_BYTES);
      shards.forEachRemaining(
          shard -> {
            if (shard._1() == UNREAD) {
              shard._2().forEach(unread -> fold.counts().merge((OrderCounts) unread));
            } else {
              fold.addShard(
                  StreamSupport.stream(shard._2().spliterator(), false)
                      .map(byte[].class::cast)
                      .iterator());
            }
          });
      return fold.counts();
    }
  }

  private static final class Runs extends RecordView
      implements Iterator<Tuple2<Integer, Serializable>> {
    private final Deque<Tuple2<Integer, Serializable>> ready = new ArrayDeque<>();
    private final Iterator<Row> rows;
    private final RecordVisitor writer;
    private List<Row> headers = List.of();
    private boolean isClosed;

    Runs(Iterator<Row> rows, SequenceField field, LateKeys.@Nullable Filter filter) {
      this.rows = rows;
      RecordVisitor all =
          new RunWriter(
              field,
              (shard, run) -> ready.add(new Tuple2<>(shard, run)),
              reader -> {
                OrderCounts unread = new OrderCounts();
                unread.add(reader);
                ready.add(new Tuple2<>(UNREAD, unread));
              });
      writer = filter == null ? all : RecordVisitor.only(filter, all);
    }

    @Override
    public boolean hasNext() {
      while (ready.isEmpty() && rows.hasNext()) {
        Row row = rows.next();
        setKey(row.isNullAt(0) ? null : ByteBuffer.wrap((byte[]) row.get(0)));
        setValue(row.isNullAt(1) ? null : ByteBuffer.wrap((byte[]) row.get(1)));
        partition = row.getInt(2);
        offset = row.getLong(3);
        time = row.getLong(4);
        headers = row.isNullAt(5) ? List.of() : row.getList(5);
        topic = row.getString(6);
        writer.accept(this);
      }
      if (ready.isEmpty() && !isClosed) {
        isClosed = true;
        writer.close();
      }
      return !ready.isEmpty();
    }

    @Override
    public Tuple2<Integer, Serializable> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return ready.remove();
    }

    @Override
    public List<Header> headers() {
      return headers.stream()
          .map(
              header ->
                  new Header(
                      Key.of(header.getString(0)),
                      header.isNullAt(1) ? null : Key.of((byte[]) header.get(1))))
          .toList();
    }
  }
}
