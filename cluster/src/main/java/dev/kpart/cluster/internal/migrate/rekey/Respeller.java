package dev.kpart.cluster.internal.migrate.rekey;

import dev.kpart.Key;
import dev.kpart.cluster.internal.migrate.state.Rekeying;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.SameKey;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.TopicSchemas;
import dev.kpart.internal.records.RecordView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the keys of some styles in the style that replaces each. Thread-safe. */
final class Respeller {
  /** The headers in which a serializer names a key's schema. */
  static final List<Key> ID_HEADERS =
      List.of(SchemaId.Headers.KEY.confluent, SchemaId.Headers.KEY.apicurio);

  record Respelled(Key key, Map<String, String> idHeaders) {
    /** Readers try a header before a prefix, so the old spelling's must go. */
    List<RecordView.Header> in(List<RecordView.Header> headers) {
      List<RecordView.Header> changed = new ArrayList<>(headers);
      changed.removeIf(header -> ID_HEADERS.contains(header.name()));
      idHeaders.forEach(
          (name, hex) ->
              changed.add(
                  new RecordView.Header(Key.of(name), Key.of(HexFormat.of().parseHex(hex)))));
      return changed;
    }
  }

  private record Replacement(KeyTemplate template, Rekeying.Respelling saved) {}

  private final KeyDecoder decoder;
  private final Map<SpellingStyle, Replacement> replacements = new HashMap<>();

  Respeller(KeyDecoder decoder, List<Rekeying.Respelling> respellings) {
    this.decoder = decoder;
    for (Rekeying.Respelling saved : respellings) {
      replacements.put(
          SpellingStyle.of(decode(saved.from())),
          new Replacement(
              new KeyTemplate(decode(saved.to()), decoder.schemas().defaults()), saved));
    }
  }

  /** Decodes keys just as the first run did, or refuses. */
  static Respeller of(Rekeying rekeying, String topic, KeyCodecs codecs) {
    Rekeying.Schemas ids = rekeying.schemas();
    if (ids == null) {
      return new Respeller(codecs.byBytes(), rekeying.respellings());
    }
    SchemaRegistry registry = codecs.registry();
    if (registry == null) {
      throw new BadInputException(
          Prose.of(
              "This migration spells keys by their schemas; name the same registry again with %s.",
              Flag.SCHEMA_REGISTRY));
    }
    TopicSchemas schemas = TopicSchemas.fetch(registry, topic, ids.inPrefixes(), ids.inHeaders());
    if (schemas.failure() != null || !schemas.missing().isEmpty()) {
      throw new IncompleteException(
          Objects.requireNonNullElseGet(
                  schemas.failure(), () -> String.join(" ", schemas.missing().values()))
              + " Keys cannot be merged without their schemas.");
    }
    return new Respeller(codecs.byBytes().with(schemas), rekeying.respellings());
  }

  int styleOf(Key key) {
    return SpellingStyle.of(decoder.decode(key)).id();
  }

  boolean replacesStyleOf(Key key) {
    return replacements.containsKey(SpellingStyle.of(decoder.decode(key)));
  }

  /**
   * Returns null if the key stays as it is: its style is kept, or its values do not fit the new
   * one.
   */
  @Nullable Respelled respell(Key key) {
    DecodedKey old = decoder.decode(key);
    Replacement replacement = replacements.get(SpellingStyle.of(old));
    if (replacement == null) {
      return null;
    }
    Key written =
        replacement.saved().sameBody()
            ? replacement.template().withBodyOf(old)
            : replacement.template().withValuesOf(old);
    KeyDifference difference =
        written == null ? null : SameKey.difference(old, decoder.decode(written));
    return written != null && difference != null && difference.inSuccession().isCertain()
        ? new Respelled(written, replacement.saved().idHeaders())
        : null;
  }

  private DecodedKey decode(String hex) {
    return decoder.decode(Key.of(HexFormat.of().parseHex(hex)));
  }
}
