package dev.kpart.internal.writers;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.keys.PrintedNumber;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;

/** One possible explanation of why records are where they are. */
public sealed interface Rule extends Serializable {
  /** The rule has no partition for this key. */
  int NOWHERE = -2;

  /** Returns the key's partition, {@link Scheme#RANDOM} or {@link #NOWHERE}. */
  int place(byte[] array, int offset, int length);

  /** Returns how many partitions the rule spreads keys over. */
  int partitions();

  /** Returns it in words, such as "murmur2 at 12 partitions". */
  String name();

  default int place(Key key) {
    return place(key.bytes(), 0, key.length());
  }

  default int place(RecordView record) {
    return place(record.keyArray, record.keyOffset, record.keyLength);
  }

  default int place(KeyRows key) {
    return place(key.array(), key.offset(), key.length());
  }

  /** Returns whether a key that the rule places so can be on this partition. */
  default boolean allows(int placed, int partition) {
    return placed == partition || (placed == Scheme.RANDOM && partition < partitions());
  }

  default boolean fits(KeyOnPartition pair) {
    return allows(place(pair.key()), pair.partition());
  }

  default boolean fits(RecordView record) {
    return allows(place(record), record.partition);
  }

  /** A client's scheme at one partition count. */
  record Hashed(Scheme scheme, int partitions, KeyCodec codec) implements Rule {
    public static Hashed of(InferredWriter writer) {
      KeyCodec codec =
          writer.keyLayout() != null
              ? KeyCodecs.layout(writer.keyLayout())
              : writer.printedAs() != null
                  ? PrintedNumber.valueOf(writer.printedAs().name())
                  : PlainKeys.CODEC;
      return new Hashed(writer.scheme(), writer.partitions(), codec);
    }

    @Override
    public int place(byte[] array, int offset, int length) {
      if (codec == PlainKeys.CODEC) {
        return scheme.partition(array, offset, length, partitions);
      }
      long hash = codec.hash(scheme, array, offset, length);
      return hash == KeyCodec.NO_HASH ? NOWHERE : scheme.reduce((int) hash, partitions);
    }

    @Override
    public String name() {
      return KnownWriter.of(this).name();
    }

    /** Returns whether this is the same producer, perhaps at another count. */
    public boolean hashesLike(Hashed other) {
      return scheme.equals(other.scheme) && codec == other.codec;
    }
  }

  /** The last number in the key, plus a constant, modulo the count. */
  record IdModulo(int partitions, int shift) implements Rule {
    private static final int DIGITS_IN_A_LONG = 18;

    @Override
    public int place(byte[] array, int offset, int length) {
      long id = id(array, offset, length);
      return id < 0 ? NOWHERE : (int) ((id % partitions + shift) % partitions);
    }

    @Override
    public String name() {
      return "id % " + partitions;
    }

    /**
     * Returns a binary int or long, or the last run of digits in text; negative if there is none.
     */
    static long id(byte[] array, int offset, int length) {
      if ((length == Integer.BYTES || length == Long.BYTES)
          && !Utf8.isText(array, offset, length)) {
        ByteBuffer bytes = ByteBuffer.wrap(array);
        return length == Long.BYTES ? bytes.getLong(offset) : bytes.getInt(offset);
      }
      int i = offset + length - 1;
      while (i >= offset && !isDigit(array[i])) {
        i--;
      }
      long id = i < offset ? -1 : 0;
      long weight = 1;
      for (int digits = 0;
          i >= offset && isDigit(array[i]) && digits < DIGITS_IN_A_LONG;
          digits++) {
        id += (array[i--] - '0') * weight;
        weight *= 10;
      }
      return id;
    }

    /** Ids that are sent in sequence and dealt round look like one such rule for each lap. */
    static boolean haveTwoShifts(List<Rule> rules) {
      List<Integer> counts =
          rules.stream().filter(IdModulo.class::isInstance).map(Rule::partitions).toList();
      return Set.copyOf(counts).size() < counts.size();
    }

    private static boolean isDigit(byte b) {
      return b >= '0' && b <= '9';
    }
  }

  /** Every key on one partition. */
  record Pinned(int partition) implements Rule {
    @Override
    public int place(byte[] array, int offset, int length) {
      return partition;
    }

    @Override
    public int partitions() {
      return 1;
    }

    @Override
    public String name() {
      return "always p" + partition;
    }
  }
}
