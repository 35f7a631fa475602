package dev.kpart.spark.internal;

import dev.kpart.Key;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.table.Combiner;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.PartitionSink;
import dev.kpart.internal.table.RecordSink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import org.apache.spark.sql.Row;
import scala.Tuple2;

/** Totals one task's records, and hands on a segment for each shard whenever its memory is full. */
final class Segments implements Iterator<Tuple2<Integer, byte[]>> {
  /** What to select from Spark's Kafka source. The values stay behind; only their size is kept. */
  static final List<String> COLUMNS =
      List.of(
          "key",
          "partition + if(value is null and key is not null and array_contains(headers.key, '%s'), %s, 0)"
              .formatted(KeyRows.REPAIR_HEADER, KeyRows.REPAIR),
          "offset",
          "greatest(unix_millis(timestamp), -1)",
          "coalesce(length(value), -1)",
          lastHeader(SchemaId.Headers.KEY.confluent),
          lastHeader(SchemaId.Headers.KEY.apicurio));

  private static final long TASK_BYTES = 64 << 20;
  private static final byte[] NO_KEY = {};

  private final Iterator<Row> records;
  private final Deque<Tuple2<Integer, byte[]>> ready = new ArrayDeque<>();
  private final Combiner combiner;
  private final Consumer<SchemaId> headerIds;
  private final RecordSink writer;

  Segments(
      Iterator<Row> records,
      KeyDecoder decoder,
      List<GroupOffsets> groups,
      Consumer<SchemaId> headerIds) {
    this.headerIds = headerIds;
    this.records = records;
    this.combiner =
        new Combiner(
            decoder,
            groups,
            1,
            TASK_BYTES,
            (shard, segment) -> ready.add(new Tuple2<>(shard, segment)));
    this.writer = new PartitionSink(combiner);
  }

  @Override
  public boolean hasNext() {
    while (ready.isEmpty() && records.hasNext()) {
      Row record = records.next();
      byte[] key = (byte[]) record.get(0);
      SchemaId id =
          SchemaId.inHeaders(
              SchemaId.Headers.KEY,
              name -> {
                byte[] value =
                    (byte[]) record.get(name.equals(SchemaId.Headers.KEY.confluent) ? 5 : 6);
                return value == null ? null : Key.of(value);
              });
      if (id != null) {
        writer.addHeaderId(id);
      }
      writer.add(
          key == null ? NO_KEY : key,
          0,
          key == null ? -1 : key.length,
          record.getInt(1),
          record.getLong(2),
          record.getLong(3),
          record.getInt(4));
    }
    if (ready.isEmpty()) {
      writer.close();
      combiner.finish(1);
      combiner.headerIds().list().forEach(headerIds);
    }
    return !ready.isEmpty();
  }

  @Override
  public Tuple2<Integer, byte[]> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  private static String lastHeader(Key name) {
    return "try_element_at(filter(headers, h -> h.key = '%s'), -1).value".formatted(name);
  }
}
