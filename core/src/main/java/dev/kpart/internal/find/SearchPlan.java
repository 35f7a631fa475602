package dev.kpart.internal.find;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.audit.KeyTraits;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.writers.WriterInference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Where to look for a key, learnt from a sample of its topic. Any doubt means every partition: a
 * part of a key's history looks just like the whole.
 *
 * @param writers those that the sample shows
 */
public record SearchPlan(
    Query query,
    KeyMatcher matcher,
    KeyTraits traits,
    List<Integer> partitions,
    Reason reason,
    List<InferredWriter> writers) {
  /** Why these partitions are read: the first is for some, and the others for all. */
  public enum Reason {
    WRITERS_KNOWN,
    ONLY_PARTITION,
    EVERY_PARTITION,
    EXHAUSTIVE,
    NO_WRITER,
    UNEXPLAINED_KEYS,
    OTHER_LAYOUTS,
    OPEN_SPELLINGS,
    EMPTY_KEY_SCATTERED
  }

  public static SearchPlan of(Query query, KeyTable sample, WriterInference inferred) {
    int count = requireNonNull(sample.source().partitions());

    List<InferredWriter> writers = inferred.list();
    KeyTraits traits = KeyTraits.of(sample, inferred);
    List<KeyLayout> layouts =
        writers.stream()
            .map(InferredWriter::keyLayout)
            .filter(Objects::nonNull)
            .distinct()
            .map(KeyCodecs::layout)
            .toList();
    KeyMatcher matcher = new KeyMatcher(query, traits, layouts, sample);
    SortedSet<Integer> places = places(writers, matcher.spellings());
    Reason reason = count == 1 ? Reason.ONLY_PARTITION : reason(query, sample, inferred, matcher);
    if (reason == Reason.WRITERS_KNOWN && places.contains(Scheme.RANDOM)) {
      reason = Reason.EMPTY_KEY_SCATTERED;
    }
    List<Integer> partitions =
        reason == Reason.WRITERS_KNOWN
            ? List.copyOf(places)
            : IntStream.range(0, count).boxed().toList();
    return new SearchPlan(query, matcher, traits, partitions, reason, writers);
  }

  /** Returns whether the key sought is of another form than most, and so could never match them. */
  public boolean seeksOtherForm() {
    KeyForm form = traits.form();
    if (form == null || query.encoding() != Query.Encoding.PLAIN) {
      return false;
    }
    byte[] key = query.key().bytes();
    boolean text = Utf8.isText(key, 0, key.length);
    return switch (form) {
      case LONG, INT -> text || KeyForm.ofBinary(key.length) != form;
      case WIRE_FORMAT ->
          WireFormat.prefix(key, 0, key.length) == null && matcher.keys().schemas().isEmpty();
      case BINARY -> text && matcher.keys().schemas().isEmpty();
      case JSON, CONNECT_JSON -> !text || key.length == 0 || !JsonKeys.opensJson(key[0]);
      case TEXT, UUID, NONE, JSON_STRING, CONNECT_STRUCT -> !text;
    };
  }

  private static Reason reason(
      Query query, KeyTable sample, WriterInference writers, KeyMatcher matcher) {
    if (query.reach() != Query.Reach.LIKELY_PARTITIONS) {
      return query.exhaustive() ? Reason.EXHAUSTIVE : Reason.EVERY_PARTITION;
    }
    if (writers.list().isEmpty() || writers.list().stream().anyMatch(InferredWriter::tentative)) {
      return Reason.NO_WRITER;
    }
    if (writers.unexplainedKeys() > 0) {
      return Reason.UNEXPLAINED_KEYS;
    }
    if (matcher.isText()) {
      Layouts layouts = new Layouts(query.key());
      sample.visit(layouts);
      if (layouts.differ()) {
        return Reason.OTHER_LAYOUTS;
      }
    }
    return matcher.hasOpenSpellings() ? Reason.OPEN_SPELLINGS : Reason.WRITERS_KNOWN;
  }

  /** Every hash at every count: a client seen only lately may have written before a growth too. */
  private static SortedSet<Integer> places(List<InferredWriter> writers, List<byte[]> spellings) {
    SortedSet<Integer> places = new TreeSet<>();
    for (InferredWriter writer : writers) {
      List<Scheme> schemes = new ArrayList<>(writer.alsoFits());
      schemes.add(writer.scheme());
      for (byte[] key : spellings) {
        // The key given may be a whole stored key, or just the part of one that is hashed.
        byte[] part =
            writer.keyLayout() == null
                ? null
                : KeyCodecs.layout(writer.keyLayout()).hashedPart(key, 0, key.length);
        for (byte[] hashed : part == null ? List.of(key) : List.of(key, part)) {
          schemes.forEach(s -> places.add(s.partition(hashed, writer.partitions())));
          writers.forEach(
              other -> places.add(writer.scheme().partition(hashed, other.partitions())));
        }
      }
    }
    return places;
  }
}
