package dev.kpart.internal.grow;

import dev.kpart.Scheme;
import dev.kpart.internal.forecast.ExpectedMoves;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.Loads;
import dev.kpart.internal.forecast.Rivals;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.table.Tally;
import dev.kpart.internal.table.TopKeys;
import dev.kpart.plan.GrowthReport.Move;
import dev.kpart.plan.GrowthReport.MovedKey;
import dev.kpart.plan.GrowthReport.Pair;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Everything that the growth analysis needs from a key table, in one pass. */
public final class GrowthPass implements Summary<GrowthPass> {
  private static final int EXAMPLES = 10;
  private static final int MOST_ROUTES = 100_000;

  public final Loads before;
  public final Loads after;
  public final Rivals rivals;
  final TopKeys hottest = new TopKeys(1);
  public long keys;
  public long movedKeys;
  public long movedRecords;
  public long movedToExisting;

  /** Keys with a record outside the partition that the scheme gives them now. */
  public long displacedKeys;

  private final ForecastAssumptions assumptions;
  private final int to;
  private final Scheme toScheme;
  private final boolean keepsRoutes;
  private final Tally routeKeys = new Tally();
  private final Tally routeRecords = new Tally();
  private final TopKeys examples = new TopKeys(EXAMPLES);
  private final int[] crossed;
  private final int[] placed;
  private final int[] target = new int[1];
  private final long[] pairMoves;

  GrowthPass(ForecastAssumptions assumptions, int to, Scheme toScheme, int[] crossed) {
    this.toScheme = toScheme;
    this.assumptions = assumptions;
    this.to = to;
    this.crossed = crossed;
    before = new Loads(assumptions.partitions());
    after = new Loads(to);
    rivals = new Rivals(assumptions, new int[] {to});
    keepsRoutes = (long) assumptions.partitions() * to <= MOST_ROUTES;
    placed = new int[crossed.length];
    pairMoves = new long[crossed.length * crossed.length];
  }

  @Override
  public void add(KeyRows key) {
    keys++;
    if (assumptions.scatters(key)) {
      addUnkeyed(key);
      return;
    }
    Scheme scheme = assumptions.scheme();
    int hash = assumptions.hash(scheme, key);
    int was = scheme.reduce(hash, assumptions.partitions());
    int next =
        toScheme.reduce(toScheme.equals(scheme) ? hash : assumptions.hash(toScheme, key), to);
    long records = key.totalRecords();
    long bytes = key.totalBytes();
    before.add(was, records, 1, bytes);
    hottest.offer(key, was);
    after.add(next, records, 1, bytes);
    if (was != next) {
      addMove(key, was, next, records);
    }
    if (assumptions.observed() && (key.size() > 1 || key.partition(0) != was)) {
      displacedKeys++;
    }
    if (key.length() > 0) {
      target[0] = scheme.reduce(hash, to);
      rivals.add(key, hash, target);
    }
    for (int high = 0; high < crossed.length; high++) {
      placed[high] = scheme.reduce(hash, crossed[high]);
      for (int low = 0; low < high; low++) {
        pairMoves[high * crossed.length + low] += placed[low] != placed[high] ? 1 : 0;
      }
    }
  }

  @Override
  public void addUnkeyed(KeyRows rows) {
    before.scatter(rows);
    after.scatter(rows);
  }

  @Override
  public void merge(GrowthPass other) {
    before.merge(other.before);
    after.merge(other.after);
    rivals.merge(other.rivals);
    keys += other.keys;
    movedKeys += other.movedKeys;
    movedRecords += other.movedRecords;
    movedToExisting += other.movedToExisting;
    displacedKeys += other.displacedKeys;
    routeKeys.addAll(other.routeKeys);
    routeRecords.addAll(other.routeRecords);
    examples.merge(other.examples);
    hottest.merge(other.hottest);
    for (int i = 0; i < pairMoves.length; i++) {
      pairMoves[i] += other.pairMoves[i];
    }
  }

  public List<Move> moves() {
    return IntStream.range(0, routeKeys.size())
        .filter(route -> routeKeys.get(route) > 0)
        .mapToObj(r -> new Move(r / to, r % to, routeKeys.get(r), routeRecords.get(r)))
        .toList();
  }

  public List<MovedKey> examples(KeyDisplay display) {
    return examples.items().stream()
        .map(
            top ->
                new MovedKey(
                    display.of(top.key()),
                    top.partition(),
                    assumptions.place(toScheme, top.key(), to),
                    top.records()))
        .toList();
  }

  public List<Pair> matrix() {
    List<Pair> pairs = new ArrayList<>();
    for (int low = 0; low < crossed.length; low++) {
      for (int high = low + 1; high < crossed.length; high++) {
        pairs.add(
            new Pair(
                crossed[low],
                crossed[high],
                pairMoves[high * crossed.length + low],
                ExpectedMoves.share(assumptions.scheme(), crossed[low], crossed[high])));
      }
    }
    return pairs;
  }

  private void addMove(KeyRows key, int was, int next, long records) {
    movedKeys++;
    movedRecords += records;
    movedToExisting += next < assumptions.partitions() ? 1 : 0;
    if (keepsRoutes) {
      routeKeys.add(was * to + next, 1);
      routeRecords.add(was * to + next, records);
    }
    examples.offer(key, was);
  }
}
