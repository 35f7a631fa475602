package dev.kpart.internal.origins;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.LookalikeKeys;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.TimeSpan;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One read of an audited topic's records that counts them by partition, time, writer and origin.
 */
final class TimelinePass {

  private static final int MOST_ORIGINS_COUNTED = 200;
  private static final int MOST_ORIGINS_SHOWN = 5;

  private final class Cells {
    final long[] records = new long[frame.lanes() * Timeline.COLUMNS];
    long total;
    long misplaced;

    void count(int cell, boolean isMisplaced) {
      records[cell]++;
      total++;
      misplaced += isMisplaced ? 1 : 0;
    }

    Cells add(Cells other) {
      Arrays.setAll(records, cell -> records[cell] + other.records[cell]);
      total += other.total;
      misplaced += other.misplaced;
      return this;
    }
  }

  private final List<Rule> rules;
  private final @Nullable Rule expected;
  private final @Nullable RecordField field;
  private final List<Key> followed;
  private final Timeline frame;
  private final Map<Timeline.Label, Cells> writers = new HashMap<>();
  private final Map<Timeline.Label, Cells> origins = new HashMap<>();

  /** The earliest time of the followed key in each cell. */
  private final Map<Integer, Long> path = new ConcurrentHashMap<>();

  TimelinePass(OriginFacts facts, long now) {
    AuditFacts audit = facts.audit();
    rules = audit.writers.rules();
    expected = audit.expectedRule();
    field =
        facts.by() != null
            ? facts.by()
            : facts.telltale().map(OriginFacts.Telltale::field).orElse(null);
    followed = followed(audit);
    TimeSpan span = audit.writers.totals.span;
    // One stamp far in the future would squeeze all the others into the first column.
    frame =
        Timeline.empty(
            span.from,
            now > span.from ? Math.min(span.to, now) : span.to,
            audit.writers.leastPartitions());
  }

  Timeline read(RecordSource records) {
    records.read(Visitor::new);
    List<Timeline.Series> byWriter =
        Stream.<Timeline.Label>concat(
                rules.stream().map(Timeline.OfRule::new),
                Stream.of(Timeline.Rest.UNEXPLAINED, Timeline.Rest.PLACED_ALIKE))
            .filter(writers::containsKey)
            .map(label -> series(label, requireNonNull(writers.get(label))))
            .toList();
    List<Integer> cells =
        path.entrySet().stream()
            .sorted(
                Map.Entry.<Integer, Long>comparingByValue()
                    .thenComparing(Map.Entry.comparingByKey()))
            .map(Map.Entry::getKey)
            .toList();
    return new Timeline(
        frame.from(),
        frame.to(),
        frame.partitions(),
        frame.lanes(),
        byWriter,
        byOrigin(),
        followed.stream().findFirst().orElse(null),
        cells);
  }

  private List<Timeline.Series> byOrigin() {
    if (origins.size() < 2) {
      return List.of();
    }
    Cells others = requireNonNullElse(origins.remove(Timeline.Rest.OTHER_ORIGINS), new Cells());
    List<Map.Entry<Timeline.Label, Cells>> ranked =
        origins.entrySet().stream()
            .sorted(
                Comparator.<Map.Entry<Timeline.Label, Cells>>comparingLong(
                        origin -> -origin.getValue().misplaced)
                    .thenComparingLong(origin -> -origin.getValue().total)
                    .thenComparing(origin -> origin.getKey().toString()))
            .toList();
    ranked.stream().skip(MOST_ORIGINS_SHOWN).forEach(origin -> others.add(origin.getValue()));
    return Stream.concat(
            ranked.stream()
                .limit(MOST_ORIGINS_SHOWN)
                .map(origin -> series(origin.getKey(), origin.getValue())),
            Stream.of(others)
                .filter(rest -> rest.total > 0)
                .map(rest -> series(Timeline.Rest.OTHER_ORIGINS, rest)))
        .toList();
  }

  private static Timeline.Series series(Timeline.Label label, Cells cells) {
    return new Timeline.Series(
        label, cells.misplaced > 0, Arrays.stream(cells.records).boxed().toList());
  }

  /** The audit's split key, or else both spellings of its lookalike. */
  private static List<Key> followed(AuditFacts audit) {
    TopicAudit.Example example = audit.example();
    return example != null
        ? List.of(example.key())
        : audit
            .all(LookalikeKeys.class)
            .findFirst()
            .map(alike -> List.of(alike.first().key(), alike.second().key()))
            .orElse(List.of());
  }

  private final class Visitor implements RecordVisitor {
    private final Map<Timeline.Label, Cells> ownWriters = new HashMap<>();
    private final Map<Timeline.Label, Cells> ownOrigins = new HashMap<>();

    @Override
    public void accept(RecordView record) {
      if (record.keyLength < 0 || record.time < 0 || record.isRepair()) {
        return;
      }
      int cell = frame.cell(record.partition, record.time);
      boolean isMisplaced = expected != null && !expected.fits(record);
      ownWriters.computeIfAbsent(writer(record), unused -> new Cells()).count(cell, isMisplaced);
      Timeline.Label origin = new Timeline.OfOrigin(OriginId.of(record, field), field);
      Cells cells =
          ownOrigins.computeIfAbsent(
              ownOrigins.size() < MOST_ORIGINS_COUNTED || ownOrigins.containsKey(origin)
                  ? origin
                  : Timeline.Rest.OTHER_ORIGINS,
              unused -> new Cells());
      cells.count(cell, isMisplaced);
      if (!followed.isEmpty() && followed.contains(record.key())) {
        path.merge(cell, record.time, Math::min);
      }
    }

    @Override
    public void close() {
      synchronized (TimelinePass.this) {
        ownWriters.forEach((label, cells) -> writers.merge(label, cells, Cells::add));
        ownOrigins.forEach((label, cells) -> origins.merge(label, cells, Cells::add));
      }
    }

    private Timeline.Label writer(RecordView record) {
      Rule only = null;
      for (Rule rule : rules) {
        if (rule.fits(record)) {
          if (only != null) {
            return Timeline.Rest.PLACED_ALIKE;
          }
          only = rule;
        }
      }
      return only == null ? Timeline.Rest.UNEXPLAINED : new Timeline.OfRule(only);
    }
  }
}
