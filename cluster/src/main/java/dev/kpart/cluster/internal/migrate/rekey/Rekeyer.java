package dev.kpart.cluster.internal.migrate.rekey;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.cluster.internal.migrate.state.Rekeying;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.scan.ConsumedRecord;
import dev.kpart.cluster.internal.scan.RecordBytes;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Gives records the keys that they get in the target. Thread-safe. */
public final class Rekeyer {
  public static final Rekeyer NONE = new Rekeyer(null, null);

  private final @Nullable RecordField field;
  private final @Nullable Respeller respeller;

  private Rekeyer(@Nullable RecordField field, @Nullable Respeller respeller) {
    this.field = field;
    this.respeller = respeller;
  }

  public static Rekeyer of(@Nullable Setup setup, KeyCodecs codecs) {
    Rekeying rekeying = setup == null ? null : setup.rekeying();
    if (setup == null || rekeying == null) {
      return NONE;
    }
    return rekeying.by().equals(Rekeying.CANONICAL)
        ? new Rekeyer(null, Respeller.of(rekeying, setup.source(), codecs))
        : new Rekeyer(RecordFields.parse(rekeying.by(), codecs.registry()), null);
  }

  @Nullable RecordField field() {
    return field;
  }

  /**
   * Returns a visitor that passes records on under their new keys, and the others to {@code
   * unkeyable}.
   */
  public RecordVisitor visitor(RecordVisitor next, Consumer<RecordView> unkeyable) {
    if (this == NONE) {
      return next;
    }
    Rekeyed rekeyed = new Rekeyed();
    return new RecordVisitor() {
      @Override
      public void accept(RecordView record) {
        Key key = newKey(record);
        if (key != null) {
          next.accept(rekeyed.at(record, key));
        } else if (field == null) {
          next.accept(record);
        } else {
          unkeyable.accept(record);
        }
      }

      @Override
      public void close() {
        next.close();
      }
    };
  }

  /**
   * Returns the record as it is written. It holds no view of a fetch, since it may be kept for
   * long.
   */
  public ConsumerRecord<byte[], byte[]> copyOf(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    byte[] key = RecordBytes.copy(record.key());
    Headers headers = record.headers();
    if (field != null) {
      // The feed may fetch past what was surveyed, so only a record that is copied must have the
      // field.
      Key value = field.of(new ConsumedRecord().at(record));
      key = value == null ? null : value.bytes();
    } else if (respeller != null && key != null) {
      Respeller.Respelled respelled = respeller.respell(Key.of(key));
      if (respelled != null) {
        key = respelled.key().bytes();
        headers = respelled.in(headers);
      }
    }
    return new ConsumerRecord<>(
        record.topic(),
        record.partition(),
        record.offset(),
        record.timestamp(),
        record.timestampType(),
        key == null ? -1 : key.length,
        record.serializedValueSize(),
        key,
        RecordBytes.copy(record.value()),
        headers,
        record.leaderEpoch());
  }

  /**
   * Stops a copy at a record whose field the survey found and this read did not, as when a registry
   * fails.
   */
  public void requireKey(ConsumerRecord<byte[], byte[]> copy) {
    if (field != null && copy.key() == null) {
      throw new IncompleteException(
          "The record at offset %s of %s-%s gave no %s when it was read again; run the same command again."
              .formatted(
                  copy.offset(), copy.topic(), copy.partition(), Words.escape(field.label())));
    }
  }

  private @Nullable Key newKey(RecordView record) {
    if (field != null) {
      return field.of(record);
    }
    Key key = record.key();
    Respeller.Respelled respelled = key == null ? null : requireNonNull(respeller).respell(key);
    return respelled == null ? null : respelled.key();
  }

  private static final class Rekeyed extends RecordView {
    private @Nullable RecordView original;

    Rekeyed at(RecordView record, Key key) {
      original = record;
      partition = record.partition;
      offset = record.offset;
      time = record.time;
      keyArray = key.bytes();
      keyLength = key.length();
      valueArray = record.valueArray;
      valueOffset = record.valueOffset;
      valueLength = record.valueLength;
      return this;
    }

    @Override
    public List<Header> headers() {
      return requireNonNull(original).headers();
    }
  }
}
