package dev.kpart.internal.grow;

import static dev.kpart.internal.Words.count;

import dev.kpart.Scheme;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.forecast.Counts;
import dev.kpart.internal.forecast.ExpectedMoves;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.GrowthReport.MovedKey;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Consumer;

/** What a new partition count does to a key table's keys. */
public record GrowthFacts(
    Source source,
    ForecastAssumptions assumptions,
    int to,
    Scheme toScheme,
    GrowthPass pass,
    TopicKeys keys) {
  private static final int SAMPLE_KEYS = 100_000;

  /**
   * Makes one pass.
   *
   * @param crossed the counts of the matrix
   */
  public static GrowthFacts of(
      Shards shards, ForecastAssumptions assumptions, int to, List<Integer> crossed) {
    return of(shards, assumptions, to, assumptions.scheme(), crossed);
  }

  /** The same for a change of scheme too. */
  public static GrowthFacts of(
      Shards shards,
      ForecastAssumptions assumptions,
      int to,
      Scheme toScheme,
      List<Integer> crossed) {
    Checks.analysablePartitionCount(to);
    if (!assumptions.countKnown()) {
      throw new BadInputException(
          Prose.of(
              "The partition count cannot be told from %s (it is at least %s); give it with %s.",
              shards.source().name(), assumptions.partitions(), Flag.PARTITIONS));
    }
    int[] counts = Counts.checked(crossed).stream().mapToInt(count -> count).sorted().toArray();

    return new GrowthFacts(
        shards.source(),
        assumptions,
        to,
        toScheme,
        shards.summarize(() -> new GrowthPass(assumptions, to, toScheme, counts)),
        TopicKeys.toShow(shards, assumptions.codec()));
  }

  /** Returns the share of all possible keys that moves on the way to this count. */
  public double expectedShare(int count) {
    if (toScheme.equals(assumptions.scheme())) {
      return ExpectedMoves.share(toScheme, assumptions.partitions(), count);
    }
    // No formula covers two schemes, which may share a hash.
    Random random = new Random(0);
    byte[] key = new byte[16];
    int moved = 0;
    for (int i = 0; i < SAMPLE_KEYS; i++) {
      random.nextBytes(key);
      moved +=
          assumptions.scheme().partition(key, assumptions.partitions())
                  == toScheme.partition(key, count)
              ? 0
              : 1;
    }
    return (double) moved / SAMPLE_KEYS;
  }

  /** Returns a count nearby that moves clearly less. */
  public OptionalInt cheaperCount() {
    return ExpectedMoves.cheaperCount(assumptions.scheme(), assumptions.partitions(), to);
  }

  /** Hands over every key that moves, in an order that depends on the keys alone. */
  public void eachMovedKey(KeyTable table, Consumer<MovedKey> sink) {
    Scheme scheme = assumptions.scheme();
    KeyDisplay display = keys.display();
    table.visit(
        key -> {
          int hash = assumptions.hash(scheme, key);
          int was = scheme.reduce(hash, assumptions.partitions());
          int next = toScheme.reduce(assumptions.hash(toScheme, key), to);
          if (was != next && !assumptions.scatters(key)) {
            sink.accept(new MovedKey(display.of(key.key()), was, next, key.totalRecords()));
          }
        });
  }
}
