package dev.kpart.internal.audit;

import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.GivenSchema;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.StreamsKey;
import dev.kpart.internal.keys.TopicSchemas;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.WriterInference;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of how one topic's keys are serialized: from their bytes, and from the registry.
 *
 * @param hasPrefixes whether the keys that seem to start with a schema id really do
 * @param headerIds the schema ids in the records' headers
 */
public record TopicKeys(
    KeyDecoder decoder, KeyShapes shapes, boolean hasPrefixes, List<SchemaId> headerIds)
    implements Serializable {

  /** Makes no pass where the totals show that no key has a schema or a second spelling. */
  static TopicKeys ifNeeded(Shards shards, WriterInference writers) {
    KeyDecoder byBytes = byBytes(shards, layout(writers));
    boolean needed =
        writers.totals.hasSpellings
            || shards.codecs().given() != null
            || !shards.headerIds().isEmpty()
            || writers.totals.sample.items().stream()
                .map(pair -> byBytes.ownKey(pair.key().bytes()))
                .anyMatch(key -> WireFormat.prefix(key, 0, key.length) != null);
    return needed
        ? of(shards, byBytes)
        : new TopicKeys(byBytes, new KeyShapes(byBytes), false, List.of());
  }

  public static TopicKeys of(Shards shards, WriterInference writers) {
    return of(shards, byBytes(shards, layout(writers)));
  }

  /** For a command that only shows keys. It makes no pass without schemas. */
  public static TopicKeys toShow(Shards shards, KeyCodec hashed) {
    KeyDecoder byBytes = byBytes(shards, hashed instanceof StreamsKey layout ? layout : null);
    return shards.codecs().hasSchemas()
        ? of(shards, byBytes)
        : new TopicKeys(byBytes, new KeyShapes(byBytes), false, List.of());
  }

  private static TopicKeys of(Shards shards, KeyDecoder byBytes) {
    KeyShapes shapes = shards.summarize(() -> new KeyShapes(byBytes));
    List<SchemaId> headerIds = shards.headerIds();
    // Where headers name the schema, a body that starts with a zero is no prefix.
    boolean evident = shapes.isWireFormat() && (headerIds.isEmpty() || shapes.hasPlausibleIds());
    TopicKeys unaided = new TopicKeys(byBytes, shapes, evident, headerIds);
    if (!shards.codecs().hasSchemas()) {
      return unaided;
    }
    if (!evident && shapes.hasPlausibleIds()) {
      // Such keys may be plain numbers. They are not if the registry's schemas read nearly all.
      KeyDecoder tried = byBytes.with(fetch(shards, shapes.schemaIds(), headerIds));
      if (!tried.schemas().isEmpty()
          && 10 * shards.summarize(() -> new DecodedCount(tried)).decoded
              >= 9 * shapes.prefixedKeys()) {
        return new TopicKeys(tried, shapes, true, headerIds);
      }
    }
    List<SchemaId> prefixIds = unaided.prefixIds().stream().filter(SchemaId::isPlausible).toList();
    return new TopicKeys(
        byBytes.with(fetch(shards, prefixIds, headerIds)), shapes, evident, headerIds);
  }

  private static TopicSchemas fetch(
      Shards shards, List<SchemaId> inPrefixes, List<SchemaId> inHeaders) {
    boolean isTopic = shards.source().kind() == Source.Kind.TOPIC;
    GivenSchema file = shards.codecs().given();
    TopicSchemas given =
        file == null ? TopicSchemas.NONE : file.forIds(inPrefixes, inHeaders, !isTopic);
    SchemaRegistry registry = shards.codecs().registry();
    return registry == null
        ? given
        : given.and(
            TopicSchemas.fetch(
                registry,
                isTopic ? shards.source().name() : "",
                inPrefixes.stream().filter(id -> given.withId(id) == null).toList(),
                inHeaders.stream().filter(id -> given.withId(id) == null).toList()));
  }

  /** Returns what is known of the two topics' keys together. */
  public TopicKeys and(TopicKeys other) {
    KeyDecoder both = new KeyDecoder(decoder.json()).with(schemas().and(other.schemas()));
    KeyShapes bothShapes = new KeyShapes(both);
    bothShapes.merge(shapes);
    bothShapes.merge(other.shapes);
    return new TopicKeys(
        both,
        bothShapes,
        hasPrefixes || other.hasPrefixes,
        Stream.concat(headerIds.stream(), other.headerIds.stream()).distinct().toList());
  }

  /** Returns the same, where keys of this length are one key in either byte order. */
  TopicKeys inEitherByteOrder(int length) {
    return new TopicKeys(
        new KeyDecoder(decoder.json(), schemas(), null, length), shapes, false, headerIds);
  }

  /** Returns the same with more schemas. */
  public TopicKeys and(TopicSchemas more) {
    return new TopicKeys(decoder.with(schemas().and(more)), shapes, hasPrefixes, headerIds);
  }

  /** Adds the versions of the topic's subject, which a sample need not all show. */
  public TopicKeys andSubject(Shards sample) {
    SchemaRegistry registry = sample.codecs().registry();
    return registry == null
        ? this
        : and(TopicSchemas.ofSubject(registry, SchemaRegistry.keySubject(sample.source().name())));
  }

  public TopicSchemas schemas() {
    return decoder.schemas();
  }

  public KeyDisplay display() {
    return new KeyDisplay(decoder, hasPrefixes);
  }

  public List<SchemaId> prefixIds() {
    return hasPrefixes ? shapes.schemaIds() : List.of();
  }

  /** Returns whether some keys have one schema, and others have another or none. */
  public boolean isMixed() {
    return headerIds.size() > 1
        || (hasPrefixes && (prefixIds().size() > 1 || shapes.unprefixedKeys() > 0));
  }

  /** Returns whether the schemas can bring together keys that their bytes keep apart. */
  public boolean gainsByRegrouping() {
    // A key whose schema is missing meets another spelling only by its bytes.
    return isMixed() && schemas().newestFirst().size() > (schemas().missing().isEmpty() ? 0 : 1);
  }

  /** Returns why keys were not decoded, as far as the registry is the cause. */
  public List<Fact> registryFacts() {
    Prose failure = schemas().failure();
    if (failure != null) {
      return List.of(new RegistryUnavailable(failure));
    }
    return schemas().missing().isEmpty()
        ? List.of()
        : List.of(new MissingSchemas(schemas().missing()));
  }

  /** The same, with the keys that their schemas do not read, and what is then left uncompared. */
  List<Fact> facts(Shards shards) {
    List<Fact> facts = new ArrayList<>(registryFacts());
    KeyDecoder bySchema = decoder;
    DecodedCount count =
        schemas().isEmpty()
            ? new DecodedCount(decoder)
            : shards.summarize(() -> new DecodedCount(bySchema));
    if (count.undecoded > 0) {
      facts.add(new UndecodedKeys(count.undecoded, count.decoded, count.example.items().get(0)));
    }
    if (shapes.hasTooManyIds()) {
      facts.add(new TooManySchemas(KeyShapes.MOST_SCHEMA_IDS));
    }
    return facts;
  }

  /** Returns the doubt that is left if keys of several forms could be compared by bytes alone. */
  Optional<Fact> uncompared() {
    // One schema that was given for several ids says nothing of how theirs differ.
    boolean compared =
        !schemas().isEmpty()
            && schemas().missing().isEmpty()
            && schemas().newestFirst().stream().noneMatch(one -> one.id().isForeign());
    boolean beyondLuck =
        !hasPrefixes || (shapes.hasPlausibleIds() && shapes.prefixedKeys() > prefixIds().size());
    return isMixed() && beyondLuck && !compared
        ? Optional.of(
            new SchemasNotCompared(
                prefixIds(), headerIds, hasPrefixes ? shapes.unprefixedKeys() : 0))
        : Optional.empty();
  }

  private static KeyDecoder byBytes(Shards shards, @Nullable StreamsKey layout) {
    return new KeyDecoder(shards.codecs().json(), TopicSchemas.NONE, layout);
  }

  private static @Nullable StreamsKey layout(WriterInference writers) {
    List<Rule> rules = writers.rules();
    return !rules.isEmpty()
            && rules.get(0) instanceof Rule.Hashed rule
            && rule.codec() instanceof StreamsKey layout
        ? layout
        : null;
  }
}
