package dev.kpart.internal.audit;

import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.table.Tally;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.TimeSpan;

/** A pass over the rows that a rule does not explain. */
final class Misfits implements Summary<Misfits> {
  final Smallest<KeyOnPartition> sample = KeyOnPartition.newSample();
  final Tally records = new Tally();
  final TimeSpan span = new TimeSpan();
  long keys;
  private final Hashed rule;

  Misfits(Hashed rule) {
    this.rule = rule;
  }

  @Override
  public void add(KeyRows key) {
    int placed = rule.place(key);
    boolean misfits = false;
    for (int row = 0; row < key.size(); row++) {
      if (!rule.allows(placed, key.partition(row))) {
        KeyOnPartition.offer(sample, key, row);
        records.add(key.partition(row), key.records(row));
        span.add(key, row);
        misfits = true;
      }
    }
    keys += misfits ? 1 : 0;
  }

  @Override
  public void merge(Misfits other) {
    sample.merge(other.sample);
    records.addAll(other.records);
    span.merge(other.span);
    keys += other.keys;
  }
}
