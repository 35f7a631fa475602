package dev.kpart.formats.internal.input.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.formats.internal.keys.KeyEncoder;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.RecordSink;
import org.jspecify.annotations.Nullable;

/**
 * What a parser hands its records to: first the key, then the rest. It does what all formats share,
 * which is to encode the key, check the partition and count oddities.
 */
public final class RecordOutput {
  /** Stands for an offset or a value that the input does not give. */
  public static final int ABSENT = -2;

  private static final byte[] REPLACEMENT = "\ufffd".getBytes(UTF_8);

  private final RecordSink sink;
  private final @Nullable DumpRecord record;
  private final @Nullable KeyEncoder encoder;
  private final @Nullable KeyReading reading;
  private final @Nullable Integer partitions;
  private final int partitionLimit;
  private final ReadCounts seen = new ReadCounts();
  private long line;
  private byte[] key = {};
  private int keyStart;
  private int keyLength;

  public RecordOutput(
      RecordSink sink,
      @Nullable KeyEncoder encoder,
      KeyReading reading,
      @Nullable Integer partitions) {
    this.reading = reading.equals(KeyReading.TEXT) ? null : reading;
    this.sink = sink;
    this.record = sink instanceof DumpRecord visited ? visited : null;
    this.encoder = encoder;
    this.partitions = partitions;
    this.partitionLimit = partitions == null ? Checks.MAX_PARTITIONS : partitions;
  }

  public void atLine(long number) {
    line = number;
  }

  public long line() {
    return line;
  }

  public ReadCounts seen() {
    return seen;
  }

  /** Returns where a record's other parts go, or null if nobody asks for them. */
  public @Nullable DumpRecord record() {
    return record;
  }

  /** Takes the bytes of a record's value. */
  public void value(byte[] bytes, int start, int end) {
    if (WireFormat.schemaId(bytes, start, end - start) >= 0) {
      count(Oddity.SHOWS_ORIGIN);
    }
    if (record != null) {
      record.value(bytes, start, end);
    }
  }

  /** Takes a value that has been through text, unless that has damaged its schema id. */
  public void shownValue(byte[] bytes) {
    int header = Math.min(bytes.length, WireFormat.HEADER + REPLACEMENT.length - 1);
    if (header == 0 || bytes[0] != 0 || Bytes.find(bytes, 0, header, REPLACEMENT) == header) {
      value(bytes, 0, bytes.length);
    }
  }

  public void count(Oddity oddity) {
    seen.add(oddity, line);
  }

  public void key(byte[] bytes, int start, int end) {
    if (!Bytes.isAscii(bytes, start, end)
        && Bytes.find(bytes, start, end, REPLACEMENT) < end
        && Bytes.isUtf8(bytes, start, end)) {
      count(Oddity.REPLACED_BYTES);
    }
    if (encoder == null) {
      byte[] read = reading == null ? null : reading.read(bytes, start, end);
      if (read != null) {
        exactKey(read);
        return;
      }
      if (reading != null) {
        count(Oddity.READ_AS_TEXT);
      }
      key = bytes;
      keyStart = start;
      keyLength = end - start;
    } else if (Bytes.isUtf8(bytes, start, end)) {
      exactKey(encoder.encode(new String(bytes, start, end - start, UTF_8)));
    } else {
      throw new BadInputException(
          Prose.of(
              "Key %s is not UTF-8 text; %s to take raw bytes as they are, or name the encoding"
                  + " with %s.",
              Key.of(bytes, start, end - start), Flag.KEY_TYPE.without("drop"), Flag.CHARSET));
    }
  }

  /** Takes the very bytes that were hashed, to which no key type applies. */
  public void exactKey(byte[] bytes) {
    key = bytes;
    keyStart = 0;
    keyLength = bytes.length;
  }

  public void nullKey() {
    keyStart = 0;
    keyLength = -1;
  }

  /** Takes text that may stand for a null key as one: as a key it would seem to be split. */
  public void maybeNullKey() {
    count(Oddity.MAYBE_NULL);
    nullKey();
  }

  /** Adds a record of which only the key and the partition are known. */
  public void add(long partition, long position) {
    seen.addRecord(keyLength);
    sink.add(key, keyStart, keyLength, checked(partition), position, KeyRows.NO_TIME, 0);
  }

  /**
   * Adds a record from a format that may tell more.
   *
   * @param offset or {@link #ABSENT}, and then the position stands in for it
   * @param time negative if it is not known
   * @param valueLength -1 for a tombstone, or {@link #ABSENT}
   */
  public void add(long partition, long position, long offset, long time, int valueLength) {
    if (offset < 0) {
      count(Oddity.NO_OFFSET);
    }
    if (time < 0) {
      count(Oddity.NO_TIME);
    }
    if (valueLength == ABSENT) {
      count(Oddity.NO_VALUE);
    }
    seen.addRecord(keyLength);
    sink.add(
        key,
        keyStart,
        keyLength,
        checked(partition),
        offset < 0 ? position : offset,
        time < 0 ? KeyRows.NO_TIME : time,
        valueLength == ABSENT ? 0 : valueLength);
  }

  public void addWeighted(long partition, long records) {
    if (records > 0) {
      seen.addRecord(keyLength);
    }
    sink.addWeighted(key, keyStart, keyLength, checked(partition), records);
  }

  void startBlock(long number) {
    sink.startBlock(number);
  }

  public void caughtUp() {
    sink.caughtUp();
  }

  public void finish() {
    sink.close();
  }

  /** Returns the failure with the input's name and the current line in front. */
  public BadInputException located(String name, BadInputException e) {
    return new BadInputException(Prose.of("%s, line %s: %s", name, line, e), e);
  }

  private int checked(long partition) {
    if (partition < partitionLimit) {
      return (int) partition;
    }
    throw new BadInputException(
        partitions == null
            ? Prose.of(
                "Partition %s is past the limit of %s partitions; if that number is no partition,"
                    + " name the format with %s.",
                partition, Words.number(partitionLimit), Flag.INPUT_FORMAT)
            : Prose.of(
                "Partition %s does not exist in a topic of %s, which are numbered from 0; %s.",
                partition, Words.count(partitions, "partition"), Flag.PARTITIONS.after("check")));
  }
}
