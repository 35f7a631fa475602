package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.TopKeys;
import dev.kpart.internal.writers.TableTotals;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Text such as None is the key of far more records than real keys are. */
public record PlaceholderKeys(List<TopKeys.Top> keys, long records) implements Fact {
  private static final int FEWEST_RECORDS = 10;
  private static final int TIMES_THE_AVERAGE = 3;

  /** A topic of words or categories may have one of these as a key like any other. */
  static Optional<Fact> find(TableTotals totals) {
    long keyed = totals.records.total() - totals.nullKeys;
    List<TopKeys.Top> keys =
        totals.placeholders.items().stream()
            .filter(
                key ->
                    key.records() >= FEWEST_RECORDS
                        && (double) key.records() * (totals.keys - 1)
                            >= (double) TIMES_THE_AVERAGE * (keyed - key.records())
                        && (totals.keys == 1
                            || !LoadFacts.isLuck(key.records(), keyed, totals.keys)))
            .toList();
    return keys.isEmpty()
        ? Optional.empty()
        : Optional.of(new PlaceholderKeys(keys, totals.records.total()));
  }

  @Override
  public Finding finding() {
    return AuditCode.PLACEHOLDER_KEY
        .warning(
            "%s of the records have the key %s, which is what a missing value looks like as text. It is hashed like any key, so they gather on %s, away from their entities' other records."
                .formatted(
                    Words.finePercent(
                        (double) keys.stream().mapToLong(TopKeys.Top::records).sum() / records),
                    keys.stream()
                        .map(key -> key.key().quoted())
                        .collect(Collectors.joining(" or ")),
                    Words.list(
                        keys.stream().map(key -> "p" + key.partition()).distinct().toList())),
            "Have that producer send the real key, or else no key at all: test for a missing value"
                + " before turning it into text.")
        .about(keys.get(0).key());
  }
}
