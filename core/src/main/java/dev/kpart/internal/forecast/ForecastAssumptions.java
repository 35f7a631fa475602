package dev.kpart.internal.forecast;

import static dev.kpart.internal.Words.count;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.audit.SilentPartitions;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.WriterInference;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The count and scheme that a forecast rests on, and how sure they are.
 *
 * @param observed whether to take each record's partition from the table, and not compute it
 * @param countKnown false if the count is only the highest partition in a dump, plus one
 * @param codec gives the part of each key that the producers hash
 * @param alsoFits other schemes that explain the records equally well
 * @param earlierCounts lower counts at which the same scheme wrote
 * @param seen the schemes that placed the records
 * @param silent the partitions that the scheme has keys for and that got no record
 */
public record ForecastAssumptions(
    boolean observed,
    Scheme scheme,
    SchemeOrigin origin,
    int partitions,
    boolean countKnown,
    KeyCodec codec,
    List<Scheme> alsoFits,
    List<Integer> earlierCounts,
    List<Scheme> seen,
    @Nullable SilentPartitions silent)
    implements Serializable {
  /** Where the scheme comes from. */
  public enum SchemeOrigin {
    GIVEN,
    GIVEN_BUT_NOT_SEEN,
    ASSUMED,
    INFERRED,
    LAST_OF_SEVERAL,
    BUSIEST_OF_SEVERAL
  }

  public ForecastAssumptions {
    Checks.analysablePartitionCount(partitions);
  }

  public static ForecastAssumptions given(Scheme scheme, int partitions) {
    return new ForecastAssumptions(
        false,
        scheme,
        SchemeOrigin.GIVEN,
        partitions,
        true,
        PlainKeys.CODEC,
        List.of(),
        List.of(),
        List.of(),
        null);
  }

  /** Takes the scheme that the user named, or else the one that placed the table's records. */
  public static ForecastAssumptions of(Shards shards, @Nullable Scheme named) {
    Source source = shards.source();
    if (!source.has(Source.Column.PARTITION)) {
      if (source.partitions() == null) {
        throw new BadInputException(
            Prose.of(
                "%s lists keys but no partitions; give the partition count with %s.",
                source.name(), Flag.PARTITIONS));
      }
      return given(Objects.requireNonNullElse(named, Schemes.MURMUR2), source.partitions());
    }
    WriterInference inferred = WriterInference.of(shards);
    List<InferredWriter> writers = inferred.sure();
    Integer told = inferred.partitions();
    int partitions = told != null ? told : Math.max(1, inferred.partitionsSeen());
    InferredWriter current = inferred.current();
    InferredWriter writer =
        named == null && current != null
            ? current
            : writers.stream()
                .filter(other -> named == null ? other.active() : other.fits(named))
                .findFirst()
                .orElse(null);
    Scheme scheme = named != null ? named : writer != null ? writer.scheme() : Schemes.MURMUR2;
    SchemeOrigin origin;
    if (named != null) {
      origin =
          writer != null || writers.isEmpty()
              ? SchemeOrigin.GIVEN
              : SchemeOrigin.GIVEN_BUT_NOT_SEEN;
    } else if (writer == null) {
      origin = SchemeOrigin.ASSUMED;
    } else if (writers.stream().allMatch(other -> other.fits(scheme))) {
      origin = SchemeOrigin.INFERRED;
    } else {
      origin = current != null ? SchemeOrigin.LAST_OF_SEVERAL : SchemeOrigin.BUSIEST_OF_SEVERAL;
    }
    return new ForecastAssumptions(
        true,
        scheme,
        origin,
        partitions,
        told != null,
        writer == null ? PlainKeys.CODEC : Rule.Hashed.of(writer).codec(),
        named == null && writer != null ? writer.alsoFits() : List.of(),
        writers.stream()
            .filter(other -> other.fits(scheme))
            .map(InferredWriter::partitions)
            .filter(count -> count < partitions)
            .distinct()
            .sorted()
            .toList(),
        writers.stream().map(InferredWriter::scheme).distinct().toList(),
        SilentPartitions.find(shards, inferred).orElse(null));
  }

  /** Returns the same count and scheme, for keys that have not been written yet. */
  public ForecastAssumptions forOtherKeys() {
    return new ForecastAssumptions(
        false,
        scheme,
        origin,
        partitions,
        countKnown,
        PlainKeys.CODEC,
        alsoFits,
        List.of(),
        seen,
        null);
  }

  /** Returns false if the scheme is only assumed, or is not what placed the records. */
  public boolean schemeKnown() {
    return origin != SchemeOrigin.ASSUMED && origin != SchemeOrigin.GIVEN_BUT_NOT_SEEN;
  }

  public int hash(Scheme with, KeyRows key) {
    return hash(with, key.array(), key.offset(), key.length());
  }

  public int place(Key key, int count) {
    return place(scheme, key, count);
  }

  public int place(Scheme with, Key key, int count) {
    return with.reduce(hash(with, key.bytes(), 0, key.length()), count);
  }

  private int hash(Scheme with, byte[] array, int offset, int length) {
    long seen = codec.hash(with, array, offset, length);
    return seen == KeyCodec.NO_HASH ? with.hash(array, offset, length) : (int) seen;
  }

  public boolean scatters(KeyRows key) {
    return key.length() == 0 && scheme.scattersEmptyKey();
  }

  public boolean placedEarlier(int hash, int partition) {
    for (int earlier : earlierCounts) {
      if (scheme.reduce(hash, earlier) == partition) {
        return true;
      }
    }
    return false;
  }
}
