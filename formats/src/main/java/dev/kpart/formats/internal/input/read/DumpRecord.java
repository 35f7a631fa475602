package dev.kpart.formats.internal.input.read;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.RecordSink;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Shows a visitor each record on its way to a sink. A parser sets the parts that the sink has no
 * use for, and then adds the record.
 */
public final class DumpRecord extends RecordView implements RecordSink {
  /** What only some formats keep. */
  public enum Part {
    HEADERS("the values of headers"),
    VALUE("the records' values"),
    PRODUCER("producer ids");

    public final String what;

    Part(String what) {
      this.what = what;
    }

    /** Returns null for a field of the key. */
    public static @Nullable Part holding(RecordField field) {
      return field instanceof HeaderField ? HEADERS : field.inKey() ? null : VALUE;
    }
  }

  /** The console consumer parts headers with commas, which a value may hold too. */
  private static final Pattern NEXT_HEADER = Pattern.compile(",(?=[\\w.-]+:)");

  private final RecordSink sink;
  private final RecordVisitor visitor;
  private final List<Header> headers = new ArrayList<>();

  public DumpRecord(String topic, RecordSink sink, RecordVisitor visitor) {
    this.topic = topic;
    this.sink = sink;
    this.visitor = visitor;
    valueLength = 0;
  }

  @Override
  public List<Header> headers() {
    return headers;
  }

  public void header(Key name, @Nullable Key value) {
    headers.add(new Header(name, value));
  }

  /** Takes "a:1,b:2" as Latin-1 text, as in {@link Head}. */
  public void listedHeaders(String list, String nullText) {
    for (String pair : NEXT_HEADER.split(list, -1)) {
      int colon = pair.indexOf(':');
      if (colon > 0) {
        String value = pair.substring(colon + 1);
        header(Head.key(pair.substring(0, colon)), value.equals(nullText) ? null : Head.key(value));
      }
    }
  }

  public void value(byte[] bytes, int start, int end) {
    valueArray = bytes;
    valueOffset = start;
    valueLength = end - start;
  }

  @Override
  public void add(
      byte[] key, int start, int length, int partition, long offset, long time, int shownLength) {
    sink.add(key, start, length, partition, offset, time, shownLength);
    this.partition = partition;
    this.offset = offset;
    this.time = time == KeyRows.NO_TIME ? -1 : time;
    keyArray = key;
    keyOffset = start;
    keyLength = length;
    if (shownLength < 0) {
      valueLength = -1;
    }
    visitor.accept(this);
    headers.clear();
    valueLength = 0;
  }

  @Override
  public void addWeighted(byte[] key, int start, int length, int partition, long records) {
    throw new BadInputException(
        Prose.of(
            "A row with a weight is no single record, and has no fields; %s.",
            Flag.WEIGHT_COLUMN.without("leave out")));
  }

  @Override
  public void startBlock(long number) {
    sink.startBlock(number);
  }

  @Override
  public void caughtUp() {
    sink.caughtUp();
  }

  @Override
  public void close() {
    sink.close();
    visitor.close();
  }
}
