package dev.kpart.internal.watch;

import dev.kpart.Scheme;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a watch is told beforehand about one topic.
 *
 * @param expected the scheme that should be writing, if one was named
 * @param before what a baseline has for the topic, or else what was seen before it was deleted
 * @param recreated whether it is the latter
 * @param quiet how long a cause must be absent, at least, before it counts as stopped
 */
public record WatchSettings(
    String topic,
    TableOptions options,
    @Nullable Scheme expected,
    Baseline.Topic before,
    boolean recreated,
    Duration quiet) {
  /** Analyses some records as an audit would. */
  <T> T analyse(
      int partitions,
      Stream<KeptRecord> records,
      Collection<SchemaId> headerIds,
      Function<KeyTable, T> analysis) {
    try (KeyTable table = new KeyTable(options.withThreads(1))) {
      try (RecordSink sink = table.newSink()) {
        records.forEach(record -> record.addTo(sink));
        headerIds.forEach(sink::addHeaderId);
      }
      return analysis.apply(table.seal(Source.topic(topic, partitions, List.of())));
    }
  }

  WatchWording words() {
    return new WatchWording(this);
  }

  Recurrence newRecurrence() {
    return new Recurrence(quiet.toMillis());
  }
}
