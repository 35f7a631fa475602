package dev.kpart.internal.plan;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.table.Shards;
import dev.kpart.plan.SkewReport;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Several columns of one file, each tried as the key.
 *
 * @param best the column whose busiest partition has the smallest share; the first of equals
 * @param notes what the reader had to say about the file
 */
public record KeyComparison(String best, List<Candidate> candidates, List<Finding> notes) {
  public record Candidate(String keyColumn, SkewReport skew) {}

  /** Computes every placement: where the file says that a record is depends on today's key. */
  public static KeyComparison of(
      List<String> columns,
      List<? extends Shards> tables,
      @Nullable Scheme scheme,
      int partitions,
      List<Integer> tried) {
    Basis basis = Basis.given(Objects.requireNonNullElse(scheme, Schemes.MURMUR2), partitions);
    List<Candidate> candidates =
        IntStream.range(0, columns.size())
            .mapToObj(
                i -> new Candidate(columns.get(i), SkewAnalysis.run(tables.get(i), basis, tried)))
            .toList();
    Candidate best =
        candidates.stream()
            .min(Comparator.comparingDouble(candidate -> candidate.skew().busiestShare()))
            .orElseThrow();
    List<Finding> notes =
        tables.stream().flatMap(table -> table.source().notes().stream()).distinct().toList();
    return new KeyComparison(best.keyColumn(), candidates, notes);
  }
}
