package dev.kpart.cluster.internal.scan;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.Progress;
import dev.kpart.internal.records.DerivedRecord;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.records.TableSink;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a topic's committed records, up to the end offsets seen at the start, into a key table. */
public final class TopicScan {
  private final Connection connection;
  private final TableOptions options;
  private ScanRange range = ScanRange.ALL;
  private long allowance = Long.MAX_VALUE;
  private @Nullable TopicSize size;
  private @Nullable RecordField keyFrom;
  private GroupChoice groups = GroupChoice.NONE;
  private Progress progress = Progress.NONE;

  public TopicScan(Connection connection, TableOptions options) {
    this.connection = connection;
    this.options = options;
  }

  public TopicScan range(ScanRange part) {
    range = part;
    return this;
  }

  /** Reads about so many bytes at most, in stretches spread over the log if it has more. */
  public TopicScan sample(long bytes) {
    allowance = bytes;
    return this;
  }

  /** The same for a topic that has been measured already. */
  public TopicScan sample(long bytes, TopicSize measured) {
    size = measured;
    return sample(bytes);
  }

  /** Reads each record as if this field were its key. */
  public TopicScan keyFrom(@Nullable RecordField field) {
    keyFrom = field;
    return this;
  }

  public TableOptions options() {
    return options;
  }

  public TopicScan groups(GroupChoice choice) {
    groups = choice;
    return this;
  }

  public TopicScan progress(Progress listener) {
    progress = listener;
    return this;
  }

  /** Returns the sealed table, which the caller closes. */
  public KeyTable read(String name) {
    return read(name, null).table();
  }

  /** A sealed table, which the caller closes, and the same records to read again. */
  public record Scanned(KeyTable table, RecordSource records, boolean sampled) {}

  /** Also passes each record to a visitor of its thread, if there are such. */
  public Scanned read(String name, @Nullable Supplier<RecordVisitor> also) {
    TopicSnapshot snapshot = TopicSnapshot.take(connection, name, groups, range);
    TopicInfo topic = snapshot.topic();
    List<GroupOffsets> offsets = snapshot.groups();
    Extent extent = snapshot.extent();
    List<Finding> notes = new ArrayList<>(snapshot.notes());
    KeyTable table = new KeyTable(options, offsets);
    try {
      Supplier<RangeReader> readers =
          () -> new RangeReader(connection).threads(options.threads()).progress(progress);
      TopicSample sample =
          allowance == Long.MAX_VALUE
              ? null
              : new TopicSample(
                  readers,
                  topic,
                  extent,
                  allowance,
                  (size != null ? size : TopicSize.of(connection, topic, extent.ranges()))
                      .recordBytes());
      RecordSource part =
          sample != null
              ? sample
              : visitors -> readers.get().scan(topic, extent.ranges(), visitors);
      RecordField field = keyFrom;
      RecordSource records =
          visitors -> {
            part.read(
                () ->
                    range.filter(
                        field == null
                            ? visitors.get()
                            : DerivedRecord.keyedBy(field, visitors.get())));
            connection.requireUnchanged(topic);
          };
      records.read(() -> new TableSink(table.newPartitionSink(), also == null ? null : also.get()));
      notes.addAll(connection.notes());
      Source source = (sample != null ? sample.extent() : extent).source(topic, offsets, notes);
      return new Scanned(
          table.seal(field == null ? source : source.keyedByField()),
          records,
          sample != null && sample.leftSomeOut());
    } catch (RuntimeException | Error e) {
      table.close();
      throw e;
    }
  }
}
