package dev.kpart.internal.origins;

import static java.util.Objects.requireNonNull;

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
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An audit, with the origins of its records. The key table does not keep them, so a topic with
 * something wrong is read a second time, once it is known where each record belongs.
 */
public final class OriginFacts {

  /** A field's value that all misplaced records have, and the records that have it. */
  public record Telltale(RecordField field, Key value, Origin origin) {}

  private final Function<Set<Long>, Map<Long, String>> transactionalIds;
  private AuditFacts audit;
  private OriginPass pass;
  private @Nullable Judge judge;
  private @Nullable Prose failure;

  private OriginFacts(
      AuditFacts audit,
      OriginPass counted,
      Function<Set<Long>, Map<Long, String>> transactionalIds) {
    this.audit = audit;
    this.pass = counted;
    this.transactionalIds = transactionalIds;
  }

  /**
   * Audits the table, and reads its records again if it is broken.
   *
   * @param counted what the first read counted
   * @param records null if they tell nothing of who wrote them
   * @param transactionalIds gives those of some producer ids, as far as they can be told
   */
  public static OriginFacts of(
      Shards table,
      Expectation expected,
      OriginPass counted,
      @Nullable RecordSource records,
      Function<Set<Long>, Map<Long, String>> transactionalIds) {
    OriginFacts facts =
        new OriginFacts(AuditFacts.of(table, expected, List.of()), counted, transactionalIds);
    if (records == null || !facts.isBroken()) {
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
    return pass.by;
  }

  /** Returns why the second read did not end. */
  public @Nullable Prose failure() {
    return failure;
  }

  /** Returns the origins, the one with the most misplaced records first. */
  public List<Origin> origins() {
    if (failure != null || (judge == null && isBroken())) {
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
        transactional.isEmpty() ? Map.of() : transactionalIds.apply(transactional);
    return new OriginList(audit.writers, judge).of(tallies, names);
  }

  public Optional<Telltale> telltale() {
    if (judge == null || failure != null || isOnlyGrowth()) {
      return Optional.empty();
    }
    return pass.telltales
        .best(judge, audit.writers.leastPartitions())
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
    OriginPass judged = new OriginPass(by(), next);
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
