package dev.kpart.internal.check;

import dev.kpart.internal.keys.FormCount;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.TableTotals;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The forms of a topic's keys. A change shows among its newest records at once, and among all that
 * were read even after it has stopped.
 */
public record KeyMix(FormCount newest, FormCount all) {
  /** Takes the forms of the topic's newest records, and samples the rest from an audit. */
  public static KeyMix of(FormCount newest, TableTotals totals, KeyDecoder decoder) {
    FormCount all = new FormCount();
    List<KeyOnPartition> sample = totals.sample.items();
    sample.forEach(pair -> all.add(FormCount.readings(pair.key(), decoder), 1));
    long keyed = totals.records.total() - totals.nullKeys;
    // Each sampled key stands for so many records.
    all.add(
        List.of(KeyForm.NONE),
        keyed == 0 ? totals.nullKeys : totals.nullKeys * sample.size() / keyed);
    return new KeyMix(newest, all);
  }

  public Set<KeyForm> usual() {
    Set<KeyForm> usual = EnumSet.noneOf(KeyForm.class);
    usual.addAll(newest.usual());
    usual.addAll(all.usual());
    return usual;
  }

  /** Returns the forms that have come beside or in place of these. */
  public Set<KeyForm> beyond(Set<KeyForm> usual) {
    Set<KeyForm> beyond = EnumSet.noneOf(KeyForm.class);
    beyond.addAll(newest.beyond(usual));
    beyond.addAll(all.beyond(usual));
    return beyond;
  }
}
