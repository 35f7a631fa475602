package dev.kpart.internal.writers;

import dev.kpart.Scheme;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.OffsetSpans;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.table.Tally;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pass that gives every row to the rules that would have put it there. */
public final class Attribution implements Summary<Attribution> {
  /** A rival that misses more is no longer followed. */
  static final int MOST_MISSES = 16;

  /**
   * A rule, and the others that fitted its sample just as well or nearly.
   *
   * @param doubtful whether another explanation, without this rule, is too likely to dismiss
   */
  record Candidate(Rule rule, List<Rule> rivals, boolean doubtful) implements Serializable {
    Candidate doubtedIf(boolean doubt) {
      return new Candidate(rule, rivals, doubtful || doubt);
    }

    Candidate preferring(Rule rival) {
      return new Candidate(
          rival,
          rivals.stream().map(other -> other.equals(rival) ? rule : other).toList(),
          doubtful);
    }
  }

  /** What one rule explains and no other does. */
  public static final class Matches implements Serializable {
    final Candidate candidate;
    public final TimeSpan span = new TimeSpan();
    public long pairs;
    long records;
    final Pauses pauses = new Pauses();

    final OffsetSpans offsets = new OffsetSpans();

    /** By partition, the time of its latest record. */
    final Tally latestTimes = new Tally();

    /** By rival, how many of these rows it does not explain. */
    final long[] rivalMisses;

    private Matches(Candidate candidate) {
      this.candidate = candidate;
      rivalMisses = new long[candidate.rivals().size()];
    }

    public Rule rule() {
      return candidate.rule();
    }

    boolean isOnOnePartition() {
      return offsets.partitions().count() == 1;
    }

    /** Returns the rivals that explain every one of these rows too. */
    List<Rule> equalRivals() {
      return IntStream.range(0, rivalMisses.length)
          .filter(i -> rivalMisses[i] == 0)
          .mapToObj(candidate.rivals()::get)
          .toList();
    }

    @Nullable Scheme scheme() {
      return rule() instanceof Rule.Hashed hashed ? hashed.scheme() : null;
    }

    @Nullable Rule equalRival(Scheme scheme) {
      return equalRivals().stream()
          .filter(rival -> ((Rule.Hashed) rival).scheme().equals(scheme))
          .findFirst()
          .orElse(null);
    }

    private void add(KeyRows key, int row) {
      pairs++;
      records += key.records(row);
      span.add(key, row);
      pauses.add(key, row);
      offsets.add(key, row);
      latestTimes.raise(key.partition(row), key.lastTime(row));
      for (int i = 0; i < rivalMisses.length; i++) {
        Rule rival = candidate.rivals().get(i);
        rivalMisses[i] +=
            rivalMisses[i] > MOST_MISSES || rival.allows(rival.place(key), key.partition(row))
                ? 0
                : 1;
      }
    }

    private void merge(Matches other) {
      pairs += other.pairs;
      records += other.records;
      span.merge(other.span);
      pauses.merge(other.pauses);
      offsets.merge(other.offsets);
      latestTimes.raiseAll(other.latestTimes);
      for (int i = 0; i < rivalMisses.length; i++) {
        rivalMisses[i] += other.rivalMisses[i];
      }
    }
  }

  public final List<Matches> byRule;
  public final UnexplainedRows unexplained = new UnexplainedRows();

  /** Records that two or more rules explain. */
  public long sharedRecords;

  /** Keys with a row that no hash explains: pinned and custom rules are not writers. */
  long unhashedKeys;

  /** The same, leaving out partition 0, which may be from before the topic had any other. */
  long unhashedKeysBeyondFirst;

  /** By rule. Differs from its pairs only by the empty key, which can fit on many partitions. */
  final long[] keys;

  /** Whether known rules that are not among these could explain the rest, however unsurely. */
  boolean mayBeExplained;

  /** The rules that other evidence than the table has put beyond doubt. */
  Set<Rule> proven = Set.of();

  private final int[] placed;

  Attribution(List<Candidate> candidates) {
    byRule = candidates.stream().map(Matches::new).toList();
    keys = new long[byRule.size()];
    placed = new int[byRule.size()];
  }

  @Override
  public void add(KeyRows key) {
    for (int i = 0; i < placed.length; i++) {
      placed[i] = byRule.get(i).rule().place(key);
    }
    long owners = 0;
    int highestUnhashed = -1;
    for (int row = 0; row < key.size(); row++) {
      int fitting = 0;
      int owner = -1;
      boolean hashed = false;
      for (int i = 0; i < placed.length; i++) {
        if (byRule.get(i).rule().allows(placed[i], key.partition(row))) {
          fitting++;
          owner = i;
          hashed |= byRule.get(i).rule() instanceof Rule.Hashed;
        }
      }
      highestUnhashed = hashed ? highestUnhashed : key.partition(row);
      if (fitting == 0) {
        unexplained.addRow(key, row);
      } else if (fitting > 1) {
        sharedRecords += key.records(row);
      } else {
        byRule.get(owner).add(key, row);
        keys[owner] += (owners & 1L << owner) == 0 ? 1 : 0;
        owners |= 1L << owner;
      }
    }
    unexplained.endKey(key);
    unhashedKeys += highestUnhashed >= 0 ? 1 : 0;
    unhashedKeysBeyondFirst += highestUnhashed > 0 ? 1 : 0;
  }

  @Override
  public void merge(Attribution other) {
    for (int i = 0; i < keys.length; i++) {
      byRule.get(i).merge(other.byRule.get(i));
      keys[i] += other.keys[i];
    }
    unexplained.merge(other.unexplained);
    sharedRecords += other.sharedRecords;
    unhashedKeys += other.unhashedKeys;
    unhashedKeysBeyondFirst += other.unhashedKeysBeyondFirst;
  }
}
