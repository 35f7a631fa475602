package dev.kpart.internal.origins;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.WhoWrote;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordSource;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.writers.Expectation;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.WriterInference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An audit, with the origins of its records. The key table does not keep them, so a topic with
 * something wrong is read a second time, once it is known where each record belongs.
 */
public final class OriginFacts {

  /** A field's value that all misplaced records have, and the records that have it. */
  public record Telltale(RecordField field, Key value, Origin origin) {}

  private final OriginReading reading;
  private AuditFacts audit;
  private @Nullable OriginPass pass;
  private @Nullable Judge judge;
  private @Nullable Prose failure;

  private OriginFacts(AuditFacts audit, OriginReading reading) {
    this.audit = audit;
    this.reading = reading;
    this.pass = reading.counted();
  }

  public static OriginFacts of(Shards table, Expectation expected, OriginReading reading) {
    OriginFacts facts = new OriginFacts(AuditFacts.of(table, expected, List.of()), reading);
    RecordSource records = reading.records();
    if (records == null || !(facts.isBroken() || (reading.by() != null && facts.pass == null))) {
      return facts;
    }
    try {
      List<Hashed> proven = facts.provenBy(facts.read(records));
      if (!proven.isEmpty()) {
        facts.audit = AuditFacts.of(table, expected, proven);
        facts.read(records);
      }
    } catch (IncompleteException e) {
      facts.failure = e.prose();
    }
    return facts;
  }

  public WhoWrote whoWrote() {
    return new OriginWording(this).whoWrote();
  }

  public AuditFacts audit() {
    return audit;
  }

  public @Nullable RecordField by() {
    return reading.by();
  }

  /** Returns whether a second read was needed, and was not made or did not end. */
  private boolean isUnread() {
    return failure != null || (judge == null && (isBroken() || (by() != null && pass == null)));
  }

  /** Returns why the second read did not end. */
  public @Nullable Prose failure() {
    return failure;
  }

  /** Returns the origins, the one with the most misplaced records first. */
  public List<Origin> origins() {
    if (pass == null || isUnread()) {
      return List.of();
    }
    Map<OriginId, OriginTally> tallies = pass.origins;
    // A source without batches has one origin, of which nothing is known.
    if (tallies.keySet().equals(Set.of(new OriginId.Anonymous(ClientHint.NONE)))) {
      return List.of();
    }
    Set<Long> transactional = new HashSet<>();
    tallies.forEach(
        (id, tally) -> {
          if (id instanceof OriginId.Producer producer && tally.transactional) {
            transactional.add(producer.id());
          }
        });
    Map<Long, String> names =
        transactional.isEmpty() ? Map.of() : reading.transactionalIds().apply(transactional);
    return new OriginList(audit.writers, judge).of(tallies, names);
  }

  public Optional<Telltale> telltale() {
    if (pass == null || judge == null || isUnread() || isOnlyGrowth()) {
      return Optional.empty();
    }
    return pass.telltales
        .best(judge, requireNonNullElse(audit.writers.partitions(), audit.writers.partitionsSeen()))
        .map(
            best ->
                new Telltale(
                    best.field(),
                    best.value(),
                    new OriginList(audit.writers, judge)
                        .origin(new OriginId.Value(best.value()), 1, null, best.tally())));
  }

  /**
   * Returns whether the misplaced records are just those from before a growth, which is no writer's
   * fault.
   */
  public boolean isOnlyGrowth() {
    WriterInference writers = audit.writers;
    return audit.expectedRule() instanceof Hashed expected
        && writers.unexplainedKeys() == 0
        && !writers.isStillSplitting()
        && writers.attribution.byRule.stream()
            .allMatch(
                matches ->
                    writers.predatesGrowth(matches)
                        || (matches.rule() instanceof Hashed rule && rule.hashesLike(expected)));
  }

  private boolean isBroken() {
    return audit.misplacedRecords() > 0
        || (audit.writers.source.showsPlacement() && audit.writers.splitKeys() > 0);
  }

  private OriginPass read(RecordSource records) {
    Judge next = new Judge(audit);
    OriginPass judged = new OriginPass(reading.by(), next);
    records.read(judged::newVisitor);
    judge = next;
    pass = judged;
    return judged;
  }

  /** Returns the rules that the table left in doubt, but that explain the whole of some origin. */
  private List<Hashed> provenBy(OriginPass judged) {
    Judge by = requireNonNull(judge);
    Set<Rule> sure = audit.writers.sure().stream().map(Hashed::of).collect(Collectors.toSet());
    List<OriginTally> suspects =
        judged.origins.values().stream()
            .filter(
                tally ->
                    by.fitting(tally.misfits).stream()
                        .allMatch(fit -> Collections.disjoint(fit.rules(), sure)))
            .toList();
    List<Hashed> proven = new ArrayList<>();
    for (OriginTally tally : suspects) {
      List<Judge.Placement> fitting = by.fitting(tally.misfits);
      // Keys on one partition may be pinned there.
      if (fitting.size() == 1
          && Long.bitCount(tally.partitions) > 1
          && fitting.get(0).rules().size() == 1
          && fitting.get(0).rules().get(0) instanceof Hashed rule
          && audit.writers.isProvenBy(rule, tally.keys(), suspects.size())) {
        proven.add(rule);
      }
    }
    return proven.stream().distinct().toList();
  }
}
