package dev.kpart.internal.find;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.KeyTraits;
import dev.kpart.internal.audit.Writer;
import dev.kpart.internal.audit.Writers;
import dev.kpart.internal.table.KeyTable;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where to look for a key, learnt from a sample of its topic. Any doubt means every partition: a
 * part of a key's history looks just like the whole.
 *
 * @param basis why these partitions, as a sentence
 */
public record SearchPlan(
    Query query, KeyMatcher matcher, KeyTraits traits, List<Integer> partitions, String basis) {

  public static SearchPlan of(Query query, KeyTable sample) {
    int count = requireNonNull(sample.source().partitions());
    Writers inferred = Writers.infer(sample);
    List<Writer> writers = inferred.list();
    KeyTraits traits = KeyTraits.of(sample, inferred);
    int[] suffixes =
        writers.stream().mapToInt(Writer::windowSuffix).filter(s -> s > 0).distinct().toArray();
    KeyMatcher matcher = new KeyMatcher(query, traits, suffixes, sample.canonicalizer());
    SortedSet<Integer> places = places(writers, matcher.spellings());
    String doubt = count == 1 ? "The topic has no other." : doubt(query, sample, inferred, matcher);
    if (doubt == null && places.contains(Scheme.RANDOM)) {
      doubt = "A writer of this topic puts the empty key anywhere.";
    }
    return doubt != null
        ? new SearchPlan(query, matcher, traits, IntStream.range(0, count).boxed().toList(), doubt)
        : new SearchPlan(query, matcher, traits, List.copyOf(places), basis(writers, traits));
  }

  private static @Nullable String doubt(
      Query query, KeyTable sample, Writers writers, KeyMatcher matcher) {
    if (query.exhaustive()) {
      return "Lookalike keys count as matches.";
    }
    if (writers.list().isEmpty()) {
      return "A sample of the topic did not show which hash places its keys.";
    }
    if (writers.unexplainedKeys() > 0) {
      return "A sample of the topic has keys that no known hash put where they are.";
    }
    if (matcher.isText()) {
      Layouts layouts = new Layouts(query.key());
      sample.visit(layouts);
      if (layouts.differ()) {
        return "Keys here are not all laid out like the one given, so its bytes may differ.";
      }
    }
    return null;
  }

  /** Every hash at every count: a client seen only lately may have written before a growth too. */
  private static SortedSet<Integer> places(List<Writer> writers, List<byte[]> spellings) {
    SortedSet<Integer> places = new TreeSet<>();
    for (Writer writer : writers) {
      List<Scheme> schemes = new ArrayList<>(writer.alsoFits());
      schemes.add(writer.scheme());
      for (byte[] key : spellings) {
        // The key given may or may not end in its window.
        int inner =
            key.length > writer.windowSuffix() ? key.length - writer.windowSuffix() : key.length;
        for (int length : new int[] {key.length, inner}) {
          schemes.forEach(s -> places.add(s.partition(key, 0, length, writer.partitions())));
          writers.forEach(
              other -> places.add(writer.scheme().partition(key, 0, length, other.partitions())));
        }
      }
    }
    return places;
  }

  private static String basis(List<Writer> writers, KeyTraits traits) {
    List<Integer> ids = traits.schemaIds();
    return "A sample from both ends of each partition shows "
        + Words.list(writers.stream().map(w -> w.scheme() + " at " + w.partitions()).toList())
        + " partitions"
        + (traits.wireFormat()
            ? ", and schema " + (ids.size() == 1 ? "id " : "ids ") + Words.list(ids, 6)
            : "")
        + ".";
  }
}
