package dev.kpart.internal.plan;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;
import static dev.kpart.internal.Words.percent;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.GrowthReport;
import dev.kpart.plan.GrowthReport.MovedKey;
import dev.kpart.plan.GrowthReport.Spread;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Works out what a new partition count does to a key table's keys. */
public final class GrowthAnalysis {
  private GrowthAnalysis() {}

  /**
   * Makes one pass.
   *
   * @param crossed the counts of the matrix
   * @param checks what a look at the live cluster found
   */
  public static GrowthReport run(
      Shards shards, Basis basis, int to, List<Integer> crossed, List<Finding> checks) {
    Checks.analysablePartitionCount(to);
    if (!basis.countKnown()) {
      throw new BadInputException(
          "The partition count cannot be told from %s (it is at least %d); give it with -n."
              .formatted(shards.source().name(), basis.partitions()));
    }
    int[] counts = Counts.checked(crossed).stream().mapToInt(count -> count).sorted().toArray();
    Source source = shards.source();
    GrowthPass pass = shards.summarize(() -> new GrowthPass(basis, to, counts));
    int from = basis.partitions();
    double expected = ExpectedMoves.share(basis.scheme(), from, to);
    GrowthAdvice advice = new GrowthAdvice(source, from, to);

    List<Finding> findings = new ArrayList<>(basis.notes());
    pass.rivals.finding("at " + count(to, "partition")).ifPresent(findings::add);
    boolean schemeIsSure =
        basis.schemeKnown()
            && findings.stream().allMatch(note -> note.severity() == Finding.Severity.INFO);
    if (pass.keys == 0 && pass.before.totalRecords() > 0) {
      findings.add(
          Finding.info(
              "null-keys", "No record has a key, so none of those read would move.", null));
    }
    findings.addAll(advice.risks());
    if (to > from) {
      findings.addAll(checks);
    }
    if (pass.displacedKeys > 0 && basis.schemeKnown()) {
      findings.add(displaced(pass.displacedKeys, basis));
    }
    ExpectedMoves.cheaperCount(basis.scheme(), from, to)
        .ifPresent(cheaper -> findings.add(cheaper(basis.scheme(), from, to, cheaper)));
    findings.addAll(Basis.sourceNotes(source));
    findings.sort(Comparator.comparing(Finding::severity));
    return new GrowthReport(
        source.name(),
        summary(pass, expected),
        basis.scheme(),
        from,
        to,
        source.has(Source.Column.VALUE),
        pass.keys,
        pass.before.totalRecords(),
        pass.movedKeys,
        pass.movedRecords,
        pass.movedToExisting,
        expected,
        pass.moves(),
        pass.examples(),
        spread(pass.before, pass.keys),
        spread(pass.after, pass.keys),
        pass.matrix(),
        findings,
        advice.steps(schemeIsSure ? basis.scheme() : null));
  }

  /** Hands over every key that moves, in an order that depends on the keys alone. */
  public static void eachMovedKey(KeyTable table, Basis basis, int to, Consumer<MovedKey> sink) {
    Scheme scheme = basis.scheme();
    table.visit(
        key -> {
          int hash = basis.hash(scheme, key);
          int was = scheme.reduce(hash, basis.partitions());
          int next = scheme.reduce(hash, to);
          if (was != next && !basis.scatters(key)) {
            sink.accept(new MovedKey(key.key(), was, next, key.totalRecords()));
          }
        });
  }

  private static String summary(GrowthPass pass, double expected) {
    return pass.keys == 0
        ? percent(expected) + " of all possible keys move"
        : "%s of %s %s (%s)"
            .formatted(
                number(pass.movedKeys),
                count(pass.keys, "key"),
                pass.movedKeys == 1 ? "moves" : "move",
                percent((double) pass.movedKeys / pass.keys));
  }

  private static Spread spread(Loads loads, long keys) {
    return keys == 0
        ? new Spread(0, 0, List.of())
        : new Spread(loads.busiestShare(), loads.empty().size(), loads.list());
  }

  private static Finding displaced(long keys, Basis basis) {
    return Finding.warning(
        "already-displaced",
        "%s records outside the partition that %s gives at %s. Moves are counted from that one."
            .formatted(
                count(keys, "key", "already has", "already have"),
                basis.scheme(),
                count(basis.partitions(), "partition")),
        "Run 'kpart audit' first to see why.");
  }

  private static Finding cheaper(Scheme scheme, int from, int to, int cheaper) {
    return Finding.info(
        "cheaper-count",
        "The cheapest count nearby is %d: it moves %s of all possible keys, against %s at %d.%s"
            .formatted(
                cheaper,
                percent(ExpectedMoves.share(scheme, from, cheaper)),
                percent(ExpectedMoves.share(scheme, from, to)),
                to,
                cheaper % from == 0
                    ? " At a multiple of " + from + ", keys move only to the new partitions."
                    : ""),
        null);
  }
}
