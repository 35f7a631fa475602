package dev.kpart.internal.skew;

import dev.kpart.Finding;
import dev.kpart.plan.SkewReport;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Several columns of one file, each tried as the key.
 *
 * @param best the column whose busiest partition has the smallest share; the first of equals
 * @param candidates one for each column
 * @param notes what the reader had to say about the file
 */
public record KeyComparison(String best, List<Candidate> candidates, List<Finding> notes) {
  /**
   * One column as the key.
   *
   * @param keyColumn the column's name
   * @param skew the report with that column as the key
   */
  public record Candidate(String keyColumn, SkewReport skew) {}

  /** Takes the skew of each column, in the same order. */
  public static KeyComparison of(List<String> columns, List<SkewFacts> skews) {
    List<Candidate> candidates =
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Candidate(columns.get(i), SkewFindings.report(skews.get(i))))
            .toList();
    Candidate best =
        candidates.stream()
            .min(Comparator.comparingDouble(candidate -> candidate.skew().busiestShare()))
            .orElseThrow();
    List<Finding> notes =
        skews.stream().flatMap(skew -> skew.source().notes().stream()).distinct().toList();
    return new KeyComparison(best.keyColumn(), candidates, notes);
  }
}
