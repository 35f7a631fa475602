package dev.kpart.internal.forecast;

import dev.kpart.Scheme;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Summary;

/** Counts the keys that two schemes would put in different partitions. */
public final class Disagreement implements Summary<Disagreement> {
  private final Scheme one;
  private final Scheme other;
  private final int partitions;
  private long keys;

  private Disagreement(Scheme one, Scheme other, int partitions) {
    this.one = one;
    this.other = other;
    this.partitions = partitions;
  }

  public static long keys(Shards shards, Scheme one, Scheme other, int partitions) {
    return shards.summarize(() -> new Disagreement(one, other, partitions)).keys;
  }

  @Override
  public void add(KeyRows key) {
    keys += place(one, key) == place(other, key) ? 0 : 1;
  }

  @Override
  public void merge(Disagreement more) {
    keys += more.keys;
  }

  private int place(Scheme scheme, KeyRows key) {
    return scheme.partition(key.array(), key.offset(), key.length(), partitions);
  }
}
