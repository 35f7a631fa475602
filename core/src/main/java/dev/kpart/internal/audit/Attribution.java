package dev.kpart.internal.audit;

import dev.kpart.Scheme;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.table.Tally;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pass that gives every row to the rules that would have put it there. */
final class Attribution implements Summary<Attribution> {
  /** A rule, and the other rules that fitted its sample just as well. */
  record Candidate(Rule rule, List<Rule> rivals) implements Serializable {
    Candidate preferring(Rule rival) {
      return new Candidate(
          rival, rivals.stream().map(other -> other.equals(rival) ? rule : other).toList());
    }
  }

  /** What one rule explains and no other does. */
  static final class Share implements Serializable {
    final Candidate candidate;
    final TimeSpan span = new TimeSpan();
    long pairs;
    long records;

    /** By partition, the offset after its last record and its latest time. */
    final Tally endOffsets = new Tally();

    final Tally latestTimes = new Tally();
    private final boolean[] rivalFailed;

    private Share(Candidate candidate) {
      this.candidate = candidate;
      rivalFailed = new boolean[candidate.rivals().size()];
    }

    Rule rule() {
      return candidate.rule();
    }

    /** Returns the rivals that explain every one of these rows too. */
    List<Rule> equalRivals() {
      return IntStream.range(0, rivalFailed.length)
          .filter(i -> !rivalFailed[i])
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
      endOffsets.raise(key.partition(row), key.lastOffset(row) + 1);
      latestTimes.raise(key.partition(row), key.lastTime(row));
      for (int i = 0; i < rivalFailed.length; i++) {
        Rule rival = candidate.rivals().get(i);
        rivalFailed[i] = rivalFailed[i] || !rival.allows(rival.place(key), key.partition(row));
      }
    }

    private void merge(Share other) {
      pairs += other.pairs;
      records += other.records;
      span.merge(other.span);
      endOffsets.raiseAll(other.endOffsets);
      latestTimes.raiseAll(other.latestTimes);
      for (int i = 0; i < rivalFailed.length; i++) {
        rivalFailed[i] |= other.rivalFailed[i];
      }
    }
  }

  final List<Share> shares;
  final Residue residue = new Residue();

  /** Records that two or more rules explain. */
  long sharedRecords;

  /** Keys with a row that no hash explains: pinned and custom rules are not writers. */
  long unhashedKeys;

  /** The same, leaving out partition 0, which may be from before the topic had any other. */
  long unhashedKeysBeyondFirst;

  /** By rule. Differs from its pairs only by the empty key, which can fit on many partitions. */
  final long[] keys;

  private final int[] placed;

  Attribution(List<Candidate> candidates) {
    shares = candidates.stream().map(Share::new).toList();
    keys = new long[shares.size()];
    placed = new int[shares.size()];
  }

  @Override
  public void add(KeyRows key) {
    for (int i = 0; i < placed.length; i++) {
      placed[i] = shares.get(i).rule().place(key);
    }
    long owners = 0;
    int highestUnhashed = -1;
    for (int row = 0; row < key.size(); row++) {
      int fitting = 0;
      int owner = -1;
      boolean hashed = false;
      for (int i = 0; i < placed.length; i++) {
        if (shares.get(i).rule().allows(placed[i], key.partition(row))) {
          fitting++;
          owner = i;
          hashed |= shares.get(i).rule() instanceof Rule.Hashed;
        }
      }
      highestUnhashed = hashed ? highestUnhashed : key.partition(row);
      if (fitting == 0) {
        residue.addRow(key, row);
      } else if (fitting > 1) {
        sharedRecords += key.records(row);
      } else {
        shares.get(owner).add(key, row);
        keys[owner] += (owners & 1L << owner) == 0 ? 1 : 0;
        owners |= 1L << owner;
      }
    }
    residue.endKey(key);
    unhashedKeys += highestUnhashed >= 0 ? 1 : 0;
    unhashedKeysBeyondFirst += highestUnhashed > 0 ? 1 : 0;
  }

  @Override
  public void merge(Attribution other) {
    for (int i = 0; i < keys.length; i++) {
      shares.get(i).merge(other.shares.get(i));
      keys[i] += other.keys[i];
    }
    residue.merge(other.residue);
    sharedRecords += other.sharedRecords;
    unhashedKeys += other.unhashedKeys;
    unhashedKeysBeyondFirst += other.unhashedKeysBeyondFirst;
  }
}
