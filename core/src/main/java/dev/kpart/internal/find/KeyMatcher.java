package dev.kpart.internal.find;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.audit.KeyShapes;
import dev.kpart.internal.audit.KeyTraits;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.keys.ConnectStruct;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.StreamsKey;
import dev.kpart.internal.keys.TopicSchemas;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.table.Shards;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Tells whether a record's key is the one sought, in its own bytes or in others. Thread-safe. */
public final class KeyMatcher {
  private final byte[] sought;
  private final byte @Nullable [] body;
  private final boolean exhaustive;
  private final boolean isText;
  private final KeyTraits traits;
  private final List<KeyLayout> layouts;
  private final @Nullable SchemaRegistry registry;
  private final String topic;
  private final Set<SchemaId> asked = ConcurrentHashMap.newKeySet();

  /** Null if only the bytes can be compared. It grows as records show further schema ids. */
  private volatile @Nullable SoughtKey logical;

  KeyMatcher(Query query, KeyTraits traits, List<KeyLayout> layouts, Shards sample) {
    this.traits = traits;
    this.layouts = layouts;
    registry = sample.codecs().registry();
    topic = sample.source().name();
    sought = query.key().bytes();
    exhaustive = query.exhaustive();
    TopicKeys keys = traits.keys();
    // A long also starts with a zero byte, so only the user or the topic can vouch for a prefix.
    SchemaId id = WireFormat.prefix(sought, 0, sought.length);
    boolean framed =
        id != null
            && (query.encoding() == Query.Encoding.FRAMED_AVRO
                || query.encoding() == Query.Encoding.FIELDS
                || keys.hasPrefixes());
    body =
        query.encoding() == Query.Encoding.AVRO
            ? sought
            : id != null && framed
                ? Arrays.copyOfRange(sought, id.prefixLength(), sought.length)
                : null;
    boolean number =
        keys.shapes().isBinaryLength(Long.BYTES)
            && !keys.hasPrefixes()
            && keys.headerIds().isEmpty()
            && (sought.length == Integer.BYTES || sought.length == Long.BYTES);
    isText = body == null && !number && Utf8.isText(sought, 0, sought.length);
    if (isText || framed || query.encoding() == Query.Encoding.FIELDS) {
      asked.addAll(keys.prefixIds());
      logical = new SoughtKey(query.key(), keys.andSubject(sample));
    }
  }

  /**
   * Returns null for any other key.
   *
   * @param scratch the calling thread's working space
   */
  public @Nullable Match match(byte[] array, int offset, int length, byte[] scratch) {
    if (equals(sought, array, offset, length)) {
      return Match.EXACT;
    }
    for (KeyLayout layout : layouts) {
      byte[] own = layout instanceof StreamsKey ? layout.hashedPart(array, offset, length) : null;
      if (own != null
          && (Arrays.equals(sought, own)
              || matchSpelling(own, 0, own.length, scratch) == Match.ENCODING)) {
        return Match.WINDOW;
      }
    }
    return matchSpelling(array, offset, length, scratch);
  }

  /** Returns what the sample has shown of the topic's keys, and the records since then. */
  public TopicKeys keys() {
    SoughtKey known = logical;
    return known == null ? traits.keys() : traits.keys().and(known.topic().schemas());
  }

  /** Returns why the key is a value of none of the topic's schemas, if that is so. */
  public @Nullable String misfit() {
    SoughtKey known = logical;
    return known == null ? null : known.misfit();
  }

  /** The bytes that can be foreseen: the key itself, and its body behind each schema id seen. */
  List<byte[]> spellings() {
    List<byte[]> spellings = new ArrayList<>();
    TopicKeys keys = traits.keys();
    if (!Arrays.equals(body, sought) || !keys.hasPrefixes() || !keys.headerIds().isEmpty()) {
      spellings.add(sought);
    }
    if (body != null) {
      if (!keys.headerIds().isEmpty()) {
        spellings.add(body);
      }
      for (SchemaId id : keys.shapes().schemaIds()) {
        spellings.add(WireFormat.frame(id, body));
      }
    }
    return spellings;
  }

  boolean isText() {
    return isText;
  }

  /** Returns whether some spelling's bytes, and so its partition, may not be foreseen. */
  boolean hasOpenSpellings() {
    SoughtKey known = logical;
    TopicKeys keys = keys();
    return known != null
        && (known.hasFields()
            || !keys.schemas().isEmpty()
            || (isText && (keys.hasPrefixes() || !keys.headerIds().isEmpty())));
  }

  @Nullable Integer schemaId(Key found) {
    SchemaId id = WireFormat.prefix(found.bytes(), 0, found.length());
    return id == null || (body == null && logical == null) ? null : id.number();
  }

  private @Nullable Match matchSpelling(byte[] array, int offset, int length, byte[] scratch) {
    SchemaId id = WireFormat.prefix(array, offset, length);
    byte[] inflated = id == null ? null : WireFormat.inflated(array, offset, length);
    if (inflated != null) {
      return matchSpelling(inflated, 0, inflated.length, scratch);
    }
    if (body != null) {
      int prefix = id == null ? 0 : id.prefixLength();
      if ((id != null || !traits.keys().headerIds().isEmpty())
          && equals(body, array, offset + prefix, length - prefix)) {
        return Match.ENCODING;
      }
    }
    if (id != null && registry != null && logical != null && !asked.contains(id)) {
      learn(registry, id, array, offset + id.prefixLength(), offset + length);
    }
    SoughtKey known = logical;
    if (known == null || (!exhaustive && known.isPlainText() && isPlain(array, offset, length))) {
      return null;
    }
    return known.match(array, offset, length, scratch, exhaustive);
  }

  /** Asks for a schema id that neither the sample nor the subject has. */
  private void learn(SchemaRegistry from, SchemaId id, byte[] array, int body, int end) {
    boolean vouched = traits.keys().hasPrefixes();
    if (!id.isPlausible() || !(vouched || WireFormat.hasPlainBody(array, body, end))) {

      return;
    }
    synchronized (this) {
      if (!asked.contains(id)) {
        TopicSchemas more = TopicSchemas.fetch(from, topic, List.of(id), List.of());
        // A few missing ids are enough to tell that the search is not exhaustive.
        if (more.missing().isEmpty()
            || (vouched && keys().schemas().missing().size() < KeyShapes.MOST_SCHEMA_IDS)) {
          logical = requireNonNull(logical).with(more);
        }
        asked.add(id);
      }
    }
  }

  private static boolean isPlain(byte[] array, int offset, int length) {
    return length == 0
        || (array[offset] >= ' '
            && !JsonKeys.opensJson(array[offset])
            && !ConnectStruct.mayBe(array, offset, length));
  }

  private static boolean equals(byte[] whole, byte[] array, int offset, int length) {
    return Arrays.equals(whole, 0, whole.length, array, offset, offset + length);
  }
}
