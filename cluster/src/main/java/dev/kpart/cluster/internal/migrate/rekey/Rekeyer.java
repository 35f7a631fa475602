package dev.kpart.cluster.internal.migrate.rekey;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.cluster.internal.migrate.state.Rekeying;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.header.Header;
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

  /** Returns whether the choice of spellings has seen the style of this record's key. */
  public boolean knowsStyleOf(RecordView record, Rekeying rekeying) {
    Key key = record.key();
    SchemaId inHeader = record.headerSchemaId(SchemaId.Headers.KEY);
    return key == null
        || (rekeying.styles() != null
            && rekeying.styles().contains(requireNonNull(respeller).styleOf(key))
            && (inHeader == null
                || rekeying.schemas() == null
                || rekeying.schemas().inHeaders().contains(inHeader)));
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
        Key key = field == null ? record.key() : field.of(record);
        if (field == null) {
          Respeller.Respelled respelled =
              key == null ? null : requireNonNull(respeller).respell(key);
          next.accept(
              respelled == null
                  ? record
                  : rekeyed.at(record, respelled.key(), respelled.in(record.headers())));
        } else if (key != null) {
          next.accept(rekeyed.at(record, key, record.headers()));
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
   * The same after the survey. It fails at a record whose field is not found again, as when a
   * registry fails.
   */
  public RecordVisitor visitor(RecordVisitor next) {
    return visitor(
        next,
        record -> {
          throw new IncompleteException(
              "The record at offset %s of partition %s gave no %s when it was read again; run the same command again."
                  .formatted(
                      record.offset,
                      record.partition,
                      Words.escape(requireNonNull(field).label())));
        });
  }

  private static final class Rekeyed extends RecordView {
    private List<Header> headers = List.of();

    Rekeyed at(RecordView record, Key key, List<Header> newHeaders) {
      headers = newHeaders;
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
      return headers;
    }
  }
}
