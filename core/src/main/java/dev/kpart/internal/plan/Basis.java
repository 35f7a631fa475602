package dev.kpart.internal.plan;

import static dev.kpart.internal.Words.count;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.KeyView;
import dev.kpart.internal.audit.Writer;
import dev.kpart.internal.audit.Writers;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The count and scheme that a forecast rests on, and how sure they are.
 *
 * @param observed whether to take each record's partition from the table, and not compute it
 * @param schemeKnown false if the scheme is only assumed
 * @param countKnown false if the count is only the highest partition in a dump, plus one
 * @param view the part of each key that the producers hash
 * @param alsoFits other schemes that explain the records equally well
 * @param earlierCounts lower counts at which the same scheme wrote
 * @param notes what the user must be told about all this
 */
public record Basis(
    boolean observed,
    Scheme scheme,
    boolean schemeKnown,
    int partitions,
    boolean countKnown,
    KeyView view,
    List<Scheme> alsoFits,
    List<Integer> earlierCounts,
    List<Finding> notes)
    implements Serializable {

  public Basis {
    Checks.analysablePartitionCount(partitions);
  }

  public static Basis given(Scheme scheme, int partitions) {
    return new Basis(
        false, scheme, true, partitions, true, KeyView.WHOLE, List.of(), List.of(), List.of());
  }

  /** Takes the scheme that the user named, or else the one that placed the table's records. */
  public static Basis of(Shards shards, @Nullable Scheme named) {
    Source source = shards.source();
    if (!source.has(Source.Column.PARTITION)) {
      if (source.partitions() == null) {
        throw new BadInputException(
            source.name() + " lists keys but no partitions; give the partition count with -n.");
      }
      return given(Objects.requireNonNullElse(named, Schemes.MURMUR2), source.partitions());
    }
    Writers inferred = Writers.infer(shards);
    List<Writer> writers = inferred.list().stream().filter(w -> !w.tentative()).toList();
    List<Finding> notes = new ArrayList<>();
    Integer told = inferred.partitions();
    int partitions = told != null ? told : Math.max(1, inferred.partitionsSeen());
    if (source.partitions() == null) {
      notes.add(countNote(partitions, told != null));
    }
    Writer writer = named == null ? likeliest(inferred, writers) : fitting(named, writers);
    Scheme scheme = named != null ? named : writer != null ? writer.scheme() : Schemes.MURMUR2;
    if (named == null) {
      notes.add(schemeNote(writer, inferred.current() != null, writers));
    } else if (writer == null && !writers.isEmpty()) {
      notes.add(
          Finding.warning(
              "scheme-differs",
              "The records were placed by %s, not %s.".formatted(names(writers), named),
              "Leave out --scheme to plan for the scheme in use."));
    }
    return new Basis(
        true,
        scheme,
        writer != null || (named != null && writers.isEmpty()),
        partitions,
        told != null,
        writer == null ? KeyView.WHOLE : writer.view(),
        named == null && writer != null ? writer.alsoFits() : List.of(),
        writers.stream()
            .filter(other -> fits(scheme, other))
            .map(Writer::partitions)
            .filter(count -> count < partitions)
            .distinct()
            .sorted()
            .toList(),
        notes);
  }

  /** Returns what the reader had to say about the source. */
  static List<Finding> sourceNotes(Source source) {
    List<Finding> notes = new ArrayList<>(source.notes());
    if (source.partial() != null) {
      notes.add(
          Finding.info(
              "partial", "Only part of the topic was read (" + source.partial() + ").", null));
    }
    return notes;
  }

  int hash(Scheme with, KeyRows key) {
    return hash(with, key.array(), key.offset(), key.length());
  }

  int place(Key key, int count) {
    return scheme.reduce(hash(scheme, key.bytes(), 0, key.length()), count);
  }

  private int hash(Scheme with, byte[] array, int offset, int length) {
    long seen = view.hash(with, array, offset, length);
    return seen == KeyView.NO_HASH ? with.hash(array, offset, length) : (int) seen;
  }

  boolean scatters(KeyRows key) {
    return key.length() == 0 && scheme.scattersEmptyKey();
  }

  boolean placedEarlier(int hash, int partition) {
    for (int earlier : earlierCounts) {
      if (scheme.reduce(hash, earlier) == partition) {
        return true;
      }
    }
    return false;
  }

  /** Returns the one writer still writing; failing that, the busiest of those that may be. */
  private static @Nullable Writer likeliest(Writers inferred, List<Writer> writers) {
    Writer current = inferred.current();
    return current != null
        ? current
        : writers.stream().filter(Writer::active).findFirst().orElse(null);
  }

  private static @Nullable Writer fitting(Scheme scheme, List<Writer> writers) {
    return writers.stream().filter(writer -> fits(scheme, writer)).findFirst().orElse(null);
  }

  private static boolean fits(Scheme scheme, Writer writer) {
    return writer.scheme().equals(scheme) || writer.alsoFits().contains(scheme);
  }

  private static Finding countNote(int partitions, boolean told) {
    return told
        ? Finding.info(
            "count-inferred",
            "The count of " + count(partitions, "partition") + " is inferred from the keys.",
            null)
        : Finding.warning(
            "count-unknown",
            "The dump does not show its partition count. It has at least %d, which is taken here;"
                    .formatted(partitions)
                + " empty partitions above that cannot be seen.",
            "Give the count with -n.");
  }

  private static Finding schemeNote(@Nullable Writer writer, boolean alone, List<Writer> writers) {
    if (writer == null) {
      return Finding.warning(
          "scheme-assumed",
          "The producers' scheme cannot be told from these records. The forecast assumes murmur2,"
              + " Java's default, and is wrong for any other.",
          "Name the scheme or the client with --scheme.");
    }
    if (writers.stream().allMatch(other -> fits(writer.scheme(), other))) {
      return Finding.info(
          "scheme-inferred",
          "The forecast is for %s (%s), which fits where the keys are."
              .formatted(writer.scheme(), writer.scheme().usedBy()),
          null);
    }
    return Finding.warning(
        "mixed-schemes",
        "The records were placed by %s. The forecast is for %s alone%s."
            .formatted(
                names(writers),
                writer.scheme(),
                alone ? ", the only one that has written lately" : ""),
        "Run 'kpart audit' first, or choose one with --scheme.");
  }

  private static String names(List<Writer> writers) {
    return Words.list(writers.stream().map(Writer::scheme).distinct().toList());
  }
}
