package dev.kpart.internal.writers;

import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.table.OffsetSpans;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.Attribution.Matches;
import dev.kpart.internal.writers.Rule.Hashed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rule by which a record is in place or misplaced, for every command. It is the scheme that was
 * named; else a baseline's main writer; else, of the active writers, the one that was there first;
 * else the one with the most records. No client is preferred: the fault lies with the newcomer.
 */
public final class ExpectedWriter {
  /** An absence counts only if it is this many times a writer's usual pause. */
  private static final int PAUSES = 20;

  /** Retention cuts a log's start unevenly, so a lead must be this part of the history at least. */
  private static final int PARTS_OF_HISTORY = 50;

  /** One way of placing keys, at all the counts that it has used. The rule is null if unknown. */
  private static final class Candidate {
    @Nullable Rule rule;
    final TimeSpan span = new TimeSpan();
    final Pauses pauses = new Pauses();
    final OffsetSpans offsets = new OffsetSpans();
    long records;

    void add(TimeSpan times, Pauses ownPauses, long ownRecords) {
      span.merge(times);
      pauses.merge(ownPauses);
      records += ownRecords;
    }

    /** Timestamps may be those of old events, so offsets that say otherwise overrule them. */
    boolean precedes(Candidate other) {
      return leadsInTime(other)
          ? !other.leadsInOffsets(this)
          : leadsInOffsets(other) && (!span.isKnown() || other.leadsInTime(this));
    }

    private boolean leadsInTime(Candidate other) {
      return span.isKnown()
          && other.span.isKnown()
          && other.span.from - span.from > other.pauses.longestMillis() * 3 / 2
          && other.wasAbsent(other.span.from - span.from, other.span.to - other.span.from);
    }

    private boolean leadsInOffsets(Candidate other) {
      int[] shared = other.offsets.partitions().filter(p -> offsets.end(p) > 0).toArray();
      return IntStream.of(shared).allMatch(p -> offsets.start(p) < other.offsets.start(p))
          && other.wasAbsent(
              IntStream.of(shared).mapToLong(p -> other.offsets.start(p) - offsets.start(p)).sum(),
              IntStream.of(shared)
                  .mapToLong(p -> other.offsets.end(p) - other.offsets.start(p))
                  .sum());
    }

    private boolean wasAbsent(long lead, long history) {
      return lead
          > Math.max(PAUSES * (double) history / records, (double) history / PARTS_OF_HISTORY);
    }
  }

  private ExpectedWriter() {}

  /** Returns null if it cannot be told, or the writer's rule is not known. */
  public static @Nullable Rule of(WriterInference writers, Expectation expectation) {
    List<InferredWriter> active = writers.sure().stream().filter(InferredWriter::active).toList();
    Hashed told = expectation.rule(writers.partitions());
    if (told != null && expectation.named() != null) {
      return active.isEmpty()
          ? told
          : new Hashed(told.scheme(), told.partitions(), Hashed.of(active.get(0)).codec());
    }
    int widest = active.stream().mapToInt(InferredWriter::partitions).max().orElse(0);
    Rule chosen = told != null ? told : chosen(writers, active, expectation.knownRules());
    return chosen instanceof Hashed hashed && hashed.partitions() < widest
        ? new Hashed(hashed.scheme(), widest, hashed.codec())
        : chosen;
  }

  private static @Nullable Rule chosen(
      WriterInference writers, List<InferredWriter> active, List<Hashed> known) {
    List<Candidate> all = candidates(writers, active);
    List<Candidate> accepted =
        all.stream()
            .filter(
                one -> one.rule instanceof Hashed rule && known.stream().anyMatch(rule::hashesLike))
            .toList();
    if (accepted.isEmpty() && writers.currentRule() != null) {
      return writers.currentRule();
    }
    List<Candidate> choice = accepted.isEmpty() ? all : accepted;
    return choice.stream()
        .max(
            Comparator.<Candidate, Boolean>comparing(
                    one -> choice.stream().noneMatch(other -> other.precedes(one)))
                .thenComparingLong(one -> one.records)
                .thenComparing(one -> String.valueOf(one.rule)))
        .map(one -> one.rule)
        .orElse(null);
  }

  private static List<Candidate> candidates(WriterInference writers, List<InferredWriter> active) {
    List<Rule> rules = new ArrayList<>(active.stream().map(Hashed::of).toList());
    writers.activeRules().stream()
        .filter(matches -> matches.rule() instanceof Rule.IdModulo && writers.isSure(matches))
        .forEach(matches -> rules.add(matches.rule()));
    List<Candidate> candidates = new ArrayList<>();
    for (Rule rule : rules) {
      Candidate candidate = new Candidate();
      candidate.rule = rule;
      for (Matches matches : writers.attribution.byRule) {
        if (WriterActivity.isSameProducer(rule, matches.rule())) {
          candidate.add(matches.span, matches.pauses, matches.records);
          if (writers.source.has(Source.Column.OFFSET)) {
            candidate.offsets.merge(matches.offsets);
          }
        }
      }
      candidates.add(candidate);
    }
    // A partitioner of the team's own may be the one that was there first.
    if (writers.hasActiveUnexplained()
        && writers.unexplainedPattern() == UnexplainedRows.Pattern.CONSISTENT) {
      UnexplainedRows rows = writers.attribution.unexplained;
      Candidate unknown = new Candidate();
      unknown.add(rows.span, rows.pauses, rows.recordsByPartition.total());
      candidates.add(unknown);
    }
    return candidates;
  }
}
