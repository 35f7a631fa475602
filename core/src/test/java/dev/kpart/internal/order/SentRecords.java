package dev.kpart.internal.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.auditing.AuditRequest;
import dev.kpart.internal.auditing.AuditRun;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.records.TableSink;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.Expectation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records in memory, with all that a check of order looks at. */
final class SentRecords {
  static final HeaderField VERSION = new HeaderField(Key.of("version"));

  /** A producer: its id or -1, what its batches look like, and its header, if it sends one. */
  record Writer(long id, ClientHint client, String header, String name) {
    static Writer idempotent(long id) {
      return new Writer(id, ClientHint.IDEMPOTENT, null, null);
    }

    static Writer plain(String header, String name) {
      return new Writer(-1, ClientHint.NOT_IDEMPOTENT, header, name);
    }

    /** As a dump shows it. */
    static Writer dumped(String header, String name) {
      return new Writer(-1, ClientHint.NONE, header, name);
    }
  }

  final List<RecordView> records = new ArrayList<>();
  private final Map<Integer, Long> ends = new HashMap<>();

  /** Appends a record in a batch of its own. A null value is a tombstone. */
  RecordView send(
      Writer writer, String key, int partition, Object version, long time, String value) {
    List<RecordView.Header> headers = new ArrayList<>();
    if (version != null) {
      headers.add(new RecordView.Header(VERSION.header(), Key.of(version.toString())));
    }
    if (writer.header != null) {
      headers.add(new RecordView.Header(Key.of(writer.header), Key.of(writer.name)));
    }
    RecordView record =
        new RecordView() {
          @Override
          public List<Header> headers() {
            return headers;
          }
        };
    record.keyArray = key.getBytes(UTF_8);
    record.keyLength = record.keyArray.length;
    record.valueArray = String.valueOf(value).getBytes(UTF_8);
    record.valueLength = value == null ? -1 : record.valueArray.length;
    record.partition = partition;
    record.offset = ends.merge(partition, 1L, Long::sum) - 1;
    record.time = StagedTopic.START + time;
    record.producerId = writer.id;
    record.clientHint = writer.client;
    record.batchFirstTime = writer.client == ClientHint.NONE ? -1 : record.time;
    record.batchLastTime = record.batchFirstTime;
    records.add(record);
    return record;
  }

  TopicAudit audit(RecordField field) {
    return audit(field, Source.topic("t", ends.size(), List.of()), StagedTopic.ONE_THREAD, true);
  }

  TopicAudit audit(RecordField field, Source source, TableOptions options, boolean canReadAgain) {
    RecordSource again =
        visitors -> {
          if (!canReadAgain) {
            throw new IncompleteException("It is a pipe.");
          }
          try (RecordVisitor visitor = visitors.get()) {
            records.forEach(visitor::accept);
          }
        };
    try (KeyTable table = new KeyTable(options);
        AuditRun run =
            new AuditRun(new AuditRequest(Expectation.NONE, null, field, null), options)) {
      try (RecordVisitor visitor = new TableSink(table.newSink(), run.newVisitor())) {
        records.forEach(visitor::accept);
      }
      return run.finish(
          table.seal(source),
          new AuditRun.Reading(again, canReadAgain, false, ids -> Map.of(), record -> Map.of()),
          open -> {});
    }
  }
}
