package dev.kpart.internal.find;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.audit.Spellings;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.TopicSchemas;
import dev.kpart.internal.keys.WireFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A key that is sought, in every form that the schemas known so far give it. Immutable. */
final class SoughtKey {
  private final Key typed;
  private final Spellings spellings;
  private final KeyDecoder byBytes;
  private final List<DecodedKey> readings = new ArrayList<>();
  private final Set<Key> encodings = new HashSet<>();
  private final Set<Long> hashes = new HashSet<>();
  private @Nullable String misfit;

  SoughtKey(Key typed, TopicKeys topic) {
    this.typed = typed;
    byBytes = new KeyDecoder(topic.decoder().json());
    // The key's own values vouch for a prefix, though the sample may have shown none.
    spellings =
        new Spellings(
            new TopicKeys(byBytes.with(topic.schemas()), topic.shapes(), true, topic.headerIds()),
            true);
    readings.add(spellings.topic().decoder().decode(typed));
    hashes.add(hash(typed));
    if (Utf8.isText(typed)) {
      topic.schemas().newestFirst().forEach(this::addEncodings);
    } else if (readings.get(0).value() != null) {
      topic
          .schemas()
          .newestFirst()
          .forEach(schema -> addEncodings(schema, requireNonNull(readings.get(0).value()).json()));
    }
  }

  SoughtKey with(TopicSchemas more) {
    return new SoughtKey(typed, topic().and(more));
  }

  TopicKeys topic() {
    return spellings.topic();
  }

  boolean isPlainText() {
    return readings.get(0).syntax() == DecodedKey.Syntax.TEXT && encodings.isEmpty();
  }

  boolean hasFields() {
    return !readings.get(0).isLoneValue();
  }

  /** Returns why the key is a value of none of the schemas, if there are some and it is not. */
  @Nullable String misfit() {
    return encodings.isEmpty() ? misfit : null;
  }

  /** Returns the surest way in which a record's key spells this one; null if it is another key. */
  @Nullable Match match(byte[] array, int offset, int length, byte[] scratch, boolean loosely) {
    // No hash of an Avro body foresees other letter case within it.
    if (!(loosely && !encodings.isEmpty())
        && !hashes.contains(byBytes.hash(array, offset, length, scratch))) {
      return null;
    }
    Key key = Key.of(array, offset, length);
    if (encodings.contains(key)) {
      return Match.ENCODING;
    }
    DecodedKey other = spellings.read(key);
    return readings.stream()
        .map(reading -> spellings.difference(reading, other))
        .filter(Objects::nonNull)
        .map(
            difference ->
                difference == KeyDifference.CASE || difference == KeyDifference.SPACES
                    ? Match.CASE_OR_SPACES
                    : Match.ENCODING)
        .filter(match -> loosely || match == Match.ENCODING)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  private void addEncodings(RegisteredSchema schema) {
    addEncodings(schema, typed.text());
  }

  private void addEncodings(RegisteredSchema schema, String text) {
    Map<String, String> defaults = topic().schemas().defaults();
    try {
      for (KeySchema.Body body : schema.schema().encode(text, defaults, true)) {
        Key key =
            Key.of(
                WireFormat.frame(
                    requireNonNullElse(schema.id().number(), Integer.MAX_VALUE),
                    body.bytes().bytes()));
        hashes.add(hash(key));
        if (schema.id().number() != null) {
          encodings.add(key);
          readings.add(spellings.read(key));
        }
      }
      for (KeySchema.Body body : schema.schema().encode(text, defaults, false)) {
        // A short bare body is as likely another key's text, unless headers say otherwise.
        if (topic().schemas().inHeaders() || body.bytes().length() > Integer.BYTES) {
          encodings.add(body.bytes());
        }
        hashes.add(hash(body.bytes()));
      }
    } catch (BadInputException e) {
      misfit = misfit == null ? e.getMessage() : misfit;
    }
  }

  private long hash(Key key) {
    return byBytes.hash(key.bytes(), 0, key.length(), new byte[0]);
  }
}
