package dev.kpart.plan;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a new partition count does to keys. A key "moves" when its next record would go to another
 * partition; Kafka never moves the records already written. Later releases may add components.
 *
 * @param source the topic or file; empty if there is none
 * @param summary the result in one sentence
 * @param scheme the scheme that places the keys
 * @param from the count now
 * @param to the new count
 * @param recommended the count that the peak needs; null unless a consumer's rate is known
 * @param valuesCounted whether the bytes in the loads include values
 * @param keys distinct non-null keys; with none, only the expected shares say anything
 * @param records all records, with and without a key
 * @param movedKeys the keys that move
 * @param movedRecords the records of those keys
 * @param movedToExisting the keys that move to a partition that exists already
 * @param expectedShare the share of all possible keys that moves
 * @param moves every route that a key takes; left empty if {@code from * to} is above 100,000
 * @param examples up to ten keys that move, the busiest first
 * @param before the computed load at the count now; empty without keys
 * @param after the computed load at the new count; empty without keys
 * @param matrix every pair of the counts that were to be crossed, the lower count first
 * @param findings the risks, and what to do about each
 * @param steps the safe procedure, or what is left of it; empty if there is nothing to do
 * @param verdict whether the topic can grow in place, or how that went
 * @param cause the reason for the verdict, in a sentence or two
 * @param executed whether the cluster was changed, which only {@code kpart grow --execute} does
 * @param heldSeconds for how long a handover held sends, or in a plan would; null without one
 */
public record GrowthReport(
    String source,
    String summary,
    Scheme scheme,
    int from,
    int to,
    @Nullable Integer recommended,
    boolean valuesCounted,
    long keys,
    long records,
    long movedKeys,
    long movedRecords,
    long movedToExisting,
    double expectedShare,
    List<Move> moves,
    List<MovedKey> examples,
    Spread before,
    Spread after,
    List<Pair> matrix,
    List<Finding> findings,
    List<String> steps,
    Verdict verdict,
    String cause,
    boolean executed,
    @Nullable Double heldSeconds) {

  /** Copies the lists. */
  public GrowthReport {
    moves = List.copyOf(moves);
    examples = List.copyOf(examples);
    matrix = List.copyOf(matrix);
    findings = List.copyOf(findings);
    steps = List.copyOf(steps);
  }

  /** Whether a topic can grow in place, or how that went. */
  public enum Verdict {
    /** Nothing was seen that would make it harmful, once the clients are stopped. */
    IN_PLACE,
    /** It would do lasting harm, or Kafka cannot do it. */
    NOT_IN_PLACE,
    /** No live topic was seen, or not all of its settings and groups. */
    CANNOT_TELL,
    /** The topic has that count already. */
    UNCHANGED,
    /** It has the new count, and every group will read each key in order. */
    GROWN,
    /** It has the new count, but a group may skip records or read them out of order. */
    AT_RISK
  }

  /**
   * The keys that go from one partition to another.
   *
   * @param from the partition that they leave
   * @param to the partition that they go to
   * @param keys how many keys
   * @param records their records
   */
  public record Move(int from, int to, long keys, long records) {}

  /**
   * One key that moves.
   *
   * @param key the key
   * @param from its partition now
   * @param to its new partition
   * @param records its records
   */
  public record MovedKey(Key key, int from, int to, long records) {}

  /**
   * The load at one count, with unkeyed records spread evenly.
   *
   * @param busiestShare the busiest partition's share of the records
   * @param emptyPartitions how many partitions get no record
   * @param load every partition, in order
   */
  public record Spread(double busiestShare, int emptyPartitions, List<Load> load) {
    /** Copies the list. */
    public Spread {
      load = List.copyOf(load);
    }
  }

  /**
   * A change from one count to another.
   *
   * @param from the lower count
   * @param to the higher count
   * @param movedKeys the keys that move
   * @param expectedShare the share of all possible keys that moves
   */
  public record Pair(int from, int to, long movedKeys, double expectedShare) {}
}
