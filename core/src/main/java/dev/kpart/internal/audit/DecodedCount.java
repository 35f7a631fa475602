package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.TopicSchemas;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;

/** A pass that counts the keys which name a schema, and are not a value of it. */
final class DecodedCount implements Summary<DecodedCount> {
  private final KeyDecoder decoder;
  final Smallest<Key> example = new Smallest<>(1);
  long decoded;
  long undecoded;

  DecodedCount(KeyDecoder decoder) {
    this.decoder = decoder;
  }

  @Override
  public void add(KeyRows key) {
    if (decoder.layout() == null) {
      add(key, key.array(), key.offset(), key.length());
    } else {
      byte[] own = decoder.ownKey(key.key().bytes());
      add(key, own, 0, own.length);
    }
  }

  @Override
  public void merge(DecodedCount other) {
    decoded += other.decoded;
    undecoded += other.undecoded;
    example.merge(other.example);
  }

  private void add(KeyRows key, byte[] array, int offset, int length) {
    TopicSchemas schemas = decoder.schemas();
    SchemaId id = WireFormat.prefix(array, offset, length);
    RegisteredSchema schema = id == null ? null : schemas.withId(id);
    boolean decodes;
    if (id != null && schema != null) {
      decodes =
          schema
              .schema()
              .decodes(array, offset + id.prefixLength(), length - id.prefixLength(), true);
    } else if (id == null && schemas.inHeaders() && !Utf8.isText(array, offset, length)) {
      decodes = schemas.ofBare(array, offset, length) != null;
    } else {
      return;
    }
    decoded += decodes ? 1 : 0;
    undecoded += decodes ? 0 : 1;
    if (!decodes && example.wants(key.canonicalHash())) {
      example.add(key.canonicalHash(), key.key());
    }
  }
}
