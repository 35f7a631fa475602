package dev.kpart.internal.copartition;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.audit.KeyTraits;
import dev.kpart.internal.audit.Spellings;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.Odds;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.WriterInference;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges from their data whether two topics put equal keys on equal partition numbers. */
public record CopartitionFacts(Side first, Side second, SharedKeys keys, Spellings spellings) {
  /**
   * One topic as the comparison sees it.
   *
   * @param partitions the count, or the least that it can be where a dump does not show it
   */
  public record Side(Source source, int partitions, WriterInference writers, KeyTraits traits) {
    public static Side of(KeyTable table) {
      Source source = table.source();
      if (!source.showsPlacement()) {
        throw new BadInputException(
            Prose.of(
                "%s %s, so it cannot be compared. This says how to take a better dump:\n  %s",
                source.name(),
                source.has(Source.Column.PARTITION)
                    ? "has lost its keys' bytes"
                    : "does not say which partition each key is in",
                NextStep.run("audit").with(Flag.INPUT, source.name())));
      }
      WriterInference writers = WriterInference.of(table);
      return new Side(source, writers.leastPartitions(), writers, KeyTraits.of(table, writers));
    }

    public boolean isCountKnown() {
      return writers.partitions() != null;
    }

    /** Returns whether the keys are the bytes in the topic: a hash that fits them proves it. */
    public boolean hasRealBytes() {
      return source.keyBytes() == Source.KeyBytes.EXACT
          || (!schemes().isEmpty()
              && writers.list().stream()
                  .allMatch(writer -> Rule.Hashed.of(writer).codec().printedType() == null));
    }

    /** Returns the schemes in use, or an empty list if they cannot be told. */
    public List<Scheme> schemes() {
      return writers.leavesTooMuch()
          ? List.of()
          : active().map(InferredWriter::scheme).distinct().toList();
    }

    /** Returns whether one hash, over all the partitions, places every new record. */
    boolean hashesEverything() {
      InferredWriter current = writers.current();
      return current != null && current.partitions() == partitions;
    }

    private Stream<InferredWriter> active() {
      return writers.list().stream().filter(InferredWriter::active);
    }
  }

  /** Compares two tables that say where their keys are. */
  public static CopartitionFacts of(KeyTable a, KeyTable b) {
    return of(a, Side.of(a), b, Side.of(b));
  }

  /** The same, for a table that is compared with several others. */
  public static CopartitionFacts of(KeyTable a, Side first, KeyTable b, Side second) {
    TopicKeys both = first.traits.keys().and(second.traits.keys());
    if (both.gainsByRegrouping()) {
      a.regroup(both.decoder());
      b.regroup(both.decoder());
    }
    Spellings spellings = new Spellings(both, true);
    int shift = first.partitions();
    boolean scatters = first.writers().scattersEmptyKey() || second.writers().scattersEmptyKey();
    return new CopartitionFacts(
        first,
        second,
        a.summarizeBeside(b, shift, () -> new SharedKeys(shift, spellings, scatters)),
        spellings);
  }

  /** Null if it cannot be told. */
  public @Nullable Boolean sameCount() {
    if (first.isCountKnown() && second.isCountKnown()) {
      return first.partitions == second.partitions;
    }
    Side lower = first.partitions < second.partitions ? first : second;
    return (first.partitions != second.partitions && lower.isCountKnown()) ? Boolean.FALSE : null;
  }

  /** Returns whether keys that differ here also differ in the topics. */
  public boolean comparesRealBytes() {
    return first.hasRealBytes() && second.hasRealBytes();
  }

  /** Returns whether some key was seen in both, in any spelling. */
  public boolean shareKeys() {
    return keys.shared + keys.spelledDifferently > 0;
  }

  /**
   * Returns whether they are laid out differently now, though their keys could be the same ones.
   * Topics whose keys have other encodings and nothing in common are taken to be unrelated.
   */
  public boolean mayMissInAJoin() {
    boolean differ =
        Boolean.FALSE.equals(sameCount())
            || Boolean.FALSE.equals(sameHash())
            || Boolean.FALSE.equals(sameEncoding())
            || 3 * keys.mismatched > keys.shared;
    boolean mayHideSharedKeys =
        Boolean.TRUE.equals(sameEncoding())
            && (first.source.partial() != null || second.source.partial() != null);
    return differ && (shareKeys() || mayHideSharedKeys);
  }

  /** Null if it cannot be told. */
  public @Nullable Boolean sameEncoding() {
    return (first.traits.form() == null || second.traits.form() == null || !comparesRealBytes())
        ? null
        : Boolean.valueOf(
            first.traits.form() == second.traits.form()
                && first.traits.schemaIds().equals(second.traits.schemaIds()));
  }

  /** Null if it cannot be told. */
  public @Nullable Boolean sameHash() {
    if (first.schemes().isEmpty() || second.schemes().isEmpty()) {
      return null;
    }
    boolean same =
        Schemes.all().stream()
            .anyMatch(
                scheme ->
                    Stream.concat(first.active(), second.active())
                        .allMatch(writer -> writer.fits(scheme)));
    // One hash on both sides proves nothing while something else also places records.
    return (same && !(first.hashesEverything() && second.hashesEverything())) ? null : same;
  }

  /**
   * Returns whether enough was seen to call the topics co-partitioned, if nothing says otherwise.
   */
  public boolean isUnderstood() {
    boolean agreeBeyondLuck =
        keys.shared * Math.log(first.partitions) > Odds.SURE
            || (first.partitions == 1 && Boolean.TRUE.equals(sameCount()) && keys.shared > 0);
    boolean checksPass =
        Boolean.TRUE.equals(sameCount())
            && Boolean.TRUE.equals(sameEncoding())
            && Boolean.TRUE.equals(sameHash());
    // A dump of one partition says nothing of the others.
    boolean spread =
        first.writers.totals.offsets.partitions().count() > 1 || first.source.partitions() != null;
    return keys.shared > 0
        && ((agreeBeyondLuck && spread) || checksPass)
        && !first.source.hidesRecords()
        && !second.source.hidesRecords();
  }
}
