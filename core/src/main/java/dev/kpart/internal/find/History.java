package dev.kpart.internal.find;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.FindReport.Spelling;
import dev.kpart.internal.keys.KeyDisplay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers one key's records, from any thread, by spelling and partition. */
public final class History {

  private record Place(Key key, Match match, int partition) {}

  private final SearchPlan plan;
  private final Map<Place, Long> counts = new HashMap<>();

  private final NewestRecords records;

  public History(SearchPlan plan, long memoryBytes) {
    this.plan = plan;
    records = new NewestRecords(plan.query().limit(), memoryBytes);
  }

  public synchronized void add(Found record, Match match) {
    // Windows are many, and all one spelling.
    Key spelling = match == Match.WINDOW ? plan.query().key() : requireNonNull(record.key());
    Place place = new Place(spelling, match, record.partition());
    counts.merge(place, 1L, Long::sum);
    records.add(record);
  }

  public SearchPlan plan() {
    return plan;
  }

  /** Returns each distinct key among those found, on each partition. */
  public synchronized List<Spelling> spellings() {
    List<Spelling> spellings = new ArrayList<>();
    KeyDisplay display = plan.matcher().keys().display();
    counts.forEach(
        (at, records) ->
            spellings.add(
                new Spelling(
                    at.match == Match.WINDOW ? at.key : display.of(at.key),
                    at.match,
                    plan.matcher().schemaId(at.key),
                    at.partition,
                    records)));
    spellings.sort(
        comparing(Spelling::match).thenComparing(Spelling::key).thenComparing(Spelling::partition));
    return List.copyOf(spellings);
  }

  public NewestRecords records() {
    return records;
  }
}
