package dev.kpart.internal.keys;

import dev.kpart.Key;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a record says of its key's schema: a number in {@code low}, or else a UUID. */
public record SchemaId(Kind kind, long high, long low)
    implements Comparable<SchemaId>, Serializable {
  public enum Kind {
    /** Four bytes, as Apicurio 3 also writes them. */
    CONFLUENT,
    /** Confluent's other name for a schema, which goes in a header. */
    GUID,
    /** Apicurio 2's global id of eight bytes. */
    APICURIO,
    /** The UUID of a schema's version in AWS Glue. */
    GLUE
  }

  /** The headers in which serializers put the id of a key's or a value's schema. */
  public enum Headers {
    KEY("__key_schema_id", "apicurio.key.globalId"),
    VALUE("__value_schema_id", "apicurio.value.globalId");

    @SuppressWarnings("ImmutableEnumChecker") // A key is immutable.
    public final Key confluent;

    @SuppressWarnings("ImmutableEnumChecker")
    public final Key apicurio;

    Headers(String confluent, String apicurio) {
      this.confluent = Key.of(confluent);
      this.apicurio = Key.of(apicurio);
    }
  }

  public static SchemaId of(int id) {
    return new SchemaId(Kind.CONFLUENT, 0, id);
  }

  /** Returns the id in one of these headers, if there is one. */
  public static @Nullable SchemaId inHeaders(
      Headers names, Function<Key, @Nullable Key> lastValue) {
    Key confluent = lastValue.apply(names.confluent);
    if (confluent != null) {
      ByteBuffer bytes = ByteBuffer.wrap(confluent.bytes());
      if (confluent.length() >= 17 && bytes.get(0) == 1) {
        return new SchemaId(Kind.GUID, bytes.getLong(1), bytes.getLong(9));
      }
      return confluent.length() >= WireFormat.HEADER && bytes.get(0) == 0
          ? of(bytes.getInt(1))
          : null;
    }
    Key apicurio = lastValue.apply(names.apicurio);
    return apicurio == null || apicurio.length() != Long.BYTES
        ? null
        : new SchemaId(Kind.APICURIO, 0, ByteBuffer.wrap(apicurio.bytes()).getLong());
  }

  /** Returns how many bytes of a key its prefix takes. */
  public int prefixLength() {
    return switch (kind) {
      case CONFLUENT -> WireFormat.HEADER;
      case APICURIO -> 9;
      case GUID -> 17;
      case GLUE -> 18;
    };
  }

  /** Returns the number of an id that Confluent's API knows by one. */
  public @Nullable Integer number() {
    return kind == Kind.CONFLUENT ? (int) low : null;
  }

  /** Returns whether it is of a registry that Confluent's API does not reach. */
  public boolean isForeign() {
    return kind == Kind.APICURIO || kind == Kind.GLUE;
  }

  /** Registries count up from 1 or from 100,001, so a huge number is a key's own bytes. */
  public boolean isPlausible() {
    return kind == Kind.GUID || kind == Kind.GLUE || low < 1 << 24;
  }

  @Override
  public int compareTo(SchemaId other) {
    if (kind != other.kind) {
      return kind.compareTo(other.kind);
    }
    return high != other.high ? Long.compare(high, other.high) : Long.compare(low, other.low);
  }

  @Override
  public String toString() {
    return kind == Kind.GUID || kind == Kind.GLUE
        ? new UUID(high, low).toString()
        : Long.toString(low);
  }
}
