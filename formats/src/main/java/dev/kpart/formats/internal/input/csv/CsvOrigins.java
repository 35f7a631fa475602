package dev.kpart.formats.internal.input.csv;

import static dev.kpart.formats.internal.input.csv.CsvHeader.NONE;

import com.fasterxml.jackson.core.JsonToken;
import dev.kpart.formats.internal.input.json.JsonHeaders;
import dev.kpart.formats.internal.input.json.JsonRecord;
import dev.kpart.formats.internal.input.read.DumpRecord;
import dev.kpart.formats.internal.input.read.Export;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.Oddity;
import dev.kpart.formats.internal.input.read.RecordOutput;
import dev.kpart.internal.records.RecordView;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The columns of a CSV file that can tell who wrote a record, each {@link CsvHeader#NONE} if
 * absent.
 */
record CsvOrigins(int value, int headers, int producer) {
  static final CsvOrigins ABSENT = new CsvOrigins(NONE, NONE, NONE);

  private static final Export PLAIN = Export.of("CSV", "");

  static CsvOrigins of(CsvHeader header) {
    return new CsvOrigins(
        header.find(List.of("value", "payload")),
        header.find(List.of("headers")),
        header.find(List.of("producerid")));
  }

  Set<DumpRecord.Part> keeps() {
    Set<DumpRecord.Part> parts = EnumSet.noneOf(DumpRecord.Part.class);
    if (value != NONE) {
      parts.add(DumpRecord.Part.VALUE);
    }
    if (headers != NONE) {
      parts.add(DumpRecord.Part.HEADERS);
    }
    if (producer != NONE) {
      parts.add(DumpRecord.Part.PRODUCER);
    }
    return parts;
  }

  void read(CsvRow row, RecordOutput out) {
    boolean hasHeaders = headers != NONE && row.end(headers) - row.start(headers) > "[]".length();
    long producerId = producer == NONE ? RecordView.NO_PRODUCER : row.digits(producer);
    if (hasHeaders || producerId >= 0) {
      out.count(Oddity.SHOWS_ORIGIN);
    }
    DumpRecord record = out.record();
    if (record == null) {
      return;
    }
    record.producerId = producerId;
    if (value != NONE) {
      record.value(row.bytes, row.start(value), row.end(value));
    }
    if (hasHeaders) {
      readHeaders(row.text(headers), record);
    }
  }

  private static void readHeaders(String cell, DumpRecord record) {
    if (cell.startsWith("{") || cell.startsWith("[")) {
      JsonToken token = cell.startsWith("{") ? JsonToken.START_OBJECT : JsonToken.START_ARRAY;
      JsonHeaders.read(new JsonRecord.Field(token, Head.text(cell)), PLAIN, record);
    } else {
      record.listedHeaders(cell, "null");
    }
  }
}
